"""Joins the characters of a PDF's page into words."""

import re
import unicodedata
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from math import inf
from operator import attrgetter

from liteparse.types import TextItem
from pypdfium2 import PdfTextPage

from ajaxspider.attachments import symbols
from ajaxspider.attachments.hyphens import BREAK, SOFT
from ajaxspider.attachments.pdf_letters import ACCENTS, HAN, Frame, Word, letters_of
from ajaxspider.attachments.pdf_rules import NEAR, Stroke, box_of

# Lengths are in sizes of the type.
NARROWEST_SPACE = 0.17
BEFORE_CAPITAL = 0.12  # the narrowest space after a small letter, a figure or a stop
AFTER_RAISED = 0.08  # a raised sign leaves room under itself, and so needs less
LOOSE = 0.11  # a gap that is wider is hardly one between two letters
SAME_BASELINE = 0.08
SAME_GAP = 0.04
WIDEST_TRACKING = 0.2  # a wider gap between letters may as well be a space
SAME_PLACE = 0.12  # a text that is printed again within this makes bold type or a shadow
_RADICALS = "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻲⻳"  # which Unicode does not normalise
_AS_LETTERS = "母民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙亀龟"
# Ligatures, the radicals that fonts give for Chinese characters, Adobe's private characters, and codes of no letter.
PLAIN = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in (*range(0xFB00, 0xFB07), *range(0x2F00, 0x2FD6))},
    **dict(zip(map(ord, _RADICALS), _AS_LETTERS, strict=True)),
    **dict(zip((*range(0xF6D9, 0xF6DC), *range(0xF8E8, 0xF8EB)), "©®™®©™", strict=True)),
    **{0xF700 + code: chr(code) for code in b"0123456789abcdefghijklmnopqrstuvwxyz"},  # old figures and small capitals
    **dict.fromkeys((0, 1, *range(3, 32), *range(0x7F, 0xA0)), symbols.UNKNOWN),
}
DOTS, LEAST_DOTS = frozenset(".…·．"), 5
LAM, ALEFS = "\u0644", "\u0622\u0623\u0625\u0627"
# What a glyph's name may stand for. For one that it does not know, LiteParse gives the letter that has its number.
_NAMED = r"(?:f[filt]{1,2}|[^\s\x00-\x1fA-Za-z0-9])"
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdcf\ufe70-\ufefc]")


def words_of(
    characters: PdfTextPage,
    text: str,
    frame: Frame,
    strokes: Sequence[Stroke] = (),
    mark: Callable[[Word], None] | None = None,
) -> tuple[list[Word], list[Word]]:
    """Those on the page, and those beyond its edges.

    ``mark`` gets each letter on it, to say that it is struck out or hidden. A word ends where that changes.
    """
    walls = sorted((it for it in strokes if it.width <= NEAR < it.height), key=attrgetter("x"))
    inside, beyond = list[Word](), list[Word]()
    for letter in letters_of(characters.raw, text, frame, bool(mark)):
        (inside if frame.shows(letter) else beyond).append(letter)
    return _joined(inside, walls, mark), _joined(beyond, [], None)


def _joined(letters: list[Word], walls: list[Stroke], mark: Callable[[Word], None] | None) -> list[Word]:
    words: list[Word] = []
    letters = list(_printed_once(letters))
    _close_tracking(letters)
    _name_drawn_hyphens(letters)
    for letter in _with_short_leaders(_without_filled_blanks(_with_accents(letters))):
        if mark:
            mark(letter)
        if words and walls and _is_behind_wall(letter, words[-1], walls):
            letter.follows_space = True
        if not words or not _extended(words[-1], letter):
            letter.order = len(words)
            words.append(letter)
        elif words[-1].objects[-1:] != letter.objects:
            words[-1].objects += letter.objects
    for word in words:
        if not (word.text.isascii() and word.text.isprintable()):
            word.text = word.text.translate(PLAIN).replace("-\xad\u2010", "-")  # the three names of one glyph
    return words


def _printed_once(letters: list[Word]) -> Iterator[Word]:
    printed: defaultdict[tuple[str, float], list[Word]] = defaultdict(list)  # by strips of the page
    last = None
    for before, letter in zip([None, *letters], letters, strict=False):
        strip = letter.left // 4
        for twin in printed[letter.text, strip]:
            is_near = -2 < twin.top - letter.top < 2 and twin.is_invisible <= letter.is_invisible
            is_ligature = (
                twin is before and twin.left == letter.left and twin.top == letter.top and letter.text.isascii()
            )
            if is_near and not is_ligature and _is_over(letter, twin):
                twin.objects += letter.objects
                break
        else:
            if (
                letter.text == LAM
                and last
                and last.text in ALEFS
                and (last.left, last.top) == (letter.left, letter.top)
            ):
                last.text = letter.text + last.text  # PDFium may turn their ligature round
                continue
            printed[letter.text, strip].append(letter)
            printed[letter.text, strip + (1 if letter.left % 4 > 2 else -1)].append(letter)
            yield (last := letter)


