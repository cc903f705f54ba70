"""Chooses the slot of a template that holds a post's body, and reads it.

What is alike in every block is the template's own. The body is where most of the rest stands.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container
from math import sqrt

from ajaxspider.page.elements import Element, element_text
from ajaxspider.records.dates import find_date
from ajaxspider.records.markup import FIGURES, HEADINGS, flat_text, is_button, names_of, width
from ajaxspider.records.posts.bylines import AUTHOR_NAMES
from ajaxspider.records.repeats import is_dated
from ajaxspider.records.slots import VARYING, Overlay, Slot

_BODY_NAMES = re.compile(r"content|text|body|message|cnt|txt")
_FURNITURE_NAMES = re.compile(
    r"(?<![a-z])(?:signature|sig|sign|tools?|toolbar|actions?|buttons|btns|share|reactions?|tips?|edited|jammer)"
    r"(?![a-z])|signature|last-?edit"
)
_UNSEEN = re.compile(r"display:\s*none|font-size:\s*0(?![.\d])")
_EDITED = re.compile(
    r"本帖最后由|last edited|edited by|zuletzt (?:bearbeitet|geändert)|dernière (?:édition|modif)", re.I
)
_SECTIONS = ("div", "td", "aside", "footer", "section")


class BodyChoice:
    """Weighs what a person wrote in each slot. Paragraphs count towards the slot that holds them."""

    def __init__(self, overlay: Overlay, author: Slot | None, date: Slot | None) -> None:
        self._overlay = overlay
        self._author = author
        self._date = date
        self._profile = _profile_around(author, date)
        self._written: defaultdict[Slot, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
        for slot in reversed(overlay.slots):
            if slot.texts and not (author and author.holds(slot)):
                self._add(slot, _weights(slot))
            if slot.parent and slot in self._written and self._is_paragraph(slot):
                self._add(slot.parent, self._written[slot])
        # Of equal slots, max() keeps the first, and the innermost were added first.
        self.slot = max(self._written, key=self._score, default=overlay.top)
        self.score = self._score(self.slot) / overlay.size

    def dropped(self) -> list[Slot]:
        """The byline and the labels that are in the body's slot, where the template gives the body none of its own."""
        date = self._date
        dropped: list[Slot] = []
        for slot in self.slot.children.values():
            is_date = date is self.slot and all(any(map(is_dated, it.iter())) for it in slot.elements.values())
            is_title = slot.tag in HEADINGS and not self.slot.path and self._overlay.share(slot) <= 0.5
            if is_date or is_title or self._holds_byline(slot) or self._is_label(slot):
                dropped.append(slot)
        return dropped

    def _add(self, slot: Slot, weights: dict[int, float]) -> None:
        written = self._written[slot]
        for number, weight in weights.items():
            written[number] += weight

    def _is_paragraph(self, slot: Slot) -> bool:
        """Whether the writer made this element, and not the template."""
        if self._holds_byline(slot) or slot.parent is None:
            return False
        if "." not in slot.name:
            return not self._is_label(slot)
        is_repeated = slot.tag == "p" and (slot.name, 1) in slot.parent.children
        is_inset = any(inner.tag in ("pre", "blockquote") for inner in slot.children.values())
        return is_repeated or (VARYING in slot.name and (slot.tag not in _SECTIONS or is_inset))

    def _holds_byline(self, slot: Slot) -> bool:
        return slot.holds(self._author) or slot.holds(self._date)

    def _score(self, slot: Slot) -> float:
        score = sum(map(sqrt, self._written[slot].values()))
        if not slot.path:
            return score
        own_names = names_of(slot.example)
        if _FURNITURE_NAMES.search(" ".join([own_names, *[name.lower() for name, _ in slot.path[-3:]]])):
            score *= 0.3
        if self._profile and self._profile.holds(slot):
            score *= 0.3
        if _BODY_NAMES.search(own_names):
            score *= 1.2
        return score * min(1, 1.2 * self._overlay.share(slot))

    def _is_label(self, slot: Slot) -> bool:
        """Whether it reads alike in most blocks but for its figures, as "Reply" and "12 likes" do."""
        if self._overlay.share(slot) < 0.7 or len(slot.elements) < 2:
            return False
        texts = [flat_text(element) for element in slot.elements.values()]
        label, count = Counter(FIGURES.sub("", text) for text in texts).most_common(1)[0]
        if count < max(2, 0.7 * len(texts)) or width(label) > 60 or not any(texts):
            return False
        return not _is_all_that_was_written(slot, texts)


def _profile_around(author: Slot | None, date: Slot | None) -> Slot | None:
    """The box that tells of the author, whose motto may be longer than a post."""
    profile = None
    while author and len(author.path) > 1 and not author.holds(date):
        profile = author if AUTHOR_NAMES.search(author.name.lower()) else profile
        author = author.parent
    return profile


def _is_all_that_was_written(slot: Slot, texts: list[str]) -> bool:
    """Posts such as "+1" and "Test 2" read alike too, but they are their parent's only text, or its only paragraph."""
    assert slot.parent
    paragraphs = [other for other in slot.parent.children.values() if other.tag == "p"]
    if paragraphs and paragraphs[0] is slot and not slot.children and not slot.parent.texts:
        return True
    return texts == [flat_text(element.getparent()) for element in slot.elements.values()]


def _weights(slot: Slot) -> dict[int, float]:
    exact = Counter(slot.texts.values())
    shapes = {number: FIGURES.sub("", text) if len(text) < 80 else text for number, text in slot.texts.items()}
    alike = Counter(shapes.values())
    is_link = any(name.partition(".")[0] in ("a", "button") for name, _ in slot.path[-3:])
    weights = {}
    for number, text in slot.texts.items():
        weight = 0.03 if exact[text] > 1 else 0.2 if alike[shapes[number]] > 1 else 1.0
        if slot.line.example.tag in HEADINGS or not any(map(str.isalpha, text)):
            weight *= 0 if slot.line.example.tag == "h1" else 0.2
        if is_link or is_button(slot.elements[number]):
            weight *= 0.1
        weights[number] = weight * (width(text) - width(find_date(text) or ""))
    return weights


def body_text(elements: list[Element], dropped: Container[Element], other_posts: Container[Element]) -> str:
    inner = [it for top in elements for it in top.iterdescendants()]
    without = {it for it in inner if it in dropped or it in other_posts or _is_furniture(it)}
    return "\n".join(filter(None, (element_text(top, without) for top in elements)))


def _is_furniture(element: Element) -> bool:
    if not element.keys():
        return bool(element.tag == "button")
    text = flat_text(element)
    if _FURNITURE_NAMES.search(names_of(element)) and element.tag != "a":
        return True
    # A folded text is hidden too, but it is longer than the noise that some forums hide in a post against copying.
    return len(text) < 80 and bool(
        is_button(element) or _UNSEEN.search(element.get("style", "")) or _EDITED.match(text)
    )
