"""The characters of a PDF's page with their places, as PDFium measures them."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from pypdfium2 import PdfMatrix, PdfPage, PdfTextPage, raw

from ajaxspider.attachments import symbols
from ajaxspider.attachments.hyphens import BREAK, SOFT

MAX_OBJECTS = 50_000  # of a kind on a page. More make a map or a drawing.
SAMPLE = 60  # characters that tell which way a page's text runs
UPRIGHT = math.cos(math.radians(3))  # the lines of a scan slope less
ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_CHARACTER = re.compile("[\ud800-\udbff][\udc00-\udfff]|.", re.DOTALL)
# A word whose first letter is printed twice may have every letter printed so.
_PLAIN_WORD = re.compile(rf"([A-Za-z])(?!\1)[a-z]{{2,}}|{_CHARACTER.pattern}", re.DOTALL)
_IN_A_FONT = re.compile("[\uf000-\uf0ff]")  # private characters for the places in a font of symbols
FIRST_CODES = frozenset('!"#$')  # which an embedded font of symbols gives to whatever it has
BUILT_IN = ("Arial", "ArialMT", "Courier", "Helvetica", "Times")  # fonts that PDFium can draw on any machine
LIGATURES = ("fi", "fl", *"ﬁﬂﬃﬄ")
HAN = re.compile("[\u3000-\u9fff\uff00-\uffef]")

# The baseline and the size; whether it is turned, is invisible, may be blank and is a clip; and the name of its font.
_Style = tuple[float, float, bool, bool, bool, bool, str]


@dataclass(slots=True, eq=False)
class Word:
    """Places are measured from the top left corner of the page, turned so that most of its text is upright."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    baseline: float
    size: float
    follows_space: bool = False
    is_turned: bool = False  # then it is a whole line
    is_invisible: bool = False
    may_be_blank: bool = False  # it is white, or its font can be drawn, so that it is hidden if it leaves no trace
    is_struck: bool = False
    follows_true_space: bool = False  # one that the file has, and not PDFium's guess
    is_clip: bool = False  # it shows by what is drawn through it, even when it is taken away
    is_loose: bool = False  # two of its letters are almost a space apart
    follows_rule: bool = False  # an upright one, which parts it from the word before
    font: str = ""
    order: int = 0  # in which the file draws it
    objects: tuple[bytes, ...] = ()  # the addresses of PDFium's that draw it

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2


def is_at_middle(y: float, word: Word) -> bool:
    """Whether a line at this height would strike it out, and not underline it."""
    return not word.is_turned and 0.15 < (word.baseline - y) / word.size < 0.5


class Frame:
    """A page, turned clockwise by ``turn`` degrees."""

    def __init__(self, page: PdfPage, turn: int) -> None:
        self.turn = turn
        self._left, self._bottom, self._right, self._top = page.get_bbox()
        size = self._right - self._left, self._top - self._bottom
        self.width, self.height = size[::-1] if turn % 180 else size

    def shows(self, word: Word) -> bool:
        return word.right >= 0 and word.bottom >= 0 and word.left <= self.width and word.top <= self.height

    def point(self, x: float, y: float) -> tuple[float, float]:
        if self.turn == 0:
            return x - self._left, self._top - y
        if self.turn == 90:
            return y - self._bottom, x - self._left
        return (self._right - x, y - self._bottom) if self.turn == 180 else (self._top - y, self._right - x)


