"""Read a text file as an editor or a spreadsheet saved it."""

import re
from importlib.resources.abc import Traversable

from ajaxspider.errors import AjaxError
from ajaxspider.page.encoding import decode_file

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
        text = decode_file(raw)
    except UnicodeError:
        raise AjaxError("is not in UTF-8, UTF-16, GBK or Big5: save it as UTF-8") from None
    if "\0" in (text := text.rstrip("\0")):
        raise AjaxError("holds a NUL character: save it as plain text")
    return re.sub(r"\r+\n?", "\n", INVISIBLE.sub("", text))
