"""Reads a PDF, and tells which pages were not read whole. PDFium gives the words, and LiteParse the rest."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from html import escape

import pypdfium2
from liteparse import LiteParse
from liteparse.types import ParsedPage

from ajaxspider.attachments.contents import Pieces, Problem, Unreadable, listed
from ajaxspider.attachments.hyphens import Spelling, before_soft_hyphens
from ajaxspider.attachments.pdf_appearances import Appearances, hidden_annotations
from ajaxspider.attachments.pdf_drawings import has_fraction, labels_in_figures, strikes_of, with_underscores
from ajaxspider.attachments.pdf_forms import fields_of, notes, with_boxes, with_fields
from ajaxspider.attachments.pdf_hidden import Traces
from ajaxspider.attachments.pdf_letters import Frame, Word, characters_of, is_at_middle, text_of, upright_turn
from ajaxspider.attachments.pdf_page import page_html
from ajaxspider.attachments.pdf_picture import Picture
from ajaxspider.attachments.pdf_rules import Stroke, grids_of, strokes_of
from ajaxspider.attachments.pdf_signs import has_drawn_signs, with_bullets
from ajaxspider.attachments.pdf_spelling import has_lost_letters, has_unclear_spaces, misnames_glyphs
from ajaxspider.attachments.pdf_words import name_glyphs, words_of

BATCH = 20  # pages that are held at once
# A page with a picture of this share of its area, and no more letters than a stamp or a running head has, is a scan.
SCAN_SHARE = 0.4
SCAN_LETTERS = 100

# These may put their reading in the picture's place, where it looks like any text.
_SCANNERS = re.compile(r"Paper Capture|ClearScan|FineReader|OmniPage|Readiris|Tesseract|OCR")
_TRACED_FONT = re.compile(r"\*.+-\d{3,}\b|Fd\d{4,}")  # which Acrobat makes of the letters that it sees

SCANNED = "there are pictures in place of text on"
RECOGNISED = "the text and its layout are a scanner's own reading of the picture on"
GARBLED = "a font does not say what its letters are on"
GUESSED = "it took guesses to put the text into columns or in order on"
FIGURE = "the texts in and around a chart or drawing are given without their order or what ties them together on"
FORMULA = "the parts of a formula are given in a row on"
COVERED = "some words may be covered, or are printed over each other, on"
DRAWN = "some text or signs are drawn as shapes, and are not read, on"
SPACES = "the letters stand so unevenly that words may be split or joined on"
MISNAMED = "a font gives other letters or signs than it shows, which may be on"
UNREAD = "nothing could be read of"
PROBLEMS: dict[str, Problem] = {
    SCANNED: "scanned",
    RECOGNISED: "partial",
    GARBLED: "partial",
    GUESSED: "partial",
    FIGURE: "partial",
    FORMULA: "partial",
    COVERED: "partial",
    DRAWN: "partial",
    SPACES: "partial",
    MISNAMED: "partial",
    UNREAD: "broken",
}


def read_pdf(body: bytes) -> Pieces:
    try:
        document = pypdfium2.PdfDocument(body)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Unreadable("encrypted", "it needs a password") from None
        raise
    turns: dict[int, int] = {}
    spelling = Spelling(_plain_pages(document, turns))
    faults = {number: {UNREAD} for number in range(1, len(document) + 1)}
    is_from_scanner = _SCANNERS.search(document.get_metadata_value("Producer") + document.get_metadata_value("Creator"))
    attached, appearances = document.count_attachments(), Appearances(body)
    for layout in _layouts(body, len(document), turns):
        with closing(document[layout.page_num - 1]) as page:
            html, faults[layout.page_num] = _read_page(page, layout, turns.get(layout.page_num, 0), appearances)
        is_traced = any(_TRACED_FONT.match(it.font_name or "") for it in layout.text_items)
        if is_traced or (html and is_from_scanner and layout.complexity and layout.complexity.image_coverage):
            faults[layout.page_num].add(RECOGNISED)
        attached += sum(it.subtype.lower() == "fileattachment" for it in layout.annotations or ())
        yield spelling.mended(html, before_soft_hyphens(it.text for it in layout.text_items))
    if any(MISNAMED in it for it in faults.values()):  # one page may not show what its font does
        faults = {number: {*found, MISNAMED} for number, found in faults.items()}
    for fault, problem in PROBLEMS.items():
        if numbers := [number for number in faults if fault in faults[number]]:
            yield Unreadable(problem, f"{fault} {listed('page', numbers, len(document))}")
    if attached:
        yield Unreadable("partial", f"the files inside it are not read (it has {attached:,})")
    if document.get_formtype() == pypdfium2.raw.FORMTYPE_XFA_FULL:
        yield Unreadable("partial", "it is an XFA form, which only Adobe's reader draws")


def _plain_pages(document: pypdfium2.PdfDocument, turns: dict[int, int]) -> Iterator[str]:
    """Notes in ``turns`` by how many degrees clockwise each page's text is shown turned."""
    for number in range(len(document)):
        with suppress(pypdfium2.PdfiumError), closing(document[number]) as page:  # its layout fails too, which is told
            characters = page.get_textpage()
            turns[number + 1] = (page.get_rotation() - upright_turn(page, characters)) % 360
            yield characters.get_text_bounded()


