"""Judges an action afterwards: which of its requests brought text, and which may have written."""

from collections.abc import Iterator
from typing import NamedTuple

from ajaxspider.guard.calls import Call
from ajaxspider.guard.link_page import ids_in
from ajaxspider.guard.memory import PossibleWrite
from ajaxspider.guard.parameters import graphql_operations
from ajaxspider.guard.readonly import Guard
from ajaxspider.guard.receipts import is_receipt
from ajaxspider.page.control import Control
from ajaxspider.page.http import Exchange
from ajaxspider.politeness.secrets import masked


class Outcome(NamedTuple):
    """What an action did to the page's text."""

    gave_text: bool
    moved_a_count: bool  # by one, and showed nothing else
    took_text: bool  # away, and showed none


def possible_writes(guard: Guard, sent: list[Exchange], outcome: Outcome, page_url: str) -> Iterator[PossibleWrite]:
    """An operation that has once brought text is a read, though it may find nothing the next time."""
    fruitful = guard.memory.fruitful
    # One request may ask for the text and another bring it, as with a queue or a cursor that the server keeps.
    brought_text = outcome.gave_text and not outcome.moved_a_count and not all(map(is_receipt, sent))
    for exchange in sent:
        call, control = Call.of(exchange.request), exchange.control
        if control is None or (brought_text and (guard.controls.reads(control) or not is_receipt(exchange))):
            if brought_text:
                fruitful[call.operation] = True
        elif call.operation not in fruitful and (reason := _sign_of_write(guard, exchange, call, control, outcome)):
            dispatch = (f"{name}={value}" for name, value in call.operation.dispatch if f"{name}=" not in call.url)
            request = masked(" ".join((exchange.request.method, call.url, *dispatch)))
            yield PossibleWrite(str(call.operation), request, str(control.as_event()), masked(page_url), reason)


def _sign_of_write(guard: Guard, exchange: Exchange, call: Call, control: Control, outcome: Outcome) -> str | None:
    # Socket.IO answers every POST with "ok", and sends the data another way.
    if control.event in ("scroll", "hover") or "EIO=" in call.url or graphql_operations(call.fields):
        return None
    if call.says_read(guard.endpoints) or guard.endpoints.is_paged(call.fields):
        return None
    # After a choice of the next year, a search's only line may differ by one.
    label = guard.words.plain(control.label or control.name)
    reads = guard.controls.reads(control) or guard.controls.submits_a_query(control) or label in guard.words["lookup"]
    if outcome.moved_a_count and (not reads or guard.words.role(control) == "number"):
        return "it moved a count on the page by one"
    if outcome.took_text and control.context and not reads and ids_in(call.url):
        return "it made text vanish from its row"
    is_suspect = exchange.request.method != "GET" or not reads
    return "its answer was a mere receipt" if is_suspect and is_receipt(exchange) else None
