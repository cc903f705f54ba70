"""Takes a request apart into named parameters, and puts one together again."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from ajaxspider.direct.recipe import Name
from ajaxspider.page.http import PageRequest

Parameters = dict[Name, Any]

RAW = "surrogateescape"  # so that a value in GBK goes out as it came in
# The browser sets these, and not the page's script.
BROWSER_HEADERS = frozenset(
    "accept-encoding accept-language connection content-length cookie host origin priority referer user-agent".split()
)
MAX_DEPTH = 20


def parameters_of(request: PageRequest) -> Parameters:
    parts = urlsplit(request.url)
    tree: dict[str, Any] = {
        "origin": f"{parts.scheme}://{parts.netloc}",
        "path": [unquote(segment, errors=RAW) for segment in parts.path.split("/")[1:]],
    }
    if parts.query:
        tree["query"] = _fields(parts.query)
    if body := request.body.decode(errors=RAW):
        if isinstance(value := _structured(body), dict | list):
            tree["json"] = value
        elif "urlencoded" in request.header("content-type"):
            tree["form"] = _fields(body)
        else:
            tree["body"] = body
    headers = {name.lower(): value for name, value in request.headers.items()}
    if own := {name: it for name, it in headers.items() if name not in BROWSER_HEADERS and name[:4] != "sec-"}:
        tree["header"] = own
    return dict(_flattened(tree, ()))


def request_of(method: str, parameters: Parameters) -> PageRequest:
    tree: dict[Any, Any] = {}
    for name, value in parameters.items():
        branch = tree
        for part in name[:-1]:
            branch = branch.setdefault(part, {})
        branch[name[-1]] = value
    path = "".join("/" + quote(str(it), safe="!$&'()*+,;=:@", errors=RAW) for it in tree.get("path", {}).values())
    query = "?" + _encoded(tree["query"]) if tree.get("query") else ""
    if "json" in tree:
        body = _as_json(tree["json"])
    else:
        body = _encoded(tree["form"]) if "form" in tree else str(tree.get("body", ""))
    headers = {name: str(value) for name, value in tree.get("header", {}).items()}
    return PageRequest(tree["origin"] + path + query, "data", method, headers, body.encode(errors=RAW))


def _fields(text: str) -> dict[str, Any]:
    """Each name has a list, since it may be repeated. GraphQL puts JSON into one."""
    fields: dict[str, list[Any]] = {}
    for name, value in parse_qsl(text, keep_blank_values=True, errors=RAW):
        fields.setdefault(name, []).append(_structured(value))
    return fields


def _structured(text: str) -> Any:
    if text[:1] in ("{", "["):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return text


def _flattened(value: Any, name: Name) -> Iterator[tuple[Name, Any]]:
    if isinstance(value, dict | list) and value and len(name) < MAX_DEPTH:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flattened(inner, (*name, key))
    else:
        yield name, value


def _encoded(fields: dict[str, dict[int, Any]]) -> str:
    pairs = [(name, value) for name, values in fields.items() for value in values.values()]
    texts = [(name, _as_json(value) if isinstance(value, dict | list) else value) for name, value in pairs]
    return urlencode(texts, quote_via=quote, errors=RAW)


def _as_json(branch: Any) -> str:
    return json.dumps(_with_lists(branch), ensure_ascii=False, separators=(",", ":"))


def _with_lists(branch: Any) -> Any:
    if not isinstance(branch, dict) or not branch:
        return branch
    values = map(_with_lists, branch.values())
    return list(values) if isinstance(next(iter(branch)), int) else dict(zip(branch, values, strict=True))
