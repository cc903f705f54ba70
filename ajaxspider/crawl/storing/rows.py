"""Turn items and explorations into what the store writes."""

from typing import Any

import msgspec
from itemadapter import ItemAdapter

from ajaxspider.items import PageItem
from ajaxspider.page.exploration import COMPLETE, Exploration
from ajaxspider.store.bulk import digest, storable
from ajaxspider.store.pages import CHARACTERS, MEASURES, PageState, Visit
from ajaxspider.store.records import Record


def page_state(item: PageItem) -> PageState:
    """Every value is coerced here, since a row that the database refused would stop the crawl."""
    return PageState(
        page_url=storable(str(item.page_url)),
        index=min(max(int(item.state), 0), 2**31 - 1),
        url=str(item.url),
        title=str(item.title or ""),
        text=storable(str(item.text or "")),
        events=[str(event) for event in item.events],
        stop_reason=str(item.stop_reason),
    )


def visit(page: Exploration) -> Visit | None:
    """None for an error page, which must not replace what an earlier visit found."""
    complete = page.stop_reason in COMPLETE
    if complete and page.status >= 400:
        return None
    columns = {name: getattr(page, name) for name in ("stop_reason", *MEASURES, *CHARACTERS) if name != "state_count"}
    return Visit(
        page.url,
        columns | {"title": page.states[0].title if page.states else "", "state_count": len(page.states)},
        [{"source": edge.source, "target": edge.target, **msgspec.structs.asdict(edge.event)} for edge in page.edges],
        [msgspec.structs.asdict(refusal) for refusal in page.refusals],
        frozenset(state.index for state in page.states if state.text) if complete else None,
    )


def record(item: Any) -> Record:
    fields = ItemAdapter(item).asdict()
    kind = fields.pop("_type", None) or ("item" if type(item) is dict else type(item).__name__)
    if "_key" in fields:
        parts = [fields.pop("_key")]
    else:
        parts = [fields.get(name) for name in getattr(type(item), "key_fields", ())]
    data = as_json(fields)
    if all(part is None or part == "" for part in parts):
        # Items whose key is missing would otherwise all overwrite each other.
        key = digest(as_text(data))
    else:
        key = str(parts[0]) if len(parts) == 1 and isinstance(parts[0], str | int) else as_text(as_json(parts))
    return Record(storable(str(kind)), storable(key), data)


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
