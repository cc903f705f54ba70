"""The script that runs inside every frame, and the shape of its answers."""

import re
from functools import cache
from importlib.resources import files
from typing import Literal

import msgspec
from msgspec import Struct

from ajaxspider.browser.builtins import with_natives
from ajaxspider.page.changes import Edit, NewNode
from ajaxspider.page.control import Control

BINDING = "__ajaxspiderSend"  # the function through which sockets.js calls Python
_IMPORT = re.compile(r'^import (?:\{[^}]*\} from )?"\./(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


class Report(Struct):
    """What changed in a frame since its last report. settle.js explains the statuses; "new" asks for ``start``."""

    status: Literal["quiet", "later", "busy", "leaving", "draw", "asks", "connects", "new"]
    url: str = ""
    title: str = ""
    size: int = 0
    root: int | None = None
    nodes: list[NewNode] = []
    edits: list[Edit] = []
    controls: list[Control] = []
    gone: list[tuple[int, str]] = []
    links: list[tuple[str, str, str, str]] = []
    navigations: list[str] = []
    popups: list[str] = []
    errors: list[str] = []  # that the page's scripts have left uncaught since the last report
    undefined: list[str] = []  # tags with a hyphen that have appeared in the frame, and are not defined by now
    service_worker: bool = False  # the page has registered one, which does not run
    password: bool = False
    workers: bool = False
    changed: bool = False  # the action touched the DOM
    missing: bool = False  # the action's element was not there
    moved: bool = False  # a box scrolled, and may have further to go


class SocketCall(Struct):
    """What a script has done with a WebSocket."""

    call: Literal["open", "send", "close"]
    id: int
    url: str = ""
    protocols: str = ""  # joined by commas
    text: str = ""
    binary: bytes | None = None
    background: bool = False


decode_socket_call = msgspec.json.Decoder(SocketCall).decode
decode_report = msgspec.json.Decoder(Report).decode


@cache
def agent_source() -> str:
    """The modules as one script. A browser can run only a plain script ahead of a page's own."""
    return f"if (!window.__ajaxspider) {with_natives(_joined('agent'))}"


@cache
def worker_source() -> str:
    """What runs ahead of a worker's own script."""
    body = _joined("worker")
    return f'(() => {{"use strict";\n{body}}})()'


def modules(entry: str) -> dict[str, str]:
    """The source of a module and of all that it imports, by name, in the order in which a browser would run them."""
    found: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in found:
            source = (files("ajaxspider.browser") / "js" / f"{name}.js").read_text(encoding="utf-8")
            for imported in _IMPORT.findall(source):
                add(imported)
            found[name] = source

    add(entry)
    return found


def _joined(entry: str) -> str:
    return _EXPORT.sub("", _IMPORT.sub("", "\n".join(modules(entry).values())))


def call(method: str, *arguments: object) -> str:
    return f"__ajaxspider.{method}(...{msgspec.json.encode(arguments).decode()})"
