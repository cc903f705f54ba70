"""Judges the messages that a page sends on a WebSocket, by their operation and by what caused them."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from ajaxspider.guard.controls import ControlCheck
from ajaxspider.guard.endpoints import WRITES, Endpoints
from ajaxspider.guard.operations import IDENTITY, LONGEST_NAME
from ajaxspider.guard.protocols import TYPE_NAMES, Message
from ajaxspider.guard.verdicts import GuardRule, always
from ajaxspider.page.control import Control
from ajaxspider.words.phrases import name_parts

SUBSCRIBING = frozenset({"subscribe", "unsubscribe", "sub", "unsub", "listen"})
# These enter a channel or present the session. Behind a button they may as well join a group.
JOINING = frozenset({"join", "leave", "enter", "watch", "auth", "authenticate", "login", "connect", "init", "hello"})
# With these, a framework that keeps a copy of the page's inputs on the server hears of a new value.
SYNCING = frozenset({"update", "set"})
POSITIONAL = frozenset({"", "params", "args", "arguments", "data"})  # the names of arguments that have none
SEPARATOR = re.compile(r"[/.:]")


@dataclass(frozen=True)
class FrameFacts:
    """One message of a frame. ``control`` is None while the page loads, and in the background."""

    message: Message
    control: Control | None
    has_login: bool
    inputs: Collection[str]  # the names of the values that the page has sent by itself
    controls: ControlCheck
    endpoints: Endpoints

    @cached_property
    def words(self) -> list[str]:
        """The parts of its operation's name: /app/notes/7/delete has app, notes and delete."""
        parts = (part for name in self.message.names for part in SEPARATOR.split(name[: 4 * LONGEST_NAME]))
        return [part[:LONGEST_NAME] for part in parts if part and not IDENTITY.fullmatch(part)]

    @cached_property
    def is_view_change(self) -> bool:
        """It comes from the page's loading, or from a control that only changes the view."""
        return self.control is None or self.controls.reads(self.control)

    @property
    def write_word(self) -> str | None:
        inner = [value for name, value in self.message.fields if name in TYPE_NAMES or name.startswith("$")]
        if word := self.endpoints.saying(WRITES, self.words, True) or self.endpoints.saying(WRITES, inner, True):
            return word
        changes = self.endpoints.words["change_endpoints"]
        # Unlike a path, the name of an event has no folders: in messageUpdate the last word is its verb.
        named = (word for word in self.words if self.endpoints.meaning(word, True) != "read")
        return next((word for word in named if (name_parts(word) or [""])[-1] in changes), None)

    @property
    def doubtful_word(self) -> str | None:
        """A verb such as "complete" or "seen", said of one item."""
        doubtful = (word for word in self.words[-1:] if self.endpoints.is_doubtful(word) or word.lower() == "read")
        return next(doubtful, None) if self.names_an_item else None

    @property
    def subscribes(self) -> bool:
        control = self.control
        is_named = any(name.lower() in SUBSCRIBING for name in self.message.names)  # another says what it listens for
        is_suspect = control is not None and (self.controls.may_write(control) or not control.label)
        return (self.is_view_change or not is_suspect) and (is_named or self._is_called(SUBSCRIBING))

    @property
    def joins(self) -> bool:
        return self.is_view_change and self._is_called(JOINING)

    @property
    def syncs_an_input(self) -> bool:
        """With a login, the server may keep the new value in the account."""
        names, fields = self.message.names, self.message.fields
        if self.has_login or self.control is None or not (names and fields and SYNCING.issuperset(names)):
            return False
        is_more = self.is_typed or self.endpoints.values(fields, "node_fields")
        return self.is_view_change and not is_more and all(name in self.inputs for name, _ in fields)

    @property
    def is_typed(self) -> bool:
        return self.control is not None and bool(self.endpoints.values(self.message.fields, "text_fields"))

    @property
    def says_read(self) -> bool:
        return bool(self.words) and self.endpoints.meaning(self.words[-1], True) == "read"

    @property
    def names_an_item(self) -> bool:
        """By an id in its name or among its fields, or by a bare figure as an argument."""
        fields = self.message.fields
        bare = [value for name, value in fields if name in POSITIONAL]
        parts = [part for name in self.message.names for part in SEPARATOR.split(name[: 4 * LONGEST_NAME])]
        return self.endpoints.names_an_item("", fields) or any(
            IDENTITY.fullmatch(it[:LONGEST_NAME]) for it in bare + parts
        )

    @property
    def may_act(self) -> bool:
        """With a login, it is about one item or makes a choice, and neither its name nor its paging shows a read."""
        if not self.has_login or self.endpoints.is_paged(self.message.fields):
            return False
        if any(map(self.endpoints.is_reading_word, self.words[-1:])) or any(
            map(self.endpoints.is_noun, self.words[-1:])
        ):
            return False
        return self.names_an_item or (
            bool(self.words) and self.control is not None and self.controls.sets(self.control)
        )

    @property
    def is_bare_figure(self) -> bool:
        """A row of digits may be a rating, and no answer on a socket can be tried out beforehand."""
        control = self.control
        if control is None or self.controls.words.role(control) != "number" or not self.words:
            return False
        return not (self.endpoints.is_paged(self.message.fields) or self.endpoints.is_reading_word(self.words[-1]))

    def _is_called(self, verbs: frozenset[str]) -> bool:
        """The verb leads one part of the name, as in room:join and joinRoom, and no other part says that it writes."""
        others = [word for word in self.words if (name_parts(word) or [""])[0] not in verbs]
        return len(others) < len(self.words) and not self.endpoints.saying(WRITES, others, True)


FRAME_RULES: tuple[GuardRule[FrameFacts], ...] = (
    GuardRule("upkeep", "allow", lambda it: it.message.kind == "upkeep"),
    GuardRule("mutation", "refuse", lambda it: it.message.kind == "write", "it is a mutation"),
    GuardRule("subscription", "allow", lambda it: it.message.kind == "read" or it.subscribes or it.joins),
    GuardRule("synced-input", "allow", lambda it: it.syncs_an_input),
    GuardRule("write-word", "refuse", lambda it: it.write_word or it.doubtful_word, "it says {!r}"),
    GuardRule("typed", "refuse", lambda it: it.is_typed, "it carries typed input"),
    GuardRule("named-read", "allow", lambda it: it.says_read),
    GuardRule(
        "item-action", "hold", lambda it: it.may_act, "it may act on the account, and nothing shows that it reads"
    ),
    GuardRule("bare-figure", "hold", lambda it: it.is_bare_figure, "its figure may be a score"),
    GuardRule("view-change", "allow", lambda it: it.is_view_change),
    GuardRule("no-evidence", "hold", always, "nothing shows that this frame only reads"),
)
