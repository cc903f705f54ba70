"""A chart as its titles and a table of its series (ECMA-376, 21.2)."""

from collections import defaultdict
from collections.abc import Iterator
from html import escape
from math import isfinite
from typing import Any

from ajaxspider.attachments import number_formats
from ajaxspider.attachments.contents import Unreadable

Points = dict[int, str]  # by their places in a series
_PIES = ("pieChart", "pie3DChart", "doughnutChart", "ofPieChart")
_ON = ("1", "true")


def as_html(chart: Any, is_in_workbook: bool = False) -> str:
    """A workbook's chart gives its table only if it has values that the cells lack."""
    lines = [_text(it) for it in chart.iterfind(".//{*}title/{*}tx")]
    lines += [_text(it) for it in chart.iterfind(".//{*}dispUnitsLbl/{*}tx")]
    lines += [it.text or "" for it in chart.iterfind(".//{*}trendline/{*}name")]
    series, tables = _series(chart), list[str]()
    if not is_in_workbook or any(map(_has_own_values, series)):
        tables = list(_tables(series))
    else:
        lines += [it.findtext("{*}tx/{*}v") or "" for it in series]
    return "".join([*(f"<p>{escape(line)}</p>" for line in lines if line), *tables])


def doubts(tree: Any, is_in_workbook: bool = False) -> Iterator[Unreadable]:
    """For a chart, or for the shapes that are drawn on one."""
    series = _series(tree)
    if tree.tag.endswith("}userShapes") and any((it.text or "").strip() for it in tree.iter("{*}t")):
        yield Unreadable("partial", "the text boxes on a chart are given apart from the values that they stand by")
    if "/chartex}" in tree.tag:
        yield Unreadable("partial", "the values of a chart of a newer kind, such as a waterfall, are not read")
    if not is_in_workbook and any(it.find("{*}*/{*}numRef") is not None and not _points(it, "val") for it in series):
        yield Unreadable("partial", "a chart was saved without some of its values")
    settings = [it for line in tree.iter("{*}trendline") for it in line.iterchildren("{*}dispEq", "{*}dispRSqr")]
    for pie in (it for it in series if it.getparent().tag.endswith(_PIES)):
        settings += (it for labels in _labels(pie)[:1] for it in labels.iter("{*}showPercent"))
    if any(it.get("val", "1") in _ON for it in settings):
        yield computed_labels()


def computed_labels() -> Unreadable:
    return Unreadable("partial", "the percentages or equations that a chart works out are not given")


def _series(chart: Any) -> list[Any]:
    """Not those that are filtered out, which lie deeper."""
    return list(chart.iterfind("{*}chart/{*}plotArea/*/{*}ser"))


def _has_own_values(series: Any) -> bool:
    is_typed = any(
        series.find(path) is not None for path in ("*/{*}numLit/{*}pt", "*/{*}strLit/{*}pt", ".//{*}dLbl/{*}tx")
    )
    return is_typed or any((it.text or "").lstrip("('").startswith("[") for it in series.iter("{*}f"))  # another file's


def _tables(all_series: list[Any]) -> Iterator[str]:
    """Series that have the same categories share a table. One that names none has those of the first."""
    groups: defaultdict[tuple[tuple[int, tuple[str, ...]], ...], list[tuple[str, Points]]] = defaultdict(list)
    for series in all_series:
        categories = tuple(_categories(series).items()) or next(iter(groups), ())
        groups[categories].append((" ".join(_text(it) for it in series.iterfind("{*}tx")), _values(series)))
    for categories, columns in groups.items():
        names, blank = dict(categories), ("",) * max((len(it) for _, it in categories), default=0)
        rows = [[*blank, *(name for name, _ in columns)]]
        for place in sorted({*names, *(place for _, values in columns for place in values)}):
            rows.append([*names.get(place, blank), *(values.get(place, "") for _, values in columns)])
        cells = ("".join(f"<td>{escape(it)}</td>" for it in row) for row in rows if any(row))
        yield f"<table>{''.join(f'<tr>{it}</tr>' for it in cells)}</table>"


def _categories(series: Any) -> dict[int, tuple[str, ...]]:
    """The file has the innermost level first, and names a wider one only where it starts."""
    levels = [_in_order(it) for it in series.iterfind("*/*/*/{*}lvl")]
    inner, *outer = levels or [_points(series, "cat")]
    names, wider = {}, [""] * len(outer)
    for place in sorted({*inner}.union(*outer)):
        wider = [level.get(place, last) for level, last in zip(reversed(outer), wider, strict=True)]
        names[place] = (*wider, inner.get(place, ""))
    return names


def _values(series: Any) -> Points:
    """A bubble's size and the words of a point's own label follow its value in brackets."""
    codes = (it.find("{*}numFmt") for it in _labels(series)[:1] if _is_on(it, "showVal"))
    code = next((it.get("formatCode") for it in codes if it is not None and it.get("sourceLinked") not in _ON), None)
    typed = {_place(it.find("{*}idx"), "val"): _text(it.find("{*}tx")) for it in series.iterfind("*/{*}dLbl[{*}tx]")}
    from_cells = [_in_order(it) for it in series.iterfind(".//{*}datalabelsRange/{*}dlblRangeCache")]
    values = _points(series, "val", code)
    for extras in (_points(series, "bubbleSize"), *from_cells, typed):
        for place, extra in extras.items():
            if extra and extra != values.get(place):
                values[place] = f"{values.get(place, '')} ({extra})".lstrip()
    return values


def _labels(series: Any) -> list[Any]:
    return [*series.iterfind("{*}dLbls"), *series.getparent().iterfind("{*}dLbls")]


def _is_on(holder: Any, name: str) -> bool:
    return any(it.get("val", "1") in _ON for it in holder.iterfind(f"{{*}}{name}"))


def _points(series: Any, name: str, code: str | None = None) -> Points:
    names = {"cat": ("cat", "xVal"), "val": ("val", "yVal")}.get(name, (name,))
    if (holder := next(series.iterchildren(*(f"{{*}}{it}" for it in names)), None)) is None:
        return {}
    points, numbers = _in_order(holder), {}
    for cache in holder.iter("{*}numCache", "{*}numLit"):
        for point in cache.iterfind("{*}pt"):
            if _is_number(text := points[_place(point)]):
                own = code or point.get("formatCode") or cache.findtext("{*}formatCode")
                numbers[_place(point)] = (float(text), own or number_formats.GENERAL)
    shown = zip(numbers, number_formats.formatted(list(numbers.values())), strict=True)
    return points | {place: text for place, text in shown if text}


def _in_order(holder: Any) -> Points:
    return {_place(it): it.findtext("{*}v") or "" for it in holder.iter("{*}pt")}


def _place(element: Any, name: str = "idx") -> int:
    text = "" if element is None else element.get(name, "")
    return int(text) if text.isdecimal() else 0


def _text(holder: Any) -> str:
    """A field such as [VALUE] repeats what the table has."""
    pieces = []
    for it in holder.iter("{*}p", "{*}br", "{*}t", "{*}v"):
        is_field = it.getparent().tag.endswith("}fld") and (it.text or "").startswith("[")
        pieces.append("" if is_field else it.text or "" if it.tag.endswith("}t") else f" {(it.text or '').strip()}")
    return " ".join("".join(pieces).split()).strip(",; ")


def _is_number(text: str) -> bool:
    try:
        return isfinite(float(text))
    except ValueError:
        return False
