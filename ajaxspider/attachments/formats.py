"""Turns a file into simple HTML. This runs in a helper process, since a file may be made to hurt its reader."""

import io
import zipfile
from html import escape
from itertools import chain, islice
from pathlib import Path, PurePosixPath

import anydoc

from ajaxspider.attachments import word_fields, workbooks
from ajaxspider.attachments.contents import Contents, Pieces, Unreadable
from ajaxspider.attachments.converter import OLD_DOCUMENTS, as_docx, without_own_name
from ajaxspider.attachments.doc_lists import has_rare_numbering
from ajaxspider.attachments.office import COVERED, read_office
from ajaxspider.attachments.ooxml import read_ooxml
from ajaxspider.attachments.pdf import read_pdf
from ajaxspider.attachments.xls import read_xls
from ajaxspider.page.document import Document
from ajaxspider.page.encoding import decode_file
from ajaxspider.page.http import PageReply
from ajaxspider.page.limits import MAX_NODES
from ajaxspider.page.view import HIDDEN

MAX_UNPACKED_BYTES = 256 << 20  # for a file with all the archives inside it
# Office files unpack to about ten times their size, and very regular sheets to about fifty.
MAX_RATIO = 200
SMALL_BYTES = 8 << 20
MAX_DEPTH = 3  # of archives inside archives
MAX_HTML = 5_000_000  # characters
MAX_NAMED = 10  # problems in one file's detail
OLE = b"\xd0\xcf\x11\xe0"  # the container of .xls and .doc, and of any Office file with a password
TEXT_SUFFIXES = (".txt", ".csv", ".tsv", ".md", ".json", ".xml")
PAGE_SUFFIXES = (".html", ".htm")


def read(body: bytes, scratch: Path) -> Contents:
    """The format is known by the bytes, as names and types are often wrong. ``scratch`` is a folder for a converter."""
    pieces: list[str] = []
    problems: list[Unreadable] = []
    size = 0
    for piece in _Unpacker(len(body), scratch).read(body):
        if isinstance(piece, Unreadable):
            problems.append(piece)
            continue
        pieces.append(piece[: MAX_HTML - size])
        if (size := size + len(piece)) > MAX_HTML:
            problems.insert(0, Unreadable("too_large", f"it has more than the limit of {MAX_HTML:,} characters"))
            break
    html = f"<!doctype html><meta charset=utf-8><body>{''.join(pieces)}"
    page = _document(html.encode(errors="replace"), "; charset=utf-8")
    if unseen := page.tree.xpath("//*[@hidden]"):  # on a web page, such a text might be a fold
        page = page.with_views(dict.fromkeys(unseen, HIDDEN))
    if page.is_over_limit:
        problems.insert(0, Unreadable("too_large", f"it has more than the limit of {MAX_NODES:,} cells and paragraphs"))
    more = [f"and {len(problems) - MAX_NAMED:,} more"] if len(problems) > MAX_NAMED else []
    detail = "; ".join([*map(str, problems[:MAX_NAMED]), *more])
    problem = problems[0].problem if problems else None
    return Contents(page.html.replace(COVERED, ""), page.text, problem, detail, page.hidden_text)


def _read_ods(body: bytes, archive: zipfile.ZipFile) -> Pieces:
    sheets = read_office(body, "ods")
    start = list(islice(sheets, 1))  # first, since it tells of a password
    names, lines = workbooks.around_ods(archive)
    yield from workbooks.lone_heading(names)
    yield from chain(start, sheets)
    yield from workbooks.as_html(lines)


