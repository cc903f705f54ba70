"""What Excel works out as it opens an .xlsx, so that the file lacks it. A sheet may be too large to hold as a tree."""

import re
from collections.abc import Iterator
from typing import Any

from ajaxspider.attachments.contents import Unreadable

_FORMULA = re.compile(rb"<(\w+:|)c( [^<>]*)?>\s*<\1f\b[^<>]*(?:/>|>[^<]*</\1f>)\s*(<\1(?:v|is)\b[^<>]*>)?([^<]*)")
_COMPUTE_ALL = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
_REFRESH = re.compile(rb'refreshOnLoad="(?:1|true)"')
_RULE = re.compile(rb'cfRule [^<>]*dxfId="(\d+)"')
_RICH_VALUE = re.compile(rb' t="e"[^<>]* vm="')


def xlsx_doubts(parts: dict[str, bytes], sheets: list[bytes], styles: Any) -> Iterator[Unreadable]:
    missing, are_zero = 0, set[bool]()
    computes_all = _COMPUTE_ALL.search(parts.get("xl/workbook.xml", b""))
    for found in (it for sheet in sheets for it in _FORMULA.finditer(sheet)):
        is_text = found[3] and re.search(rb't="(?:str|inlineStr)"', found[2] or b"")
        missing += not (is_text or found[4].strip())
        if computes_all or b' ca="1"' in found[0]:  # it is worked out anew
            are_zero.add(found[4].strip() in (b"", b"0"))
    if missing:
        yield Unreadable("partial", f"it was saved without the results of {missing:,} of its formulas")
    elif are_zero == {True}:
        yield zero_results()
    if any("pivotCacheDefinition" in name and _REFRESH.search(parts[name]) for name in parts):
        yield Unreadable("partial", "its pivot tables are made anew as it is opened, so they may be missing or old")
    looks = [] if styles is None else styles.findall("{*}dxfs/{*}dxf")
    codes = {b"%d" % at: it.get("formatCode") for at, look in enumerate(looks) for it in look.iterfind("{*}numFmt")}
    if any(codes.get(it, "General") not in ("General", "@") for sheet in sheets for it in _RULE.findall(sheet)):
        yield Unreadable("partial", "the number formats that depend on conditions are not applied")
    if any(map(_RICH_VALUE.search, sheets)):
        yield Unreadable("partial", "its cells that hold a picture or linked data are given as errors")


def zero_results() -> Unreadable:
    return Unreadable("partial", "it may have been saved without its formulas' results, as all are zero or empty")
