"""What a PDF's page looks like when it is drawn."""

import ctypes
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice

from pypdfium2 import PdfBitmap, PdfObject, PdfPage, raw

from ajaxspider.attachments.pdf_letters import MAX_OBJECTS, Word
from ajaxspider.attachments.pdf_rules import Stroke

PAPER = 250  # the darkest shade that is still blank
MOST_INK = 0.2  # of a printed page's area
MARK = 60  # the least difference in shade between a tick and its box
MAX_PIXELS = 4_000_000
_LIGHT, _WHITE = bytes(range(200, 256)), bytes(range(PAPER, 256))
_CHANNELS = 3

Rows = list[bytes]


class Picture:
    """The page in colour. It is drawn only if something is asked of it."""

    def __init__(self, page: PdfPage, turn: int) -> None:
        width, height = (max(it, 1) for it in page.get_size())
        self._page, self._turn, self._text_rows = page, turn, dict[int, bytes]()
        self._scale = min(1.5, (MAX_PIXELS / width / height) ** 0.5, MAX_PIXELS / 100 / max(width, height))

    @cached_property
    def texts(self) -> dict[bytes, PdfObject]:
        """The objects that draw text, by their addresses."""
        return {bytes(it.raw): it for it in islice(self._page.get_objects([raw.FPDF_PAGEOBJ_TEXT]), MAX_OBJECTS)}

    @cached_property
    def _rows(self) -> Rows:
        return self._drawn()

    @cached_property
    def _rows_without_text(self) -> Rows:
        with _left_out(list(self.texts.values())):
            return self._drawn() if len(self.texts) < MAX_OBJECTS else []

    def _drawn(self, box: Stroke | None = None) -> Rows:
        """All of the page, or only what is in the box."""
        sides = self._page.get_size()[:: -1 if self._turn % 180 else 1]
        width, height = (int(it * self._scale) + 1 for it in sides)
        left, right, top, bottom = self._pixels(box) if box else (0, width, 0, height)
        size = max(1, min(right, width) - left), max(1, min(bottom, height) - top)
        bitmap = PdfBitmap.new_native(*size, raw.FPDFBitmap_BGR)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
        raw.FPDF_RenderPageBitmap(bitmap, self._page, -left, -top, width, height, -self._turn // 90 % 4, raw.FPDF_ANNOT)
        pixels = bytes(bitmap.buffer)
        return [pixels[start : start + size[0] * _CHANNELS] for start in range(0, len(pixels), bitmap.stride)]

    def _pixels(self, box: Stroke | Word) -> tuple[int, int, int, int]:
        left, right, top, bottom = (max(0, int(it * self._scale)) for it in (box.left, box.right, box.top, box.bottom))
        return left, right + 1, top, bottom + 1

    def _part(self, box: Stroke | Word, rows: Rows) -> Rows:
        left, right, top, bottom = self._pixels(box)
        return [row[left * _CHANNELS : right * _CHANNELS] for row in rows[top:bottom]]

    def colour(self, text: bytes) -> tuple[int, ...]:
        channels = [ctypes.c_uint() for _ in "rgba"]
        raw.FPDFPageObj_GetFillColor(self.texts.get(text), *channels)
        return tuple(it.value for it in channels)

    def is_empty(self) -> bool:
        return _is_blank(self._rows)

    def is_bare(self, box: Stroke) -> bool:
        """Whether it looks the same without text, as when that is covered, clipped or in its ground's colour."""
        place = self._part(box, self._rows)
        return _is_blank(place) or place == self._part(box, self._rows_without_text)

    def gaps_in(self, box: Stroke, width: float) -> Iterator[Stroke]:
        """Its parts of this width in whose middle row no text shows. One row rules out most, and is quick."""
        if (y := int(box.y * self._scale)) not in self._text_rows:
            both = [b"".join(it[max(0, y) : y + 1]) for it in (self._rows, self._rows_without_text)]
            self._text_rows[y] = (int.from_bytes(both[0]) ^ int.from_bytes(both[1])).to_bytes(max(map(len, both)))
        step = self._scale * _CHANNELS
        at, gap = max(0, int(box.left * step)), bytes(max(2, min(int(width * step), len(self._text_rows[y]) + 1)))
        while (at := self._text_rows[y].find(gap, at, int(box.right * step))) >= 0:
            yield box._replace(left=at / step + 1 / self._scale, right=at / step + width - 1 / self._scale)
            at += len(gap) // 2

    def is_paper(self, box: Stroke) -> bool:
        return _is_blank(self._part(box, self._rows))

    def is_same_without(self, objects: Iterable[bytes], box: Stroke) -> bool:
        with _left_out([self.texts[it] for it in objects if it in self.texts]):
            without = self._drawn(box)
        return without == self._drawn(box)

    def shows(self, line: Stroke) -> bool:
        """Whether it is unbroken, as one that lies behind a text's white box is not."""
        rows = self._part(Stroke(line.left + 1, line.right - 1, line.top - 1, line.bottom + 1), self._rows)
        return any(max(_shades(row), default=PAPER) < PAPER for row in rows)

    def shows_mark_in(self, box: Stroke | Word) -> bool:
        """A mark that is a letter is read as one."""
        edge = (box.right - box.left) / 4
        inside = Stroke(box.left + edge, box.right - edge, box.top + edge, box.bottom - edge)
        return not self.is_plain(inside)

    def is_plain(self, box: Stroke | Word, margin: float = 0) -> bool:
        """Whether nothing but text is drawn in it."""
        around = Stroke(box.left - margin, box.right + margin, box.top - margin, box.bottom + margin)
        return not _has_marks(b"".join(self._part(around, self._rows_without_text)))

    def slants_in(self, box: Stroke) -> bool:
        """Whether a mark in it is neither upright nor level, and so is no rule."""
        rows = [it for it in self._part(box, self._rows_without_text) if _has_marks(it)]
        return len({bytes(it < 255 - MARK for it in _shades(row)) for row in rows}) > 2

    def has_more_print_than(self, words: list[Word]) -> bool:
        """Whether it is mostly bare paper, as a scan is, and most of its ink is not that of these words."""
        ink = _ink(self._rows)
        is_paper = ink < MOST_INK * sum(map(len, self._rows)) / _CHANNELS
        return is_paper and ink > 3 * sum(_ink(self._part(word, self._rows)) for word in words)


@contextmanager
def _left_out(texts: Sequence[PdfObject]) -> Iterator[None]:
    for text in texts:
        raw.FPDFPageObj_SetIsActive(text, False)
    yield
    for text in texts:
        raw.FPDFPageObj_SetIsActive(text, True)


def _is_blank(rows: Rows) -> bool:
    return not any(row.translate(None, _WHITE) for row in rows)


def _has_marks(pixels: bytes) -> bool:
    channels = (pixels[at::_CHANNELS] for at in range(_CHANNELS))
    return any(max(it, default=0) - min(it, default=0) > MARK for it in channels)


def _shades(pixels: bytes) -> list[int]:
    """Each pixel's darkest channel, so that any colour but white is ink."""
    return list(map(min, *(pixels[at::_CHANNELS] for at in range(_CHANNELS))))


def _ink(rows: Rows) -> int:
    return len(b"".join(rows)[1::_CHANNELS].translate(None, _LIGHT))