def _name_drawn_hyphens(letters: list[Word]) -> None:
    """Many fonts name their hyphen as the soft one, which takes no room inside a line."""
    for hyphen, letter in pairwise(letters):
        if hyphen.text == SOFT and letter.baseline == hyphen.baseline and letter.left - hyphen.left > hyphen.size / 6:
            hyphen.text = "-"


def _close_tracking(letters: list[Word]) -> None:
    """Where all of a word's letters are set a little apart, PDFium takes some or all of their even gaps for spaces."""
    start = 0
    for end in range(1, len(letters) + 1):
        if end == len(letters) or _gap(*letters[end - 1 : end + 1]) > WIDEST_TRACKING:
            run, start = letters[start:end], end
            if len(run) > 2 and any(it.follows_space for it in run[1:]) and _is_word(run):
                gaps = [_gap(*pair) for pair in pairwise(run)]
                for before, letter in pairwise(run) if max(SAME_GAP, max(gaps) - SAME_GAP) < min(gaps) else ():
                    letter.is_loose = letter.follows_space and letter.text.isdigit()  # they may be several numbers
                    letter.follows_space, before.right = False, letter.left


def _is_word(run: list[Word]) -> bool:
    """Or a number, measured letter by letter."""
    return all(len(it.text) == 1 for it in run) and 2 * sum(it.text.isalnum() for it in run) > len(run)


def _gap(before: Word, letter: Word) -> float:
    """Letters that touch have none, and those that a true space or a line's end parts have no limit to theirs."""
    is_parted = letter.follows_true_space or letter.baseline != before.baseline or letter.is_turned
    return inf if is_parted else max(0, letter.left - before.right) / letter.size


def _is_over(letter: Word, twin: Word) -> bool:
    """The letters that a file gives in place of one glyph are as near, but stand side by side in its box."""
    offset = max(abs(letter.left - twin.left), abs(letter.top - twin.top), abs(letter.size - twin.size))
    is_beside = letter.objects == twin.objects[:1] and letter.left > twin.x
    return offset < SAME_PLACE * letter.size and not is_beside


def _without_filled_blanks(letters: list[Word]) -> Iterator[Word]:
    """A row of underscores is left out if something is printed on it."""
    others = [it for it in letters if it.text != "_"]
    for (is_blank, _), group in groupby(letters, lambda it: (it.text == "_", round(it.baseline))):
        run = list(group)
        left, right, blank = run[0].left, run[-1].right, run[0]
        on_it = (
            it for it in others if -0.4 < (blank.baseline - it.baseline) / blank.size < 0.7 and left < it.x < right
        )
        if not (is_blank and len(run) > 2 and any(on_it)):
            yield from run


def _with_short_leaders(letters: Iterable[Word]) -> Iterator[Word]:
    """A row of dots leads the eye across a gap. It comes as one ellipsis, so that the gap is seen."""
    for (is_dot, _), group in groupby(letters, lambda it: (it.text in DOTS and not it.is_turned, round(it.baseline))):
        run = list(group)
        if is_dot and len(run) >= LEAST_DOTS and run[-1].right - run[0].left > 3 * run[0].size:
            yield replace(run[0], text="…", right=run[0].left + run[0].size / 2, may_be_blank=run[0].is_invisible)
        else:
            yield from run


def _is_behind_wall(letter: Word, word: Word, walls: list[Stroke]) -> bool:
    """The texts of two cells may almost touch across their rule. ``walls`` are in order from the left."""
    if letter.follows_space or letter.objects == word.objects[-1:] or letter.left - word.right < SAME_GAP * word.size:
        return False
    start, end = (bisect(walls, x, key=attrgetter("x")) for x in (word.right - 0.5, letter.left + 0.5))
    return any(it.top < letter.y < it.bottom for it in walls[start:end])


