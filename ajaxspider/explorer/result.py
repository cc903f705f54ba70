"""Completes an exploration: gives it its stop reason, and any text that rendering took from the served document."""

import re
from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass
from html import escape

from lxml import etree
from msgspec.structs import replace

from ajaxspider.explorer.states.hidden import tidy_hidden_text
from ajaxspider.explorer.states.measure import is_placeholder
from ajaxspider.explorer.states.replaced import replaced_lines
from ajaxspider.page.document import Document
from ajaxspider.page.elements import page_tree
from ajaxspider.page.exploration import COMPLETE, Doubt, Edge, Exploration, State, StopReason
from ajaxspider.page.forms import is_only_a_login
from ajaxspider.page.limits import MAX_FRAMES, MAX_NODES, PageStopped
from ajaxspider.page.text import SILENT_TAGS, squeeze
from ajaxspider.words.vocabulary import Words

WALL_SAMPLE = 5000
SMALL_LOSS = 200  # characters, which are added to the first state and get no state of their own
GARBLED_SHARE = 0.2  # of the characters, that the encoding which the page names does not have
UNFINISHED = "the document did not end"
# A CAPTCHA beside one guards the comments and not the page. Some keep their own answer in a hidden one.
_PLACE_TO_WRITE = re.compile(r"<textarea(?![^>]{0,300}(?:captcha|hidden|none))", re.IGNORECASE)


@dataclass(frozen=True)
class Ending:
    """The facts that decide a page's stop reason."""

    stop: PageStopped | None = None  # the limit or fault that cut the exploration short
    lines: Collection[str] = ()  # all that the browser showed
    doubts: tuple[Doubt, ...] = ()
    unshown: Sequence[str] = ()  # rows of the page's data that it did not show
    has_hung: bool = False
    skipped_frames: bool = False
    cut_at_depth: int | None = None
    has_password_field: bool = False


def as_served(document: Document, words: Words) -> Exploration:
    """The exploration of a page that gets no browser."""
    exploration = document.unexplored()
    if not document.reply.is_whole:
        return exploration.stopped(*_why_cut(document))
    return _unless_unreadable(exploration, words, document.has_password_field)


def conclude(exploration: Exploration, document: Document, ending: Ending, words: Words) -> Exploration:
    reason, detail = _stop_reason(ending, document)
    states = list(exploration.states)
    url = states[0].url if states and states[0].url.startswith("http") else exploration.url
    lost, is_wiped = _lost_lines(document, states, ending.lines, words, reason in COMPLETE)
    if lost and states and not is_wiped:
        states[0] = replace(states[0], text="\n".join(filter(None, (states[0].text, *lost))))
    elif lost:
        states.append(replace(document.state(), index=len(states), text="\n".join(lost)))
    elif not states:
        states.append(document.state())
    if rows := ending.unshown:
        html = "<!DOCTYPE html><body>" + "".join(f"<p>{escape(row)}</p>" for row in rows)
        states.append(State(len(states), url, states[0].title, "\n".join(rows), html))
    tidy_hidden_text(states)
    total = sum(len(state.text) for state in states)
    by_actions = min(exploration.action_characters, total)
    served = min(len(document.text), total - by_actions)
    exploration = replace(
        exploration,
        url=url,
        states=states,
        doubts=ending.doubts,
        served_characters=served,
        script_characters=total - by_actions - served,
        action_characters=by_actions,
    ).stopped(reason, detail)
    may_be_wall = reason in COMPLETE or ending.doubts
    return _unless_unreadable(exploration, words, ending.has_password_field) if may_be_wall else exploration


