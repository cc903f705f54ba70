"""Has anydoc apply a workbook's number formats (ECMA-376, 18.8.30 and 18.8.31).

It knows only some of the built-in formats and a part of their grammar, and otherwise gives the bare number. So each
format is rewritten in that part. One that it still cannot apply is swapped for a format that leaves a mark.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from html import escape, unescape

import anydoc

from ajaxspider.attachments import marks, symbols
from ajaxspider.attachments.contents import Pieces, Unreadable
from ajaxspider.attachments.office import packed

FIRST_OWN = 164  # the numbers below are those of built-in formats
GENERAL = "General"
_KNOWN_TO_ANYDOC = {*range(1, 5), *range(9, 18), *range(22, 27), *range(37, 41), 46, 48}
_BUILT_IN = {  # not those in the reader's own currency
    0: GENERAL,
    49: "@",
    41: "#,##0;(#,##0);-",
    43: "#,##0.00;(#,##0.00);-",
    47: "mm:ss.0",
    # Those of East Asia. anydoc writes any date or time as ISO 8601 does.
    **dict.fromkeys((27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58), "yyyy-mm-dd"),
    **dict.fromkeys((34, 35, 55, 56), "yyyy-mm-dd hh:mm"),  # a time in China, and a date in Japan and Korea
    **dict.fromkeys((18, 19, 20, 21, 32, 33, 45), "hh:mm:ss"),  # and the other times of day
}
_TOKEN = re.compile(r'(?i)"[^"]*"|[\\_*].|\[[^]]*]|general|G/(?:通用格式|標準|표준)|AM/PM|A/P|上午/下午|E[+-]|/\d+|.')
_KEPT = re.compile(r'(?i)["\\_*].+|\[(?:[$<>=].*|h+|m+|s+)]|general|AM/PM|A/P|E[+-]|/\d*|[0#?.,%@;ymdhs]')
_AMOUNT = re.compile(r"(?i)^(?![^;]*s\.0)[^;]*[0#?]")
_SPLIT_SECOND = re.compile(r"(?i)[hms:[\]]*s]?\.(0{1,6})(?:AM/PM)?(?:;@)?")
_TIME_OF_DAY = re.compile(r"(?i)(?:AM/PM)?m*[hs][hms]*(?:AM/PM)?(?:;@)?")
_WORDS_AND_DATE = re.compile(
    r'(?i)(?:\[\$-\w+])?("[^"]*[^\W\d]{2}[^"]*"(?:\\.)*)[dmy][^;#?0]*?(?<=[dmyhs日])"?("\W+"|\\\W)?(?:;@)?'
)
_OWN_MINUS = re.compile(r"\[<=?(?:-[^]]*|0)][^;]*[-(]")  # anydoc would put another before it
_MARKED = re.compile(f"{marks.CELL}([^|]*)\\|([^{marks.CELL}{marks.CELL_END}]*){marks.CELL_END}")
_PROBE = 43831.5
_DATE, _LAST_DAY = "date", 2_950_000

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_LINKS = "http://schemas.openxmlformats.org/package/2006/relationships"


def renumbered(styles: Sequence[tuple[int, str]], codes: dict[int, str]) -> tuple[list[int], dict[int, str]]:
    """From each style's format and font, and the file's codes: each style's new format, and the new codes."""
    wanted = {it: codes.get(it, _BUILT_IN.get(it)) for it, _ in styles if it in codes or it not in _KNOWN_TO_ANYDOC}
    readable = dict(zip(wanted, _readable(wanted.values()), strict=True))
    numbers, new = [], {GENERAL: 0, "@": 49}
    for number, font in styles:
        if (code := readable.get(number)) in (GENERAL, "@") and symbols.is_font(font):
            code = f"{GENERAL};{_marked(font, '@')}"
        numbers.append(number if code is None else new.setdefault(code, FIRST_OWN + len(new)))
    return numbers, {number: code for code, number in new.items() if number >= FIRST_OWN}


def finished(pieces: Pieces, counts_from_1904: bool = False) -> Pieces:
    """Write out the cells that ``renumbered`` had marked."""
    bare = 0
    for piece in pieces:
        if isinstance(piece, str) and marks.CELL in piece:
            bare += piece.count(f"{marks.CELL}|")
            piece = _MARKED.sub(lambda found: _cell(found[1], found[2], counts_from_1904), piece)
        yield piece
    if bare:
        yield Unreadable("partial", f"{bare:,} of its numbers are given without their formats, which are rare ones")


def formatted(numbers: Sequence[tuple[float, str]]) -> list[str]:
    """Numbers as their codes show them. They may hold the marks that ``finished`` takes out."""
    codes = list(dict.fromkeys(code for _, code in numbers))
    readable = dict(zip(codes, _readable(codes), strict=True))
    return _by_anydoc([(number, readable[code]) for number, code in numbers])


def _readable(codes: Iterable[str | None]) -> list[str]:
    """None stands for a format that is not known."""
    plain = [None if code is None else _plain(code) for code in codes]
    # The letter shows if the format is applied, unless it makes a date.
    tried = list({code: None for code in plain if code and "@" not in code.partition(";")[0]})
    shown = _by_anydoc([(_PROBE, f'"x"{code}') for code in tried])
    failed = {code for code, text in zip(tried, shown, strict=True) if text == str(_PROBE) or _OWN_MINUS.search(code)}
    return [_marked("") if code is None or code in failed else code for code in plain]


