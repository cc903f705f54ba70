"""Tells operations apart. Where reads and writes share an address, a parameter or a header says which is meant.

The names here are programmers', and are the same in every language, so no word list is involved.
"""

import re
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from ajaxspider.guard.parameters import Fields
from ajaxspider.page.http import PageRequest
from ajaxspider.politeness.secrets import is_cursor_name, is_secret_name, masked
from ajaxspider.words.phrases import name_parts

MAX_NAME = 500  # characters; PostgreSQL indexes the name, and takes no more than about 2,700 bytes
LONGEST_NAME = 80
# Parameters whose value is a verb, known by the last word of their name: action, _action, bbp_action.
VERB_NAMES = frozenset({"action", "subaction", "act", "do", "op", "cmd", "command", "operation", "verb"})
# In a body, these name the function to call.
CALL_NAMES = frozenset({"event", "eventname", "method", "methodname", "operationname", "procedure", "target"})
# These choose a function without saying what it does, as Dash's output and Gradio's fn_index do.
HANDLE_NAMES = frozenset({"output", "fnindex", "shahash"})
HANDLE_HEADERS = frozenset({"next-action", "x-server-id", "x-rsc-action"})
CALL_HEADER = re.compile(r"soapaction|x-(?:[\w-]+-)?(?:action|handler|target|operation(?:-name)?)|x-ajaxpro-method")

IDENTITY = re.compile(r"\d+|(?=.*\d)[\w-]{8,}")
SLUG = re.compile(r"-.+-|[^\x00-\x7f]")
CODE_WORD = re.compile(r"[A-Za-z][\w.:/-]{0,79}")


class Operation(NamedTuple):
    """What requests share when they differ only in which item or page they ask for."""

    method: str
    address: str  # the host and the path, with * for each id
    dispatch: tuple[tuple[str, str], ...] = ()  # the parameters and headers that choose a function
    names: tuple[str, ...] = ()  # of the other parameters, less those for paging and secrets

    def __str__(self) -> str:
        parameters = [f"{name}={value}" for name, value in self.dispatch] + [f"{name}=*" for name in self.names]
        name = masked(f"{self.method} {self.address} {' '.join(parameters)}".rstrip())
        if len(name) > MAX_NAME:
            return f"{name[:MAX_NAME]}… {blake2b(name.encode(errors='replace'), digest_size=8).hexdigest()}"
        return name

    @property
    def calls(self) -> list[str]:
        """The names of the functions that it calls, where they are words."""
        return [value for name, value in self.dispatch if not _is_handle(name)]

    @property
    def has_handle(self) -> bool:
        """It calls a function by a number or a digest. Its path then names the framework's door, or the page."""
        return any(_is_handle(name) for name, _ in self.dispatch)


def operation_of(request: PageRequest, fields: Fields) -> Operation:
    posted = request.method.upper() != "GET"
    dispatch = {(name, value) for name, value in fields if value and _dispatches(name, value, posted)}
    for name, value in request.headers.items():
        if name.lower() in HANDLE_HEADERS or CALL_HEADER.fullmatch(name.lower()):
            dispatch.add((name.lower(), value.strip('"').rpartition("/")[2]))
    chosen = {name for name, _ in dispatch}
    names = {name[:LONGEST_NAME] for name, _ in fields if name not in chosen and not _varies(name)}
    if any(map(_is_handle, chosen)):  # it names one function, and the rest is the framework's own bookkeeping
        names.clear()
    short = sorted((name[:LONGEST_NAME], value[:LONGEST_NAME]) for name, value in dispatch)
    return Operation(request.method.upper(), address_pattern(request.url), tuple(short), tuple(sorted(names)))


def address_pattern(url: str) -> str:
    parts = urlsplit(url)
    *folders, last = (_segment_pattern(unquote(part).partition(";")[0]) for part in parts.path.split("/"))
    path = [*("*" if SLUG.search(folder) else folder for folder in folders), last]
    return parts.netloc.rpartition("@")[2] + "/".join(path)


def verbs_in(fields: Fields) -> Fields:
    return [(name, value) for name, value in fields if value and _is_verb_name(name)]


def _segment_pattern(segment: str) -> str:
    stem, dot, extension = segment.partition(".")
    return f"*{dot}{extension}" if IDENTITY.fullmatch(stem) else segment


def _dispatches(name: str, value: str, posted: bool) -> bool:
    if _is_verb_name(name):
        return True
    if name == "output" and "." not in value:  # Dash names a component's property, and others a format
        return False
    return posted and (_is_handle(name) or (_joined(name) in CALL_NAMES and bool(CODE_WORD.fullmatch(value))))


def _is_handle(name: str) -> bool:
    return name in HANDLE_HEADERS or _joined(name) in HANDLE_NAMES


@lru_cache(maxsize=4096)
def _varies(name: str) -> bool:
    """The first request of a list often lacks the cursor that later ones carry."""
    return name == "_" or is_cursor_name(name) or is_secret_name(name)


@lru_cache(maxsize=4096)
def _joined(name: str) -> str:
    return "".join(name_parts(name[:LONGEST_NAME]))


@lru_cache(maxsize=4096)
def _is_verb_name(name: str) -> bool:
    parts = name_parts(name[:LONGEST_NAME])
    return bool(parts) and (parts[-1] == "action" or "".join(parts) in VERB_NAMES)
