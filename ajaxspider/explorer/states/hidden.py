"""Collects the text that no reader could bring up, which is kept apart from a page's text."""

from collections.abc import Sequence
from typing import NamedTuple

from ajaxspider.explorer.states.mirror import Change
from ajaxspider.page.exploration import State
from ajaxspider.page.text import hidden_lines
from ajaxspider.page.view import UNSURE


class _Part(NamedTuple):
    state: int
    lines: list[str]
    may_be_fold: bool


class HiddenText:
    def __init__(self) -> None:
        self._parts: dict[int, _Part] = {}  # by node

    def record(self, change: Change, state: int) -> None:
        for node in dict.fromkeys(change.hidden):
            if lines := hidden_lines(node):
                self._parts[node.id] = _Part(state, lines, UNSURE in node.view)
        for node in change.revealed:
            self._parts.pop(node.id, None)

    def add_to(self, states: Sequence[State], tried_all: bool) -> None:
        """Unless the page's controls were all tried, what may be a fold counts as text."""
        hidden: list[list[str]] = [[] for _ in states]
        folds: list[list[str]] = [[] for _ in states]
        for part in self._parts.values():
            (folds if part.may_be_fold and not tried_all else hidden)[part.state].extend(part.lines)
        shown = {line for state in states for line in state.text.split("\n")} if any(folds) else set()
        for state, apart, folded in zip(states, hidden, folds, strict=True):
            state.hidden_text = "\n".join(apart)
            if new := [line for line in dict.fromkeys(folded) if line not in shown]:
                shown.update(new)
                state.text = "\n".join(filter(None, (state.text, *new)))


def tidy_hidden_text(states: Sequence[State]) -> None:
    """Keep each hidden line once, unless the page showed it too, and in a state that has text and so is stored."""
    if not any(state.hidden_text for state in states):
        return
    known = {"", *(line for state in states for line in state.text.split("\n"))}
    first = next((state for state in states if state.text), states[0])
    kept: dict[int, list[str]] = {}
    for state in states:
        lines = [line for line in dict.fromkeys(state.hidden_text.split("\n")) if line not in known]
        known.update(lines)
        kept.setdefault((state if state.text else first).index, []).extend(lines)
    for state in states:
        state.hidden_text = "\n".join(kept.get(state.index, ()))
