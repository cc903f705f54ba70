"""Gathers new text into states, and hands a state over when its content is about to be lost."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import Any

from msgspec.structs import asdict, replace

from ajaxspider.explorer.observation import TextChange
from ajaxspider.explorer.states.hidden import HiddenText
from ajaxspider.explorer.states.measure import LineChange, Measure, asks_for_more, is_placeholder
from ajaxspider.explorer.states.mirror import Change, Mirror
from ajaxspider.explorer.states.new_text import NewText, ticks
from ajaxspider.page.dom import Line, html_pieces
from ajaxspider.page.exploration import Edge, Event, Link, SharedState, State, extended
from ajaxspider.page.text import lines_of
from ajaxspider.page.view import ADDED
from ajaxspider.politeness.urls import without_anchor
from ajaxspider.words.vocabulary import Words

Way = Callable[[], tuple[Event, ...]]  # the events that lead to a state, worked out only if a state needs them

MAX_PASSING = 3  # different lines that may go without ending their state
SHARE_AFTER = 8 << 20  # characters of HTML in a page's states, after which they share what they have in common


class StateBuilder:
    """Follows the mirror step by step: ``begin_step``, ``record`` for each change, and ``end_step``.

    Every line that the mirror has shown ends up in a state. Heuristics only decide where one state ends.
    """

    def __init__(self, mirror: Mirror, words: Words) -> None:
        self.measure = Measure(words)
        self.change = TextChange()  # of the current step, so far
        self.url = self.title = ""
        self._mirror = mirror
        self._words = words
        self._event: Event | None = None
        self._way: Way = tuple
        self._is_filed = False  # the current event is among those of a state
        self._reset(Counter())

    def _reset(self, delivered: Counter[str]) -> None:
        self.states: list[State] = []
        self.edges: dict[Edge, None] = {}
        self.size = 0  # characters of HTML that the states hold
        self.delivered = delivered  # the lines that an earlier visit gave, which are not given again
        self.passed: set[str] = set()  # the placeholders and labels that have gone at least once
        self._new_text = NewText()
        self._hidden = HiddenText()
        self._open: State | None = None  # the state that is still gaining text
        self._passing: list[str] = []  # its lines that have left the page again, such as "Loading…"
        self._has_text = False  # it has any lines
        self._current = 0
        self._links: dict[int, list[Link]] = {}
        self._data: dict[int, list[Any]] = {}
        self._known_links: set[str] = set()
        self._linked_pages: set[str] = set()
        self._link_texts: set[str] = set()
        self._pieces: dict[str, str] = {}
        self._shapes: Counter[tuple[str, str]] = Counter()

    @property
    def lines_seen(self) -> Collection[str]:
        return self._new_text.state_of.keys()

    @property
    def links_seen(self) -> list[Link]:
        return [link for links in self._links.values() for link in links]

    @property
    def longest_list(self) -> int:
        """The most lines that blocks of one shape have shown."""
        return max(self._shapes.values(), default=0)

    def begin_step(self, event: Event | None = None, way: Way = tuple) -> None:
        """``event`` is None while the page loads, or changes by itself."""
        self._event, self._way, self._is_filed, self.change = event, way, False, TextChange()

    def record(self, change: Change, links: list[Link], url: str, title: str, is_another_page: bool = False) -> None:
        """Account for a change that the mirror has just made."""
        removed, added, background, ticked = self._without_ticks(change)
        links = [link for link in links if link.url not in self._known_links]
        if self._event:  # a link to one more place in a known page, such as a line's permalink, is no gain
            links = [link for link in links if without_anchor(link.url) not in self._linked_pages]
        self._linked_pages.update(without_anchor(link.url) for link in links)
        staying = Counter(line.text for line in added)
        gone = []
        for line in sorted(removed, key=lambda line: not line.unsaved):
            staying[line.text] -= 1
            if staying[line.text] < 0:
                gone.append(line)
        unsaved = [line for line in gone if line.unsaved]
        loses_links = links and not added and any(node.tag == "a" for node in change.dropped)
        if is_another_page or loses_links or not self._only_passed(unsaved):
            change.swap()
            self.hand_over()
            change.swap()
        else:
            self._passing += dict.fromkeys(line.text for line in unsaved)
            self.passed.update(line.text for line in unsaved)
        self.url, self.title = url, title
        for old, newer in ticked:
            newer.unsaved = old.unsaved

        new = self._new_text.new_lines(removed, added, self.measure.labels)
        self._carry_over(removed, added)
        self._shapes.update((line.owner.tag, line.owner.parent.tag if line.owner.parent else "") for line in new)
        undelivered = [] if self._was_delivered(new) else new
        if undelivered or links or not self.states:
            self._gain(undelivered, links)
        self._hidden.record(change, len(self.states) - 1)
        lines = LineChange(removed, added, gone, new, background)
        # A link that was only given another address, such as "Share this line", is kept but is no reason to go on.
        gained = [link for link in links if new or not (link.text and link.text in self._link_texts)]
        self._link_texts.update(link.text for link in links)
        self.change = self.change.then(self.measure.of(lines, len(gained), self._event, self._new_text))

    @property
    def current(self) -> int:
        """The index of the state that the page shows."""
        return self._current

    def link(self, link: Link, state: int | None = None) -> bool:
        """Add a link that is not in the DOM. Returns whether it is new."""
        if link.url in self._known_links:
            return False
        self._known_links.add(link.url)
        self._links.setdefault(self._current if state is None else state, []).append(link)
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
        if (state := self._open) is None:
            return
        lines = [line for line in lines_of(self._mirror.top) if line.unsaved]
        self.states[state.index] = self._filled(state, lines)
        for line in lines:
            line.unsaved = False
        self._open, self._passing, self._has_text = None, [], False

    def so_far(self, start: int) -> tuple[list[State], int]:
        """The states from ``start`` on, numbered from 0, and the index of the first that may still change."""
        states, finished = self.states[start:], len(self.states) - (self._open is not None)
        if self._open is not None:
            lines = [line for line in lines_of(self._mirror.top) if line.unsaved]
            states[-1] = replace(self._open, text=self._text(lines), html="".join(html_pieces(self._mirror.root)))
        return [replace(state, index=index, stop_reason="shutdown") for index, state in enumerate(states)], finished

    def start_again(self, delivered: Counter[str] | None = None) -> None:
        """What has been seen so far was not the page: a check for cookies, or a way back that failed."""
        self._mirror.apply([], self._mirror.replacement(0))
        self._reset(self.delivered if delivered is None else delivered)

    def finish(self, unwanted_links: set[str], tried_all: bool = True) -> list[State]:
        self.hand_over()
        self._hidden.add_to(self.states, tried_all)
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

    def _only_passed(self, lines: list[Line]) -> bool:
        """A state does not end for a spinner, or for the "load more" that was just clicked."""
        if len({line.text for line in lines}) > MAX_PASSING:
            return False
        words, labels = self._words, self.measure.labels
        return all(is_placeholder(it, words) or (it.text in labels and asks_for_more(it, words)) for it in lines)

    def _was_delivered(self, lines: list[Line]) -> bool:
        """One line that is really new keeps the rest of its row with it."""
        if not self.delivered or not (texts := Counter(line.text for line in lines)):
            return False
        if any(self.delivered[text] < count for text, count in texts.items()):
            return False
        self.delivered.subtract(texts)
        self._new_text.state_of.update(dict.fromkeys(texts.keys() - self._new_text.state_of.keys(), 0))
        return True

    def _text(self, lines: list[Line]) -> str:
        return "\n".join([*[line.text for line in lines], *self._passing])

    def _filled(self, state: State, lines: list[Line]) -> State:
        state.text, state.title = self._text(lines), state.title or self.title
        pieces = html_pieces(self._mirror.root)
        if self.size < SHARE_AFTER:
            state.html = "".join(pieces)
            self.size += len(state.html)
            return state
        self.size += 8 * len(pieces) + sum(len(piece) for piece in pieces if piece not in self._pieces)
        return SharedState(**asdict(state), pieces=tuple(self._pieces.setdefault(it, it) for it in pieces))

    def _carry_over(self, removed: list[Line], added: list[Line]) -> None:
        """A line that was only drawn again still has to be saved."""
        unsaved = Counter(line.text for line in removed if line.unsaved)
        for line in added if unsaved else ():
            if unsaved[line.text] > 0:
                unsaved[line.text] -= 1
                line.unsaved = True

    def _gain(self, lines: list[Line], links: list[Link]) -> None:
        if self._open is None:
            self._open = State(len(self.states), self.url, self.title, "", events=self._way())
            self.states.append(self._open)
        elif self._event is None:
            self._open.url, self._open.title = self.url, self.title
        elif self.delivered and not self._has_text:  # it has only passed through what an earlier visit gave
            self._open.events, self._open.url = self._way(), self.url
        elif not self._is_filed:
            self._open.events = extended(self._open.events, self._event)
        self._is_filed = True
        is_added = self._event is not None and self._has_text  # to what the state showed without this action
        self._has_text |= bool(lines)
        for line in lines:
            line.unsaved = True
            if is_added and ADDED not in line.owner.view and line.owner.tag not in ("html", "body"):
                line.owner.view = f"{ADDED} {line.owner.view}".strip()
                line.owner.forget_html()
            self._new_text.state_of.setdefault(line.text, self._open.index)
        self._known_links.update(link.url for link in links)
        self._links.setdefault(self._open.index, []).extend(links)