def characters_of(page: PdfPage) -> PdfTextPage:
    """PDFium passes over a text without ink, as one is whose font is on neither the file nor this machine.

    An outline gives it some, so that the reading does not depend on the fonts that are installed.
    """
    for drawn in islice(page.get_objects([raw.FPDF_PAGEOBJ_TEXT]), MAX_OBJECTS):
        left, _, right, _ = drawn.get_bounds()
        if right - left < 0.01 and not _is_drawable(raw.FPDFTextObj_GetFont(drawn)):
            mode = raw.FPDFTextObj_GetTextRenderMode(drawn)
            raw.FPDFTextObj_SetTextRenderMode(drawn, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
            raw.FPDFPageObj_SetStrokeWidth(drawn, 0.1)
            drawn.transform(PdfMatrix())  # which measures it again
            raw.FPDFTextObj_SetTextRenderMode(drawn, mode)
    return page.get_textpage()


def _font_name(font: Any) -> str:
    raw.FPDFFont_GetBaseFontName(font, name := ctypes.create_string_buffer(128), 128)
    return name.value.decode(errors="replace")


def _is_drawable(font: Any) -> bool:
    return raw.FPDFFont_GetIsEmbedded(font) == 1 or _font_name(font).split("-")[0] in BUILT_IN


def upright_turn(page: PdfPage, characters: PdfTextPage) -> int:
    matrix, count, turns = raw.FS_MATRIX(), characters.count_chars(), Counter({page.get_rotation(): 1})
    for at in range(0, count, count // SAMPLE + 1):
        if raw.FPDFText_GetUnicode(characters, at) > 32 and raw.FPDFText_GetMatrix(characters, at, matrix):
            turns[round(_angle(characters, at, matrix) / (math.pi / 2)) % 4 * 90] += 1
    return int(turns.most_common(1)[0][0])


def _angle(page: Any, at: int, matrix: Any) -> float:
    """A size below zero turns the type upside down."""
    return math.atan2(matrix.b, matrix.a) + math.pi * bool(raw.FPDFText_GetFontSize(page, at) < 0)


def text_of(characters: PdfTextPage) -> str:
    """A character for each of PDFium's, so that both are found at the same place."""
    page = characters.raw
    return "".join([chr(min(raw.FPDFText_GetUnicode(page, at), 0x10FFFF)) for at in range(characters.count_chars())])


def letters_of(page: Any, text: str, frame: Frame, is_exact: bool) -> Iterator[Word]:
    """Each character as a word of its own. Unless exact, a plain word comes whole, to save time."""
    spaces = [it.start() for it in islice(re.finditer(" ", text), SAMPLE)]
    if 2 * sum(raw.FPDFText_IsGenerated(page, at) == 1 for at in spaces) > len(spaces):
        is_exact = True  # the file has no spaces, and PDFium misses a narrow one now and then
    pattern = _PLAIN_WORD if ACCENTS.keys().isdisjoint(text) and not is_exact else _CHARACTER
    measure, follows_space, follows_line = _Ruler(page, frame).measure, False, False
    before: Word | None = None
    space = 0
    for found in pattern.finditer(text):
        start, letters = found.start(), found[0]
        if not letters.isascii():
            letters = letters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if letters != " " and raw.FPDFText_HasUnicodeMapError(page, start) == 1 and not _is_code(page, start, letters):
            # PDFium gives the glyph's number.
            named = (raw.FPDFText_HasUnicodeMapError(page, at) != 1 for at in range(start, found.end()))
            letters = "".join(it if is_named else symbols.UNKNOWN for it, is_named in zip(letters, named, strict=False))
        elif letters.isspace():
            is_line_end = letters in "\r\n"  # PDFium also sees one after a raised figure
            follows_space, follows_line = follows_space or not is_line_end, follows_line or is_line_end
            space = start
            continue
        elif letters == BREAK and _is_marked_soft(page, start):
            letters = SOFT
        pieces = [first := measure(letters, start)]
        if len(letters) > 1:
            last = measure(letters[-1], found.end() - 1)
            is_level = last.baseline == first.baseline and not first.is_turned
            if is_level and 0 < last.right - first.left < first.size * len(letters) * 0.7:
                first.right, first.objects = last.right, tuple({*first.objects, *last.objects})
            else:
                pieces = [measure(letter, at) for at, letter in enumerate(letters, start)]
        if follows_space and before and not first.is_turned and _touches(before, pieces[0]):
            is_generated = raw.FPDFText_IsGenerated(page, space) == 1
            is_false = is_generated and not _may_overhang(before, pieces[0])
            has_no_width = pieces[0].left - before.right < 0.06 * first.size and _ends_in_ligature(page, text, space)
            follows_space = not is_false and not has_no_width
        if follows_line and before and first.is_turned:  # slanting lines have boxes that overlap
            follows_space |= math.dist((before.x, before.y), (pieces[0].x, pieces[0].y)) > 1.5 * first.size
        pieces[0].follows_true_space = follows_space and raw.FPDFText_IsGenerated(page, space) != 1
        pieces[0].follows_space, follows_space, follows_line, before = follows_space, False, False, pieces[-1]
        yield from pieces


def _is_code(page: Any, at: int, letters: str) -> bool:
    """Whether a glyph without a name is known by its number, as in a font of drawings or a known one of symbols."""
    font = raw.FPDFTextObj_GetFont(raw.FPDFText_GetTextObject(page, at))
    return " " < letters < "\x7f" and (is_of_drawings(font) or symbols.is_font(_font_name(font)))


def _is_marked_soft(page: Any, at: int) -> bool:
    """Whether the file gives a soft hyphen in place of this glyph."""
    drawn, value = raw.FPDFText_GetTextObject(page, at), (ctypes.c_ubyte * 4)()
    for number in range(raw.FPDFPageObj_CountMarks(drawn)):
        mark = raw.FPDFPageObj_GetMark(drawn, number)
        raw.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", value, len(value), ctypes.c_ulong())
    return bytes(value) == f"\ufeff{SOFT}".encode("utf-16-be")


def is_of_drawings(font: Any) -> bool:
    """Whether the page's own commands draw its glyphs, so that it has no font file."""
    raw.FPDFFont_GetFontData(font, None, 0, length := ctypes.c_size_t())
    return not length.value


def _touches(before: Word, letter: Word) -> bool:
    """PDFium guesses a space where a font's widths are a little off."""
    is_level = abs(letter.baseline - before.baseline) < letter.size / 20
    widest = 0.145 if before.text[-1].isalpha() and letter.text[0].islower() else 0.09
    return -0.15 < (letter.left - before.right) / letter.size < widest and is_level


def _may_overhang(before: Word, letter: Word) -> bool:
    """A slanting letter may reach over a true space."""
    last, first = before.text[-1], letter.text[0]
    if before.font != letter.font:
        return True
    return letter.left < before.right - 0.01 or last == "f" or first in "fj" or (first.isupper() and not last.isupper())


def _ends_in_ligature(page: Any, text: str, end: int) -> bool:
    """Some programs put a space of no width after one. Its letters share one box."""
    boxes = [raw.FS_RECTF(), raw.FS_RECTF()]
    for back, box in enumerate(boxes, 1):
        raw.FPDFText_GetLooseCharBox(page, max(0, end - back), box)
    return text.endswith(LIGATURES, 0, end) or (end > 1 and bytes(boxes[0]) == bytes(boxes[1]))


class _Ruler:
    def __init__(self, page: Any, frame: Frame) -> None:
        self._page, self._frame, self._box = page, frame, raw.FS_RECTF()
        self._styles: dict[bytes, _Style] = {}  # by the object that draws the text
        self._true_sizes: dict[bytes, float] = {}

    def measure(self, text: str, at: int) -> Word:
        page, box, point = self._page, self._box, self._frame.point
        raw.FPDFText_GetLooseCharBox(page, at, box)
        if (key := bytes(raw.FPDFText_GetTextObject(page, at))) not in self._true_sizes:
            self._true_sizes[key] = _true_size(page, at, box) if text >= "\u3000" else 0
        if side := self._true_sizes[key]:
            x, y = origin_of(page, at)
            box.left, box.right, box.bottom, box.top = x, x + side, y - 0.2 * side, y + 0.8 * side
        (left, top), (right, bottom) = point(box.left, box.top), point(box.right, box.bottom)
        if left > right:
            left, right = right, left
        if top > bottom:
            top, bottom = bottom, top
        if key not in self._styles:
            self._styles[key] = _style(page, at, self._frame, right - left, bottom - top)
        baseline, size, is_turned, is_invisible, may_be_blank, is_clip, name = self._styles[key]
        if text[0] in "fj" and not is_turned:  # its tail may reach over the space before it
            left = min(max(left, point(*origin_of(page, at))[0]), right)
        font = name if symbols.is_font(name) else ""
        if font and text in FIRST_CODES:
            text = symbols.UNKNOWN
        elif font or text >= "\uf000":
            text = _IN_A_FONT.sub(symbols.UNKNOWN, symbols.in_text(font, text, text.isascii() or "ingding" in font))
        if baseline < top - size / 10 and HAN.match(text):  # a font that writes downwards
            baseline = bottom - 0.2 * size
        if not is_turned:  # a font's own height may be anything
            top, bottom = baseline - 0.8 * size, baseline + 0.2 * size
        return Word(
            text,
            left,
            right,
            top,
            bottom,
            baseline,
            size,
            False,
            is_turned,
            is_invisible,
            may_be_blank,
            is_clip=is_clip,
            font=name,
            objects=(key,),
        )


def origin_of(page: Any, at: int) -> tuple[float, float]:
    raw.FPDFText_GetCharOrigin(page, at, x := ctypes.c_double(), y := ctypes.c_double())
    return x.value, y.value


def _true_size(page: Any, at: int, box: Any) -> float:
    """Or 0, if the box is right. For a font that writes downwards, PDFium leaves out how the page scales it."""
    raw.FPDFText_GetMatrix(page, at, matrix := raw.FS_MATRIX())
    size, width = raw.FPDFText_GetFontSize(page, at), box.right - box.left
    true_size = float(size * math.hypot(matrix.a, matrix.b))
    return true_size if 0.99 * size < width < 2.1 * size and width > 3 * true_size else 0


def _style(page: Any, at: int, frame: Frame, width: float, height: float) -> _Style:
    matrix, colour = raw.FS_MATRIX(), [ctypes.c_uint() for _ in "rgba"]
    raw.FPDFText_GetMatrix(page, at, matrix)
    raw.FPDFText_GetFillColor(page, at, *colour)
    size = abs(raw.FPDFText_GetFontSize(page, at)) * math.hypot(matrix.c, matrix.d)
    is_turned = math.cos(_angle(page, at, matrix) - math.radians(frame.turn)) < UPRIGHT
    mode = raw.FPDFTextObj_GetTextRenderMode(drawn := raw.FPDFText_GetTextObject(page, at))
    name = _font_name(font := raw.FPDFTextObj_GetFont(drawn))
    name += ",Italic" * (not matrix.b and abs(matrix.c) > abs(matrix.d) / 10)  # which is made by slanting upright type
    return (
        frame.point(*origin_of(page, at))[1],
        size
        if min(width / 3, height / 7) < size < height * 20
        else max(height, 1),  # a font of drawings has a scale of its own
        is_turned,
        mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
        min(it.value for it in colour[:3]) == 255 or _is_drawable(font),
        mode >= raw.FPDF_TEXTRENDERMODE_FILL_CLIP,
        name,
    )
