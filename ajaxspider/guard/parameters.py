"""Reads a request's parameters, whether they travel in its query, a form, JSON, XML or multipart."""

import json
import re
from collections.abc import Iterator
from email.message import Message
from email.parser import BytesParser
from functools import lru_cache
from urllib.parse import parse_qsl, urlsplit

from ajaxspider.page.http import PageRequest

Fields = list[tuple[str, str]]

MAX_GRAPHQL_TOKENS = 50_000
XML_ELEMENT = re.compile(r"<(?:\w+:)?(\w+)[^<>]*>([^<]*)")
LITERAL = r""""[^"]*"|'[^']*'|-?\d[\d.]*|(?:true|false|null)\b"""
# An object as it is written in a script, which ASP.NET takes for JSON. In GraphQL a name follows a colon.
LOOSE_OBJECT = re.compile(rf"""[\[\s]*\{{\s*["']?\w+["']?\s*:\s*(?:[\[{{]|{LITERAL})""")
LOOSE_FIELD = re.compile(rf"""\b(\w+)["']?\s*:[\s\[]*({LITERAL})""")
FORM_START = re.compile(r"[^\s{(]*=|[^{]*$")


def query_fields(url: str) -> Fields:
    # Some forums and wikis part their parameters with semicolons.
    return parse_qsl(urlsplit(url).query.replace(";", "&"), keep_blank_values=True)


def fields_of(request: PageRequest) -> Fields:
    """Every parameter, by its innermost name. Pages often mislabel a body, so its own form decides."""
    body = request.body.decode(errors="replace").strip()
    if body.startswith("--"):
        found = [(_name_of(part), _text_of(part)) for part in _parts(request.body)]
    elif body.startswith("<"):
        found = XML_ELEMENT.findall(body)
    elif body.startswith(("{", "[")) or not FORM_START.match(body):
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
    return request.body.lstrip().startswith(b"--") and any(part.get_filename() for part in _parts(request.body))


def graphql_operations(fields: Fields) -> list[str]:
    """The type of each GraphQL operation among the fields: query, mutation or subscription."""
    documents = (value for name, value in fields if name in ("query", "mutation") and "{" in value)
    return [kind for document in documents for kind in _operations_in(document)]


@lru_cache(maxsize=64)
def _operations_in(document: str) -> tuple[str, ...]:
    import graphql  # slow to import, and few sites need it

    try:
        definitions = graphql.parse(document, no_location=True, max_tokens=MAX_GRAPHQL_TOKENS).definitions
    except (graphql.GraphQLError, RecursionError):
        return ("mutation",) if "mutation" in document else ()  # the server's parser may be more lenient
    return tuple(it.operation.value for it in definitions if isinstance(it, graphql.OperationDefinitionNode))


def _parts(body: bytes) -> list[Message]:
    boundary = body.lstrip().splitlines()[0][2:]
    message = BytesParser().parsebytes(b'Content-Type: multipart/form-data; boundary="%s"\r\n\r\n%s' % (boundary, body))
    return [part for part in message.walk() if not part.is_multipart()]


def _name_of(part: Message) -> str:
    return str(part.get_param("name", "", "content-disposition"))


def _text_of(part: Message) -> str:
    content = part.get_payload(decode=True)
    return content.decode(errors="replace") if isinstance(content, bytes) else ""
