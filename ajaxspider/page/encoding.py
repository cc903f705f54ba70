"""Names encodings for the browser, and reads the files that users save. Pages are decoded by w3lib, as Scrapy's are."""

from w3lib.encoding import resolve_encoding

IN_FILES = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs")
_WEB_LABELS = {"big5hkscs": "big5", "cp932": "shift_jis", "cp949": "euc-kr", "cp874": "windows-874"}
_WEB_LABELS |= {"mac-roman": "macintosh", "mac-cyrillic": "x-mac-cyrillic"}


def decode_file(content: bytes) -> str:
    """The text of a file that a user saved. Raises UnicodeError unless it is in UTF-8, UTF-16, UTF-32, GBK or Big5."""
    import chardet  # its models take a while to load, and most commands need none

    found = chardet.detect(
        content, include_encodings=IN_FILES, no_match_encoding="utf-8", max_bytes=len(content) + 1, compat_names=False
    )
    return content.decode(found["encoding"] or "utf-8")


def web_label(encoding: str) -> str:
    """What a browser calls a Python codec."""
    name = resolve_encoding(encoding) or encoding
    return _WEB_LABELS.get(name, name.replace("_", "-").replace("16-", "16").replace("iso2022", "iso-2022"))
