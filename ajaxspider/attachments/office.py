"""Documents, workbooks and slides as HTML, from anydoc's model of them."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from html import escape

import anydoc

from ajaxspider.attachments.contents import Pieces, Unreadable
from ajaxspider.attachments.marks import TAB
from ajaxspider.attachments.tabs import with_tables

COVERED = (
    "<td data-covered></td>"  # by a merged cell. It keeps the columns of the text in line, and is not kept as HTML.
)
LIST_TYPES = {"decimal": "1", "lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
# What one line cannot hold. A cell with text under a heading lays out a page.
_NESTED = re.compile(r"<(?:table|ol|pre)|</h\d> <")
_LINE_ENDS = re.compile(r"(?: ?</?(?:p|br|h\d|ul|li|blockquote)>)+")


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

    def blocks(self, blocks: Sequence[anydoc.Block]) -> Iterator[str]:
        for block in blocks:
            if block.kind in ("paragraph", "heading"):
                tag = f"h{min(block.level, 6)}" if block.level else "p"  # Word has nine levels
                yield f"<{tag}>{self._inlines(block.content or ())}</{tag}>"
            elif block.list:
                yield self._list(block.list)
            elif block.table:
                yield from self._table(block.table)
            elif block.blocks:
                yield f"<blockquote>{''.join(self.blocks(block.blocks))}</blockquote>"
            elif block.text:
                self.has_text = True
                yield f"<p>$${escape(block.text)}$$</p>" if block.kind == "math" else f"<pre>{escape(block.text)}</pre>"

    def _list(self, listing: anydoc.List) -> str:
        items = [(item.marker_label, "".join(self.blocks(item.blocks))) for item in listing.items]
        if any(label for label, _ in items):  # numbers such as 1.2 or 第三条, which HTML cannot count
            return "".join(_labelled(escape(label or ""), html) for label, html in items)
        rows = "".join(f"<li>{html}</li>" for _, html in items)
        if listing.marker == "bullet":
            return f"<ul>{rows}</ul>"
        return f'<ol type="{LIST_TYPES[listing.marker]}" start="{listing.start}">{rows}</ol>'

    def _table(self, table: anydoc.Table) -> Iterator[str]:
        yield "<table>"
        for row in table.grid:
            is_alone = sum(slot.cell is not None for slot in row) == 1
            yield f"<tr>{''.join(self._cell(slot.cell, is_alone) if slot.cell else COVERED for slot in row)}</tr>"
        yield "</table>"

    def _cell(self, cell: anydoc.Cell, is_alone: bool) -> str:
        """Beside other cells, even a list or a heading makes one line, so that the text keeps the row."""
        spans = "".join(
            f' {it}span="{count}"' for it, count in (("row", cell.row_span), ("col", cell.col_span)) if count > 1
        )
        parts = list(self.blocks(cell.blocks))
        html = " ".join(parts)
        if all(part.startswith("<p>") for part in parts) or not (is_alone or _NESTED.search(html)):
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


def _labelled(label: str, html: str) -> str:
    """Put a number at the start of the first block."""
    tag, end, rest = html.partition(">")
    return f"{tag}{end}{label} {rest}" if tag == "<p" or tag.startswith("<h") else f"<p>{label}</p>{html}"
