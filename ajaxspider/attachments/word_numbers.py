"""Counts the numbered paragraphs of a Word file, and writes each number before its text.

anydoc's own count passes over empty paragraphs and the levels of styles, and starts again where Word goes on.
"""

import re
from collections import defaultdict
from itertools import dropwhile, islice
from typing import Any

from lxml import etree

from ajaxspider.attachments import numerals
from ajaxspider.attachments.word_xml import (
    Styles,
    attribute,
    beside,
    inherited,
    integer,
    is_deleted,
    is_on,
    new_run,
    value,
)


class Numbering:
    def __init__(self, tree: Any, styles: Styles) -> None:
        self.unknown_ways: set[str] = set()
        self._styles = styles
        self._lists = {attribute(it, "numId"): it for it in tree.iterfind("{*}num")}
        self._definitions = {attribute(it, "abstractNumId"): it for it in tree.iterfind("{*}abstractNum")}
        self._linked = {value(it, "{*}styleLink"): it for it in self._definitions.values()}
        self._levels: dict[str, dict[int, Any]] = {}

    def write_into(self, tree: Any) -> None:
        # Lists of one definition share their count. Text boxes are counted apart from the body.
        counts: defaultdict[tuple[Any, bool], dict[int, int]] = defaultdict(dict)
        started: defaultdict[str, set[int]] = defaultdict(set)  # the levels that each list has had
        for paragraph in list(tree.iter("{*}p")):
            holders = [paragraph, *self._styles.line(value(paragraph, "{*}pPr/{*}pStyle"))]
            name = inherited(holders, "{*}pPr/{*}numPr/{*}numId") or ""
            if (definition := self._definition(name)) is None:
                continue
            levels = self._levels_of(name, definition)
            if (depth := _depth(holders, levels)) not in levels or _is_bullet(levels[depth]):
                continue
            _unnumber(paragraph)
            if _is_shown(paragraph):
                count = counts[definition, next(paragraph.iterancestors("{*}txbxContent"), None) is None]
                # Only a list's first paragraph breaks into a count that is running.
                goes_on = depth in started[name] or (started[name] and depth in count)
                restart = None if goes_on else self._restart(name, depth)
                started[name].add(depth)
                _advance(count, levels, depth, restart)
                if label := self._label(count, levels, depth):
                    paragraph.find("{*}pPr").addnext(new_run(paragraph, f"{label} "))

    def _definition(self, name: str) -> Any:
        if name not in self._lists:
            return None
        definition = self._definitions.get(value(self._lists[name], "{*}abstractNumId") or "")
        link = None if definition is None else value(definition, "{*}numStyleLink")
        return self._linked.get(link, definition) if link else definition

    def _levels_of(self, name: str, definition: Any) -> dict[int, Any]:
        if name not in self._levels:
            levels = (*definition.iterfind("{*}lvl"), *self._lists[name].iterfind("{*}lvlOverride/{*}lvl"))
            self._levels[name] = {integer(attribute(level, "ilvl")): level for level in levels}
        return self._levels[name]

    def _restart(self, name: str, depth: int) -> str | None:
        overrides = self._lists[name].iterfind("{*}lvlOverride")
        return inherited([it for it in overrides if attribute(it, "ilvl") == str(depth)], "{*}startOverride")

    def _label(self, count: dict[int, int], levels: dict[int, Any], depth: int) -> str:
        """A level's text, such as 第%1条, names the levels whose numbers it shows."""

        def number(found: re.Match[str]) -> str:
            if (named := int(found[1]) - 1) not in count or named not in levels:
                return ""
            way = value(levels[named], ".//{*}numFmt") or "decimal"
            if way == "custom":  # by example, as in "001, 002, 003, ..."
                way = attribute(levels[named].find(".//{*}numFmt"), "format").partition(",")[0] or way
            if is_on(value(levels[depth], "{*}isLgl")) and way != "decimalZero":
                way = "decimal"
            if (text := numerals.written(count[named], way)) is None:
                self.unknown_ways.add(way)
            return str(count[named]) if text is None else text

        return re.sub("%([1-9])", number, _text_of(levels[depth])).strip()