def _extended(word: Word, letter: Word) -> bool:
    """Add the letter to the word, if it belongs there."""
    if word.is_invisible != letter.is_invisible or word.is_struck != letter.is_struck:
        return False
    if not word.is_turned and letter.left - word.right > _narrowest_space(word.text, letter.text[0]) * word.size:
        letter.follows_space = True
    if letter.baseline == word.baseline and letter.size == word.size and not (word.is_turned or letter.is_turned):
        if letter.follows_space:
            return False
        if word.left <= letter.left <= word.right + NARROWEST_SPACE * word.size:  # as most letters do
            word.is_loose |= letter.left - word.right > LOOSE * word.size and (word.text + letter.text)[-2:].islower()
            word.text, word.is_loose = word.text + letter.text, word.is_loose or letter.is_loose
            word.right, word.may_be_blank = max(word.right, letter.right), word.may_be_blank and letter.may_be_blank
            return True
    gap = max(letter.left - word.right, word.left - letter.right)
    if word.is_turned and letter.is_turned:
        along, across = sorted((gap, max(letter.top - word.bottom, word.top - letter.bottom)), reverse=True)
        if along > word.size or across > -word.size / 4:
            return False
        is_apart = along > NARROWEST_SPACE * word.size and word.objects[-1:] != letter.objects
        word.text += (
            " " * (letter.follows_space or (is_apart and letter.text[0].isascii() and word.text[-1].isalnum()))
            + letter.text
        )
    elif _runs_down(word, letter):
        word.text, word.is_turned = word.text + letter.text, True
    elif word.is_turned or letter.is_turned:
        return False
    elif _is_initial(word, letter):
        word.text += " " * letter.follows_space + letter.text
        word.top, word.bottom, word.baseline, word.size = letter.top, letter.bottom, letter.baseline, letter.size
    elif (
        letter.follows_space
        or gap > NARROWEST_SPACE * word.size
        or abs(letter.baseline - word.baseline) > SAME_BASELINE * word.size
    ):
        return False
    else:
        word.text, word.size = word.text + letter.text, max(word.size, letter.size)
    word.left, word.right = min(word.left, letter.left), max(word.right, letter.right)
    word.top, word.bottom = min(word.top, letter.top), max(word.bottom, letter.bottom)
    word.may_be_blank &= letter.may_be_blank
    return True


def _narrowest_space(word: str, first: str) -> float:
    """Between two characters that seldom meet inside a word."""
    last = word[-1]
    ends_quotation = len(word) > 1 and word[0] in "‘’“" and last in "’”"
    if first.isalpha() and (last in "ºª" or ends_quotation):
        return AFTER_RAISED
    return BEFORE_CAPITAL if first.isupper() and (last.islower() or last in "0123456789?!:,") else inf


def _runs_down(word: Word, letter: Word) -> bool:
    """Chinese and Japanese may be set in columns."""
    if not (word.is_turned or len(word.text) == 1) or not HAN.match(letter.text) or not HAN.match(word.text):
        return False
    return abs(letter.x - word.x) < word.size / 2 and abs(letter.top - word.bottom) < NARROWEST_SPACE * word.size


def _is_initial(word: Word, letter: Word) -> bool:
    """A paragraph's first letter may be as tall as several lines."""
    is_beside = abs(letter.left - word.right) < letter.size and word.top < letter.y < word.baseline - letter.size
    return len(word.text) == 1 and word.text.isalpha() and word.size > 2 * letter.size and is_beside


def _with_accents(letters: list[Word]) -> list[Word]:
    """TeX and others draw an accent apart from its letter, before it or some way after."""
    placed, unsure = set(), set[Word]()  # PDFium takes the leap to or from an accent for a space
    for at in [at for at, letter in enumerate(letters) if letter.text in ACCENTS]:
        accent = letters[at]
        for base in letters[max(0, at - 80) : at + 3]:
            is_under = base.left < accent.x < base.right and abs(base.y - accent.y) < base.size / 2
            if is_under and base.text.isalpha() and base.text not in ACCENTS:
                base.text = unicodedata.normalize("NFC", base.text.replace("ı", "i") + ACCENTS[accent.text])
                placed.add(accent)
                unsure.update((base, *letters[at + 1 : at + 2]))
                break
    kept = [letter for letter in letters if letter not in placed]
    for before, letter in (pair for pair in pairwise(kept) if pair[1] in unsure):
        letter.follows_space = abs(letter.left - before.right) > NARROWEST_SPACE * letter.size
    return kept


def name_glyphs(words: list[Word], items: Sequence[TextItem]) -> None:
    """Where a font has only names for its glyphs, such as ffi or mu, LiteParse knows them and PDFium does not."""
    lines: defaultdict[float, list[Word]] = defaultdict(list)
    for word in (it for it in words if symbols.UNKNOWN not in it.text):
        lines[word.baseline].append(word)
    for word in words:
        if symbols.UNKNOWN in word.text and word.text.strip(symbols.UNKNOWN):
            pattern = re.escape(word.text.rstrip(BREAK)).replace(symbols.UNKNOWN, _NAMED)
            there = (it for it in items if box_of(it).holds(word))
            names = {name for it in there for name in re.findall(rf"(?<!\w){pattern}(?!\w)", it.text)}
            # One that the line has anyway may be another word.
            if len(names := {it for it in names if not any(it in other.text for other in lines[word.baseline])}) == 1:
                word.text = names.pop() + BREAK * word.text.endswith(BREAK)
