"""Completes an exploration, and makes sure that rendering has not left less than the document as served."""

from msgspec.structs import replace

from ajaxspider.explorer.states.builder import asks_for_more, is_placeholder
from ajaxspider.page.document import Document
from ajaxspider.page.dom import Line
from ajaxspider.page.exploration import COMPLETE, Exploration
from ajaxspider.words.vocabulary import Words

WALL_SAMPLE = 5000


def squeeze(text: str) -> str:
    """Text without its layout, which styles change."""
    return "".join(text.split()).replace("|", "")


def summarise(exploration: Exploration, document: Document, words: Words, has_password_field: bool) -> Exploration:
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
        note_wall(exploration, words, has_password_field)
    for state in states:
        state.stop_reason = exploration.stop_reason
    return exploration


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
