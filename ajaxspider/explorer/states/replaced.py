"""Tells the served lines that a script replaced, such as a masked address, from those that it only took away."""

from collections import defaultdict
from collections.abc import Container, Iterable
from difflib import SequenceMatcher

LONGEST_STAND_IN = 100  # characters; a served line that is this much longer than its successor held more
COMPARED = 300  # characters of a line
ALIKE = 0.6
REACH = 3  # lines within which a successor is looked for


def replaced_lines(served: list[str], rendered: Iterable[str]) -> set[str]:
    """The served lines in whose place the browser showed another. Both are in reading order."""
    rendered = list(rendered)
    successors = _gaps(rendered, set(served))
    replaced = set()
    for anchor, gone in _gaps(served, set(rendered)).items():
        new = successors.get(anchor, [])
        is_one_for_one = len(gone) == len(new) and len(gone) < len(served)
        start = 0
        for place, line in enumerate(gone):
            if is_one_for_one and len(line) < LONGEST_STAND_IN and not _is_cut(line, new[place]):
                replaced.add(line)
                continue
            near = range(place, place + 1) if is_one_for_one else range(start, min(start + REACH, len(new)))
            if (found := next((it for it in near if _is_successor(line, new[it])), None)) is not None:
                replaced.add(line)
                start = found + 1
    return replaced


def _gaps(lines: list[str], shared: Container[str]) -> dict[str, list[str]]:
    """The lines that are not shared, by the last shared line before them."""
    gaps, anchor = defaultdict(list), ""
    for line in dict.fromkeys(lines):
        if line in shared:
            anchor = line
        else:
            gaps[anchor].append(line)
    return gaps


def _is_successor(old: str, new: str) -> bool:
    return not _is_cut(old, new) and SequenceMatcher(None, old[:COMPARED], new[:COMPARED], False).ratio() >= ALIKE


def _is_cut(old: str, new: str) -> bool:
    has_ellipsis = any(new.count(mark) > old.count(mark) for mark in ("…", "..."))
    return has_ellipsis or len(old) > len(new) + LONGEST_STAND_IN
