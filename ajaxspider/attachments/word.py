"""Writes into a Word file's text what Word draws by itself: ticks, choices, symbols, raised figures and numbers."""

import re
from typing import Any

from lxml import etree

from ajaxspider.attachments import marks

NUMBER_FORMATS = {
    **dict.fromkeys(("chineseCounting", "chineseCountingThousand", "japaneseCounting"), marks.CHINESE),
    **dict.fromkeys(("taiwaneseCounting", "taiwaneseCountingThousand"), marks.CHINESE),
    **dict.fromkeys(("decimalEnclosedCircle", "decimalEnclosedCircleChinese"), marks.CIRCLED),
    "chineseLegalSimplified": marks.FINANCIAL,
    "ideographTraditional": marks.STEMS,
}
# A symbol is a place in a font. Of the fonts of pictures, only the ticks and boxes carry a meaning.
SYMBOLS = {
    "Symbol": dict(zip(range(0x41, 0x5B), "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True))
    | dict(zip(range(0x61, 0x7B), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True))
    | dict(zip(b"\x2d\xa3\xa5\xac\xae\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb\xd6", "−≤∞←→°±≥×•÷≠≈√", strict=True)),
    "Wingdings": dict(zip(b"\x6f\x71\x72\xa8\x78\xfd\xfe\xfb\xfc", "☐☐☐☐☒☒☑✗✓", strict=True)),
    "Wingdings 2": dict(zip(b"\x2a\xa3\x4f\x50\x51\x52\x53\x54", "☐☐✗✓☒☑☒☒", strict=True)),
}
UNKNOWN_SYMBOL = "\ufffd"


def spell_out(trees: dict[str, Any]) -> None:
    """Change the parts of a document, given by their names."""
    styles = trees["word/styles.xml"].iterfind("{*}style") if "word/styles.xml" in trees else ()
    marked_styles = {_attribute(style, "styleId"): _mark_of(style) for style in styles}
    for tree in trees.values():
        for symbol in list(tree.iter("{*}sym")):
            place = int(_attribute(symbol, "char") or "0", 16) & 0xFF
            symbol.addprevious(_text(symbol, SYMBOLS.get(_attribute(symbol, "font"), {}).get(place, UNKNOWN_SYMBOL)))
            symbol.getparent().remove(symbol)
        for tab in tree.iter("{*}ptab"):
            tab.tag = _beside(tab, "tab")
        for ruby in list(tree.iter("{*}ruby")):  # characters with their reading above them
            base, reading = (
                "".join(it.text or "" for it in ruby.iterfind(f"{{*}}{part}//{{*}}t")) for part in ("rubyBase", "rt")
            )
            ruby.getparent().replace(ruby, _text(ruby, f"{base}({reading})"))
        for field in list(tree.iter("{*}ffData")):
            run = field.getparent().getparent()
            run.addprevious(shown := etree.Element(run.tag))
            shown.append(_text(run, _shown_by(field)))
        for run in tree.iterfind(".//{*}r/{*}rPr/.."):
            if mark := _mark_of(run) or marked_styles.get(_value(run, "{*}rPr/{*}rStyle") or ""):
                marks.mark_run(run, mark)
        for definition in tree.iter("{*}abstractNum"):
            _mark_numbers(definition)


def _mark_of(formatted: Any) -> str:
    if _is_on(formatted, "{*}rPr/{*}vanish"):
        return marks.HIDDEN
    position = _value(formatted, "{*}rPr/{*}vertAlign") or ""
    return {"superscript": marks.RAISED, "subscript": marks.LOWERED}.get(position, "")


def _shown_by(field: Any) -> str:
    """A field of a form keeps its tick or its choice among its settings."""
    if (box := field.find("{*}checkBox")) is not None:
        return "☒" if _is_on(box, "{*}default" if box.find("{*}checked") is None else "{*}checked") else "☐"
    choices = [_attribute(entry, "val") for entry in field.iterfind("{*}ddList/{*}listEntry")]
    chosen = int(_value(field, "{*}ddList/{*}result") or _value(field, "{*}ddList/{*}default") or 0)
    return choices[chosen] if 0 <= chosen < len(choices) else ""


def _mark_numbers(definition: Any) -> None:
    """A level's text, such as 第%1条, names the levels whose numbers it shows."""
    ways = [NUMBER_FORMATS.get(_value(level, "{*}numFmt") or "", "") for level in definition.iterfind("{*}lvl")]
    for level in definition.iterfind("{*}lvl"):
        if (text := level.find("{*}lvlText")) is not None and not _is_on(level, "{*}isLgl"):
            pattern = re.sub(
                r"%([1-9])", lambda it: "".join(ways[int(it[1]) - 1 : int(it[1])]) + it[0], _attribute(text, "val")
            )
            text.set(_beside(text, "val"), pattern)


def _text(neighbour: Any, content: str) -> Any:
    text = etree.Element(_beside(neighbour, "t"))
    text.text = content
    return text


def _is_on(parent: Any, path: str) -> bool:
    return _value(parent, path) not in (None, "0", "false", "off")


def _value(parent: Any, path: str) -> str | None:
    found = parent.find(path)
    return None if found is None else _attribute(found, "val")


def _attribute(element: Any, name: str) -> str:
    return str(element.get(_beside(element, name), ""))


def _beside(element: Any, name: str) -> str:
    """The name in the element's own namespace, which differs between the strict and the transitional format."""
    return str(etree.QName(etree.QName(element).namespace, name))
