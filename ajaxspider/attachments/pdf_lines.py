"""Puts a PDF's words into lines and paragraphs, and finds the figures that are raised or lowered in them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import pairwise

from ajaxspider.attachments import marks
from ajaxspider.attachments.hyphens import BREAK, SOFT
from ajaxspider.attachments.pdf_letters import HAN, Word
from ajaxspider.attachments.pdf_words import NARROWEST_SPACE, RIGHT_TO_LEFT

SMALLER = 0.9  # raised and lowered figures are at most this share of the size of the text beside them
# Lengths are in sizes of the type.
NARROWEST_COLUMN = 14  # a block that is narrower is a stack of labels
WIDEST_SPACE = 2  # a wider gap is no space of a sentence
BULLETS = frozenset("•·▪■□●○◦➢►\ufffd")
MARKER = re.compile(r"[^\w$€£¥￥%–—-]|o|[(\[（]?(?:\d{1,3}(?:\.\d{1,2})*|[a-zA-Z]|[ivxIVX]+)[.)\]）、]")  # of a list
_WRAPPED_ADDRESS = re.compile(
    r"((?:://|www\.)\S*[/._=?;]|https?:)\n(?=(?://)?[a-z0-9][!-~]*(?:[/_=?]|\.[a-z]))"
    r"|(doi:\S*/(?=\n\w\S*\d)|doi:\S*\.(?=\n[a-z0-9]\S*\d\.?$))\n"  # a stop may as well end the sentence
)

Line = list[Word]


def are_level(one: Word, other: Word) -> bool:
    if one.is_turned or other.is_turned:
        return False
    return min(one.bottom, other.bottom) - max(one.top, other.top) > 0.4 * min(one.size, other.size)


def is_under(line: Line, above: Line, widest: float) -> bool:
    word, upper = main_word(line), main_word(above)
    is_next = word.y > upper.y and not are_level(word, upper) and word.top - upper.bottom < widest * word.size
    return is_next and line[0].left < above[-1].right and above[0].left < line[-1].right


def in_lines(words: Iterable[Word]) -> list[Line]:
    """Upright lines from the top down, each from left to right, and then those that are turned."""
    lines: list[Line] = []
    turned: list[Line] = []
    for run in sorted(drawn_lines(words), key=lambda run: main_word(run).baseline):
        if run[0].is_turned:
            turned.append(run)
        elif lines and are_level(main_word(lines[-1]), main_word(run)) and not _is_over(run, lines[-1]):
            lines[-1] += run
        else:
            lines.append(run)
    return [sorted(line, key=lambda it: it.left) for line in lines] + sorted(turned, key=lambda it: it[0].order)


def drawn_lines(words: Iterable[Word]) -> list[Line]:
    """The runs of words that the file draws one after another on one level."""
    runs: list[Line] = []
    main = None
    for word in sorted(words, key=lambda it: it.order):
        if (
            main
            and word.order == runs[-1][-1].order + 1
            and are_level(main, word)
            and not _goes_back(runs[-1][-1], word)
        ):
            runs[-1].append(word)
            main = word if _weight(word) > _weight(main) else main
        else:
            runs.append([main := word])
    return runs


def _goes_back(before: Word, word: Word) -> bool:
    is_back = word.left < before.right - min(word.size, before.size)
    return is_back and (before.left < word.right or abs(word.y - before.y) > word.size / 2 or word.text.isascii())


def main_word(line: Line) -> Word:
    return max(line, key=_weight)


def _weight(word: Word) -> float:
    """A large initial or sign does not set a line's level."""
    return word.size * min(len(word.text), 4)


def _is_over(run: Line, line: Line) -> bool:
    """One text printed across another is not shuffled into it. A blank that is filled in is no text."""
    covered = sum(
        max(0, min(one.right, other.right) - max(one.left, other.left))
        for one in run
        for other in line
        if "__" not in other.text + one.text and ".." not in other.text + one.text
    )
    return covered > 1.2 * run[0].size


def phrases(line: Line, widest: float = WIDEST_SPACE) -> list[Line]:
    parts = [[line[0]]]
    for before, word in pairwise(line):
        if gap(before, word) > widest:
            parts.append([])
        parts[-1].append(word)
    return parts


def gap(before: Word, word: Word) -> float:
    return max(word.left - before.right, before.left - word.right) / max(before.size, word.size)


