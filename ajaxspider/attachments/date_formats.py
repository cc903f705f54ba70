"""East Asian Excel has built-in formats for dates that a file names only by number (ECMA-376, 18.8.30).

anydoc would show such a date as its count of days, so each number is swapped for that of a format which it knows.
It would do the same where a format's code asks for Chinese numerals or halves of the day, so those are swapped too.
"""

import re

DATE, MINUTES, SECONDS, DATE_AND_TIME = 14, 20, 21, 22
KNOWN = {
    **dict.fromkeys((27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58), DATE),
    **dict.fromkeys((34, 35, 55, 56), DATE_AND_TIME),  # a time in China, and a date in Japan and Korea
    32: MINUTES,
    33: SECONDS,
}
_XF_ELEMENT = re.compile(rb'(<(?:\w+:)?xf [^<>]*?numFmtId=")(\d\d)(?=")')
_XF_RECORD = re.compile(rb"(\xe0\x00\x14\x00..)([\x1b-\x3a])(?=\x00)", re.DOTALL)  # its type, size, font and format
CODES = {"[DBNum": "[Color", "上午/下午": "AM/PM"}  # each keeps its length, as a record must
_CODE_ATTRIBUTE = re.compile(rb'formatCode="[^"]*"')
_FORMAT_RECORD = re.compile(
    rb"\x1e\x04.\x00..(.)\x00([\x00\x01])", re.DOTALL
)  # up to its letters, and if they are wide


def in_xml(styles: bytes) -> bytes:
    def swapped(found: re.Match[bytes]) -> bytes:
        is_defined = b'<numFmt numFmtId="%s"' % found[2] in styles
        return found[0] if is_defined else found[1] + b"%d" % KNOWN.get(int(found[2]), int(found[2]))

    return _XF_ELEMENT.sub(swapped, _CODE_ATTRIBUTE.sub(lambda found: _known(found[0], "utf-8"), styles))


def in_xls(workbook: bytes) -> bytes:
    data = bytearray(workbook)
    for found in _FORMAT_RECORD.finditer(workbook):
        is_wide = found[2][0]
        code = slice(found.end(), found.end() + (found[1][0] << is_wide))
        data[code] = _known(workbook[code], "utf-16-le" if is_wide else "utf-8")
    return _XF_RECORD.sub(lambda found: found[1] + bytes([KNOWN.get(found[2][0], found[2][0])]), bytes(data))


def _known(code: bytes, encoding: str) -> bytes:
    for unknown, known in CODES.items():
        code = code.replace(unknown.encode(encoding), known.encode(encoding))
    return code
