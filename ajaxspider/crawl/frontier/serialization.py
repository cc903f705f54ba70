"""Requests as JSON for the frontier. Loading one imports nothing and runs nothing, and no secret is written."""

import inspect
import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from scrapy import Request, Spider

from ajaxspider.page.exploration import Link
from ajaxspider.politeness.credentials import with_credentials, with_placeholders, without_short_passwords
from ajaxspider.politeness.secrets import masked
from ajaxspider.politeness.urls import without_login

SECRET_HEADER = re.compile(rb"cookie|auth|api-?key|token|secret|session", re.IGNORECASE)
SECRET_BODY = re.compile(rb"passw(or)?d|pwd", re.IGNORECASE)
SECRET_META = ("http_pass", "ftp_password")
SECRET_CONTEXT_OPTIONS = ("http_credentials", "storage_state", "extra_http_headers", "proxy", "client_certificates")
TAG = "$"
UNPACKERS: dict[str, Callable[[Any], Any]] = {
    "dict": dict,
    "tuple": tuple,
    "bytes": lambda text: text.encode("latin-1"),
    "link": lambda value: Link(value) if isinstance(value, str) else Link(*value),  # release 0.1 kept only the address
}


class Unstorable(Exception):
    """A request has no stored form, or a stored form no longer fits the spider."""


class Stored(NamedTuple):
    text: str
    whole: bool  # no secret had to be left out


def dump_request(request: Request, spider: Spider) -> Stored:
    if SECRET_BODY.search(request.body):
        raise Unstorable("its body may hold a password")
    values = {name: value for name in request.attributes if (value := getattr(request, name))}
    for name in values.keys() & {"callback", "errback"}:
        values[name] = method_name(spider, values[name])
    if "headers" in values:
        values["headers"] = dict(request.headers)
    public = without_secrets(values)
    try:
        packed = with_placeholders(pack(public))
        if without_short_passwords(packed) != packed:  # whose placeholder would give it away
            raise Unstorable("it holds a password")
        text = json.dumps({"class": class_name(type(request)), **packed})
    except RecursionError:
        raise Unstorable("its meta or cb_kwargs contain themselves") from None
    return Stored(text, public == values)


def load_request(text: str, spider: Spider) -> Request:
    try:
        values = json.loads(_filled(text), object_hook=unpack)
        kind = request_class(values.pop("class"))
        for name in values.keys() & {"callback", "errback"}:
            values[name] = method(spider, values[name])
        return kind(**{name: value for name, value in values.items() if name in kind.attributes})
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise Unstorable(f"its stored form is damaged ({error})") from None


def _filled(text: str) -> str:
    return json.dumps(with_credentials(json.loads(text))) if "***" in text else text


def without_secrets(values: dict[str, Any]) -> dict[str, Any]:
    public = values | {"url": without_login(values["url"])}
    public.pop("cookies", None)
    if headers := values.get("headers"):
        public["headers"] = {name: value for name, value in headers.items() if not SECRET_HEADER.search(name)}
    if "meta" in values:
        meta = public["meta"] = {name: value for name, value in values["meta"].items() if name not in SECRET_META}
        if isinstance(meta.get("proxy"), str):
            meta["proxy"] = without_login(meta["proxy"])
        if isinstance(options := meta.get("playwright_context_kwargs"), dict):
            meta["playwright_context_kwargs"] = {
                name: value for name, value in options.items() if name not in SECRET_CONTEXT_OPTIONS
            }
        if "redirect_urls" in meta:
            meta["redirect_urls"] = [without_login(url) for url in meta["redirect_urls"]]
    return public


def pack(value: Any) -> Any:
    """A JSON value that ``unpack`` turns back into an equal one of the same types."""
    kind = type(value)
    if value is None or kind in (str, int, float, bool):
        return value
    if kind is list:
        return [pack(entry) for entry in value]
    if kind is dict:
        if TAG not in value and all(type(key) is str for key in value):
            return {key: pack(entry) for key, entry in value.items()}
        return {TAG: "dict", "value": [[pack(key), pack(entry)] for key, entry in value.items()]}
    if kind is tuple:
        return {TAG: "tuple", "value": pack(list(value))}
    if kind is bytes:
        return {TAG: "bytes", "value": value.decode("latin-1")}
    if kind is Link:
        return {TAG: "link", "value": [without_login(value.url), value.text, masked(value.hints)]}
    raise Unstorable(f"it holds a {kind.__name__}, which is not JSON")


def unpack(value: dict[str, Any]) -> Any:
    if TAG not in value:
        return value
    return UNPACKERS[value[TAG]](value["value"])


def method_name(spider: Spider, function: Any) -> str:
    name = getattr(function, "__name__", "")
    if name.startswith("__") or not inspect.ismethod(function) or getattr(spider, name, None) != function:
        raise Unstorable(f"{name or type(function).__name__} is not a method of the spider")
    return name


def method(spider: Spider, name: str) -> Any:
    # Looked up statically first, so that a stored name cannot run a property.
    found = inspect.getattr_static(spider, name, None)
    if name.startswith("__") or not (
        inspect.isfunction(found) or inspect.ismethod(found) or isinstance(found, classmethod)
    ):
        raise Unstorable(f"the spider has no method {name!r}")
    return getattr(spider, name)


def class_name(kind: type[Request]) -> str:
    return "Request" if kind is Request else f"{kind.__module__}.{kind.__qualname__}"


def request_class(name: str) -> type[Request]:
    for kind in family(Request):
        if class_name(kind) == name:
            return kind
    raise Unstorable(f"the spider has not imported a request class {name!r}")


def family(kind: type[Request]) -> Iterator[type[Request]]:
    yield kind
    for child in kind.__subclasses__():
        yield from family(child)
