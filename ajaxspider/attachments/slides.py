"""What a slide shows beside its own plain text: that of its layout and master, and the signs of symbol fonts."""

import posixpath
from collections.abc import Iterator
from typing import Any

from lxml import etree

from ajaxspider.attachments import symbols


def write_symbols(tree: Any) -> None:
    for run in tree.iterfind(".//{*}r"):
        for font in run.iterfind("{*}rPr/*"):
            for text in run.iterfind("{*}t") if font.tag.endswith(("}latin", "}sym")) else ():
                is_whole = font.tag.endswith("}latin")  # a font for symbols draws only the private characters
                text.text = symbols.in_text(font.get("typeface", ""), text.text or "", is_whole)


def backgrounds(trees: dict[str, Any]) -> dict[str, Any]:
    """The layouts and masters that show behind a slide, without their placeholders, which only prompt the author."""
    shown: dict[str, Any] = {}
    for slide in [name for name in trees if posixpath.dirname(name) == "ppt/slides"]:
        for layout in _behind(slide, "slideLayout", trees):
            shown |= {name: trees[name] for name in (layout, *_behind(layout, "slideMaster", trees))}
    for tree in shown.values():
        for shape in tree.findall(".//{*}nvPr/{*}ph/../../.."):
            shape.clear()
        etree.strip_elements(tree, "{*}fld")
    return shown


def _behind(name: str, kind: str, trees: dict[str, Any]) -> Iterator[str]:
    folder, file = posixpath.split(name)
    if trees[name].get("showMasterSp") not in ("0", "false"):
        for link in trees.get(f"{folder}/_rels/{file}.rels", ()):
            target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            if link.get("Type", "").endswith(f"/{kind}") and target in trees:
                yield target
