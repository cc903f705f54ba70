"""A workbook's comments come after its last sheet, so each says which cell it belongs to."""

from typing import Any

from ajaxspider.attachments.package_links import link_of, links
from ajaxspider.page.characters import list_marker


def write_places(trees: dict[str, Any]) -> None:
    """Into the comments of an .xlsx."""
    parts = {it.id: it.target for it in links("xl/workbook.xml", trees)}
    for sheet in trees["xl/workbook.xml"].iterfind("{*}sheets/{*}sheet"):
        linked = (trees[it.target] for it in links(parts.get(link_of(sheet), ""), trees) if it.target in trees)
        for comment in (it for tree in linked for it in tree.iter("{*}comment", "{*}threadedComment")):
            text = next((it for it in comment.iter("{*}t", "{*}text") if (it.text or "").strip()), None)
            if text is not None and comment.get("ref"):
                text.text = placed(text.text, sheet.get("name", ""), comment.get("ref"))


def placed(comment: str, sheet: str, cell: str) -> str:
    return f"[{sheet}!{cell}] {comment.lstrip()}"


def cell_name(row: int, column: int) -> str:
    """Both are counted from 0."""
    return list_marker(column + 1, "upper-alpha").removesuffix(". ") + str(row + 1)
