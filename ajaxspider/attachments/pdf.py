"""Reads a PDF. LiteParse finds each page's columns, paragraphs and tables, and PDFium's plain text checks them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from html import escape, unescape

import pypdfium2
from liteparse import LiteParse
from liteparse.types import FormField, LayoutBlock, ParsedPage

from ajaxspider.attachments import marks
from ajaxspider.attachments.contents import Pieces, Unreadable
from ajaxspider.attachments.hyphens import Spelling, before_soft_hyphens
from ajaxspider.attachments.pdf_lines import paragraphs_of, raised_figures, rows_of

BATCH = 20  # pages that are held at once
LEAST_KEPT = 0.98  # of a page's letters; the rest may be printed twice, as bold type sometimes is
# A page with a picture of this share of its area, and no more letters than a stamp or a running head has, is a scan.
SCAN_SHARE = 0.4
SCAN_LETTERS = 100


def read_pdf(body: bytes) -> Pieces:
    try:
        document = pypdfium2.PdfDocument(body)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Unreadable("encrypted", "it needs a password") from None
        raise
    scans, garbled, unread = [], [], set(range(1, len(document) + 1))
    spelling = Spelling(_plain_pages(document))
    for layout in _layouts(body, len(document)):
        page = document[layout.page_num - 1]
        yield (html := _page_html(layout, page, spelling))
        unread.remove(layout.page_num)
        if _is_scan(layout, page, html):
            scans.append(layout.page_num)
        elif layout.complexity and layout.complexity.is_garbled:
            garbled.append(layout.page_num)
        page.close()
    if scans:
        yield Unreadable("scanned", f"there are pictures in place of text on {_pages(scans, len(document))}")
    if garbled:
        yield Unreadable("partial", f"a font does not say what its letters are on {_pages(garbled, len(document))}")
    if unread:
        yield Unreadable("broken", f"nothing could be read of {_pages(sorted(unread), len(document))}")
    if count := document.count_attachments():
        yield Unreadable("partial", f"the files inside it are not read (it has {count:,})")
    if document.get_formtype() == pypdfium2.raw.FORMTYPE_XFA_FULL:
        yield Unreadable("partial", "it is an XFA form, which only Adobe's reader draws")


def _plain_pages(document: pypdfium2.PdfDocument) -> Iterator[str]:
    for number in range(len(document)):
        with suppress(pypdfium2.PdfiumError), closing(document[number]) as page:  # its layout fails too, which is told
            yield page.get_textpage().get_text_bounded()


def _layouts(body: bytes, count: int) -> Iterator[ParsedPage]:
    parser = LiteParse(
        ocr_enabled=False,
        quiet=True,
        max_pages=count,
        continue_on_page_error=True,
        preserve_very_small_text=True,
        keep_headers_footers=True,
        extract_links=False,
        extract_blocks=True,
        emit_word_boxes=True,
        extract_annotations=True,
        extract_form_fields=True,
        include_complexity=True,
    )
    for batch in parser.parse_batches(body, batch_size=BATCH):
        yield from batch.result.pages


def _page_html(layout: ParsedPage, page: pypdfium2.PdfPage, spelling: Spelling) -> str:
    characters = page.get_textpage()
    plain = characters.get_text_bounded()
    html = "".join(_block_html(block, layout) for block in layout.blocks or ())
    # The library writes the emphasis in a list's item as Markdown, with stars that the page does not have.
    html = re.sub(r"\*+", lambda stars: stars[0] * (stars[0] in plain), html)
    kept = unescape(re.sub("<[^>]*>", "", html))
    wanted = _letters(plain)
    lost = wanted - _letters(kept)
    turned = _letters("".join(it.text for it in layout.text_items if it.rotation))  # which blocks leave out of margins
    is_whole = (lost - turned).total() <= (1 - LEAST_KEPT) * wanted.total()
    rest = _lost_lines(plain, kept, lost) if is_whole else plain.splitlines()
    html = html * is_whole + "".join(f"<p>{escape(line)}</p>" for line in rest)
    html = spelling.mended(html, plain, before_soft_hyphens(it.text for it in layout.text_items))
    for before, figures, mark in raised_figures(characters):
        pattern = "({})\\s*{}".format(
            *(r"\s*".join(re.escape(escape(it)) for it in part) for part in (before, figures))
        )
        html = re.sub(pattern, rf"\1{mark}{figures}{marks.END}", html, count=1)
    notes = (it.contents for it in layout.annotations or () if it.subtype.lower() not in ("link", "popup", "widget"))
    lines = (*(_field_text(field, layout) for field in layout.form_fields or ()), *notes)
    return marks.as_html(html) + "".join(f"<p>{escape(line)}</p>" for line in dict.fromkeys(lines) if line)


def _lost_lines(plain: str, kept: str, lost: Counter[str]) -> Iterator[str]:
    """The lines that are made of ``lost`` letters. One that is printed twice, as bold type may be, was kept."""
    text = "".join(kept.split())
    for line in plain.splitlines() if lost else ():
        if (letters := _letters(line)) and letters <= lost and "".join(line.split()) not in text:
            lost = lost - letters
            yield line


def _block_html(block: LayoutBlock, layout: ParsedPage) -> str:
    if block.kind == "table":
        cells = ("".join(f"<td>{escape(text)}</td>" for text in row) for row in rows_of(block, layout.text_items))
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"
    tag = f"h{block.level}" if block.kind == "heading" else "p"
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in paragraphs_of(block, layout.text_items))


def _field_text(field: FormField, layout: ParsedPage) -> str:
    """A field's value after its label, which is the text to its left unless the form gives one."""
    if field.type in ("checkbox", "radio"):
        return f"{'☒' if field.checked else '☐'} {field.alternate_name or field.name or ''}"
    if not (value := ", ".join(field.selected_options) or field.value) or not (box := field.rect):
        return ""
    beside = [it for it in layout.text_items if it.x < box.x and box.y <= it.y + it.height / 2 <= box.y + box.height]
    label = field.alternate_name or (max(beside, key=lambda it: it.x).text if beside else field.name or "")
    return value if value in label else f"{label.strip(' :：_')}: {value}"


def _is_scan(layout: ParsedPage, page: pypdfium2.PdfPage, html: str) -> bool:
    if not (letters := _letters(re.sub("<[^>]*>", "", html)).total()):
        return bool(min(page.render(scale=0.5, grayscale=True).buffer) < 250)  # it is not blank
    pictures = layout.complexity
    return bool(
        pictures and letters < SCAN_LETTERS and (pictures.full_page_image or pictures.image_coverage > SCAN_SHARE)
    )


def _letters(text: str) -> Counter[str]:
    return Counter(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


def _pages(numbers: list[int], count: int) -> str:
    """Such as "pages 2-5, 9 of 12"."""
    known = set(numbers)
    firsts, lasts = ([number for number in numbers if number + step not in known] for step in (-1, 1))
    runs = (str(first) if first == last else f"{first}-{last}" for first, last in zip(firsts, lasts, strict=True))
    return f"page{'s' * (len(numbers) > 1)} {', '.join(runs)} of {count}"