def merge(first: Exploration, second: Exploration, known: Container[str]) -> tuple[Exploration, list[str]]:
    """``first`` with the lines and links that only a second pass found, and those lines."""
    links = {link.url for state in first.states for link in state.links}
    added: list[State] = []
    for state in second.states:
        text = "\n".join(line for line in state.text.split("\n") if line not in known)
        new_links = tuple(link for link in state.links if link.url not in links)
        if text or new_links:
            added.append(replace(state, index=len(first.states) + len(added), text=text, links=new_links))
    merged = replace(
        first,
        states=[*first.states, *added],
        edges=(*first.edges, *(Edge(0, state.index, event) for state in added for event in state.events[-1:])),
        refusals=tuple(dict.fromkeys((*first.refusals, *second.refusals))),
        actions=first.actions + second.actions,
        requests=first.requests + second.requests,
        seconds=first.seconds + second.seconds,
    )
    return merged, [line for state in added for line in state.text.splitlines()]


def _stop_reason(ending: Ending, document: Document) -> tuple[StopReason, str]:
    if ending.stop:
        return ending.stop.reason, str(ending.stop)
    if ending.has_hung:
        return "unresponsive", "a script ran without end, and was stopped"
    if ending.doubts:
        return "incomplete", ending.doubts[0].evidence
    if ending.skipped_frames:
        return "max_frames", f"it has more than the limit of {MAX_FRAMES} frames"
    if ending.cut_at_depth is not None:
        return "max_depth", f"it has controls beyond the limit of {ending.cut_at_depth} (max_depth)"
    return ("exhausted", "") if document.reply.is_whole else _why_cut(document)


def _why_cut(document: Document) -> tuple[StopReason, str]:
    if document.is_over_limit:
        return "max_nodes", f"its document passed the limit of {MAX_NODES} elements"
    return "incomplete", UNFINISHED


def _unless_unreadable(exploration: Exploration, words: Words, has_password_field: bool) -> Exploration:
    """A garbled page, or one that shows only a wall, is not complete."""
    first = exploration.states[0]
    if first.text.count("\ufffd") > GARBLED_SHARE * len(first.text):
        return exploration.stopped("incomplete", "it is garbled: give its real encoding as the option encoding")
    if len(exploration.states) < 3 and len(first.text) < WALL_SAMPLE:
        text = " ".join(state.text for state in exploration.states)
        why = words.wall(first.title, text, exploration.status, has_password_field)
        if why and not ("CAPTCHA" in why and exploration.status == 200 and _PLACE_TO_WRITE.search(first.html)):
            return exploration.stopped("blocked", why)
        if has_password_field and is_only_a_login(exploration.states[-1].html):
            return exploration.stopped("blocked", "it asks for a login")
    return exploration


def _lost_lines(
    document: Document, states: list[State], rendered: Collection[str], words: Words, complete: bool
) -> tuple[list[str], bool]:
    """The served lines that scripts took away before the first report, and whether they need the served markup too.

    Those that scripts replaced go to the first state's hidden text.
    """
    gone = {line.text for line in document.lines if line.text not in rendered}
    if gone and states:  # a line of which a style sheet hides a part has not been taken away
        in_dom = _text_with_hidden_parts(states[0].html)
        gone = {text for text in gone if squeeze(text) not in in_dom}
    if not gone:
        return [], False
    kept = squeeze("".join(rendered))
    elsewhere = squeeze("".join(state.text + state.hidden_text for state in states))
    # A template's source and a skeleton stand in for text, and are none.
    lines = [line.text for line in document.lines_with_attributes() if not is_placeholder(line, words)]
    missing = [text for text in lines if text in gone and "{{" not in text and squeeze(text) not in kept]
    missing = [text for text in missing if squeeze(text) not in elsewhere]
    if missing and states:
        replaced = replaced_lines(lines, rendered)
        states[0].hidden_text = "\n".join([states[0].hidden_text, *filter(replaced.__contains__, missing)])
        missing = [text for text in missing if text not in replaced]
    lost, served = sum(map(len, missing)), sum(map(len, lines))
    is_wiped = lost == served or (lost * 2 > served and len(kept) < served * 2)
    return missing, is_wiped or not complete or lost > SMALL_LOSS


def _text_with_hidden_parts(html: str) -> str:
    tree = page_tree(html)
    etree.strip_elements(tree, *SILENT_TAGS, with_tail=False)
    return squeeze("".join(tree.itertext()))
