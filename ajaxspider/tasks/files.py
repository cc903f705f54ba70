"""Read a text file as an editor or a spreadsheet saved it."""

import codecs
import re
from importlib.resources.abc import Traversable

from ajaxspider.errors import AjaxError

# UTF-32's little-endian mark starts with UTF-16's, so it goes first.
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
NOT_TEXT = {b"PK\x03\x04": "a workbook or an archive", b"\xd0\xcf\x11\xe0": "a workbook", b"\x1f\x8b": "compressed"}
INVISIBLE = re.compile("[\ufeff\u200b\x1a]")


def read_text(file: Traversable, max_megabytes: int) -> str:
    """Lines end in \\n, whatever they ended in."""
    try:
        with file.open("rb") as stream:
            raw = stream.read(max_megabytes * 2**20 + 1)
    except OSError as error:
        raise AjaxError(f"cannot be read ({error.strerror or 'no such file'})") from None
    if len(raw) > max_megabytes * 2**20:
        raise AjaxError(f"is larger than {max_megabytes} MB")
    for start, kind in NOT_TEXT.items():
        if raw.startswith(start):
            raise AjaxError(f"is {kind}: save it as plain text or CSV")
    try:
        text = decode(raw)
    except UnicodeError:
        raise AjaxError("is not in UTF-8, UTF-16 or GBK: save it as UTF-8") from None
    if "\0" in (text := text.rstrip("\0")):
        raise AjaxError("holds a NUL character: save it as plain text")
    return re.sub(r"\r+\n?", "\n", INVISIBLE.sub("", text))


def decode(raw: bytes) -> str:
    for mark, encoding in MARKS.items():
        if raw.startswith(mark):
            return raw.decode(encoding)
    if raw.rstrip(b"\0").count(0) > len(raw) / 10:
        return raw.decode("utf-16-le" if raw[1::2].count(0) > raw[::2].count(0) else "utf-16-be")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        text = raw.decode("gb18030")
    # Latin-1 and Big5 often pass for GBK too, but then come out as rare characters.
    foreign = re.sub(r"[\0-\x7f]", "", text)
    if len(foreign.encode("gb2312", "ignore")) / 2 < 0.8 * len(foreign):
        raise UnicodeError
    return text
