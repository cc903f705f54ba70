"""Finds posts and rows in data: the JSON that a page fetched, its JSON-LD and its microdata."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from ajaxspider.page.elements import Element, element_text
from ajaxspider.records.dates import find_date
from ajaxspider.records.markup import Markup, width
from ajaxspider.records.posts.reading import Post

Object = dict[str, Any]

MAX_DEPTH = 32
POST_TYPES = re.compile(
    r"\b(?:Comment|UserComments|Review|Answer|Question|DiscussionForumPosting|SocialMediaPosting)\b"
)

# Keys are compared in lower case, without their dashes and underscores.
_AUTHOR = re.compile(
    r"(?:author|user|member|creator|poster|owner|sender|reviewer)(?:info|name|nickname)?|by|u?nick(?:name)?|uname"
)
_NAME = re.compile(r"(?:nick|display|screen|user|u|full)?name|nick|login")
_BODY = re.compile(
    r"(?:comment|review|article|reply|post)?(?:body|content|text|message)(?:html|raw)?|comment|msg|cooked"
)
_ANY_DATE = re.compile(r"(?!.*(?:updat|edit|modif|last|join|regist|expir)).*")
_DATE = re.compile(r"(?!.*(?:updat|edit|modif|last))(?:.*(?:date|time|creat|publish|posted).*|at|ts)")
_ID = re.compile(r"(?:comment|reply|answer|review|rp|c)?id")
_PARENT = re.compile(r"(?:parent|(?:in)?replyto)(?:comment|post)?(?:id)?|pid")
_TITLE = re.compile(r"title|subject|headline")
_TAG = re.compile(r"</[a-z]\w*>|<br\s*/?>|<img ")


def object_lists(documents: Iterable[Any]) -> list[list[Object]]:
    """The objects that stand in one place of a document, whether in an array or in an object by their ids."""
    places: defaultdict[tuple[Any, ...], list[Object]] = defaultdict(list)
    stack: list[tuple[tuple[Any, ...], Any]] = [((number,), it) for number, it in enumerate(documents)][::-1]
    while stack:
        place, value = stack.pop()
        if isinstance(value, dict):
            places[place].append(value)
            inner = [((*place, "*" if re.search(r"\d\d|^\d", str(key)) else key), it) for key, it in value.items()]
        else:
            inner = [((*place, "*"), it) for it in value] if isinstance(value, list | tuple) else []
        if len(place) < MAX_DEPTH:
            stack += [entry for entry in reversed(inner) if isinstance(entry[1], dict | list)]
    return list(places.values())


def posts_in(objects: list[Object]) -> list[Post]:
    """A post has an author, a date and a text, and no title: with one it is an entry of an index."""
    if not any(_value(it, _AUTHOR) or _value(it, _NAME) for it in objects[:3]):
        return []
    posts = [post for it in objects if not _value(it, _TITLE) and (post := _post(it, id(objects))) and post.date_text]
    return posts if 2 * len(posts) > len(objects) else []


def declared_posts(markup: Markup) -> list[Post]:
    """Those that the page marks up with the types of schema.org."""
    documents = [_item(element) for element in markup.root.xpath("//*[@itemtype]") if _is_post(element.get("itemtype"))]
    for source in markup.json_ld:
        if POST_TYPES.search(source):
            with suppress(ValueError, RecursionError):
                documents.append(json.loads(source, strict=False))
    typed = [it for objects in object_lists(documents) for it in objects if _is_post(it.get("@type"))]
    return [post for it in typed if (post := _post(it, None))]


def _is_post(types: object) -> bool:
    return POST_TYPES.search(str(types)) is not None


def _item(scope: Element, depth: int = 0) -> Object:
    """A microdata item as JSON-LD would have it, without the posts inside it."""
    item: Object = {"@type": scope.get("itemtype")}
    stack = list(reversed(scope))
    while stack:
        element = stack.pop()
        is_item = element.get("itemscope") is not None
        for name in element.get("itemprop", "").split():
            if not is_item:
                item.setdefault(name, element.get("content") or element.get("datetime") or element_text(element))
            elif depth == 0 and not _is_post(element.get("itemtype")):
                item.setdefault(name, _item(element, depth + 1))
        if not is_item:
            stack += reversed(element)
    return item


def _post(entry: Object, group: int | None) -> Post | None:
    author = _text(_value(entry, _AUTHOR), _NAME) or _text(_value(entry, _NAME), _NAME) * ("@type" not in entry)
    date = next(filter(None, (_date(value) for key, value in entry.items() if _DATE.fullmatch(_plain(key)))), None)
    if not date and _value(entry, _AUTHOR) and not _value(entry, _NAME):  # someone wrote it, and it has no name
        texts = [it for key, it in entry.items() if isinstance(it, str) and _ANY_DATE.fullmatch(_plain(key))]
        date = next((it for it in texts if it != author and find_date(it) == it), None)
    if not (body := _text(_value(entry, _BODY), _BODY)) and _value(entry, _AUTHOR) and "@type" not in entry:
        texts = [
            it for it in entry.values() if isinstance(it, str) and it not in (author, date) and "://" not in it[:8]
        ]
        body = max(texts, key=width, default="")
    if not author or not body.strip():
        return None
    site_id, parent_id = (_id(_value(entry, keys)) for keys in (_ID, _PARENT))
    counts = {
        str(key): value
        for key, value in entry.items()
        if type(value) in (int, float) and not _DATE.fullmatch(_plain(key)) and not _plain(key).endswith("id")
    }
    body = element_text(Markup(body, "").root) if _TAG.search(body) else body.strip()
    return Post(author.strip(), date, body, date, site_id, parent_id=parent_id, fields=counts, group=group)


def _plain(key: object) -> str:
    return str(key).lower().replace("_", "").replace("-", "")


def _value(entry: Object, keys: re.Pattern[str]) -> Any:
    return next((value for key, value in entry.items() if value and keys.fullmatch(_plain(key))), None)


def _text(value: object, keys: re.Pattern[str]) -> str:
    """The text itself, or that under one of the keys, as in ``"user": {"name": "Ann"}``."""
    inner = _value(value, keys) if isinstance(value, dict) else value
    return inner if isinstance(inner, str) else ""


def _id(value: object) -> str | None:
    return str(value) if isinstance(value, str | int) else None


def _date(value: object) -> str | None:
    if isinstance(value, int | float):
        seconds = value / 1000 if 1e11 < value < 1e13 else value
        return datetime.fromtimestamp(int(seconds), UTC).isoformat() if 1e8 < seconds < 1e10 else None
    return value if isinstance(value, str) and find_date(value) else None


def scalars(entry: Object) -> Iterator[tuple[str, str | int | float]]:
    """An object's texts and numbers, with those of the objects right in it under keys such as "user.name"."""
    for key, value in entry.items():
        inner = value.items() if isinstance(value, dict) else ()
        for name, scalar in [(str(key), value), *[(f"{key}.{name}", it) for name, it in inner]]:
            if type(scalar) in (str, int, float) and scalar != "":
                yield name, scalar
