"""Judges what a change of the page's lines is worth to the planner. It never decides what is stored."""

import re
from dataclasses import dataclass
from itertools import takewhile

from ajaxspider.explorer.observation import TextChange
from ajaxspider.explorer.states.new_text import FIGURES, NewText, without_figures
from ajaxspider.page.dom import Line, Place
from ajaxspider.page.exploration import SAMPLE_LENGTH, Event
from ajaxspider.site.lines import stable
from ajaxspider.words.vocabulary import Words

MAX_SPOTS = 40
_TIMING = re.compile(r"\d\d?:\d\d:\d\d|\d+(?:[.,]\d+)?\s?(?:[mµ]?s\b|sec|毫?秒)")
_CAPTION_TAGS = frozenset({"label", "legend", "select", "option"})
_FIELD_TAGS = frozenset({"input", "select", "textarea"})
_NOT_TO_FILL = re.compile(r' (readonly|disabled)=| type="(hidden|submit|button)"')
_WAITING = re.compile(r'aria-busy="true"|class="[^"]*(skeleton|loading|spinner|shimmer)')


def is_placeholder(line: Line, words: Words) -> bool:
    owner, parent = line.owner, line.owner.parent
    around = owner.attributes + (parent.attributes if parent and parent.tag not in ("html", "body") else "")
    return len(line.text) < 100 and (words.is_placeholder(line.text) or _WAITING.search(around) is not None)


def asks_for_more(line: Line, words: Words) -> bool:
    return len(line.text) < 30 and words.label_role(line.text) == "more"


@dataclass(slots=True)
class LineChange:
    """The lines that one report of the page moved."""

    removed: list[Line]
    added: list[Line]
    gone: list[Line]  # of the removed, those that were not drawn again
    new: list[Line]  # of the added, those that no state has yet
    background: set[Line]  # those that no action had a part in


class Measure:
    def __init__(self, words: Words) -> None:
        self.labels: set[str] = set()  # of the page's controls
        self._words = words

    def of(self, change: LineChange, links: int, event: Event | None, known: NewText) -> TextChange:
        words, background = self._words, change.background | _timings(change)
        gained = [line for line in change.new if line not in background]
        if len(gained) <= len(change.gone) <= 2:
            gained = [line for line in gained if not any(_only_adds_a_sign(old, line) for old in change.gone)]
        if len(gained) == 1 and (words.is_placeholder(gained[0].text) or self._is_way_back(gained[0].text)):
            gained = []
        fired = event.label if event else ""
        lost = [line for line in change.gone if line not in background and not self._is_control(line.text, fired)]
        before = {line.text for line in change.removed}
        shown = [line for line in change.added if line.text not in before and line not in background]
        if _only_counters(gained, shown, change.gone):
            gained = []
        texts = tuple(line.text for line in gained)
        return TextChange(
            characters=sum(map(len, texts)),
            sample=" ".join(texts[:3])[:SAMPLE_LENGTH],
            digest=hash(texts),
            links=links,
            shown=len(shown),
            lost=sum(not is_placeholder(line, words) for line in lost[:5]),
            spots=_spots(shown) if event else frozenset(),
            returned_to=max(known.state_of.get(line.text, 0) for line in shown) if shown and not gained else None,
            counted=len(shown) == len(change.gone) == 1 and _counts_one(change.gone[0], shown[0]),
            lines=texts,
            captions=sum(1 for _ in takewhile(_names_a_field, gained)),
        )

    def _is_control(self, text: str, fired: str) -> bool:
        """A line that is a control, or the short one that the fired control was in."""
        is_around = fired in text and len(text) < len(fired) + 20
        return text in self.labels or (is_around and bool(fired) and not fired.isdecimal())  # any row may hold a "2"

    def _is_way_back(self, text: str) -> bool:
        """A switch that now says "Light mode" or "Collapse" has given no content."""
        return len(text) < 20 and self._words.label_role(text) in ("arrange", "back")


def _spots(shown: list[Line]) -> frozenset[Place]:
    owners = {line.owner.parent: line.owner for line in shown[:MAX_SPOTS] + shown[-MAX_SPOTS:]}
    places = (owner.place() for owner in owners.values())
    # A change among the children of <body> would seem to cover the whole page.
    return frozenset(place[:-1] if len(place) > 3 else place for place in places)


def _names_a_field(line: Line) -> bool:
    """It is all labels and options, and stands by a field that a reader could fill in."""
    owner = line.owner
    parts = (it for it in owner.children if not isinstance(it, str) and it.tag not in _CAPTION_TAGS)
    own = [it for it in owner.children if isinstance(it, str)] + [text for it in parts for text in it.itertext()]
    if owner.tag not in _CAPTION_TAGS and any(map(str.isalnum, "".join(own))):
        return False
    near = (owner.parent or owner).descendants()
    return any(it.tag in _FIELD_TAGS and not _NOT_TO_FILL.search(it.attributes) for it in near)


def _only_adds_a_sign(old: Line, new: Line) -> bool:
    """As a heading gets a ¶ when it is pointed at."""
    return new.text.startswith(old.text) and not any(map(str.isalnum, new.text[len(old.text) :]))


def _only_counters(gained: list[Line], shown: list[Line], gone: list[Line]) -> bool:
    """ "Showing 11 to 20" over known rows is stored, but is no reason to go on."""
    if not 0 < len(gained) <= 2 or len(shown) < 4 * len(gained):
        return False
    return {without_figures(line) for line in gained} <= {without_figures(line) for line in gone}


def _timings(change: LineChange) -> set[Line]:
    """A page that has merely been loaded again says anew what time it is, and how long the server took."""
    if not 0 < len(change.gone) <= 2 or len(change.added) < 4 * len(change.gone):
        return set()
    before = {line.text for line in change.removed}
    shown = [line for line in change.added if line.text not in before]
    is_same = {_untimed(line) for line in shown} == {_untimed(line) for line in change.gone}
    return {*shown, *change.gone} if is_same else set()


def _untimed(line: Line) -> str:
    return _TIMING.sub("", stable(line.text))


def _counts_one(old: Line, new: Line) -> bool:
    if len(new.text) > 200 or without_figures(old) != without_figures(new):
        return False
    pairs = zip(FIGURES.findall(old.text), FIGURES.findall(new.text), strict=True)
    return sum(abs(int(before[-9:]) - int(after[-9:])) for before, after in pairs) == 1