def _layouts(body: bytes, count: int, turns: dict[int, int]) -> Iterator[ParsedPage]:
    parser = LiteParse(
        ocr_enabled=False,
        quiet=True,
        max_pages=count,
        continue_on_page_error=True,
        preserve_very_small_text=True,
        keep_headers_footers=True,
        extract_links=False,
        extract_blocks=True,
        extract_annotations=True,
        extract_form_fields=True,
        include_complexity=True,
        page_orientation_corrections=[(number, turn) for number, turn in turns.items() if turn],
    )
    for batch in parser.parse_batches(body, batch_size=BATCH):
        yield from batch.result.pages


def _read_page(
    page: pypdfium2.PdfPage, layout: ParsedPage, turn: int, appearances: Appearances
) -> tuple[str, set[str]]:
    """Its HTML and its faults."""
    frame = Frame(page, (page.get_rotation() - turn) % 360)
    characters = characters_of(page)
    text = text_of(characters)
    strokes = list(strokes_of(page, frame)) if text.strip() or layout.annotations or layout.form_fields else []
    words, beyond = words_of(characters, text, frame, strokes)
    picture = Picture(page, turn)
    strikes, traces = strikes_of(words, strokes, layout.annotations or (), picture), Traces(picture, words)
    if strikes or traces.in_doubt:
        words, beyond = words_of(characters, text, frame, strokes, partial(_mark, strikes, traces))
    words = with_underscores(words, strokes)
    name_glyphs(words, layout.text_items)
    hidden = traces.hidden(words)
    is_scan = 2 * len(hidden) > len(words) and _is_picture(layout)  # a scanner puts its reading out of sight
    over_print = hidden if is_scan else set(filter(traces.is_drawn_otherwise, hidden))
    is_recognised = 2 * len(over_print) > len(words)
    hidden = set() if is_recognised else hidden - over_print
    words = [word for word in words if word not in hidden]
    unseen = set(hidden_annotations(page))
    drawn = appearances.words(layout, frame, unseen)
    fields = fields_of(layout, drawn)
    out_of_sight = [it.text for it in (*sorted(hidden, key=lambda it: it.order), *beyond)]
    out_of_sight += [it.value for it in fields if it.annotation_index in unseen and it.value and it.type == "text"]
    fields = [it for it in fields if it.annotation_index not in unseen]
    words = with_fields(words if layout.form_fields else with_boxes(words, strokes, picture), fields, drawn)
    words = with_bullets(words, strokes, picture)
    labels = set() if layout.form_fields else labels_in_figures(words, strokes)
    headings = [it for it in layout.blocks or () if it.kind == "heading"]
    html, is_doubtful = page_html(words, headings, grids_of(strokes), labels)
    html += (remarks := notes(layout, fields, drawn))
    if out_of_sight:
        html += f"<p hidden>{escape(' '.join(out_of_sight))}</p>"
    doubts = {
        GUESSED: is_doubtful,
        FIGURE: bool(labels),
        GARBLED: has_lost_letters(words),
        MISNAMED: misnames_glyphs(words, characters, text),
        SPACES: has_unclear_spaces(words),
        COVERED: traces.has_hidden_letters or traces.has_overprints,
        DRAWN: has_drawn_signs(words, strokes, picture),
        FORMULA: has_fraction(words, strokes),
    }
    return html, {RECOGNISED if is_recognised else _fault(words, remarks, picture, layout), *filter(doubts.get, doubts)}


def _mark(strikes: list[Stroke], traces: Traces, letter: Word) -> None:
    letter.is_struck = any(it.left < letter.x < it.right and is_at_middle(it.y, letter) for it in strikes)
    letter.is_invisible |= traces.hides(letter)


def _is_picture(layout: ParsedPage) -> bool:
    signs = layout.complexity
    return signs is not None and (signs.full_page_image or signs.image_coverage > SCAN_SHARE)


def _fault(words: list[Word], remarks: str, picture: Picture, layout: ParsedPage) -> str:
    letters = sum(map(str.isalnum, "".join(word.text for word in words)))
    signs = layout.complexity
    if not words and not _is_picture(layout):
        return "" if remarks or picture.is_empty() else SCANNED
    if _is_picture(layout) and (letters < SCAN_LETTERS or picture.has_more_print_than(words)):
        return "" if picture.is_empty() else SCANNED
    return GARBLED if not letters or (signs and signs.is_garbled) else ""
