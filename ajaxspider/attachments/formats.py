"""Turns a file into simple HTML. This runs in a helper process, since a file may be made to hurt its reader."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from html import escape

import mammoth
import pypdfium2
import python_calamine

from ajaxspider.attachments.contents import Contents, Unreadable
from ajaxspider.page.document import Document
from ajaxspider.page.http import PageReply

MAX_UNPACKED_BYTES = 256 << 20
# Office files unpack to about ten times their size, and very regular sheets to about fifty.
MAX_RATIO = 200
SMALL_BYTES = 8 << 20
MAX_HTML = 5_000_000  # characters
FULL_LINE = 0.85  # of the widest line on a page
SENTENCE_END = re.compile(r"[.!?:。！？：]\W?$")
OLE = b"\xd0\xcf\x11\xe0"  # the container of .xls and .doc, and of any Office file with a password


def read(body: bytes) -> Contents:
    """The format is known by the bytes, as names and types are often wrong. Raises Unreadable."""
    pieces, size, partial = [], 0, None
    try:
        for piece in _html(body):
            pieces.append(piece[: MAX_HTML - size])
            if (size := size + len(piece)) > MAX_HTML:
                raise Unreadable("too_large", f"it has more than the limit of {MAX_HTML:,} characters")
    except Unreadable as problem:
        partial = problem
    html = "<!doctype html><meta charset=utf-8><body>" + "".join(pieces)
    reply = PageReply(200, (("Content-Type", "text/html; charset=utf-8"),), html.encode(errors="replace"))
    page = Document("", reply)
    return Contents(page.html, page.text, partial.problem if partial else None, str(partial or ""))


def _html(body: bytes) -> Iterator[str]:
    if body.startswith(b"PK"):
        return _office(body)
    if body.startswith(OLE):
        if "EncryptedPackage".encode("utf-16-le") in body:
            raise Unreadable("encrypted", "it needs a password")
        if "WordDocument".encode("utf-16-le") in body and "Workbook".encode("utf-16-le") not in body:
            raise Unreadable("unsupported", "it is in Word's old .doc format")
        return _workbook(body)
    if b"%PDF-" in body[:1024]:
        return _pdf(body)
    raise Unreadable("unsupported", "it is not a PDF, Word or Excel file" if body else "it is empty")


def _office(body: bytes) -> Iterator[str]:
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        parts = archive.infolist()
    unpacked = sum(part.file_size for part in parts)
    if unpacked > min(MAX_UNPACKED_BYTES, max(SMALL_BYTES, MAX_RATIO * len(body))):
        raise Unreadable("too_large", f"its {len(body) >> 10:,} KiB would unpack to {unpacked >> 20:,} MiB")
    if any(part.flag_bits & 1 for part in parts):
        raise Unreadable("encrypted", "it needs a password")
    folders = {re.split(r"[/\\]", part.filename)[0] for part in parts}
    if "word" in folders:
        return _word(body)
    if "xl" in folders:
        return _workbook(body)
    raise Unreadable("unsupported", "it is an archive, and not a Word or Excel file")


def _word(body: bytes) -> Iterator[str]:
    pictures: list[object] = []

    def leave_out(picture: object) -> list[object]:
        pictures.append(picture)
        return []

    html = mammoth.convert_to_html(io.BytesIO(body), convert_image=leave_out).value
    if pictures and not html:
        raise Unreadable("scanned", "it holds pictures and no text")
    yield html


def _workbook(body: bytes) -> Iterator[str]:
    try:
        workbook = python_calamine.load_workbook(io.BytesIO(body))
    except python_calamine.PasswordError:
        raise Unreadable("encrypted", "it needs a password") from None
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name)
        if sheet.height:
            yield f"<h2>{escape(name)}</h2><table>"
            for row in sheet.iter_rows():
                if any(cell != "" for cell in row):
                    yield "<tr>" + "".join(f"<td>{escape(_as_shown(cell))}</td>" for cell in row) + "</tr>"
            yield "</table>"


def _as_shown(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"  # Excel keeps fifteen digits
    return str(cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell)


def _pdf(body: bytes) -> Iterator[str]:
    try:
        document = pypdfium2.PdfDocument(body)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Unreadable("encrypted", "it needs a password") from None
        raise
    scans = []
    for number, page in enumerate(document, 1):
        text = page.get_textpage().get_text_bounded()
        if not text.strip() and next(page.get_objects(), None) is not None:
            scans.append(number)
        yield "".join(f"<p>{escape(paragraph)}</p>" for paragraph in _paragraphs(text))
        page.close()
    if scans:
        raise Unreadable("scanned", f"{len(scans)} of its {len(document)} pages are pictures with no text")


def _paragraphs(text: str) -> Iterator[str]:
    """A PDF breaks lines inside words and phrases, where a search would miss them. A full line goes on in the next."""
    lines = [line.strip() for line in text.replace("\x02", "").replace("\ufffe", "").splitlines()]
    widths = [sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in line) for line in lines]
    full, paragraph = FULL_LINE * max([40, *widths]), []
    for line, width in zip(lines, widths, strict=True):
        paragraph.append(line)
        if width < full or SENTENCE_END.search(line):
            yield "\n".join(paragraph)
            paragraph = []
    yield "\n".join(paragraph)
