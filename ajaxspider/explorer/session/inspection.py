"""Takes a last look at a page, for the audit."""

import re
from collections import defaultdict
from collections.abc import Iterable

from ajaxspider.explorer.audit.evidence import Evidence
from ajaxspider.explorer.session.live_page import LivePage
from ajaxspider.page.control import Control
from ajaxspider.page.document import Document
from ajaxspider.page.dom import Line, Node
from ajaxspider.page.text import lines_of
from ajaxspider.words.vocabulary import Words

MAX_PLACEHOLDERS = 20
_ROW_COUNT = re.compile(r' aria-rowcount="(\d{1,9})"')
_TITLES = re.compile(r"h[1-6]|pre|li|tr|option|summary")


async def inspect(page: LivePage, document: Document, words: Words) -> Evidence:
    """The evidence that lies in the page itself."""
    # One that has gone before is not stuck: an endless list shows it again whenever the page is reloaded.
    lines = (line for line in lines_of(page.mirror.top) if line.text not in page.builder.passed)
    waiting = [line for line in lines if _waits(line, words)][:MAX_PLACEHOLDERS]
    visible = await page.shown([line.owner.id for line in waiting]) if waiting and not page.has_strayed else []
    grids = (node.attributes for node in page.mirror.nodes.values() if "aria-rowcount" in node.attributes)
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
        has_service_worker=page.has_service_worker,
    )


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
