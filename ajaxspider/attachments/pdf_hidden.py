"""Finds the words and letters of a PDF's page that leave no trace in its picture."""

from collections import defaultdict
from functools import cached_property
from itertools import islice, permutations, product
from unicodedata import category

from ajaxspider.attachments.pdf_letters import Word
from ajaxspider.attachments.pdf_picture import Picture
from ajaxspider.attachments.pdf_rules import Stroke
from ajaxspider.attachments.symbols import UNKNOWN

MAX_ALONE = 500  # words and letters of a page that are drawn one by one. Any more count as shown.
MAX_PARTS = 400  # that a word is looked at in
SQUARE = 20  # points, of the squares in which a word's neighbours are looked up


class Traces:
    """Of a page's words in its picture."""

    def __init__(self, picture: Picture, words: list[Word]) -> None:
        self._picture, self._words, self._drawn_alone = picture, words, 0
        self.in_doubt = [
            _core(it) for it in words if not it.is_turned and (self._has_bare_part(it) or self._has_two_colours(it))
        ]
        self.has_hidden_letters = self.has_overprints = False

    def hidden(self, words: list[Word]) -> set[Word]:
        """Not those that leave no trace only because this machine cannot draw their font."""
        traceless = {it for it in words if it.is_invisible or (not it.is_clip and self._picture.is_bare(_core(it)))}
        shown = [it for it in words if it not in traceless and not it.is_clip]
        traceless.update(
            filter(self._is_needless, [*(crossed := _crossed(shown)), *(it for it in shown if it.is_turned)])
        )
        self.has_overprints = _are_overprinted([it for it in crossed if it not in traceless])
        drawn = {(word.font, word.text.isascii()) for word in words if word not in traceless}
        return {it for it in traceless if it.is_invisible or it.may_be_blank or (it.font, it.text.isascii()) in drawn}

    def hides(self, letter: Word) -> bool:
        """An accent has no width to leave a trace in."""
        is_wide = letter.right - letter.left > letter.size / 10 and not letter.is_turned
        is_in_doubt = is_wide and self._is_in_doubt(letter)
        is_hidden = is_in_doubt and (self._picture.is_bare(_core(letter)) or self._is_needless(letter))
        self.has_hidden_letters |= is_hidden
        return is_hidden

    def is_drawn_otherwise(self, word: Word) -> bool:
        """Whether there are marks just where it stands. Some programs print type as outlines, and emoji as pictures."""
        edges = word.top - word.size / 2, word.bottom + word.size / 2
        around = (Stroke(word.left + 1, word.right - 1, y, y) for y in edges)
        is_emoji = all(category(it) in ("So", "Mn", "Cf") and it != UNKNOWN for it in word.text)
        may_be_so = is_emoji or (word.is_invisible and not self._is_in_doubt(word))
        return may_be_so and not self._picture.is_plain(_core(word)) and any(map(self._picture.is_plain, around))

    def _is_in_doubt(self, word: Word) -> bool:
        """Whether it lies in a word of which only a part may show."""
        return any(it.holds(word, word.size / 6) for it in self.in_doubt)

    def _has_two_colours(self, word: Word) -> bool:
        """One may be that of its ground, as when white dots indent it."""
        return len(word.objects) > 1 and word.may_be_blank and len(set(map(self._picture.colour, word.objects))) > 1

    def _has_bare_part(self, word: Word) -> bool:
        """One as wide as a letter, as when a name is blacked out in a line of Chinese."""
        if word.right - word.left < 1.8 * word.size or word.is_clip or not any(map(str.isalnum, word.text)):
            return False
        box, is_bare = _core(word), self._picture.is_bare
        part = next(filter(is_bare, islice(self._picture.gaps_in(box, word.size), MAX_PARTS)), None)
        return part is not None and not is_bare(box) and (word.may_be_blank or not self._picture.is_paper(part))

    def _is_needless(self, word: Word) -> bool:
        """Whether its place looks the same without it alone, as when what covers it has words of its own."""
        self._drawn_alone += 1
        can_tell = self._drawn_alone <= MAX_ALONE and self._picture.texts.keys() >= set(word.objects)
        return can_tell and self._picture.is_same_without([*word.objects, *self._repeats], _core(word))

    @cached_property
    def _repeats(self) -> list[bytes]:
        """PDFium gives no words for a text that repeats another in its place, and it would show for the other."""
        others = self._picture.texts.keys() - {it for word in self._words for it in word.objects}
        return [it for it in others if (box := self._picture.texts[it].get_bounds())[3] > box[1]]


def _are_overprinted(crossed: list[Word]) -> bool:
    """Whether one word lies mostly over another, so that either may not be legible."""
    words = [it for it in crossed if len(it.text) > 1 and any(map(str.isalnum, it.text)) and "__" not in it.text]
    places = {it: _core(it) for it in words[:MAX_ALONE]}
    return any(places[one].holds(other) for one, other in permutations(places, 2))


def _core(word: Word) -> Stroke:
    """Its place without the edges, into which its neighbours may reach."""
    if not any(map(str.isalnum, word.text)):  # an underscore may lie lower than any letter reaches
        return Stroke(word.left, word.right, word.top, word.bottom + word.size / 6)
    edge = word.size / 6 if word.right - word.left > word.size else 0
    return Stroke(word.left + edge, word.right - edge, word.top + edge, word.bottom - edge)


def _crossed(words: list[Word]) -> list[Word]:
    """Those whose places have a part in common with another's."""
    squares: defaultdict[tuple[int, ...], list[tuple[Word, Stroke]]] = defaultdict(list)
    found: dict[Word, None] = {}
    for word in (it for it in words if not it.is_turned):
        box = _core(word)
        spans = (range(int(start // SQUARE), int(end // SQUARE) + 1)[:MAX_PARTS] for start, end in (box[:2], box[2:4]))
        for square in islice(product(*spans), MAX_PARTS):
            for other, place in squares[square][-SQUARE:]:
                if box.meets(place, -1) and other.objects != word.objects:
                    found[word] = found[other] = None
            squares[square].append((word, box))
    return list(found)
