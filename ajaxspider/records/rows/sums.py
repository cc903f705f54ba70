"""Finds the lines of a table that only add up its other lines."""

import re

from ajaxspider.page.elements import Element
from ajaxspider.records.amounts import amount_in
from ajaxspider.records.rows.row import Row

_SUM = re.compile(r"\W*(?:(?:sub-?|grand )?totals?|sum(?:me|a)?|gesamt|totale|итого|[合总總小共]\s*[计計])\W*", re.I)


def without_sums(rows: list[Row], grid: list[list[Element]]) -> list[Row]:
    """A word raises the suspicion and the figures decide, since a firm may be called Total.

    The figures of a footer need not add up, as they may be those of all the list's pages.
    """
    if rows and _is_footer(rows[-1], grid):
        rows = rows[:-1]
    suspects = {row for row in rows if any(map(_SUM.fullmatch, row.texts[:2]))}
    if not suspects:
        return rows
    others = [row for row in rows if row not in suspects]
    sums: set[Row] = set()
    run: list[Row] = []
    for row in rows:
        if row in suspects:
            sums |= {row} if _adds_up(row, run) or _adds_up(row, others) else set()
            run = []
        else:
            run.append(row)
    return [row for row in rows if row not in sums]


def _is_footer(row: Row, grid: list[list[Element]]) -> bool:
    """A last line with a word across the first columns, and then only figures."""
    *others, last = grid
    is_wide = len(last) > 2 and last[0] is last[1] and all(line[0] is not line[1] for line in others if len(line) > 1)
    is_last = last[0] in row.cells.values()
    return is_wide and is_last and len(others) > 1 and len(row.texts) > 1 and all(map(amount_in, row.texts[1:]))


def _adds_up(row: Row, parts: list[Row]) -> bool:
    figures = [_figures(it) for it in parts]
    return any(
        total and abs(sum(it.get(path, 0) for it in figures) - total) <= abs(total) / 1000  # the parts may be rounded
        for path, total in _figures(row).items()
    )


def _figures(row: Row) -> dict[str, float]:
    """Any decimal mark will do, as long as it is the same for all."""
    return {leaf.path: amount.value(".") or 0 for leaf in row.leaves if (amount := amount_in(leaf.text))}
