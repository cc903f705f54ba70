"""Takes a WebSocket frame apart into its messages, and finds the operation of each, whatever the protocol."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

from ajaxspider.guard.parameters import Fields, graphql_operations, leaves, unpacked

Kind = Literal[
    "upkeep",  # opens the connection or keeps it open
    "read",  # the protocol itself says so: a subscription or a query
    "write",  # likewise: a mutation
    "call",  # only its name can tell
]


class Message(NamedTuple):
    kind: Kind
    names: tuple[str, ...] = ()  # of what it calls
    fields: Fields = []


UPKEEP = Message("upkeep")
HEARTBEATS = frozenset({"", "ping", "pong", "heartbeat", "keepalive", "keep-alive", "ka"})
MQTT_PING = b"\xc0\x00"
TYPE_NAMES = frozenset({"type", "msg", "event", "action", "op", "cmd", "command", "method", "target"})
RECORD_SEPARATOR = "\x1e"  # between the messages of SignalR, and the packets of Engine.IO
# A packet type, a namespace and a number for the answer, then the event and its arguments.
SOCKET_IO_EVENT = re.compile(r"(?:\d+:)?4[25](?:\d+-)?(?:/[^,]*,)?\d*(\[.*\])", re.DOTALL)
# Ping, pong, upgrade, connect, disconnect and the answer to an event of the server's.
SOCKET_IO_UPKEEP = re.compile(r"(?:\d+:)?(?:[23](?:probe)?|[156]|4[01](?:/.*|\{.*)?|43.*\])", re.DOTALL)
# Engine.IO 3 puts its length before each packet of a POST.
PACKET_LENGTH = re.compile(r"(?<=\])(?=\d{1,9}:4[25])")
STOMP_UPKEEP = frozenset({"CONNECT", "STOMP", "DISCONNECT", "UNSUBSCRIBE", "ACK", "NACK"})
STOMP_FRAME = re.compile(r"([A-Z]+)\r?\n((?:[^\r\n]+\r?\n)*)\r?\n(.*)", re.DOTALL)
FIRST_WORD = re.compile(r"[A-Za-z][\w./:-]*")


def messages_in(frame: bytes, speaks_graphql: bool = False) -> list[Message]:
    """``speaks_graphql`` says that the socket was opened as graphql-ws is, where "complete" ends a subscription."""
    if frame == MQTT_PING:
        return [UPKEEP]
    try:
        text = frame.decode()
    except UnicodeDecodeError:
        return [Message("call")]
    try:
        return list(_in_text(text, speaks_graphql)) or [UPKEEP]
    except RecursionError:
        return [Message("call")]


def opens_graphql(frame: bytes) -> bool:
    return b'"connection_init"' in frame


def _in_text(text: str, speaks_graphql: bool) -> Iterator[Message]:
    for record in filter(None, (it.strip() for it in re.split(f"[\0{RECORD_SEPARATOR}]", text))):
        if record.startswith(("{", "[")) and (value := _parsed(record)) is not None:
            yield from _in_json(value, speaks_graphql)
        elif record.strip('"').lower() in HEARTBEATS:
            yield UPKEEP
        elif record[0].isdigit():
            yield from map(_socket_io, PACKET_LENGTH.split(record))
        else:
            yield _stomp(record) or Message("call", tuple(FIRST_WORD.findall(record[:200])[: record[0].isalpha()]))


def _in_json(value: Any, speaks_graphql: bool) -> Iterator[Message]:
    if isinstance(value, dict):
        if speaks_graphql and value.get("type") in ("complete", "stop", "connection_terminate"):
            yield UPKEEP
        else:
            yield next(filter(None, (protocol(value) for protocol in _OBJECT_PROTOCOLS)))
    elif len(value) == 5 and all(isinstance(it, str) for it in value[2:4]) and isinstance(value[4], dict):
        yield _phoenix({"topic": value[2], "event": value[3], "payload": value[4]}) or Message("call")
    elif all(isinstance(it, dict) for it in value):  # a batch
        for inner in value:
            yield from _in_json(inner, speaks_graphql)
    elif all(isinstance(it, str) and (it.startswith(("{", "[")) or "\n" in it) for it in value):  # SockJS
        for inner in value:
            yield from _in_text(inner, speaks_graphql)
    else:
        yield _call(value[0], value[1:]) if isinstance(value[0], str) else _call("", value)


def _socket_io(packet: str) -> Message:
    if (found := SOCKET_IO_EVENT.fullmatch(packet)) and (event := _parsed(found[1])):
        return _call(event[0], event[1:])
    return UPKEEP if SOCKET_IO_UPKEEP.fullmatch(packet) else Message("call")


def _stomp(record: str) -> Message | None:
    if not (found := STOMP_FRAME.fullmatch(record + "\n\n")):
        return None
    command, head, body = found.groups()
    if command in STOMP_UPKEEP:
        return UPKEEP
    if command == "SUBSCRIBE":
        return Message("read")
    destination = next((line[12:] for line in head.splitlines() if line.startswith("destination:")), command)
    return _call(destination, body.strip())


def _signalr(message: dict[str, Any]) -> Message | None:
    if message.keys() == {"protocol", "version"}:
        return UPKEEP
    if {"H", "M", "A"} <= message.keys():  # before ASP.NET Core
        return _call(message["M"], message["A"])
    if message.get("type") in (1, 4) and "target" in message:  # an invocation, plain or with a stream of results
        return _call(message["target"], message.get("arguments"))
    is_upkeep = message.get("type") in (5, 6, 7, 8, 9) and message.keys() <= {"type", "invocationId", "sequenceId"}
    return UPKEEP if is_upkeep else None


def _ddp(message: dict[str, Any]) -> Message | None:
    if message.get("msg") == "method":
        return _call(message.get("method"), message.get("params"))
    if message.get("msg") in ("connect", "unsub"):
        return UPKEEP
    return Message("read") if message.get("msg") == "sub" else None


def _pusher(message: dict[str, Any]) -> Message | None:
    event = str(message.get("event"))
    return None if not event.startswith("pusher:") else Message("read") if event == "pusher:subscribe" else UPKEEP


def _phoenix(message: dict[str, Any]) -> Message | None:
    if not {"topic", "event", "payload"} <= message.keys():
        return None
    event, payload = message["event"], message["payload"]
    if event in ("heartbeat", "phx_leave", "access_token"):
        return UPKEEP
    if event == "phx_join":
        return Message("read")
    # LiveView and Supabase wrap the application's event in one of their own.
    if event in ("event", "broadcast") and isinstance(payload, dict) and "event" in payload:
        return _call(payload["event"], payload.get("value", payload.get("payload")))
    return _call(event, payload)


def _trpc(message: dict[str, Any]) -> Message | None:
    method, params = message.get("method"), message.get("params")
    if method in ("subscription.stop", "connectionParams"):
        return UPKEEP
    if method in ("query", "subscription", "mutation") and isinstance(params, dict) and "path" in params:
        return Message("write" if method == "mutation" else "read", (str(params["path"]),))
    return None


def _action_cable(message: dict[str, Any]) -> Message | None:
    if not {"command", "identifier"} <= message.keys():
        return None
    if message["command"] != "message":
        return Message("read")
    data = _parsed(str(message.get("data")))
    return _any_object(data) if isinstance(data, dict) else Message("call")


def _graphql(message: dict[str, Any]) -> Message | None:
    if message.get("type") == "connection_init":
        return UPKEEP
    fields = _arguments(message)
    if kinds := graphql_operations(fields):
        return Message("write" if "mutation" in kinds else "read")
    persisted = [value for name, value in fields if name == "operationName" and value]
    return Message("call", tuple(persisted), _arguments(message.get("payload"))) if persisted else None


def _any_object(message: dict[str, Any]) -> Message:
    names = [value for name, value in message.items() if name in TYPE_NAMES and isinstance(value, str) and value]
    if names and HEARTBEATS.issuperset(map(str.lower, names)):
        return UPKEEP
    own = {"jsonrpc", "id"} if "jsonrpc" in message or "params" in message else set()
    rest = {name: value for name, value in message.items() if name not in own and value not in names}
    return Message("call", tuple(names), _arguments(rest))


_OBJECT_PROTOCOLS: tuple[Callable[[dict[str, Any]], Message | None], ...] = (
    *(_signalr, _ddp, _pusher, _phoenix, _trpc, _action_cable, _graphql),
    _any_object,
)


def _call(name: object, arguments: object) -> Message:
    fields = _arguments(arguments)
    if kinds := graphql_operations(fields):
        return Message("write" if "mutation" in kinds else "read")
    return UPKEEP if name and str(name).lower() in HEARTBEATS else Message("call", (str(name),) * bool(name), fields)


def _arguments(value: object) -> Fields:
    """An argument may itself be a JSON text."""
    return [inner for name, text in leaves("", value) for inner in unpacked(name, text) if inner != ("", "")]


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None
