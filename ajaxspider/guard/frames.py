"""Judges the frames that a page sends on a WebSocket, as requests are judged: by what caused them."""

import re

from ajaxspider.guard.controls import ControlCheck
from ajaxspider.guard.endpoints import WRITES, Endpoints
from ajaxspider.guard.operations import packet_fields
from ajaxspider.guard.parameters import Fields, graphql_operations, unpacked
from ajaxspider.guard.requests import SOCKET_UPKEEP, RequestCheck
from ajaxspider.page.control import Control
from ajaxspider.page.http import PageRequest

# What keeps a socket open: a bare word or line break, MQTT's ping, and SignalR's.
HEARTBEAT = re.compile(rb'\s*(?:"?(?:ping|pong|heartbeat|keep-?alive)"?|\xc0\x00|\{"type":\s*6\}\x1e)?\s*', re.I)
# The types of message with which protocols keep a socket and its subscriptions, and change nothing else.
UPKEEP = frozenset({"ping", "pong", "heartbeat", "keepalive", "ka", "connection_init", "complete", "stop"})
SUBSCRIBING = frozenset({"subscribe", "unsubscribe", "sub", "unsub"})
TYPE_NAMES = frozenset({"type", "msg", "event", "action", "op", "cmd", "command", "method", "target"})
# With these, a framework that keeps a copy of the page's inputs on the server hears of a new value.
SYNCING = frozenset({"update", "set"})
MAX_INPUTS = 10_000


class FrameCheck:
    """A frame goes while the page loads, from a reading control, as a heartbeat, or as a GraphQL query."""

    def __init__(self, controls: ControlCheck, endpoints: Endpoints, requests: RequestCheck) -> None:
        self._controls = controls
        self._endpoints = endpoints
        self._requests = requests

    def refusal(self, url: str, data: bytes, control: Control | None, inputs: set[str]) -> str | None:
        """``inputs`` gathers the names of the values that the page has sent by itself."""
        if HEARTBEAT.fullmatch(data) or SOCKET_UPKEEP.fullmatch(data):
            return None
        fields = _fields_in(data.decode(errors="replace").strip("\x1e\0 \r\n"))
        if reason := self._requests.plain_write(PageRequest(url, "data"), fields):
            return reason
        names = [value for name, value in fields if name in TYPE_NAMES and value]
        # Phoenix sends its heartbeat as a list: [null, "7", "phoenix", "heartbeat", {}].
        is_upkeep = set(names) <= UPKEEP if names else len(fields) < 6 and ("", "heartbeat") in fields
        if graphql_operations(fields) or is_upkeep:
            return None
        values = {name for name, _ in fields if name not in TYPE_NAMES}
        if names and SYNCING.issuperset(names) and values and values <= inputs and self._changes_view(control, fields):
            return None
        # On a socket, to subscribe is to listen.
        if word := self._endpoints.saying(WRITES, [name for name in names if name.lower() not in SUBSCRIBING], True):
            return f"it says {word!r}"
        if control is None:
            inputs.update(values if len(inputs) < MAX_INPUTS else ())
            return None
        if self._endpoints.values(fields, "text_fields"):
            return "it carries typed input"
        if names and all(self._endpoints.meaning(name, True) == "read" for name in names):
            return None
        return None if self._controls.reads(control) else "nothing shows that this frame only reads"

    def _changes_view(self, control: Control | None, fields: Fields) -> bool:
        """An update that names a row, or carries what a person wrote, changes more than that."""
        if control is None or not self._controls.reads(control):
            return False
        return not (self._endpoints.values(fields, "text_fields") or self._endpoints.values(fields, "node_fields"))


def _fields_in(text: str) -> Fields:
    if text.startswith(("{", "[")):
        # SockJS and Action Cable wrap one JSON text in another.
        return [inner for name, value in unpacked("", text) for inner in unpacked(name, value)]
    return packet_fields(text)
