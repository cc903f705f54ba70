"""Turn items and explorations into what the store writes."""

from dataclasses import replace
from typing import Any

import msgspec
from itemadapter import ItemAdapter

from ajaxspider.crawl.storing.origin import Origin, origin_of
from ajaxspider.items import PageItem
from ajaxspider.page.exploration import COMPLETE, Exploration
from ajaxspider.politeness.secrets import masked
from ajaxspider.records.record import FoundRecord
from ajaxspider.store.bulk import digest, storable
from ajaxspider.store.pages import BROWSERS, CHARACTERS, MEASURES, PageKey, PageState, Visit
from ajaxspider.store.records import Record
from ajaxspider.store.states import AS_PLANNED
from ajaxspider.store.volatile import stable_data


def page_state(item: PageItem, origin: Origin | None = None) -> PageState:
    """Every value is coerced here, since a row that the database refused would stop the crawl."""
    variant, first_state = origin or origin_of(item)
    return PageState(
        page_url=storable(str(item.page_url)),
        index=min(first_state + max(int(item.state), 0), 2**31 - 1),
        url=str(item.url),
        title=str(item.title or ""),
        text=storable(str(item.text or "")),
        events=[str(event) for event in item.events],
        stop_reason=str(item.stop_reason),
        variant=variant,
        search=as_json(dict(item.search or {})) or None,
        hidden_text=storable(str(item.hidden_text or "")),
    )


def instalment_states(page: Exploration, variant: str) -> list[PageState]:
    """The states of a page that is still being explored, for which no callback has run yet."""
    items = (
        PageItem(
            it.url, it.title, it.text, page.url, it.index, list(map(str, it.events)), page.stop_reason, page.search
        )
        for it in page.states
        if it.text
    )
    return [replace(page_state(item, Origin(variant, page.first_state)), is_instalment=True) for item in items]


def visit(page: Exploration, variant: str = "", goes_on: bool = False) -> Visit | None:
    """None for an error page, which must not replace what an earlier visit found."""
    complete = page.stop_reason in COMPLETE
    if complete and page.status >= 400:
        return None
    first = page.first_state
    partial = bool(goes_on or first or page.doubts or page.caught_up or page.stop_reason not in AS_PLANNED)
    is_whole = complete and not partial
    columns = {name: getattr(page, name) for name in ("stop_reason", *MEASURES, *CHARACTERS) if name != "state_count"}
    columns |= {
        "title": page.states[0].title if page.states else "",
        "detail": masked(page.detail),
        "state_count": first + len(page.states),
        "search": page.search or None,
        "doubts": [{"cause": doubt.cause, "evidence": masked(doubt.evidence)} for doubt in page.doubts] or None,
        # In a list, because SQLite would take the quotes off a bare string.
        "way_back": None if page.way_back is None else [page.way_back],
        "partial": partial,
        "rendered": page.engine in BROWSERS and (goes_on or page.script_characters + page.action_characters > 0),
        "whole_characters": sum(len(state.text) for state in page.states) if is_whole else 0,
    }
    edges = [
        {"source": first + edge.source, "target": first + edge.target, **msgspec.structs.asdict(edge.event)}
        for edge in page.edges
    ]
    refusals = [msgspec.structs.asdict(refusal) for refusal in page.refusals]
    texts = {first + state.index: state.text for state in page.states}
    return Visit(PageKey(storable(page.url), variant), columns, edges, refusals, texts, is_whole, first)


def record(item: Any) -> Record:
    fields = ItemAdapter(item).asdict()
    own_kind = item.kind if isinstance(item, FoundRecord) else "item" if type(item) is dict else type(item).__name__
    kind = storable(str(fields.pop("_type", None) or own_kind))
    if "_key" in fields:
        parts = [fields.pop("_key")]
    else:
        parts = [fields.get(name) for name in getattr(type(item), "key_fields", ())]
    data = as_json(fields)
    stored = data | {"url": masked(data["url"])} if isinstance(data.get("url"), str) else data
    if all(part is None or part == "" for part in parts):
        # Items whose key is missing would otherwise all overwrite each other.
        key, identity = digest(as_text(data)), data
    else:
        identity = as_json(parts)
        key = str(parts[0]) if len(parts) == 1 and isinstance(parts[0], str | int) else as_text(identity)
    may_move = stable_data(identity) != identity
    return Record(kind, storable(key), stored, digest(as_text([kind, stable_data(stored)])) if may_move else None)


def as_json(value: Any) -> Any:
    if value is None or type(value) in (int, float, bool):
        return value
    if isinstance(value, dict):
        return {storable(str(key)): as_json(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(entry) for entry in value]
    if isinstance(value, set | frozenset):
        return sorted(map(as_json, value), key=as_text)
    return storable(msgspec.to_builtins(value, enc_hook=str, str_keys=True))


def as_text(value: Any) -> str:
    return msgspec.json.encode(value, order="sorted").decode()
