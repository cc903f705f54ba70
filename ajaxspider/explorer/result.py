"""Completes an exploration: gives it its stop reason, and any text that rendering took from the served document."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ajaxspider.explorer.session.navigation import same_host
from ajaxspider.explorer.states.measure import asks_for_more, is_placeholder
from ajaxspider.page.document import Document
from ajaxspider.page.dom import Line
from ajaxspider.page.exploration import COMPLETE, Event, Exploration, StopReason
from ajaxspider.page.http import Exchange
from ajaxspider.page.limits import MAX_FRAMES, MAX_NODES, PageStopped
from ajaxspider.politeness.secrets import masked
from ajaxspider.words.vocabulary import Words

WALL_SAMPLE = 5000
UNFINISHED = "the document did not end"


@dataclass(frozen=True)
class Ending:
    """The facts that decide a page's stop reason."""

    stop: PageStopped | None = None  # the limit or fault that cut the exploration short
    exchanges: Sequence[Exchange] = ()
    unreachable: Sequence[Event] = ()
    has_hung: bool = False
    skipped_frames: bool = False
    cut_at_depth: int | None = None
    has_password_field: bool = False


def squeeze(text: str) -> str:
    """Text without its layout, which styles change."""
    return "".join(text.split()).replace("|", "")


def as_served(document: Document, words: Words) -> Exploration:
    """The exploration of a page that gets no browser."""
    exploration = document.unexplored()
    if not document.reply.is_whole:
        exploration.stop_reason, exploration.detail = _why_cut(document)
    else:
        note_wall(exploration, words, document.has_password_field)
    exploration.states[0].stop_reason = exploration.stop_reason
    return exploration


def conclude(exploration: Exploration, document: Document, ending: Ending, words: Words) -> Exploration:
    exploration.stop_reason, exploration.detail = _stop_reason(ending, document)
    states = exploration.states
    if states:
        exploration.url = states[0].url if states[0].url.startswith("http") else exploration.url
    rendered = "\n".join(state.text for state in states)
    if lost := _lost_text(document, rendered, words, exploration.stop_reason in COMPLETE):
        states.append(replace(document.state(), index=len(states), text=lost))
    elif not states:
        states.append(document.state())
    total = sum(len(state.text) for state in states)
    exploration.action_characters = min(exploration.action_characters, total)
    exploration.served_characters = min(len(document.text), total - exploration.action_characters)
    exploration.script_characters = total - exploration.action_characters - exploration.served_characters
    if exploration.stop_reason in COMPLETE:
        note_wall(exploration, words, ending.has_password_field)
    for state in states:
        state.stop_reason = exploration.stop_reason
    return exploration


def _stop_reason(ending: Ending, document: Document) -> tuple[StopReason, str]:
    if ending.stop:
        return ending.stop.reason, str(ending.stop)
    if ending.has_hung:
        return "unresponsive", "a script ran without end, and was stopped"
    if failed := next((it for it in ending.exchanges if _costs_text(it, document.url)), None):
        return "incomplete", f"{masked(failed.request.url)} failed: {failed.failure}"
    if ending.unreachable:
        return "incomplete", f"it could not be led back to: {ending.unreachable[0]}"
    if ending.skipped_frames:
        return "max_frames", f"it has more than the limit of {MAX_FRAMES} frames"
    if ending.cut_at_depth is not None:
        return "max_depth", f"it has controls beyond the limit of {ending.cut_at_depth} (max_depth)"
    return ("exhausted", "") if document.reply.is_whole else _why_cut(document)


def _why_cut(document: Document) -> tuple[StopReason, str]:
    if document.is_over_limit:
        return "max_nodes", f"its document passed the limit of {MAX_NODES} elements"
    return "incomplete", UNFINISHED


def _costs_text(exchange: Exchange, page_url: str) -> bool:
    """Advertisers' and counters' scripts fail all the time, and cost no text."""
    request = exchange.request
    if not exchange.failure or exchange.background or request.kind in ("media", "stream"):
        return False
    return request.kind == "data" or same_host(request.url, page_url)


def note_wall(exploration: Exploration, words: Words, has_password_field: bool) -> None:
    first = exploration.states[0]
    if len(exploration.states) < 3 and len(first.text) < WALL_SAMPLE:
        text = " ".join(state.text for state in exploration.states)
        if why := words.wall(first.title, text, exploration.status, has_password_field):
            exploration.stop_reason = first.stop_reason = "blocked"
            exploration.detail = why


def _lost_text(document: Document, rendered: str, words: Words, complete: bool) -> str:
    """Scripts may replace placeholders and rewrite a little. Where they wiped the page, its text is owed."""
    exact = set(rendered.split("\n"))
    if all(line.text in exact for line in document.lines):
        return ""
    kept = squeeze(rendered)
    lines = [line.text for line in document.lines_with_attributes() if not _is_meant_to_go(line, words)]
    missing = [text for text in lines if text not in exact and squeeze(text) not in kept]
    lost, served = sum(map(len, missing)), sum(map(len, lines))
    wiped = lost == served or (lost * 2 > served and len(rendered) < served * 2)
    return "\n".join(missing) if wiped or not complete or lost > 200 else ""


def _is_meant_to_go(line: Line, words: Words) -> bool:
    return is_placeholder(line, words) or asks_for_more(line, words)
