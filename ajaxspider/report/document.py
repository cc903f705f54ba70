"""The report's HTML. What was crawled goes in only as compressed JSON in base64, which no parser can misread."""

import hashlib
import zlib
from base64 import b64encode
from collections.abc import Iterator
from importlib.resources import files
from string import Template

import msgspec
from sqlalchemy import Connection

from ajaxspider.report.contents import Contents
from ajaxspider.store.reading import Selection

SCRIPTS = ("dom", "charts", "graph", "pages", "records", "main")


def document(connection: Connection, selection: Selection) -> Iterator[str]:
    style, script = asset("style.css"), "\n".join(asset(f"js/{name}.js") for name in SCRIPTS)
    values = {"style": style, "style_hash": hash_of(style), "script": script, "script_hash": hash_of(script)}
    head, tail = (Template(part).substitute(values) for part in asset("page.html").split("$data"))
    contents = Contents(connection, selection)
    yield head
    for number, chunk in enumerate(contents.chunks()):
        yield packed(f"chunk-{number}", chunk)
    yield packed("overview", contents.overview())
    yield tail


def asset(name: str) -> str:
    return files("ajaxspider.report").joinpath(name).read_text(encoding="utf-8")


def hash_of(source: str) -> str:
    """Names the one script and the one style sheet that the content security policy allows."""
    return "sha256-" + b64encode(hashlib.sha256(source.encode()).digest()).decode()


def packed(name: str, value: object) -> str:
    data = b64encode(zlib.compress(msgspec.json.encode(value), 3)).decode()
    return f'<script type="application/octet-stream" id="{name}">{data}</script>\n'
