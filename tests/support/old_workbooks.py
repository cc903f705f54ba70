"""One small workbook as .xls, .xlsb and .ods. Its second row, second column and second sheet are hidden."""

from struct import pack

from tests.support.documents import archive

ROWS = [["Pier", "Code", "Fare"], ["North", "N1", "two"], ["South", "S1", "three"]]
OTHER_SHEET = [["Spare"]]
COMMENT = "Before tax 税"
HEADER = '&C&"Arial,Bold"&12Draft && secret&RPage &P'


def record(kind, content=b""):
    return pack("<HH", kind, len(content)) + content


def wide(text, size="H"):
    return pack(f"<{size}B", len(text), 1) + text.encode("utf-16-le")


def xls():
    def begin(kind):
        return record(0x809, pack("<HHHHII", 0x600, kind, 0, 0, 0, 0))

    def sheet(rows, before=b"", after=b""):
        heights = (record(0x208, pack("<HHHHII", y, 0, 3, 255, 0, 0x100 | 0x20 * (y == 1))) for y in range(len(rows)))
        cells = (
            record(0x204, pack("<HHH", y, x, 0) + wide(it)) for y, row in enumerate(rows) for x, it in enumerate(row)
        )
        return begin(0x10) + before + b"".join([*heights, *cells]) + after + record(0xA)

    comment = record(0x1B6, pack("<10xHH4x", len(COMMENT), 16)) + record(0x3C, b"\0" + COMMENT[:-1].encode())
    comment += record(0x3C, b"\1" + COMMENT[-1].encode("utf-16-le")) + record(0x3C, bytes(16))
    column = record(0x7D, pack("<6H", 1, 1, 2000, 0, 1, 0))
    first, second = sheet(ROWS, record(0x14, wide(HEADER)) + record(0x15) + column, comment), sheet(OTHER_SHEET)

    def book(start):
        names = record(0x85, pack("<IBB", start, 0, 0) + wide("Fares", "B"))
        names += record(0x85, pack("<IBB", start + len(first), 1, 0) + wide("Old", "B"))
        return begin(5) + record(0xE0, bytes(20)) + names + record(0xA)

    return compound_file(book(len(book(0))) + first + second)


def compound_file(stream, name="Workbook"):
    """Its sectors are the table of sectors, the directory, and eight of the stream."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(name, kind, child, start, size):
        return pack(
            "<64sHBBIII36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, free, free, child, start, size
        )

    header = pack(
        "<8s16x5H6x9I", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0
    )
    sectors = pack("<10I", 0xFFFFFFFD, end, *range(3, 10), end)
    directory = entry("Root Entry", 5, 1, end, 0) + entry(name, 2, free, 2, 4096)
    tables = (header + bytes(4)).ljust(512, b"\xff") + sectors.ljust(512, b"\xff")
    return tables + directory.ljust(512, b"\0") + stream.ljust(4096, b"\0")


def xlsb(sheets=("Fares", "Old")):
    def record(kind, content=b""):
        return (bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7])) + bytes([len(content)]) + content

    def text(value):
        return pack("<I", len(value)) + value.encode("utf-16-le")

    def sheet(rows, before=b"", after=b""):
        data = b""
        for y, row in enumerate(rows):
            data += record(0, pack("<IIHHBI", y, 0, 300, 0x1000 * (y == 1), 0, 0))
            data += b"".join(record(6, pack("<II", x, 0) + text(it)) for x, it in enumerate(row))
        return record(129) + before + record(145) + data + record(146) + after + record(130)

    def links(kind, *targets):
        each = (f'<Relationship Id="r{n}" Type="{office}/{kind}" Target="{it}"/>' for n, it in enumerate(targets))
        return f'<Relationships xmlns="{schemas}/package/2006/relationships">{"".join(each)}</Relationships>'

    schemas = "http://schemas.openxmlformats.org"
    office = f"{schemas}/officeDocument/2006/relationships"
    names = (record(156, pack("<II", n, n + 1) + text(f"r{n}") + text(it)) for n, it in enumerate(sheets))
    column = record(60, pack("<IIIIH", 1, 1, 2000, 0, 1))
    parts = {
        "_rels/.rels": links("officeDocument", "xl/workbook.bin"),
        "xl/_rels/workbook.bin.rels": links("worksheet", "worksheets/sheet1.bin", "worksheets/sheet2.bin"),
        "xl/worksheets/sheet1.bin": sheet(ROWS, column, record(479, bytes(2) + text(HEADER) + b"\xff" * 20)),
        "xl/worksheets/sheet2.bin": sheet(OTHER_SHEET),
        "xl/comments1.bin": record(637, b"\0" + text(COMMENT)),
    }
    return archive("xl/workbook.bin", record(131) + record(143) + b"".join(names) + record(144) + record(132), parts)


def ods(has_other=True):
    def table(name, rows, style=""):
        columns = "".join(f"<table:table-column{hidden * (x == 1)}/>" for x in range(len(rows[0])))
        lines = (
            f"<table:table-row{hidden * (y == 1)}>{''.join(map(cell, row))}</table:table-row>"
            for y, row in enumerate(rows)
        )
        return f'<table:table table:name="{name}" table:style-name="{style}">{columns}{"".join(lines)}</table:table>'

    def cell(text):
        comment = f"<office:annotation><text:p>{COMMENT}</text:p></office:annotation>" * (text == "Pier")
        return f'<table:table-cell office:value-type="string">{comment}<text:p>{text}</text:p></table:table-cell>'

    hidden = ' table:visibility="collapse"'
    names = " ".join(
        f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"' for it in ("office", "text", "style", "table")
    )
    content = f"""<office:document-content {names}><office:automatic-styles>
        <style:style style:name="off" style:family="table"><style:table-properties table:display="false"/></style:style>
        </office:automatic-styles><office:body><office:spreadsheet>{table("Fares", ROWS)}
        {table("Old", OTHER_SHEET, "off") * has_other}</office:spreadsheet></office:body></office:document-content>"""
    styles = f"""<office:document-styles {names}><office:master-styles><style:master-page style:name="Default">
        <style:header><text:p>Draft &amp; <text:span>secret</text:span></text:p></style:header>
        <style:footer><text:p>Page <text:page-number>1</text:page-number></text:p></style:footer>
        <style:footer-left style:display="false"><text:p>Unused</text:p></style:footer-left></style:master-page>
        <style:master-page style:name="Report"><style:header><text:p>Unused</text:p></style:header></style:master-page>
        </office:master-styles></office:document-styles>"""
    parts = {"content.xml": content, "styles.xml": styles}
    return archive("mimetype", "application/vnd.oasis.opendocument.spreadsheet", parts)