def note_labels(document: Any) -> dict[str, str]:
    """By anydoc's ids. Footnotes and endnotes are counted apart, each in the way that its section asks for."""
    labels, counts, waiting = {}, dict[str, int](), []
    for element in document.iter("{*}footnoteReference", "{*}endnoteReference", "{*}sectPr"):
        if is_deleted(element) or next(element.iterancestors("{*}sectPrChange"), None) is not None:
            continue
        if not element.tag.endswith("}sectPr"):  # which follows its section's text
            waiting.append(element)
            continue
        for kind, prefix, usual in (("footnote", "fn", "decimal"), ("endnote", "en", "lowerRoman")):
            way, start, restart = (value(element, f"{{*}}{kind}Pr/{{*}}num{it}") for it in ("Fmt", "Start", "Restart"))
            if kind not in counts or restart == "eachSect":
                counts[kind] = integer(start or "1")
            for note in (it for it in waiting if it.tag.endswith(f"}}{kind}Reference")):
                if is_on(attribute(note, "customMarkFollows") or None):
                    label = "*"
                    for text in islice(note.itersiblings("{*}t"), 1):
                        label, space, rest = (text.text or label).partition(" ")
                        text.text = space + rest
                else:
                    label = numerals.written(counts[kind], way or usual) or str(counts[kind])
                    counts[kind] += 1
                labels[prefix + attribute(note, "id")] = label
        waiting = []
    return labels


def write_own_marks(notes: Any, labels: dict[str, str]) -> None:
    """anydoc starts a note with its label, and would leave a gap where the note has it inside brackets or words."""
    for kind, prefix in (("footnote", "fn"), ("endnote", "en")):
        for note in notes.iterfind(f"{{*}}{kind}"):
            parts = dropwhile(lambda it: not (it.text or "").strip(), note.iter("{*}t", f"{{*}}{kind}Ref"))
            for mark in [it for it in parts if not it.tag.endswith("}t")]:
                mark.tag, mark.text = beside(note, "t"), labels.get(prefix + attribute(note, "id"), "")


def _depth(holders: list[Any], levels: dict[int, Any]) -> int:
    """The paragraph or its style names the level, or the level names the style."""
    by_style = {value(level, "{*}pStyle"): depth for depth, level in levels.items()}
    for holder in holders:
        if attribute(holder, "styleId") in by_style:
            return by_style[attribute(holder, "styleId")]
        if (depth := value(holder, "{*}pPr/{*}numPr/{*}ilvl")) is not None:
            return integer(depth)
    return 0


def _is_bullet(level: Any) -> bool:
    """Not one that is a word, such as "Note:", or the mark of a note."""
    return value(level, "{*}numFmt") == "bullet" and not re.search(r"\w\w|[*†‡]", _text_of(level))


def _text_of(level: Any) -> str:
    text, fonts = value(level, "{*}lvlText") or "", level.iterfind("{*}rPr/{*}rFonts")
    return text.replace("\uf02a", "*") if any(attribute(it, "ascii") == "Symbol" for it in fonts) else text


def _advance(count: dict[int, int], levels: dict[int, Any], depth: int, restart: str | None) -> None:
    if restart is None and depth in count:
        count[depth] += 1
    else:
        count[depth] = integer(restart or value(levels[depth], "{*}start"))
    for other, level in levels.items():
        if other < depth:
            count.setdefault(other, integer(value(level, "{*}start")))
        elif other > depth and depth < integer(value(level, "{*}lvlRestart") or str(other)):
            count.pop(other, None)


def _is_shown(paragraph: Any) -> bool:
    """Not one whose mark is hidden or deleted, nor one that only ends a section."""
    has_text = paragraph.find("{*}r/{*}t") is not None
    is_gone = is_on(value(paragraph, "{*}pPr/{*}rPr/{*}vanish")) or any(
        paragraph.find(f"{{*}}pPr/{path}") is not None for path in ("{*}rPr/{*}del", "{*}rPr/{*}moveFrom", "{*}sectPr")
    )
    is_hidden = has_text and all(is_on(value(run, "{*}rPr/{*}vanish")) for run in paragraph.iterfind("{*}r"))
    return not (is_gone and (is_hidden or not has_text)) and not is_deleted(paragraph)


def _unnumber(paragraph: Any) -> None:
    if (properties := paragraph.find("{*}pPr")) is None:
        paragraph.insert(0, properties := etree.Element(beside(paragraph, "pPr")))
    etree.strip_elements(properties, "{*}numPr")
    numbering = etree.SubElement(properties, beside(paragraph, "numPr"))
    etree.SubElement(numbering, beside(paragraph, "numId"), {beside(paragraph, "val"): "0"})
