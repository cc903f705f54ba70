"""Recognises a page that is nothing but a form, to search or to log in, and writes the steps that search it."""

import json
import re
from typing import Any

from lxml import etree

from ajaxspider.page.exploration import Exploration
from ajaxspider.page.markup import parsed
from ajaxspider.politeness.secrets import is_csrf_name

# In characters. A page with more has content of its own, and its search box is only an aid.
MAX_TEXT = 3000  # with menus and options
MAX_CONTENT = 600
MAX_CONTENT_AFTER = 160  # after the field, where the results would be
MAX_BESIDE_LOGIN = 80  # the site's name, a welcome and the like
MAX_LINKS_BESIDE_LOGIN = 4

_FURNITURE = "ancestor::header or ancestor::nav or ancestor::footer or ancestor::aside or ancestor::*[@hidden]"
_FIELDS = etree.XPath(
    f"//input[not(@type) or @type='text' or @type='search' or @type='date'][not(@hidden or @disabled or {_FURNITURE})]"
)
_WRITING = etree.XPath("//textarea | //input[@type='password' or @type='email' or @type='tel' or @type='file']")
_CONTENT = (
    f"text()[not({_FURNITURE} or ancestor::head or ancestor::script or ancestor::style or ancestor::select"
    " or ancestor::button or ancestor::label or ancestor::th or ancestor::noscript or ancestor::template)]"
)
_ALL_CONTENT, _CONTENT_AFTER = etree.XPath(f"//{_CONTENT}"), etree.XPath(f"following::{_CONTENT}")
_PASSWORDS = etree.XPath("//input[@type='password']")
_BESIDE_FORM = etree.XPath(
    f"//{_CONTENT}[not(ancestor::form[.//input[@type='password']] or ancestor::a or ancestor::h1)]"
)
_LABELLED_VALUES = etree.XPath("//tr[th][td[normalize-space()]][not(ancestor::form or .//input)]")
_CONTENT_LINKS = etree.XPath("count(//a[@href][not(ancestor::form or ancestor::footer)])")
_BUTTON = etree.XPath(
    "following::*[self::button[not(@type='reset')] or self::input[@type='submit' or @type='button']]"
    f"[not({_FURNITURE})][1]"
)
_SEARCH = re.compile(r"search|query|find|搜|查[询詢找]|[检檢検]索", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d][\w-]*", re.ASCII)


def search_steps(page: Exploration) -> list[dict[str, str]]:
    """The steps to write, with a sample value, or none if the page does not seem to need any."""
    first = page.states[0]
    if page.search or sum(len(state.text) for state in page.states) > MAX_TEXT or "<input" not in first.html:
        return []
    if len(page.states) > 2 or any(event.type == "type" for state in page.states for event in state.events):
        return []
    root = parsed(first.html)
    if root is None or _WRITING(root) or not (fields := _FIELDS(root)):
        return []
    if any(map(_saves, fields)):
        return []
    if _size(_ALL_CONTENT(root)) > MAX_CONTENT or _size(_CONTENT_AFTER(fields[-1])) > MAX_CONTENT_AFTER:
        return []
    field = min(fields, key=lambda each: each.get("type") == "date" or each.get("readonly") is not None)
    value = "2026-01-01" if field.get("type") == "date" else "KEYWORD"
    for button in _BUTTON(field):
        return [{"css": _selector(field), "text": value}, {"css": _selector(button)}]
    return [{"css": _selector(field), "text": value + "\n"}]


def is_only_a_login(html: str) -> bool:
    """Whether a page has one password field, and next to no text, links or data beside its form, in any language."""
    root = parsed(html) if "password" in html else None
    if root is None or len(_PASSWORDS(root)) != 1 or _LABELLED_VALUES(root):
        return False
    return _size(_BESIDE_FORM(root)) <= MAX_BESIDE_LOGIN and _CONTENT_LINKS(root) <= MAX_LINKS_BESIDE_LOGIN


def as_option(steps: list[dict[str, str]]) -> str:
    """As it is written after ``-a ajax=``, with a list in place of the value."""
    listed = [step | {"text": [step["text"]]} if "text" in step else step for step in steps]
    return json.dumps({"steps": listed}, ensure_ascii=False)


def _saves(field: Any) -> bool:
    """An editor's form posts, and has text in its fields or a token against forgery. A search that posts says so."""
    form = next(field.iterancestors("form"), None)
    if form is None or form.get("method", "").lower() != "post":
        return False
    buttons = form.xpath(".//button//text() | .//input[@type='submit']/@value")
    if _SEARCH.search(" ".join([form.get("action", ""), form.get("role", ""), *buttons])):
        return False
    return bool(field.get("value")) or any(map(is_csrf_name, form.xpath(".//input/@name")))


def _size(texts: list[str]) -> int:
    return len("".join("".join(texts).split()))


def _selector(element: Any) -> str:
    """By its id or name, or else by its place under the nearest element that has an id."""
    if _NAME.fullmatch(element.get("id", "")):
        return f"#{element.get('id')}"
    if _NAME.fullmatch(element.get("name", "")):
        return f"{element.tag}[name={element.get('name')}]"
    if element.tag == "body" or element.getparent() is None:
        return str(element.tag)
    if sum(1 for _ in element.getroottree().iter(element.tag)) == 1:
        return str(element.tag)
    place = 1 + sum(1 for _ in element.itersiblings(element.tag, preceding=True))
    return f"{_selector(element.getparent())} > {element.tag}:nth-of-type({place})"
