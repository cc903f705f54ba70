"""The part of a text that best shows why it matched."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from ajaxspider.store.search.query import Term, composed

WIDTH = 120
LEAD = 30
MAX_PLACES = 100  # occurrences of one term that are considered


@dataclass(frozen=True)
class Snippet:
    text: str
    highlights: tuple[tuple[int, int], ...]  # where each match starts and ends in ``text``


def snippet_of(text: str, terms: Sequence[Term]) -> Snippet:
    text = " ".join(composed(text).split())
    found = sorted(
        (*match.span(), term.text) for term in terms for match in islice(term.pattern.finditer(text), MAX_PLACES)
    )

    def terms_near(place: tuple[int, int, str]) -> int:
        return len({term for start, end, term in found if start >= place[0] and end <= place[0] + WIDTH - LEAD})

    first, last, _ = max(found, key=terms_near, default=(0, 0, ""))
    start = max(0, first - LEAD)
    end = max(start + WIDTH, last)
    # Cut between words where there are any.
    if start and " " in text[start:first]:
        start = text.index(" ", start) + 1
    if end < len(text):
        space = text.rfind(" ", max(last, end - LEAD), end)
        end = space if space >= 0 else end
    opening, closing = "…" if start else "", "…" if end < len(text) else ""
    shift = len(opening) - start
    spans = sorted(match.span() for term in terms for match in term.pattern.finditer(text, start, end + 1))
    highlights = merged([(left + shift, right + shift) for left, right in spans if right <= end])
    return Snippet(opening + text[start:end] + closing, highlights)


def merged(spans: list[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)
