"""Reads a request's parameters, whether they travel in its query, a form, JSON or multipart."""

import json
import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

from ajaxspider.page.http import PageRequest

Fields = list[tuple[str, str]]

PART = re.compile(r'; name="([^"\r\n]*)"[^\r\n]*\r\n(?:[^\r\n]+\r\n)*\r\n([^\r]*)')
UPLOAD = re.compile(rb'content-disposition:[^\r\n]*filename\*?=(?!"")', re.I)
XML_ELEMENT = re.compile(r"<(?:\w+:)?(\w+)[^<>]*>([^<]*)")
LITERAL = r""""[^"]*"|'[^']*'|-?\d[\d.]*|(?:true|false|null)\b"""
# An object as it is written in a script, which ASP.NET takes for JSON. In GraphQL a name follows a colon.
LOOSE_OBJECT = re.compile(rf"""[\[\s]*\{{\s*["']?\w+["']?\s*:\s*(?:[\[{{]|{LITERAL})""")
LOOSE_FIELD = re.compile(rf"""\b(\w+)["']?\s*:[\s\[]*({LITERAL})""")
GRAPHQL_NOISE = re.compile(r'"(?:[^"\\\n]|\\.)*"|#[^\n]*')
GRAPHQL_START = re.compile(r"\s*(?:(?:query|mutation|subscription|fragment)\b[^{]*)?\{\s*[A-Za-z_.]")
GRAPHQL_MUTATION = re.compile(r"(?:^|\})[\s,]*mutation\b")


def query_fields(url: str) -> Fields:
    return parse_qsl(urlsplit(url).query, keep_blank_values=True)


def fields_of(request: PageRequest) -> Fields:
    """Every parameter, by its innermost name. Pages often mislabel a body, so its own form decides."""
    body = request.body.decode(errors="replace").strip()
    if body.startswith("--"):
        found = PART.findall(body)
    elif body.startswith("<"):
        found = XML_ELEMENT.findall(body)
    elif body.startswith(("{", "[")) or GRAPHQL_START.match(body):
        found = [("query", body)]
    else:
        found = parse_qsl(body, keep_blank_values=True)
    return [field for name, value in query_fields(request.url) + found for field in unpacked(name, value)]


def unpacked(name: str, value: str) -> Fields:
    if value.startswith(("{", "[")):
        try:
            return list(leaves(name, json.loads(value)))
        except (ValueError, RecursionError):
            if LOOSE_OBJECT.match(value):
                return [(key, literal.strip("\"'")) for key, literal in LOOSE_FIELD.findall(value)]
    return [(name, value)]


def leaves(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(key, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from leaves(name, inner)
    else:
        yield name, "" if value is None else str(value)


def is_upload(request: PageRequest) -> bool:
    return bool(UPLOAD.search(request.body))


def graphql_documents(fields: Fields) -> list[str]:
    """The GraphQL documents among the fields, without their strings and comments."""
    values = (GRAPHQL_NOISE.sub("", value) for name, value in fields if name in ("query", "mutation"))
    return [value for value in values if GRAPHQL_START.match(value)]


def is_mutation(document: str) -> bool:
    return bool(GRAPHQL_MUTATION.search(document))
