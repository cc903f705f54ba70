"""One page as the report shows it when it is opened."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row

from ajaxspider.page.exploration import Event
from ajaxspider.politeness.secrets import masked
from ajaxspider.terminal import counted

View = dict[str, Any]
Rows = Sequence[Row[Any]]


def engine_of(page: Row[Any]) -> str:
    return "no browser" if page.engine == "none" else str(page.engine)


def facts_of(page: Row[Any], refused: int) -> list[str]:
    facts = [page.status and f"HTTP {page.status}", engine_of(page)]
    if page.engine != "none":
        facts += [counted(page.actions, "action"), counted(page.requests, "request"), f"{page.seconds:.1f} s"]
    ending = f"{page.stop_reason}: {masked(page.detail)}" if page.detail else page.stop_reason
    facts += [f"{name}: {value}" for name, value in (page.search or {}).items()]
    return [fact for fact in (*facts, refused and f"{refused:,} refused", ending) if fact]


def graph_of(page: Row[Any], states: Rows, edges: Rows) -> View:
    # A state without text has no row, but edges may lead through it.
    ends = {0, *(edge.source for edge in edges), *(edge.target for edge in edges)}
    nodes = {index: {"url": page.url, "text": "", "characters": 0, "events": []} for index in ends}
    nodes |= {state.state_index: {name: getattr(state, name) for name in nodes[0]} for state in states}
    actions = (str(Event(edge.type, edge.label, edge.selector, edge.times)) for edge in edges)
    return {
        "states": [{"index": index, **nodes[index], "url": masked(nodes[index]["url"])} for index in sorted(nodes)],
        "edges": [
            {"source": edge.source, "target": edge.target, "action": action}
            for edge, action in zip(edges, actions, strict=True)
        ],
    }