def width(line: Line) -> float:
    return max(it.right for it in line) - min(it.left for it in line)


def is_long(line: Line) -> bool:
    return width(line) >= NARROWEST_COLUMN * main_word(line).size


def is_label(line: Line) -> bool:
    """Whether it asks for a value."""
    return line[-1].text.endswith((":", "："))


def is_item(line: Line) -> bool:
    return len(line) > 1 and line[0].text in BULLETS and line[1].text[0].isalpha()


def as_html(lines: Sequence[Line]) -> str:
    """The lines of one paragraph or cell. HTML shows a newline as a space, and as nothing in Chinese."""
    html = _WRAPPED_ADDRESS.sub(r"\1\2", "\n".join(map(_line_html, lines)))
    return marks.as_html(re.sub(r"(?<=\w-)\n(?=\w)", "", re.sub(r"(?<=[^\W\d_])-\n", f"{BREAK}\n", html)))


def _line_html(line: Line) -> str:
    html, shifts = "", {word: mark for phrase in phrases(line, 1) for word, mark in _shifts(phrase)}
    line = _in_reading_order(line)
    for before, word in zip((None, *line), line, strict=False):
        mark = shifts[word]
        touches_by_chance = before and not mark and not shifts[before] and _are_unrelated(before, word)
        if before and (touches_by_chance or _is_spaced(before, word, bool(mark))):
            html += " "
        text = f"{mark}{escape(word.text)}{marks.END}" if mark else escape(word.text)
        html += f"<s>{text}</s>" if word.is_struck else text
    return html.replace("</s> <s>", " ")


def is_right_to_left(words: Sequence[Word]) -> bool:
    return 2 * sum(len(it.text) for it in words if RIGHT_TO_LEFT.search(it.text)) >= sum(len(it.text) for it in words)


def _in_reading_order(line: Line) -> Line:
    if not is_right_to_left(line):
        return line
    runs: list[Line] = []
    for before, word in zip((None, *line), line, strict=False):
        if not before or RIGHT_TO_LEFT.search(before.text + word.text):
            runs.append([])
        runs[-1].append(word)
    return [word for run in reversed(runs) for word in run]


def _are_unrelated(before: Word, word: Word) -> bool:
    """Texts that are drawn at different times and on different levels touch only by chance."""
    is_apart = abs(word.order - before.order) > 1 and abs(word.baseline - before.baseline) > NARROWEST_SPACE * word.size
    return is_apart and (before.text[-1] + word.text[0]).isalnum()


def _is_spaced(before: Word, word: Word, is_shifted: bool) -> bool:
    if gap(before, word) < -1:  # one is printed over the other
        return True
    follows_figure = word.text[0].isalnum() and before.size < SMALLER * word.size  # which may be drawn later
    is_chinese = HAN.match(before.text[-1]) and HAN.match(word.text)  # which is justified by wider letters
    has_space = word.follows_true_space if is_chinese else word.follows_space
    if has_space and (follows_figure or word.order == before.order + 1):
        return gap(before, word) > NARROWEST_SPACE or not is_shifted
    return gap(before, word) > (0.5 if is_chinese else NARROWEST_SPACE)


def _shifts(phrase: Line) -> Iterator[tuple[Word, str]]:
    """A raised figure touches a word or is drawn with it. What is filled into a form just stands a little high."""
    base = main_word(phrase)
    for at, word in enumerate(phrase):
        beside = phrase[max(0, at - 1) : at] + phrase[at + 1 : at + 2]
        is_attached = any(
            abs(gap(it, word)) < 0.3 or (abs(it.order - word.order) == 1 and len(word.text) < 4) for it in beside
        )
        yield word, (mark := _shift(word, base) if is_attached else "")
        base = base if mark else word


def _shift(word: Word, base: Word) -> str:
    if word.size > SMALLER * base.size or word.is_turned or len(word.text) > 12:
        return ""
    rise = (base.baseline - word.baseline) / base.size
    return marks.RAISED if 0.15 < rise < 0.7 else marks.LOWERED if -0.4 < rise < -0.05 else ""


def is_broken(line: Line) -> bool:
    """Whether it ends inside a word."""
    return (
        line[-1].text.endswith((BREAK, SOFT)) and line[-1].text[0] not in "-–" and any(map(str.isalnum, line[-1].text))
    )
