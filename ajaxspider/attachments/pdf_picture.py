"""What a PDF's page looks like when it is drawn."""

from functools import cached_property
from itertools import islice

from pypdfium2 import PdfPage, raw

from ajaxspider.attachments.pdf_letters import MAX_OBJECTS, Word
from ajaxspider.attachments.pdf_rules import Stroke

PAPER = 250  # the darkest grey that is still blank
MOST_INK = 0.2  # of a printed page's area
MARK = 60  # the least difference in grey between a tick and its box
_LIGHT = bytes(range(200, 256))


class Picture:
    """The page in grey. It is drawn only if something is asked of it."""

    def __init__(self, page: PdfPage, turn: int) -> None:
        self._page, self._turn, self._scale = page, turn, min(1.5, 2000 / max(*page.get_size(), 1))

    @cached_property
    def _rows(self) -> list[bytes]:
        return self._drawn()

    @cached_property
    def _rows_without_text(self) -> list[bytes]:
        texts = list(islice(self._page.get_objects([raw.FPDF_PAGEOBJ_TEXT]), MAX_OBJECTS))
        for text in texts:
            raw.FPDFPageObj_SetIsActive(text, False)
        rows = self._drawn() if len(texts) < MAX_OBJECTS else []
        for text in texts:
            raw.FPDFPageObj_SetIsActive(text, True)
        return rows

    def _drawn(self) -> list[bytes]:
        bitmap = self._page.render(scale=self._scale, rotation=-self._turn % 360, grayscale=True)
        pixels = bytes(bitmap.buffer)
        return [pixels[start : start + bitmap.width] for start in range(0, len(pixels), bitmap.stride)]

    def _part(self, box: Stroke | Word, rows: list[bytes]) -> list[bytes]:
        left, right, top, bottom = (max(0, int(it * self._scale)) for it in (box.left, box.right, box.top, box.bottom))
        return [row[left : right + 1] for row in rows[top : bottom + 1]]

    def is_empty(self) -> bool:
        return all(min(row) >= PAPER for row in self._rows)

    def hidden(self, words: list[Word]) -> set[Word]:
        """Not those that leave no trace only because this machine cannot draw their font."""
        traceless = {word for word in words if word.is_invisible or (not word.is_clip and self._hides(word))}
        drawn = {(word.font, word.text.isascii()) for word in words if word not in traceless}
        return {it for it in traceless if it.is_invisible or it.may_be_blank or (it.font, it.text.isascii()) in drawn}

    def _hides(self, word: Word) -> bool:
        """Whether its place looks the same without it, as when it is covered, clipped or in its ground's colour."""
        place = self._part(word, self._rows)
        is_blank = all(min(row, default=PAPER) >= PAPER for row in place)
        return is_blank or place == self._part(word, self._rows_without_text)

    def shows(self, line: Stroke) -> bool:
        """Whether it is unbroken, as one that lies behind a text's white box is not."""
        rows = self._part(Stroke(line.left + 1, line.right - 1, line.top - 1, line.bottom + 1), self._rows)
        return any(max(row, default=PAPER) < PAPER for row in rows)

    def shows_mark_in(self, box: Stroke | Word) -> bool:
        """A mark that is a letter is read as one."""
        edge = (box.right - box.left) / 4
        inside = Stroke(box.left + edge, box.right - edge, box.top + edge, box.bottom - edge)
        pixels = b"".join(self._part(inside, self._rows_without_text))
        return max(pixels, default=0) - min(pixels, default=0) > MARK

    def has_more_print_than(self, words: list[Word]) -> bool:
        """Whether it is mostly bare paper, as a scan is, and most of its ink is not that of these words."""
        ink = _ink(self._rows)
        is_paper = ink < MOST_INK * sum(map(len, self._rows))
        return is_paper and ink > 4 * sum(_ink(self._part(word, self._rows)) for word in words)


def _ink(rows: list[bytes]) -> int:
    return len(b"".join(rows).translate(None, _LIGHT))
