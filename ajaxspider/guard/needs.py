"""What a page does with the answer to a request. A dry run shows that, with a stand-in for the answer."""

import re
from typing import Literal, NamedTuple

from msgspec import Struct

Use = Literal[
    "more",  # it adds the answer's rows to a list that it has
    "rows",  # it shows them as a list
    "text",  # it shows some other part of the answer
    "note",  # it shows only a message or a count, as it would after a write
    "waits",  # it reads nothing of the answer, and then asks for something else
    "ignored",  # it reads nothing of the answer, or only whether all went well
    "unclear",  # it keeps the answer or works on it, and shows nothing; or no dry run could be made
]
SHOWN: tuple[Use, ...] = ("more", "rows", "text")
UNSHOWN: tuple[Use, ...] = ("unclear", "waits", "note", "ignored")  # from the most that a page may make of it

# The fields by which an answer says that all went well, and the values that are tried in turn for each.
FLAGS = ("ok", "success", "isSuccess", "Success", "succeed")
CODES = ("code", "Code", "status", "Status", "statusCode", "status_code", "errno", "errcode", "errCode", "ret", "state")
GUESSES: tuple[object, ...] = (0, 200, "ok", "success", 1)
NOTE = re.compile(r"(?:err_?|error_?)?(?:msg|message)|.*(?:count|unread|total|avg|average|percent|progress)", re.I)
ENVELOPE = frozenset({"", "data"})  # the answer itself, and what a client library takes out of it for its caller


class Need(NamedTuple):
    use: Use = "unclear"
    is_whole: bool = False  # the action's text came without the answer
    is_bare: bool = False  # without the answer, the page has next to no text
    receipt: bytes = b"{}"  # an answer that the page takes for success
    fields: int = 0  # how many of the answer's fields it shows
    is_placed: bool = False  # one of them has a place of its own: no status line, and no figure that it replaces


UNKNOWN = Need()


class Handling(Struct):
    """What the page's scripts did with one stand-in, once they had asked for its body."""

    mark: str
    is_parsed: bool
    fetched: list[str]  # the names of the fields that they asked for
    used: list[str]  # of those that they made text of, went through or searched
    is_kept: bool


class Shown(Struct):
    """A field of a stand-in that has become text of the page."""

    mark: str
    name: str
    in_list: bool
    is_note: bool  # it took the place of a figure, or stands in the page's header or in a status line
    continues_list: bool


def use_of(handling: Handling | None, shown: list[Shown], is_followed: bool) -> Use:
    """``is_followed`` says that the page went on to make another request."""
    if any(it.continues_list for it in shown):
        return "more"
    if any(it.in_list for it in shown):
        return "rows"
    if any(not (it.is_note or NOTE.fullmatch(it.name)) for it in shown):
        return "text"
    if handling:
        names = {*handling.fetched} - ENVELOPE - {*FLAGS, *CODES} | {*handling.used}
        names -= {it.name for it in shown}
        if not handling.is_parsed or (handling.is_kept and not shown) or not all(map(NOTE.fullmatch, names)):
            return "note" if shown and not handling.is_parsed else "unclear"
    return "note" if shown else "waits" if is_followed else "ignored"


def statuses(known: dict[str, object], guess: int) -> dict[str, object]:
    """Those of a stand-in. ``known`` has the ones that the site's real answers had."""
    return dict.fromkeys(FLAGS, True) | dict.fromkeys(CODES, GUESSES[guess]) | known


def statuses_in(data: object) -> dict[str, object]:
    fields = data.items() if isinstance(data, dict) else ()
    return {name: value for name, value in fields if name in CODES and isinstance(value, int | str)}
