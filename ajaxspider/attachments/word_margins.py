"""Tells which of a Word file's headers and footers no page has."""

from collections.abc import Iterator
from typing import Any

from ajaxspider.attachments.package_links import link_of, links
from ajaxspider.attachments.word_xml import attribute, is_on, value

RELATIONSHIPS = "word/_rels/document.xml.rels"
COUNTS = "docProps/app.xml"


def unshown_margins(trees: dict[str, Any]) -> set[str]:
    """A section takes from the one before it those that it does not name."""
    if RELATIONSHIPS not in trees or "word/document.xml" not in trees:
        return set()
    body, settings = trees["word/document.xml"], trees.get("word/settings.xml")
    names = {it.id: it.target for it in links("word/document.xml", trees)}
    has_even = settings is not None and is_on(value(settings, "{*}evenAndOddHeaders"))
    sections = [it for it in body.iter("{*}sectPr") if not it.getparent().tag.endswith("}sectPrChange")]
    pages = list(_pages(body, sections))
    are_known = _are_as_saved(pages, body, trees.get(COUNTS))
    current: dict[tuple[str, str], str] = {}
    shown: set[str] = set()
    for at, section in enumerate(sections):
        for reference in section.iterchildren("{*}headerReference", "{*}footerReference"):
            current[reference.tag, attribute(reference, "type")] = names.get(link_of(reference), "")
        has_title, count = is_on(value(section, "{*}titlePg")), pages.count(at) if are_known else 9
        has_others = count > (has_title and value(section, "{*}type") != "continuous")
        is_used = {"first": has_title and count > 0, "even": has_even and has_others}
        shown.update(name for (_, kind), name in current.items() if is_used.get(kind, has_others))
    return {name for name in trees if name.startswith(("word/header", "word/footer"))} - shown


def _pages(body: Any, sections: list[Any]) -> Iterator[int]:
    """The number of the section in which each starts, by the breaks that Word saw when it saved the file."""
    at, is_new, has_page, ends_section = 0, True, False, False
    for element in body.iter("{*}p", "{*}t", "{*}br", "{*}lastRenderedPageBreak"):
        if element.tag.endswith("}p"):
            if ends_section and at + 1 < len(sections):
                starts_page = value(sections[at + 1], "{*}type") != "continuous"
                yield from [at] * (not has_page)  # a section without text starts its page too
                at, is_new, has_page = at + 1, (is_new and has_page) or starts_page, not starts_page
            ends_section = element.find("{*}pPr/{*}sectPr") is not None
        elif not element.tag.endswith("}t"):
            is_new = is_new or not element.tag.endswith("}br") or attribute(element, "type") == "page"
        elif is_new:
            is_new, has_page = False, True
            yield at
    yield from [at] * (not has_page)


def _are_as_saved(pages: list[int], body: Any, counts: Any) -> bool:
    """Other programs mark no breaks, and keep the counts of the template that they filled."""
    if counts is None or counts.findtext("{*}Pages") != str(len(pages)):
        return False
    counted = (it for it in body.iter("{*}t") if next(it.iterancestors("{*}txbxContent"), None) is None)  # by Word
    saved, letters = counts.findtext("{*}CharactersWithSpaces", ""), sum(len(it.text or "") for it in counted)
    return saved.isdecimal() and letters < 1.25 * int(saved)
