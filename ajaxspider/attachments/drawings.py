"""Charts and SmartArt diagrams, whose values anydoc would part from their labels.

Each is swapped for one that holds only a mark, and its own HTML later takes the mark's place.
"""

import re
from collections import defaultdict
from html import escape
from typing import Any

from ajaxspider.attachments import charts, marks
from ajaxspider.attachments.contents import Pieces

PARTS = re.compile(r"\w+/(?:\w+/)?(?:charts/chart\w*|diagrams/data\d*)\.xml")
_SCHEMAS = "http://schemas.openxmlformats.org/drawingml/2006"
_STAND_INS = {
    "chartSpace": f'<chartSpace xmlns="{_SCHEMAS}/chart"><chart><title><tx>%s</tx></title></chart></chartSpace>',
    "dataModel": f'<dataModel xmlns="{_SCHEMAS}/diagram"><ptLst><pt><t>%s</t></pt></ptLst></dataModel>',
}
_MARK = f"{marks.DRAWING}(\\d+){marks.DRAWING}"
_PLACE = re.compile(f"<ul><li><p>{_MARK}</p></li></ul>|<p>{_MARK}</p>|{_MARK}")


class Drawings:
    def __init__(self, trees: dict[str, Any]) -> None:
        self.stand_ins: dict[str, bytes] = {}
        self._html: list[str] = []
        self._placed: set[int] = set()
        for name in sorted(filter(PARTS.fullmatch, trees)):
            if (kind := trees[name].tag.rpartition("}")[2]) in _STAND_INS:
                mark = f'<p xmlns="{_SCHEMAS}/main"><r><t>{marks.DRAWING}{len(self._html)}{marks.DRAWING}</t></r></p>'
                self.stand_ins[name] = (_STAND_INS[kind] % mark).encode()
                is_chart = kind == "chartSpace"
                self._html.append(charts.as_html(trees[name], name[:3] == "xl/") if is_chart else _outline(trees[name]))

    def placed_in(self, pieces: Pieces) -> Pieces:
        return (_PLACE.sub(self._place, it) if isinstance(it, str) and marks.DRAWING in it else it for it in pieces)

    def unplaced(self) -> list[str]:
        return list(dict.fromkeys(html for number, html in enumerate(self._html) if number not in self._placed))

    def _place(self, found: re.Match[str]) -> str:
        self._placed.add(number := int(found[found.lastindex or 0]))
        return "".join(self._html[number : number + 1])


def _outline(diagram: Any) -> str:
    """Nested lists, as in the program's own pane of the diagram's text. The file has its points in any order."""
    points = {it.get("modelId"): it for it in diagram.iterfind("{*}ptLst/{*}pt") if it.get("type") != "pres"}
    below = defaultdict[str | None, list[str]](list)
    links = (it for it in diagram.iterfind("{*}cxnLst/{*}cxn") if it.get("type", "parOf") == "parOf")
    for link in sorted(links, key=lambda it: it.get("srcOrd", "").zfill(9)):
        below[link.get("srcId")] += (link.get(it) for it in ("parTransId", "destId", "sibTransId"))

    def items(name: str | None) -> str:
        if (point := points.pop(name, None)) is None:
            return ""
        lines = ("".join(it.text or " " for it in line.iter("{*}t", "{*}br")) for line in point.iterfind("{*}t/{*}p"))
        text, inner = " ".join(escape(it) for it in lines if it.strip()), "".join(map(items, below[name]))
        return f"<li>{text}{inner and f'<ul>{inner}</ul>'}</li>" if text else inner

    html = "".join(map(items, sorted(points, key=lambda name: points[name].get("type") != "doc")))
    return html and f"<ul>{html}</ul>"
