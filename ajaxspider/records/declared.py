"""Reads what a page declares of its subject for programs: schema.org, in JSON-LD or microdata, and OpenGraph."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from html import unescape
from typing import Any

import lxml.html

from ajaxspider.records.data import POST_TYPES, Object
from ajaxspider.records.markup import Markup

MAX_TEXT = 5000  # characters; a longer value is the page's text again
MAX_DEPTH = 8

_SUBJECT = re.compile(
    r"Product(?:Group|Model)?|\w*Article|BlogPosting|JobPosting|\w*Event|Recipe|Book|Movie|Course|Dataset|Vehicle|Car"
    r"|SoftwareApplication|RealEstateListing|Apartment|House|Hotel|Restaurant"
)
_PLAIN_NAMES = {"name": "title", "headline": "title", "datePublished": "date", "datePosted": "date"}
_UNWANTED = frozenset(
    """url mainEntityOfPage isPartOf publisher potentialAction review comment hasVariant offers articleBody inLanguage
    thumbnailUrl""".split()
)
_OPEN_GRAPH = {
    "og:title": "title",
    "og:image": "image",
    "article:published_time": "date",
    **{f"{prefix}:price:amount": "price" for prefix in ("og", "product")},
    **{f"{prefix}:price:currency": "currency" for prefix in ("og", "product")},
    **{f"{prefix}:availability": "availability" for prefix in ("og", "product")},
}


def declared_facts(html: str, markup: Markup) -> dict[str, str]:
    """Nothing unless the page declares one subject. A list may declare a product for each of its entries."""
    objects = [it for document in _documents(html, markup) for it in _subjects(document)]
    groups = [it for it in objects if "ProductGroup" in _types(it)]
    offered = [it for it in objects if it.get("offers")]
    objects = groups[:1] or offered or objects
    names = [_text(it.get("name") or it.get("headline")) for it in objects]
    if len(set(names) - {""}) > 1:
        heading = " ".join(markup.root.xpath("string(//h1)").split()).lower()
        objects = [it for it, name in zip(objects, names, strict=True) if heading and name.lower().startswith(heading)]
    facts: dict[str, str] = {}
    for name, text in (*(pair for it in objects for pair in _facts(it)), *_open_graph(markup)):
        if text and len(text) < MAX_TEXT:
            facts.setdefault(name, text)
    if price := _price(facts.pop("price", "")):
        facts["price"] = f"{price} {facts.get('currency', '')}".strip()
    facts.pop("currency", None)
    if image := markup.absolute(facts.pop("image", None)):
        facts["image"] = image
    return facts


def _documents(html: str, markup: Markup) -> Iterator[Any]:
    if not markup.json_ld and "itemscope" not in html:
        return
    from extruct import JsonLdExtractor, MicrodataExtractor  # half a second to import

    for source in markup.json_ld:  # one by one, so that a broken one does not cost the others
        script = lxml.html.Element("script", type="application/ld+json")
        with suppress(ValueError, RecursionError):
            script.text = re.sub(r"[\x00-\x1f]", " ", source)
            yield JsonLdExtractor().extract_items(script)
    if any(_SUBJECT.fullmatch(it.rpartition("/")[2]) for it in markup.root.xpath("//@itemtype")):
        with suppress(ValueError, RecursionError):
            yield [_as_json_ld(it) for it in MicrodataExtractor().extract(html.encode(errors="replace"), markup.base)]


def _as_json_ld(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_as_json_ld, value))
    if not isinstance(value, dict):
        return value
    return {"@type": value.get("type")} | {name: _as_json_ld(it) for name, it in value.get("properties", {}).items()}


def _types(entry: Object) -> list[str]:
    return [str(it).rpartition("/")[2] for it in _each(entry.get("@type"))]


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _subjects(value: Any, depth: int = 0) -> Iterator[Object]:
    for entry in _each(value) if depth < MAX_DEPTH else ():
        if isinstance(entry, list):
            yield from _subjects(entry, depth + 1)
        elif isinstance(entry, dict) and any(map(_SUBJECT.fullmatch, _types(entry))):
            yield entry
        elif isinstance(entry, dict) and not POST_TYPES.search(str(entry.get("@type"))):
            yield from _subjects([entry.get(name) for name in ("@graph", "mainEntity", "object")], depth + 1)


def _facts(subject: Object) -> Iterator[tuple[str, str]]:
    for name, value in subject.items():
        if not name.startswith("@") and name not in _UNWANTED:
            texts = [_text(it, "url" if name == "image" else "name") for it in _each(value)]
            is_list = name in ("author", "recipeIngredient")
            yield _PLAIN_NAMES.get(name, name), "\n".join(filter(None, texts if is_list else texts[:1]))
        if name in ("aggregateRating", "address", "baseSalary") and isinstance(value, dict):
            yield from ((key, _text(it)) for key, it in value.items() if not key.startswith("@"))
    pending = [*_each(subject.get("offers")), *_each(subject.get("hasVariant"))]
    for offer in pending:
        if isinstance(offer, dict) and len(pending) < 1000 and not offer.get("priceType"):  # which marks a list price
            yield "price", _price(_text(offer.get("price") or offer.get("lowPrice")))
            yield "currency", _text(offer.get("priceCurrency"))
            yield "availability", _text(offer.get("availability")).rpartition("/")[2]
            yield "sku", _text(offer.get("sku"))
            pending += [it for name in ("offers", "priceSpecification") for it in _each(offer.get(name))]


def _open_graph(markup: Markup) -> Iterator[tuple[str, str]]:
    if not markup.root.xpath("head/meta[@property='og:type'][contains(@content, 'product') or @content='article']"):
        return
    from extruct import OpenGraphExtractor

    for block in OpenGraphExtractor().extract(lxml.html.tostring(markup.root.find("head"))):
        yield from ((_OPEN_GRAPH[name], _text(value)) for name, value in block["properties"] if name in _OPEN_GRAPH)


def _text(value: Any, key: str = "name") -> str:
    if isinstance(value, dict):
        value = value.get(key) or value.get("value")
        if key == "name" and str(value).startswith(("http://", "https://")):  # microdata on a link gives its address
            return ""
    if isinstance(value, list):
        value = next(iter(value), None)
    if type(value) not in (str, int, float):
        return ""
    return " ".join(re.sub(r"<[^<>]{1,200}>", " ", unescape(str(value))).split())


def _price(text: str) -> str:
    """A point is the decimal mark here, so 12.500 must not be left to look like thousands. Zero means no price."""
    if re.fullmatch(r"\d{1,15}\.\d+|0+", text):
        return f"{Decimal(text):.2f}" if Decimal(text) else ""
    return text
