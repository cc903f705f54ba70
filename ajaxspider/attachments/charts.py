"""What a chart shows but does not keep. Its bare numbers get their formats by having anydoc read them as a workbook."""

from collections.abc import Iterable, Sequence
from html import escape
from math import isfinite
from typing import Any

import anydoc

from ajaxspider.attachments.office import packed

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_LINKS = "http://schemas.openxmlformats.org/package/2006/relationships"
_FIRST_OWN_FORMAT = 164


def spell_out(trees: Sequence[Any]) -> None:
    """Write into charts what their program fills in: a label's fields, and the formats of numbers."""
    for tree in trees:
        for field in tree.iterfind(".//{*}fld/{*}t"):  # such as [VALUE]
            field.text = "…"
    format_numbers(trees)


def format_numbers(trees: Iterable[Any]) -> None:
    values = [
        (value, value.getparent().get("formatCode") or numbers.findtext("{*}formatCode") or "General")
        for tree in trees
        for numbers in tree.iter("{*}numCache", "{*}numLit")
        for value in numbers.iterfind("{*}pt/{*}v")
        if _is_number(value.text)
    ]
    if not values:
        return
    document = anydoc.to_document(_workbook([(float(value.text), code) for value, code in values]), "xlsx")
    rows = (row for block in document.blocks if block.table for row in block.table.grid)
    for (value, _), row in zip(values, rows, strict=False):
        blocks = row[-1].cell.blocks if row[-1].cell else ()
        value.text = "".join(it.text or "" for block in blocks for it in block.content or ()).strip() or value.text


def _is_number(text: str | None) -> bool:
    try:
        return isfinite(float(text or ""))
    except ValueError:
        return False


def _workbook(cells: list[tuple[float, str]]) -> bytes:
    """A row for each. Its first cell keeps a row whose format shows nothing."""
    codes = {code: at for at, code in enumerate(dict.fromkeys(code for _, code in cells))}
    formats = "".join(
        f'<numFmt numFmtId="{_FIRST_OWN_FORMAT + at}" formatCode="{escape(it)}"/>' for it, at in codes.items()
    )
    styles = "".join(f'<xf numFmtId="{_FIRST_OWN_FORMAT + at}"/>' for at in codes.values())
    rows = "".join(
        f'<row r="{row}"><c r="A{row}" t="b"><v>1</v></c><c r="B{row}" s="{codes[code]}"><v>{number!r}</v></c></row>'
        for row, (number, code) in enumerate(cells, 1)
    )
    links = "".join(
        f'<Relationship Id="{it}" Type="{_TYPES}/{it}" Target="{it}.xml"/>' for it in ("worksheet", "styles")
    )
    sheets = '<sheets><sheet name="A" r:id="worksheet"/></sheets>'
    parts = {
        "workbook.xml": f'<workbook {_MAIN} xmlns:r="{_TYPES}">{sheets}</workbook>',
        "_rels/workbook.xml.rels": f'<Relationships xmlns="{_LINKS}">{links}</Relationships>',
        "styles.xml": f"<styleSheet {_MAIN}><numFmts>{formats}</numFmts><cellXfs>{styles}</cellXfs></styleSheet>",
        "worksheet.xml": f"<worksheet {_MAIN}><sheetData>{rows}</sheetData></worksheet>",
    }
    return packed({f"xl/{name}": xml.encode() for name, xml in parts.items()})
