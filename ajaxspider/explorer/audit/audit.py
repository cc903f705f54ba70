"""The audit of one page: a pure function from its evidence to doubts."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ajaxspider.explorer.audit.evidence import Evidence
from ajaxspider.explorer.audit.gaps import explained_gaps
from ajaxspider.explorer.audit.lists import RowList, Shown, shown_lists, strings_in
from ajaxspider.explorer.audit.promises import broken_promises
from ajaxspider.explorer.audit.reads import asks_for_text, failed_reads, feeding_endpoints
from ajaxspider.explorer.audit.unshown import unshown_rows
from ajaxspider.page.downloads import holds_document
from ajaxspider.page.exploration import Doubt
from ajaxspider.politeness.secrets import masked
from ajaxspider.words.vocabulary import Words

MAX_PER_CAUSE = 3
BARE_PAGE = 100  # characters


@dataclass(frozen=True)
class Findings:
    doubts: tuple[Doubt, ...] = ()
    unshown: tuple[str, ...] = ()  # rows that the data holds and the page did not show, to be stored
    feeding: frozenset[str] = frozenset()  # the endpoints that fed text
    # Why a patient pass might give more. Some of these are too weak to trouble the user with.
    reasons_to_retry: frozenset[str] = frozenset()


def audit(evidence: Evidence, words: Words) -> Findings:
    shown = Shown(evidence)
    lists = shown_lists(evidence, shown)
    feeding = feeding_endpoints(evidence, shown) | {row_list.endpoint for row_list in lists}
    doubts = [Doubt("read_failed", it) for it in islice(failed_reads(evidence, feeding, words), MAX_PER_CAUSE)]
    doubts += [Doubt("work_left", f"it could not be led back to: {event}") for event in evidence.unreachable[:1]]
    if evidence.is_restricted:
        return Findings(tuple(doubts), feeding=frozenset(feeding))
    unshown = [line for row_list in lists for line in unshown_rows(row_list, shown)]
    if unshown and evidence.rows_open:  # otherwise all that those rows would have shown is in hand
        doubts.append(Doubt("unshown", f"{len(unshown):,} rows of its data were never shown, so none was opened"))
    doubts += [Doubt("promised", it) for it in islice(broken_promises(evidence, lists, shown, words), MAX_PER_CAUSE)]
    doubts += [Doubt("work_left", it) for it in islice(_work_left(evidence, lists, words), MAX_PER_CAUSE)]
    reasons = {str(doubt.cause) for doubt in doubts} | {"unshown" for _ in unshown[:1]}
    reasons |= {f"undefined {name}" for name in evidence.undefined[:MAX_PER_CAUSE]}
    if "read_failed" in reasons:  # patience does not change a site's answer
        reasons = set()
    return Findings(tuple(doubts), tuple(unshown), frozenset(feeding), frozenset(reasons))


def _work_left(evidence: Evidence, lists: list[RowList], words: Words) -> Iterator[str]:
    cause = f" (a script failed: {evidence.errors[0][:120]})" if evidence.errors else ""
    # A value of a row, such as the status of a ship that is "Loading", stands in for nothing.
    rows = (row for row_list in lists for row in row_list.rows) if evidence.placeholders else ()
    values = {text.strip() for row in rows for _, text in strings_in(row)}
    for placeholder in [it for it in evidence.placeholders if it not in values][:1]:
        yield f'it still says "{placeholder}"{cause}'
    if not evidence.lines and not evidence.links and (evidence.errors or evidence.exchanges):
        yield f"its scripts showed no text{cause}"
    if evidence.has_service_worker and (missing := _left_to_worker(evidence)):
        yield f"it may need its service worker, which does not run: {missing}"
    for exchange in evidence.exchanges:
        if exchange.request.method == "POST" and exchange.reply and holds_document(exchange.reply):
            yield f"it offers a file that only a POST brings, which is not read: {masked(exchange.request.url)}"
    yield from explained_gaps(evidence)
    for control in [it for it in evidence.unanswered if asks_for_text(it, words)][:1]:
        yield f"no answer came in time to: {control.as_event()}"
    for control in evidence.left:
        yield f"it was left with more to do: {control.as_event()}"


def _left_to_worker(evidence: Evidence) -> str | None:
    """A worker may answer for addresses that the server does not have."""
    for exchange in evidence.exchanges:
        if exchange.is_read and (not exchange.reply or exchange.reply.status == 404) and not exchange.refused_by:
            return f"the server does not have {masked(exchange.request.url)}"
    is_bare = sum(map(len, evidence.lines)) < BARE_PAGE and not evidence.links
    return "it shows almost no text" if is_bare and not any(it.is_read for it in evidence.exchanges) else None
