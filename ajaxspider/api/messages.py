"""What the caller and the helper say to each other, after a first message that holds the settings."""

from typing import Any

from msgspec import Raw, Struct

from ajaxspider.page.options import Options


class Question(Struct):
    number: int
    url: str
    options: Options


class Answer(Struct):
    """An exploration or an error. With no number, the error has ended the helper."""

    number: int | None
    exploration: Raw = Raw(b"null")
    error: str = ""


class Order(Struct):
    """The one message to the helper of ``read_site``."""

    url: str
    options: dict[str, Any]
    settings: dict[str, Any]


class News(Struct):
    """From that helper: a line of progress, and at last an error or where the crawl is stored."""

    progress: str = ""
    error: str = ""
    store: str = ""
    crawl_id: int = 0
