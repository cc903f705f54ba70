"""Gathers new text into states, and hands a state over when its content is about to be lost."""

import re
from collections import Counter
from typing import Any

from msgspec.structs import replace

from ajaxspider.explorer.observation import Effect
from ajaxspider.explorer.states.mirror import Change, Mirror
from ajaxspider.explorer.states.new_text import FIGURES, NewText, ticks, without_figures
from ajaxspider.page.dom import Line, to_html
from ajaxspider.page.exploration import Edge, Event, Link, State
from ajaxspider.page.text import lines_of
from ajaxspider.words.vocabulary import Words

MAX_SPOTS = 40
_ENVELOPE = re.compile(r"d|data|result|code|.*(err|msg|message).*", re.IGNORECASE)
_WAITING = re.compile(r'aria-busy="true"|class="[^"]*(skeleton|loading|spinner|shimmer)')


def is_placeholder(line: Line, words: Words) -> bool:
    owner, parent = line.owner, line.owner.parent
    around = owner.attributes + (parent.attributes if parent and parent.tag not in ("html", "body") else "")
    return len(line.text) < 100 and (words.is_placeholder(line.text) or _WAITING.search(around) is not None)


def asks_for_more(line: Line, words: Words) -> bool:
    return len(line.text) < 30 and words.label_role(line.text) == "more"


class StateBuilder:
    def __init__(self, mirror: Mirror, words: Words) -> None:
        self.states: list[State] = []
        self.edges: dict[Edge, None] = {}
        self.size = 0  # characters of HTML handed over
        self.labels: set[str] = set()  # of the page's controls
        self.url = self.title = ""
        self._mirror = mirror
        self._words = words
        self._new_text = NewText()
        self._open: State | None = None  # the state that is still gaining text
        self._current = 0
        self._links: dict[int, list[Link]] = {}
        self._data: dict[int, list[Any]] = {}
        self._known_links: set[str] = set()

    def record(self, change: Change, links: list[Link], effect: Effect, url: str, title: str) -> None:
        """Account for a change that the mirror has just made, and add what it means to ``effect``."""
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

        new = self._new_text.new_lines(removed, added, self.labels)
        self._carry_over(removed, added)
        if new or links or not self.states:
            self._gain(new, links, effect)
        self._measure(effect, removed, added, gone, new, background)

    def link(self, link: Link) -> bool:
        """Add a link that is not in the DOM. Returns whether it is new."""
        if link.url in self._known_links:
            return False
        self._known_links.add(link.url)
        self._links.setdefault(self._current, []).append(link)
        return True

    def conclude(self, event: Event | None, effect: Effect, data: list[Any]) -> None:
        """An action is over: draw its edge, and file the data that it fetched."""
        source = self._current
        effect.acknowledged = bool(data) and not effect.shown and all(map(_is_receipt, data))
        if self._open is not None and (effect.characters or effect.links or event is None):
            self._current = self._open.index
            self._data.setdefault(self._current, []).extend(data)
        elif effect.returned_to is not None:
            self._current = effect.returned_to
        if event is not None and (effect.characters or effect.links or effect.returned_to is not None):
            self.edges[Edge(source, self._current, event)] = None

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

    def _is_chrome(self, text: str, fired: str) -> bool:
        """A line that is a control, or the short one that the fired control was in."""
        is_around = fired in text and len(text) < len(fired) + 20
        return text in self.labels or (is_around and bool(fired) and not fired.isdecimal())  # any row may hold a "2"

    def _is_way_back(self, text: str) -> bool:
        """A switch that now says "Light mode" or "Collapse" has given no content."""
        return len(text) < 20 and self._words.label_role(text) in ("arrange", "back")

    def _carry_over(self, removed: list[Line], added: list[Line]) -> None:
        """A line that was only drawn again still has to be saved."""
        owed = Counter(line.text for line in removed if line.unsaved)
        for line in added if owed else ():
            if owed[line.text] > 0:
                owed[line.text] -= 1
                line.unsaved = True

    def _gain(self, lines: list[Line], links: list[Link], effect: Effect) -> None:
        if self._open is None:
            self._open = State(len(self.states), self.url, self.title, "", events=effect.events())
            self.states.append(self._open)
        elif effect.event is None:
            self._open.url, self._open.title = self.url, self.title
        elif not effect.filed:
            self._open.events = extended(self._open.events, effect.event)
        effect.filed = True
        for line in lines:
            line.unsaved = True
            self._new_text.state_of.setdefault(line.text, self._open.index)
        self._known_links.update(link.url for link in links)
        self._links.setdefault(self._open.index, []).extend(links)
        effect.links += len(links)

    def _measure(
        self,
        effect: Effect,
        removed: list[Line],
        added: list[Line],
        gone: list[Line],
        new: list[Line],
        background: set[Line],
    ) -> None:
        gained = [line for line in new if line not in background]
        if len(gained) == 1 and (self._words.is_placeholder(gained[0].text) or self._is_way_back(gained[0].text)):
            gained = []
        own = effect.event.label if effect.event else ""
        lost = [line for line in gone if line not in background and not self._is_chrome(line.text, own)]
        before = {line.text for line in removed}
        shown = [line for line in added if line.text not in before and line not in background]
        if _only_counters(gained, shown, gone):
            gained = []
        effect.counted |= len(shown) == len(gone) == 1 and _counts_one(gone[0], shown[0])
        effect.characters += sum(len(line.text) for line in gained)
        effect.sample = effect.sample or " ".join(line.text for line in gained[:3])[:80]
        effect.digest ^= hash(tuple(line.text for line in gained))
        effect.shown += len(shown)
        effect.lost += sum(not is_placeholder(line, self._words) for line in lost[:5])
        if shown and not gained:
            effect.returned_to = max(self._new_text.state_of.get(line.text, 0) for line in shown)
        if effect.event is not None:
            owners = {line.owner.parent: line.owner for line in shown[:MAX_SPOTS] + shown[-MAX_SPOTS:]}
            for owner in owners.values():
                # A change among the children of <body> would seem to cover the whole page.
                place = owner.place()
                effect.spots.add(place[:-1] if len(place) > 3 else place)


def _only_counters(gained: list[Line], shown: list[Line], gone: list[Line]) -> bool:
    """ "Showing 11 to 20" over known rows is stored, but is no reason to go on."""
    if not 0 < len(gained) <= 2 or len(shown) < 4 * len(gained):
        return False
    return {without_figures(line) for line in gained} <= {without_figures(line) for line in gone}


def _counts_one(old: Line, new: Line) -> bool:
    if len(new.text) > 200 or without_figures(old) != without_figures(new):
        return False
    pairs = zip(FIGURES.findall(old.text), FIGURES.findall(new.text), strict=True)
    return sum(abs(int(before[-9:]) - int(after[-9:])) for before, after in pairs) == 1


def _is_receipt(value: object) -> bool:
    """A read that finds nothing answers with an empty list or text, or "comments": null. A write, with a status."""
    if isinstance(value, dict):
        found_none = any(inner is None and not _ENVELOPE.fullmatch(name) for name, inner in value.items())
        return len(value) <= 4 and not found_none and all(map(_is_receipt, value.values()))
    return not isinstance(value, list) and (not isinstance(value, str) or 0 < len(value) <= 20)


def extended(events: tuple[Event, ...], event: Event) -> tuple[Event, ...]:
    """Repeats are counted, so that page 900 of a list does not carry 899 events."""
    if events and (events[-1].type, events[-1].label, events[-1].selector) == (event.type, event.label, event.selector):
        return (*events[:-1], replace(event, times=events[-1].times + 1))
    return (*events, event)
