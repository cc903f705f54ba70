"""Documents, workbooks and slides as HTML, from anydoc's model of them."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import count

import anydoc

from ajaxspider.attachments.contents import Pieces, Unreadable
from ajaxspider.attachments.marks import TAB
from ajaxspider.attachments.tabs import with_tables
from ajaxspider.page.characters import list_marker

COVERED = (
    "<td data-covered></td>"  # by a merged cell. It keeps the columns of the text in line, and is not kept as HTML.
)
LIST_TYPES = {"decimal": "1", "lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
_LINE_ENDS = re.compile(r"(?: ?</?(?:p|br|h\d|ul|li|blockquote|pre)>|\n)+")


def read_office(body: bytes, kind: anydoc.Format, note_labels: Mapping[str, str] | None = None) -> Pieces:
    """Notes are counted from 1, unless they have labels by their ids."""
    try:
        document = anydoc.to_document(body, kind)
    except anydoc.EncryptedError:
        raise Unreadable("encrypted", "it needs a password") from None
    except anydoc.ResourceLimitError as error:
        raise Unreadable("too_large", f"it is too large to read ({error})") from None
    labels = {note.id: str(number) for number, note in enumerate(document.notes, 1)} | dict(note_labels or {})
    writer = _Writer(labels)
    yield from with_tables(writer.blocks(document.blocks))
    for note in document.notes:
        yield _labelled(f"[{escape(labels[note.id])}]", "".join(with_tables(writer.blocks(note.blocks))))
    if document.assets and not writer.has_text:
        yield Unreadable("scanned", "it holds pictures and no text")


def packed(parts: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


class _Writer:
    def __init__(self, note_labels: Mapping[str, str]) -> None:
        self.has_text = False
        self._note_labels = note_labels
        self._inner_tables: list[str] = []  # those that wait for the end of the table that holds them
        self._inner_numbers = count(1)

    def blocks(self, blocks: Sequence[anydoc.Block], in_line: bool = False) -> Iterator[str]:
        for block in blocks:
            if block.kind in ("paragraph", "heading"):
                tag = f"h{min(block.level, 6)}" if block.level else "p"  # Word has nine levels
                yield f"<{tag}>{self._inlines(block.content or ())}</{tag}>"
            elif block.list:
                yield self._list(block.list, in_line)
            elif block.table:
                yield from self._inner_table(block.table) if in_line else self._table(block.table)
            elif block.blocks:
                yield f"<blockquote>{''.join(self.blocks(block.blocks, in_line))}</blockquote>"
            elif block.text:
                self.has_text = True
                yield f"<p>$${escape(block.text)}$$</p>" if block.kind == "math" else f"<pre>{escape(block.text)}</pre>"

    def _list(self, listing: anydoc.List, in_line: bool) -> str:
        items = [(item.marker_label, "".join(self.blocks(item.blocks, in_line))) for item in listing.items]
        if any(label for label, _ in items):  # numbers such as 1.2 or 第三条, which HTML cannot count
            return "".join(_labelled(escape(label or ""), html) for label, html in items)
        rows = "".join(f"<li>{html}</li>" for _, html in items)
        if listing.marker == "bullet":
            return f"<ul>{rows}</ul>"
        if in_line:
            way = listing.marker.replace("_", "-")
            return "".join(list_marker(at, way).strip() + html for at, (_, html) in enumerate(items, listing.start))
        return f'<ol type="{LIST_TYPES[listing.marker]}" start="{listing.start}">{rows}</ol>'

    def _table(self, table: anydoc.Table) -> Iterator[str]:
        outer, self._inner_tables = self._inner_tables, []
        is_layout = _is_layout([[slot.cell.blocks for slot in row if slot.cell] for row in table.grid])
        yield "<table>"
        for row in table.grid:
            is_alone = sum(slot.cell is not None for slot in row) == 1
            cells = (self._cell(it.cell, is_alone or is_layout) if it.cell else COVERED for it in row)
            yield f"<tr>{''.join(cells)}</tr>"
        yield "</table>"
        inner, self._inner_tables = self._inner_tables, outer
        yield from inner

    def _inner_table(self, table: anydoc.Table) -> Iterator[str]:
        """A line cannot hold columns. So the cell gets a mark, and the table follows the outer one, like a note."""
        cells = [[slot.cell for slot in row if slot.cell] for row in table.grid]
        if all(len(row) <= 1 for row in cells):
            yield from self.blocks([it for row in cells for cell in row for it in cell.blocks], in_line=True)
        else:
            mark = f"[table {next(self._inner_numbers)}]"
            html = "".join(self._table(table)).replace("<table>", f"<table><caption>{mark}</caption>", 1)
            self._inner_tables.append(html)
            yield f"<p>{mark}</p>"

    def _cell(self, cell: anydoc.Cell, is_frame: bool) -> str:
        """Unless it only frames a part of the page, a cell makes one line, so that the text keeps the row."""
        spans = "".join(
            f' {it}span="{size}"' for it, size in (("row", cell.row_span), ("col", cell.col_span)) if size > 1
        )
        parts = list(self.blocks(cell.blocks, in_line=not is_frame))
        html = " ".join(parts)
        if all(part.startswith("<p>") for part in parts) or not is_frame:
            html = _LINE_ENDS.sub(" ", html.replace("<li>", "• ")).strip(" ")
        return f"<td{spans}>{html}</td>"

    def _inlines(self, inlines: Sequence[anydoc.Inline]) -> str:
        return "".join(map(self._inline, inlines)).replace("</s><s>", "")

    def _inline(self, inline: anydoc.Inline) -> str:
        text = escape(inline.text or "")
        self.has_text |= bool(text.strip())
        match inline.kind:
            case "text" if inline.style and inline.style.strike:
                return f"<s>{text}</s>".replace(TAB, f"</s>{TAB}<s>").replace("<s></s>", "")
            case "text":
                return text
            case "link":
                return self._inlines(inline.content or ())
            case "math":
                return f"${text}$"
            case "checkbox":
                return "☒" if inline.checked else "☐"
            case "note_ref":
                return f"[{escape(self._note_labels.get(inline.note_id or '', ''))}]"
            case "line_break":
                return "<br>"
        return ""


def _is_layout(rows: list[list[list[anydoc.Block]]]) -> bool:
    """Whether it is a single row that has text under a heading, or has no texts side by side."""

    def has_text(block: anydoc.Block) -> bool:
        return block.content is None or any(it.kind != "image" for it in block.content)

    has_section = len(rows) == 1 and any(block.level for cell in rows[0] for block in cell[:-1])
    return has_section or all(sum(any(map(has_text, cell)) for cell in row) <= 1 for row in rows)


def _labelled(label: str, html: str) -> str:
    """Put a number at the start of the first block."""
    tag, end, rest = html.partition(">")
    return f"{tag}{end}{label} {rest}" if tag == "<p" or tag.startswith("<h") else f"<p>{label}</p>{html}"