def _plain(code: str) -> str:
    tokens = _TOKEN.findall(code)
    bare = "".join(it for it in tokens if len(it) == 1)
    is_amount = _AMOUNT.search(bare) and not any(it.lower() in ("[h]", "[m]", "[s]", "[ss]") for it in tokens)
    # In the format of an amount, a letter is part of its unit and stands for no part of a date.
    tokens = [f"\\{it}" if is_amount and len(it) == 1 and it.isalpha() else _token(it) for it in tokens]
    if found := _SPLIT_SECOND.fullmatch("".join(it.lstrip("\\") for it in tokens if it[:2] not in ("[$", "\\ "))):
        return _marked(f"{len(found[1])}{'+' * ('[' in found[0])}")  # anydoc would round it to seconds
    if _TIME_OF_DAY.fullmatch("".join(it for it in tokens if not it.startswith(('"', "\\", "[$")))):
        return f"[>=0]hh:mm:ss;{GENERAL}"  # anydoc would drop the sign of a number that is no time
    if found := _WORDS_AND_DATE.fullmatch("".join(tokens)):  # anydoc would leave out the words
        return f"{found[1]}{_marked(_DATE)}{found[2] or ''}"
    for at, token in enumerate(tokens):  # anydoc would leave out all before the point of ".0"
        if token == "." and not {"0", "#", "?", "s", "d", "m", "y"} & {it.lower() for it in _section(tokens[:at])}:
            tokens[at] = "#."
    return "".join(tokens) or GENERAL


def _section(tokens: list[str]) -> list[str]:
    return tokens[len(tokens) - tokens[::-1].index(";") :] if ";" in tokens else tokens


def _token(token: str) -> str:
    if _KEPT.fullmatch(token):
        return token
    if len(token) > 1:  # or else a colour, or the wish for Chinese numerals
        return GENERAL if token[0] in "Gg" else "AM/PM" * (token[0] != "[")
    return "d" if token.lower() in "abeg" else f"\\{token}"  # a weekday, or a year of an era


def _marked(note: str, value: str = GENERAL) -> str:
    return f'"{marks.CELL}{note}|"{value}"{marks.CELL_END}"'


def _cell(note: str, text: str, counts_from_1904: bool) -> str:
    """The note is _DATE, a font's name, nothing, or the places of a second with "+" for a length of time."""
    if note == _DATE and 60 < float(text) < _LAST_DAY:
        moment = datetime(1899, 12, 30) + timedelta(1462 * counts_from_1904, round(float(text) * 86400))
        return str(moment).removesuffix(" 00:00:00")
    if note[:1].isdecimal():
        days, places = abs(float(text)), int(note[0])
        minutes, seconds = divmod(round((days if "+" in note else days % 1) * 86400, places), 60)
        sign = "-" * text.startswith("-")
        return f"{sign}{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:0{places + 3}.{places}f}"
    is_sign = len(unescape(text).strip()) == 1  # a longer text may go on in another font
    return escape(symbols.in_text(note, unescape(text))) if is_sign else text


def _by_anydoc(cells: list[tuple[float, str]]) -> list[str]:
    if not cells:
        return []
    blocks = anydoc.to_document(_workbook(cells), "xlsx").blocks
    last = (row[-1].cell if len(row) > 1 else None for block in blocks if block.table for row in block.table.grid)
    return [
        "".join(it.text or "" for block in (cell.blocks if cell else ()) for it in block.content or ()).strip()
        for cell in last
    ]


def _workbook(cells: list[tuple[float, str]]) -> bytes:
    """A row for each. Its first cell keeps a row whose format shows nothing."""
    codes = {code: at for at, code in enumerate(dict.fromkeys(code for _, code in cells))}
    formats = "".join(f'<numFmt numFmtId="{FIRST_OWN + at}" formatCode="{escape(it)}"/>' for it, at in codes.items())
    styles = "".join(f'<xf numFmtId="{FIRST_OWN + at}"/>' for at in codes.values())
    rows = "".join(
        f'<row r="{row}"><c r="A{row}" t="b"><v>1</v></c><c r="B{row}" s="{codes[code]}"><v>{number!r}</v></c></row>'
        for row, (number, code) in enumerate(cells, 1)
    )
    links = "".join(
        f'<Relationship Id="{it}" Type="{_TYPES}/{it}" Target="{it}.xml"/>' for it in ("worksheet", "styles")
    )
    sheets = '<sheets><sheet name="A" r:id="worksheet"/></sheets>'
    parts = {
        "workbook.xml": f'<workbook {_MAIN} xmlns:r="{_TYPES}">{sheets}</workbook>',
        "_rels/workbook.xml.rels": f'<Relationships xmlns="{_LINKS}">{links}</Relationships>',
        "styles.xml": f"<styleSheet {_MAIN}><numFmts>{formats}</numFmts><cellXfs>{styles}</cellXfs></styleSheet>",
        "worksheet.xml": f"<worksheet {_MAIN}><sheetData>{rows}</sheetData></worksheet>",
    }
    return packed({f"xl/{name}": xml.encode() for name, xml in parts.items()})
