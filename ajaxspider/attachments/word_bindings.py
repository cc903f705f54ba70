"""The content controls that Word fills from a file's data on opening it, whatever text they were saved with."""

import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from typing import Any

from lxml import etree

from ajaxspider.attachments.contents import Unreadable
from ajaxspider.attachments.word_xml import attribute, beside, is_on, new_text, value


def fill(trees: dict[str, Any]) -> Iterator[Unreadable]:
    stores = [
        (attribute(trees.get(name.replace("item", "itemProps"), tree), "itemID").upper(), tree)
        for name, tree in trees.items()
        if name.startswith(("customXml/", "docProps/"))
    ]
    for binding in [it for tree in trees.values() for it in tree.iterfind(".//{*}sdtPr/{*}dataBinding")]:
        content = binding.getparent().getparent().find("{*}sdtContent")
        if content is not None and (values := _values(binding, stores)):
            if (shown := _shown(binding.getparent(), content, values)) is None:
                yield Unreadable("partial", "a field is given as it was saved, where Word fills it from other data")
            elif shown.split() != _text(content).split():
                if (run := content.find(".//{*}r[{*}t]")) is None:
                    run = etree.SubElement(next(content.iter("{*}p"), content), beside(content, "r"))
                etree.strip_elements(content, "{*}t", "{*}br", "{*}sym", "{*}noBreakHyphen")
                run.append(new_text(run, shown))


def _values(binding: Any, stores: list[tuple[str, Any]]) -> list[str]:
    """From the data that it names, or else from the first that has its path."""
    settings = {etree.QName(name).localname: it for name, it in binding.items()}
    prefixes = dict(re.findall(r"""xmlns:(\w+)=['"]([^'"]+)""", settings.get("prefixMappings", "")))
    for _, store in sorted(stores, key=lambda it: it[0] != settings.get("storeItemID", "").upper()):
        with suppress(etree.XPathError):
            if (found := store.xpath(settings.get("xpath", ""), namespaces=prefixes)) and isinstance(found, list):
                return (
                    ["".join(it.itertext()) if etree.iselement(it) else str(it) for it in found]
                    if _is_plain(found[0]) or binding.getparent().find("{*}repeatingSection") is not None
                    else []
                )
    return []


def _is_plain(found: Any) -> bool:
    """Data with parts, such as a term with its id, is shown in a way of its own."""
    return not etree.iselement(found) or not len(found)


def _shown(settings: Any, content: Any, values: list[str]) -> str | None:
    """None where Word shows what cannot be written here: other rows, other formatted text, or a prompt."""
    kinds, saved, data = {etree.QName(it).localname: it for it in settings.iterfind("*")}, _text(content), values[0]
    if "repeatingSection" in kinds:
        return saved if len(content.findall("{*}sdt")) == len(values) else None
    if "picture" in kinds or not data.strip():
        return saved if {"picture", "showingPlcHdr"} & kinds.keys() or not saved.strip() else None
    if "text" not in kinds and data.startswith("<"):  # a whole document
        texts = re.findall(r"<(?:\w+:)?t(?: [^<>]*)?>([^<]*)", data.partition("body>")[2].partition("body>")[0])
        return saved if unescape("".join(texts)) == "".join(it.text or "" for it in content.iter("{*}t")) else None
    if "date" in kinds and re.match(r"\d{4}-\d\d-\d\d", data):
        return saved if attribute(kinds["date"], "fullDate")[:10] in ("", data[:10]) else data[:10]
    if "checkbox" in kinds:
        is_ticked = is_on(data.strip().lower())
        return saved if is_ticked == is_on(value(kinds["checkbox"], "{*}checked")) else "☐☒"[is_ticked]
    if any(attribute(it, "lastValue") == data for it in kinds.values()):
        return saved
    choices = {attribute(it, "value"): attribute(it, "displayText") for it in settings.iterfind("*/{*}listItem")}
    return choices.get(data) or data


def _text(content: Any) -> str:
    return "".join(it.text or " " for it in content.iter("{*}p", "{*}t", "{*}br", "{*}tab"))
