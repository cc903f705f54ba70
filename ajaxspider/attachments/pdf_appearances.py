"""The text that a PDF's fields, signatures and stamps draw. It is no part of the page, and need not be their value."""

from collections.abc import Iterator
from contextlib import closing
from functools import cached_property

from liteparse.types import ParsedPage
from pypdfium2 import PdfDocument, PdfPage, raw

from ajaxspider.attachments.pdf_letters import Frame, Word, characters_of, text_of
from ajaxspider.attachments.pdf_words import words_of

_WITHOUT_TEXT = {"link", "popup", "highlight", "underline", "strikeout", "squiggly", "text", "fileattachment"}
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


class Appearances:
    """PDFium reads them only once they are made part of the page, which is done to a copy of the file."""

    def __init__(self, body: bytes) -> None:
        self._body = body

    @cached_property
    def _copy(self) -> PdfDocument:
        return PdfDocument(self._body)

    def words(self, layout: ParsedPage, frame: Frame, unseen: set[int]) -> list[Word]:
        """``unseen`` are the places of the page's hidden annotations."""
        if not layout.form_fields and all(it.subtype.lower() in _WITHOUT_TEXT for it in layout.annotations or ()):
            return []
        with closing(self._copy[layout.page_num - 1]) as page:
            own = raw.FPDFPage_CountObjects(page)
            for at in sorted(unseen, reverse=True):
                raw.FPDFPage_RemoveAnnot(page, at)
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        with closing(self._copy[layout.page_num - 1]) as page:
            for at in range(own):
                raw.FPDFPageObj_SetIsActive(raw.FPDFPage_GetObject(page, at), False)
            characters = characters_of(page)
            return words_of(characters, text_of(characters), frame)[0]


def hidden_annotations(page: PdfPage) -> Iterator[int]:
    """Their places in the page's list."""
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        flags = raw.FPDFAnnot_GetFlags(annotation := raw.FPDFPage_GetAnnot(page, at))
        raw.FPDFPage_CloseAnnot(annotation)
        if flags & _NOT_SHOWN:
            yield at
