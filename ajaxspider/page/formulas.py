"""Finds the TeX of a page's formulas, however they are drawn."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from ajaxspider.page.elements import Element

MAX_MATHML = 2000  # elements
SOURCES = ("data-tex", "data-latex", "data-math", "data-formula", "data-entry", "alttext")

_CANDIDATES = etree.XPath(
    "//math | //script[starts-with(@type, 'math/tex')] | //img[@alt or contains(@src, '%5')]"
    " | //*[@data-tex or @data-latex or @data-math or @data-formula or @data-mathml]"
)
_WRAPPER = re.compile(r"katex|math|mjx|latex|\btex\b|equation|formula", re.IGNORECASE)
_DISPLAYED = re.compile(r"display|block", re.IGNORECASE)
_COMMAND = re.compile(r"\\[a-zA-Z]{2,}|[_^]\{")
_IN_ADDRESS = re.compile(r"[?&](?:tex|latex|chl|math|formula)=([^&]*)|[?/]([^?/&]*%5[Cc][^?/&]*)$")
_STYLE = re.compile(r"\{\\(?:display|text)style\s(.*)\}", re.DOTALL)
_HALF_FENCE = re.compile(r"\\left(\\?\S)\\right\.|\\left\.\\right(\\?\S)")
# Pandoc's rule for dollars, which prices do not meet: no space inside them, and no figure after.
_WRITTEN = re.compile(
    r"\$\$(?P<a>[^$]{1,4000})\$\$|\\\[(?P<b>(?:(?!\\\[).){1,4000}?)\\\]|\\\((?P<c>(?:(?!\\\().){1,1000}?)\\\)"
    r"|(?<![A-Za-z0-9$])\$(?P<d>[^\s$](?:[^$]{0,500}[^\s$\\])?)\$(?![A-Za-z0-9$])",
    re.DOTALL,
)


class Formula(NamedTuple):
    tex: str
    is_displayed: bool = False  # on a line of its own


def formulas_of(root: Element) -> dict[Element, Formula]:
    """By the outermost element that draws each. A script's earlier drawings of it have no TeX."""
    found: dict[Element, Formula] = {}
    for element in _CANDIDATES(root):
        if any(above in found or above.tag in ("pre", "code") for above in element.iterancestors()):
            continue
        wrappers = [element, *_wrappers(element)]
        if not (tex := _tex_of(element, wrappers)):
            continue
        drawings = list(_drawings_before(element)) if element.tag == "script" else []
        looks = " ".join(f"{it.get('class')} {it.get('type')} {it.get('display')}" for it in (*wrappers, *drawings))
        found |= dict.fromkeys(drawings, Formula(""))
        found[wrappers[-1]] = Formula(tex, bool(_DISPLAYED.search(looks)) or "true" in looks.split())
    return found


def has_written_tex(root: Element) -> bool:
    """Whether some of the page's text is surely TeX. Without that, dollars and backslashes are just characters."""
    texts = root.xpath("//text()[contains(., '$') or contains(., '\\')][not(ancestor::script or ancestor::pre)]")
    formulas = (part for text in texts for part in split_written(text) if isinstance(part, Formula))
    return any(_COMMAND.search(it.tex) or re.search(r"\w\^\w", it.tex) for it in formulas)


def split_written(text: str) -> Iterator[str | Formula]:
    """Text in which TeX still waits for a script to draw it."""
    end = 0
    for found in _WRITTEN.finditer(text) if "$" in text or "\\" in text else ():
        tex = found[found.lastindex or 0].strip()
        if tex and (found.lastgroup != "d" or re.search(r"[\\_^=]|^[A-Za-z]\w?$", tex)):
            yield text[end : found.start()]
            yield Formula(tex, found.lastgroup in ("a", "b"))
            end = found.end()
    yield text[end:]


def _tex_of(element: Element, wrappers: list[Element]) -> str:
    if element.tag == "script":
        return re.sub(r"^\s*%\s*<!\[CDATA\[|%\s*\]\]>\s*$", "", element.text or "").strip()
    written = [it.text for it in element.iter("annotation") if "tex" in (it.get("encoding") or "").lower()]
    written += [it.get(name) for it in wrappers for name in SOURCES]
    if element.tag == "img":
        written.append(_tex_of_image(element))
    tex = next((it.strip() for it in written if it and it.strip()), "") or _converted(element)
    found = _STYLE.fullmatch(tex) or re.fullmatch(r"(?s)\$\$?(.+?)\$\$?", tex)
    return found[1].strip() if found else tex


def _tex_of_image(image: Element) -> str:
    alt = image.get("alt") or ""
    if ":\\" not in alt and (_COMMAND.search(alt) or (alt and _WRAPPER.search(image.get("class") or ""))):
        return alt
    found = _IN_ADDRESS.search((image.get("src") or "")[:2000])
    tex = unquote(found[1] or found[2] or "") if found else ""
    return tex if _COMMAND.search(tex) and not re.search(r"\.(?:png|jpe?g|gif|webp)$", tex, re.IGNORECASE) else ""


def _converted(element: Element) -> str:
    """TeX from MathML."""
    from mathml_to_latex.converter import MathMLToLaTeX  # slow to import, and few pages need it

    if element.tag != "math":
        source = element.get("data-mathml") or ""
    elif sum(1 for _ in element.iter()) <= MAX_MATHML:
        etree.strip_attributes(copied := deepcopy(element), "xmlns", "class", "style")
        source = etree.tostring(copied, encoding="unicode", with_tail=False)
    else:
        source = ""
    with suppress(Exception):  # it fails in many ways on MathML that it does not know, which then stays text
        tex = _HALF_FENCE.sub(lambda found: found[1] or found[2], MathMLToLaTeX().convert(source)).strip()
        return rf"\begin{{aligned}}{tex}\end{{aligned}}" if " & " in tex and r"\begin" not in tex else tex
    return ""


def _wrappers(element: Element) -> Iterator[Element]:
    """The elements around it that hold nothing but drawings of the same formula."""
    for above in element.iterancestors():
        if not _WRAPPER.search(f"{above.tag} {above.get('class')}") or len(above) > 3:
            return
        others = [child for child in above if child is not element]
        has_words = any((text or "").strip() for text in (above.text, *(child.tail for child in above)))
        if has_words or not all(map(_is_drawing, others)):
            return
        yield (element := above)


def _is_drawing(element: Element) -> bool:
    return element.get("aria-hidden") == "true" or element.tag in ("svg", "img", "mjx-math", "meta")


def _drawings_before(script: Element) -> Iterator[Element]:
    element = script
    while (before := element.getprevious()) is not None and not (before.tail or "").strip():
        if not re.search("MathJax|mjx-|katex", before.get("class") or ""):
            return
        yield (element := before)
