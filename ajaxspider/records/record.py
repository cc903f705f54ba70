"""The item that is yielded for a post or a row."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

Kind = Literal["post", "row"]


@dataclass
class FoundRecord:
    """A post or a row that was found with no selector. Its kind is its type in the store."""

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
