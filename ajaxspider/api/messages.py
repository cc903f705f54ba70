"""What the caller and the helper say to each other, after a first message that holds the settings."""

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
