"""Finds the encoding of a document whose label may be wrong or missing, as those of old Chinese sites often are."""

import codecs
from functools import cache

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom

CHINESE = ("gb18030", "big5hkscs")
SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "big5hkscs", "cp950": "big5hkscs"}
SAMPLE = 20_000


def detect_encoding(body: bytes, content_type: str) -> str:
    """The name of a Python codec."""
    if marked := read_bom(body)[0]:
        return marked
    declared = http_content_type_encoding(content_type) or html_body_declared_encoding(body)
    declared = declared and codecs.lookup(declared).name
    declared = SUPERSETS.get(declared or "", declared)
    if body.isascii():
        return declared or "utf-8"
    as_utf8 = body.decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd")
    if broken == 0 or broken * 20 < sum(not character.isascii() for character in as_utf8[:SAMPLE]):
        return "utf-8"
    if declared not in (None, "utf-8", "cp1252", *CHINESE):
        return str(declared)
    scores = {name: _chinese_share(body, name) + 0.2 * (name == declared) for name in CHINESE}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= 0.7 or declared in CHINESE else "cp1252"


def web_label(encoding: str) -> str:
    """What a browser calls a Python codec."""
    labels = {"big5hkscs": "big5", "cp932": "shift_jis", "cp949": "euc-kr", "cp874": "windows-874"}
    return labels.get(encoding, encoding.replace("_", "-").replace("16-", "16").replace("iso2022", "iso-2022"))


def _chinese_share(body: bytes, encoding: str) -> float:
    """Text in the wrong one of these encodings still decodes, but to rare characters."""
    wide = [character for character in body.decode(encoding, "replace") if not character.isascii()][:SAMPLE]
    common = _common_characters(encoding)
    return sum(character in common for character in wide) / max(1, len(wide))


@cache
def _common_characters(encoding: str) -> frozenset[str]:
    """Both standards put punctuation and everyday characters in rows of their own."""
    if encoding == "gb18030":
        rows, cells = [0xA1, 0xA3, *range(0xB0, 0xD8)], list(range(0xA1, 0xFF))
    else:
        rows, cells = [0xA1, *range(0xA4, 0xC6)], [*range(0x40, 0x7F), *range(0xA1, 0xFF)]
    return frozenset(bytes((row, cell)).decode(encoding, "ignore") for row in rows for cell in cells)
