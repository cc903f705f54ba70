"""Finds the rows that a page fetched and never showed, though it showed others of the same list."""

import re
from typing import Any

from w3lib.html import remove_tags, replace_entities

from ajaxspider.explorer.audit.lists import RowList, Shown

LEAST_SHOWN = 3  # rows; fewer may be on the page by chance
_STATUS = re.compile(r"delet|remov|hid|visib|status|state|spam|draft|publish|approv|block", re.IGNORECASE)


def unshown_rows(row_list: RowList, shown: Shown) -> list[str]:
    """Each as a line of the fields that the page shows of the others."""
    seen: list[Any] = []
    missing: list[Any] = []
    for row in row_list.rows:
        verdict = shown.has(texts[0]) if (texts := row_list.texts(row)) else None
        if verdict is not None:
            (seen if verdict else missing).append(row)
    if len(seen) < LEAST_SHOWN or not missing:
        return []
    flags = _common_flags(seen)
    wanted = [row for row in missing if all(isinstance(row, dict) and row.get(name) == flags[name] for name in flags)]
    return [" | ".join(map(_plain, row_list.texts(row))) for row in wanted if not _has_own_flag(row, seen[0])]


def _common_flags(rows: list[Any]) -> dict[str, Any]:
    """What all the shown rows say of their status. A row that says otherwise is held back on purpose."""
    if not all(isinstance(row, dict) for row in rows):
        return {}
    flags = {name: value for name, value in rows[0].items() if _STATUS.search(name)}
    return {name: value for name, value in flags.items() if all(row.get(name) == value for row in rows)}


def _has_own_flag(row: Any, shown_row: Any) -> bool:
    """Such as "deleted": true, where the other rows say nothing."""
    is_object = isinstance(row, dict) and isinstance(shown_row, dict)
    return is_object and any(value and name not in shown_row and _STATUS.search(name) for name, value in row.items())


def _plain(value: str) -> str:
    return " ".join(replace_entities(remove_tags(value)).replace("\0", "").split())