class _Unpacker:
    """Reads one download. The archives inside it share its limit."""

    def __init__(self, size: int, scratch: Path) -> None:
        self._size = size
        self._scratch = scratch
        self._unpacked = 0

    def read(self, body: bytes, name: str = "", depth: int = 0) -> Pieces:
        """Never raises for a fault of the file, so that one bad member of an archive costs only itself."""
        try:
            yield from self._pieces(body, name, depth)
        except Unreadable as problem:
            yield problem
        except MemoryError:
            raise
        except Exception as error:  # noqa: BLE001 - each library has many ways to say that a file is broken
            yield Unreadable("broken", f"it is broken ({str(error)[:200] or type(error).__name__})")

    def _pieces(self, body: bytes, name: str, depth: int) -> Pieces:
        archive = self._opened(body) if body.startswith(b"PK") else None
        kind, suffix = anydoc.format_from_bytes(body), PurePosixPath(name).suffix.lower()
        if archive and kind in ("docx", "xlsx", "pptx"):
            yield from read_ooxml(archive, kind)
        elif kind == "pdf":
            yield from read_pdf(body[body.index(b"%PDF-") :])
        elif kind in OLD_DOCUMENTS:
            yield from self._old_document(body, kind)
        elif kind == "xlsx":  # anydoc's name for .xls too
            yield from read_xls(body)
        elif archive and kind == "ods":
            yield from _read_ods(body, archive)
        elif kind:
            yield from read_office(body, kind)
        elif archive:
            yield from self._members(archive, depth)
        elif body.startswith(OLE) and "EncryptedPackage".encode("utf-16-le") in body:
            raise Unreadable("encrypted", "it needs a password")
        elif suffix in TEXT_SUFFIXES:
            yield f"<pre>{escape(decode_file(body))}</pre>"
        elif suffix in PAGE_SUFFIXES:
            yield f"<pre>{escape(_document(body).text)}</pre>"
        else:
            raise Unreadable("unsupported", "it is in no format that can be read" if body else "it is empty")

    def _opened(self, body: bytes) -> zipfile.ZipFile:
        archive = zipfile.ZipFile(io.BytesIO(body))
        unpacked = self._unpacked + sum(part.file_size for part in archive.infolist())
        if unpacked > min(MAX_UNPACKED_BYTES, max(SMALL_BYTES, MAX_RATIO * self._size)):
            raise Unreadable("too_large", f"its {self._size >> 10:,} KiB would unpack to {unpacked >> 20:,} MiB")
        if any(part.flag_bits & 1 for part in archive.infolist()):
            raise Unreadable("encrypted", "it needs a password")
        self._unpacked = unpacked
        return archive

    def _old_document(self, body: bytes, kind: anydoc.Format) -> Pieces:
        try:
            converted = self._opened(as_docx(body, kind, self._scratch))
        except Unreadable as problem:
            if problem.problem != "unsupported":
                yield from read_office(body, kind)
            yield problem
        else:
            lost_fields, objects = word_fields.in_doc(body if kind == "doc" else b"")
            for piece in read_ooxml(converted, "docx", objects):
                yield without_own_name(piece, self._scratch) if isinstance(piece, str) else piece
            if kind == "doc" and has_rare_numbering(body):
                yield Unreadable("partial", "a list is numbered in a rare way, so its numbers may differ from Word's")
            yield from word_fields.admitted(lost_fields)

    def _members(self, archive: zipfile.ZipFile, depth: int) -> Pieces:
        if depth >= MAX_DEPTH:
            raise Unreadable("too_large", f"it lies deeper than the limit of {MAX_DEPTH} archives")
        for member in archive.infolist():
            name = _name_of(member)
            if member.is_dir() or name.startswith("__MACOSX/") or name.endswith((".DS_Store", "Thumbs.db")):
                continue
            yield f"<h1>{escape(name)}</h1>"
            for piece in self.read(archive.read(member), name, depth + 1):
                yield Unreadable(piece.problem, f"{name}: {piece}") if isinstance(piece, Unreadable) else piece


def _name_of(member: zipfile.ZipInfo) -> str:
    """Without the flag for UTF-8, a name is in the encoding of the system that packed it. zipfile assumes cp437."""
    if member.flag_bits & 0x800 or member.filename.isascii():
        return member.filename
    return decode_file(member.filename.encode("cp437"))


def _document(html: bytes, charset: str = "") -> Document:
    return Document("", PageReply(200, (("Content-Type", f"text/html{charset}"),), html))
