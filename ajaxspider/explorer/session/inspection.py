"""Takes a last look at a page, for the audit."""

import re
from collections import defaultdict
from collections.abc import Iterable

from ajaxspider.explorer.audit.audit import BARE_PAGE
from ajaxspider.explorer.audit.evidence import Evidence
from ajaxspider.explorer.session.live_page import LivePage
from ajaxspider.page.control import Control
from ajaxspider.page.document import Document
from ajaxspider.page.dom import Line, Node
from ajaxspider.page.text import lines_of
from ajaxspider.page.view import HIDDEN
from ajaxspider.site.signs import is_mount_point
from ajaxspider.words.vocabulary import Words

MAX_PLACEHOLDERS = 20
LARGE_CANVAS = 400  # pixels wide
_MENUS = frozenset({"header", "nav", "footer", "aside"})
_ROW_COUNT = re.compile(r' aria-rowcount="(\d{1,9})"')
_TITLES = re.compile(r"h[1-6]|pre|li|tr|option|summary")


async def inspect(page: LivePage, document: Document, words: Words) -> Evidence:
    """The evidence that lies in the page itself."""
    # One that has gone before is not stuck: an endless list shows it again whenever the page is reloaded.
    lines = (line for line in lines_of(page.mirror.top) if line.text not in page.builder.passed)
    waiting = [line for line in lines if _waits(line, words)][:MAX_PLACEHOLDERS]
    visible = await page.shown([line.owner.id for line in waiting]) if waiting and not page.has_strayed else []
    grids = (node.attributes for node in page.mirror.nodes.values() if "aria-rowcount" in node.attributes)
    is_bare = _is_bare(page)
    empty = (node for node in page.mirror.nodes.values() if not node.children and HIDDEN not in node.view)
    return Evidence(
        document.url,
        page.builder.lines_seen,
        document.text,
        fruitful_steps=page.fruitful_steps,
        links=page.builder.links_seen,
        longest_list=page.builder.longest_list,
        declared_rows=max((int(found[1]) for grid in grids if (found := _ROW_COUNT.search(grid))), default=0),
        page_numbers=_page_numbers(page.controls.present.values()),
        placeholders=[line.text for line in waiting if line.owner.id in visible],
        errors=page.errors,
        undefined=_empty(page, page.undefined),
        is_bare=is_bare,
        has_canvas=is_bare and any(map(_is_large_canvas, page.mirror.nodes.values())),
        empty_mounts=[f"{it.get('id') or ''} {it.get('class') or ''}" for it in empty if is_mount_point(it)],
        has_service_worker=page.has_service_worker,
    )


def _is_bare(page: LivePage) -> bool:
    size, present = 0, set()
    for line in lines_of(page.mirror.top):
        present.add(line.text)
        node: Node | None = line.owner
        while node and node.tag not in _MENUS and node.tag != "h1":
            node = node.parent
        if (size := size + len(line.text) * (node is None)) >= BARE_PAGE:
            return False
    return size + sum(len(text) for text in page.builder.lines_seen if text not in present) < BARE_PAGE


def _is_large_canvas(node: Node) -> bool:
    width = node.get("width") or "" if node.tag == "canvas" and HIDDEN not in node.view else ""
    return width.isdecimal() and int(width[:6]) >= LARGE_CANVAS


def _empty(page: LivePage, tags: list[str]) -> list[str]:
    """Angular's elements are never defined, and are filled all the same."""
    nodes = page.mirror.nodes.values() if tags else ()
    filled = {node.tag for node in nodes if any(isinstance(child, Node) for child in node.children)}
    return [tag for tag in tags if tag not in filled]


def _waits(line: Line, words: Words) -> bool:
    """A manual may have a chapter, a link or an example that is called "Loading"."""
    if len(line.text) > 60 or "{{" in line.text or _TITLES.fullmatch(line.owner.tag):
        return False
    has_link = any(isinstance(child, Node) and child.tag in ("a", "code") for child in line.owner.children)
    return not has_link and words.is_placeholder(line.text)


def _page_numbers(controls: Iterable[Control]) -> list[int]:
    """Those of a pager such as 1 2 3 … 20. A calendar's days leave no gap."""
    groups: defaultdict[str, set[int]] = defaultdict(set)
    for control in controls:
        if control.label.isdecimal() and len(control.label) < 7 and not control.href and control.event == "click":
            groups[control.group].add(int(control.label))
    pagers = (it for it in groups.values() if {2, 3} <= it and len(it) < 15 and max(it) > len(it) + 2)
    return [number for pager in pagers for number in pager]
