"""Gathers new text into states, and hands a state over when its content is about to be lost."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from ajaxspider.explorer.observation import TextChange
from ajaxspider.explorer.states.measure import LineChange, Measure, asks_for_more, is_placeholder
from ajaxspider.explorer.states.mirror import Change, Mirror
from ajaxspider.explorer.states.new_text import NewText, ticks
from ajaxspider.page.dom import Line, to_html
from ajaxspider.page.exploration import Edge, Event, Link, State, extended
from ajaxspider.page.text import lines_of
from ajaxspider.words.vocabulary import Words

Way = Callable[[], tuple[Event, ...]]  # the events that lead to a state, worked out only if a state needs them


class StateBuilder:
    """Follows the mirror step by step: ``begin_step``, ``record`` for each change, and ``end_step``."""

    def __init__(self, mirror: Mirror, words: Words) -> None:
        self.states: list[State] = []
        self.edges: dict[Edge, None] = {}
        self.size = 0  # characters of HTML handed over
        self.measure = Measure(words)
        self.change = TextChange()  # of the current step, so far
        self.url = self.title = ""
        self._mirror = mirror
        self._words = words
        self._new_text = NewText()
        self._open: State | None = None  # the state that is still gaining text
        self._current = 0
        self._links: dict[int, list[Link]] = {}
        self._data: dict[int, list[Any]] = {}
        self._known_links: set[str] = set()
        self._event: Event | None = None
        self._way: Way = tuple
        self._is_filed = False  # the current event is among those of a state

    def begin_step(self, event: Event | None = None, way: Way = tuple) -> None:
        """``event`` is None while the page loads, or changes by itself."""
        self._event, self._way, self._is_filed, self.change = event, way, False, TextChange()

    def record(self, change: Change, links: list[Link], url: str, title: str) -> None:
        """Account for a change that the mirror has just made."""
        removed, added, background, ticked = self._without_ticks(change)
        links = [link for link in links if link.url not in self._known_links]
        staying = Counter(line.text for line in added)
        gone = []
        for line in sorted(removed, key=lambda line: not line.unsaved):
            staying[line.text] -= 1
            if staying[line.text] < 0:
                gone.append(line)
        loses_text = any(line.unsaved and self._matters(line) for line in gone)
        if loses_text or (links and not added and any(node.tag == "a" for node in change.dropped)):
            change.swap()
            self.hand_over()
            change.swap()
        self.url, self.title = url, title
        for old, newer in ticked:
            newer.unsaved = old.unsaved

        new = self._new_text.new_lines(removed, added, self.measure.labels)
        self._carry_over(removed, added)
        if new or links or not self.states:
            self._gain(new, links)
        lines = LineChange(removed, added, gone, new, background)
        self.change = self.change.then(self.measure.of(lines, len(links), self._event, self._new_text))

    def link(self, link: Link) -> bool:
        """Add a link that is not in the DOM. Returns whether it is new."""
        if link.url in self._known_links:
            return False
        self._known_links.add(link.url)
        self._links.setdefault(self._current, []).append(link)
        return True

    def end_step(self, data: list[Any]) -> TextChange:
        """Draw the step's edge, and file the data that it fetched."""
        source, event, change = self._current, self._event, self.change
        if self._open is not None and (change.characters or change.links or event is None):
            self._current = self._open.index
            self._data.setdefault(self._current, []).extend(data)
        elif change.returned_to is not None:
            self._current = change.returned_to
        if event is not None and (change.characters or change.links or change.returned_to is not None):
            self.edges[Edge(source, self._current, event)] = None
        return change

    def hand_over(self) -> None:
        state, self._open = self._open, None
        if state is None:
            return
        lines = [line for line in lines_of(self._mirror.top) if line.unsaved]
        for line in lines:
            line.unsaved = False
        state.text = "\n".join([line.text for line in lines])
        state.html = to_html(self._mirror.root)
        state.title = state.title or self.title
        self.size += len(state.html)

    def discard(self) -> None:
        """What has been seen so far was an interim page, such as a check for cookies."""
        self._mirror.apply([], self._mirror.replacement(0))
        self._new_text, self._open = NewText(), None
        for collected in (self.states, self._links, self._data, self._known_links):
            collected.clear()

    def finish(self, unwanted_links: set[str]) -> list[State]:
        self.hand_over()
        for state in self.states:
            state.links = tuple(link for link in self._links.get(state.index, ()) if link.url not in unwanted_links)
            state.data = tuple(self._data.get(state.index, ()))
        return self.states

    def _without_ticks(self, change: Change) -> tuple[list[Line], list[Line], set[Line], list[tuple[Line, Line]]]:
        removed: list[Line] = []
        added: list[Line] = []
        background: set[Line] = set()
        ticked: list[tuple[Line, Line]] = []
        for delta in change.deltas:
            if ticks(delta):
                ticked += zip(delta.removed, delta.added, strict=True)
                continue
            removed += delta.removed
            added += delta.added
            if delta.background:
                background.update(delta.removed, delta.added)
        return removed, added, background, ticked

    def _matters(self, line: Line) -> bool:
        """A state is not worth handing over for a spinner, or for the "load more" that was just clicked."""
        if asks_for_more(line, self._words):
            return False
        if is_placeholder(line, self._words):
            self._new_text.state_of.setdefault(line.text, self._current)
            return False
        return True

    def _carry_over(self, removed: list[Line], added: list[Line]) -> None:
        """A line that was only drawn again still has to be saved."""
        owed = Counter(line.text for line in removed if line.unsaved)
        for line in added if owed else ():
            if owed[line.text] > 0:
                owed[line.text] -= 1
                line.unsaved = True

    def _gain(self, lines: list[Line], links: list[Link]) -> None:
        if self._open is None:
            self._open = State(len(self.states), self.url, self.title, "", events=self._way())
            self.states.append(self._open)
        elif self._event is None:
            self._open.url, self._open.title = self.url, self.title
        elif not self._is_filed:
            self._open.events = extended(self._open.events, self._event)
        self._is_filed = True
        for line in lines:
            line.unsaved = True
            self._new_text.state_of.setdefault(line.text, self._open.index)
        self._known_links.update(link.url for link in links)
        self._links.setdefault(self._open.index, []).extend(links)
