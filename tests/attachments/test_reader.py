import asyncio
from datetime import date

import pytest

from ajaxspider.attachments.formats import OLE, read
from ajaxspider.attachments.kinds import file_name, may_be_attachment
from ajaxspider.attachments.reader import FileReader
from tests.support.documents import ENCRYPTED, PICTURE, archive, docx, lines, pdf, xlsx

LONG = "A line that is as wide as the page and breaks in the"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (pdf(lines("Title", LONG, "middle."), lines("a <b> c")), f"Title\n{LONG} middle.\na <b> c"),
        (docx("招标公告", "甲", "乙"), "招标公告\n甲 | 乙"),
        (xlsx(["名称", "<i>"], [], [13800138000, 0.1 + 0.2, date(2026, 3, 1)]), "13800138000 | 0.3 | 2026-03-01"),
    ],
    ids=["pdf", "docx", "xlsx"],
)
def test_text_is_read_as_a_reader_sees_it(body, text, tmp_path):
    contents = read(body, tmp_path)
    assert contents.problem is None
    assert contents.text.endswith(text)


@pytest.mark.parametrize(
    ("body", "problem", "text"),
    [
        (pdf(lines("Secret"), trailer=ENCRYPTED), "encrypted", ""),
        (OLE + "EncryptedPackage".encode("utf-16-le"), "encrypted", ""),
        (pdf(PICTURE), "scanned", ""),
        (pdf(lines("Cover"), PICTURE), "scanned", "Cover"),
        (archive("word/document.xml", " " * 20_000_000), "too_large", ""),
        (archive("photo.jpg", "x"), "unsupported", "photo.jpg"),
        (b"<html>Please log in", "unsupported", ""),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_has_a_named_reason(body, problem, text, tmp_path):
    contents = read(body, tmp_path)
    assert (contents.problem, contents.text) == (problem, text)


def test_a_file_that_breaks_or_ends_the_helper_costs_only_itself():
    async def problems(reader, *bodies):
        try:
            return [(await reader.read(body)).problem for body in bodies]
        finally:
            reader.close()

    vast = xlsx(A1="near", ZZ100000="far")
    assert asyncio.run(problems(FileReader(), b"%PDF-1.7 cut", vast, docx("Fine"))) == ["broken", "too_large", None]
    assert asyncio.run(problems(FileReader(max_seconds=0), docx("Fine"))) == ["too_slow"]


@pytest.mark.parametrize(
    ("disposition", "name"),
    [
        ("", "a b.pdf"),
        ("attachment; filename*=UTF-8''%E9%99%84%E4%BB%B6.docx", "附件.docx"),
        ("attachment;filename=%E9%99%84.xlsx", "附.xlsx"),
        ("attachment; filename=__.doc; filename*=UTF-8''%E9%80%9A%25.doc", "通%.doc"),
        ('attachment; filename="../../x.pdf"', "x.pdf"),
    ],
)
def test_a_file_is_named_as_a_browser_names_it(disposition, name):
    assert file_name("http://a.example/d/a%20b.pdf?v=1", disposition) == name


def test_only_what_may_be_a_document_is_downloaded():
    replies = [("application/pdf", "get"), ("application/octet-stream", "get"), ("image/png", "get"), ("", "a.zip")]
    assert [may_be_attachment(*reply) for reply in replies] == [True, True, False, True]
