"""The item that is yielded for a page's subject, a post or a row."""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, ClassVar, Literal, get_args

from ajaxspider.records.markup import letters
from ajaxspider.records.values import is_age, is_count

Kind = Literal["item", "post", "row"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass
class FoundRecord:
    """A thing that was found with no selector. Its kind is its type in the store."""

    key_fields: ClassVar = ("id",)

    kind: Kind
    url: str
    author: str | None = None
    date: str | None = None  # ISO 8601
    date_text: str | None = None  # as the page wrote it
    body: str = ""
    fields: dict[str, Any] = field(default_factory=dict)
    id: str = ""  # does not change with relative dates, votes or view counts
    reply_to: str | None = None  # the id of another post


def digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:20]


def is_found(data: dict[str, Any]) -> bool:
    """Whether a stored record is one of these. A spider's plain dicts have the type "item" too."""
    return data.get("kind") in KINDS and "date_text" in data and isinstance(data.get("fields"), dict)


def likenesses(data: dict[str, Any]) -> list[str]:
    """What two stored records of one thing have in common though their ids differ, the surest first."""
    if not is_found(data):
        return []
    kind, url, body = data["kind"], data["url"], letters(data["body"])
    if kind == "post":
        dated = [digest(data["author"], data["date_text"], body)] if len(body) > 16 else []
        return [digest(url, data["author"], body), *dated]
    texts = [str(text) for name, text in data["fields"].items() if not name.endswith("_url") and name != "id"]
    links = [text for name, text in data["fields"].items() if name.endswith("_url") and not name.startswith("image")]
    steady = letters("".join(text for text in texts if not is_age(text) and not is_count(text)))
    return [digest(kind, url, steady), digest(kind, url, sorted(steady), links[:1])] if steady else []
