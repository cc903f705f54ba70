"""Learns which fields of a call's replies the page shows, which it makes links of, and what the replies are like."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, Literal

from msgspec.structs import replace

from ajaxspider.direct.answers import BODY, Answer, Row
from ajaxspider.direct.content import as_fragment, filled_fields, link_from
from ajaxspider.direct.recipe import LinkPattern, Shape
from ajaxspider.direct.samples import Sample, letters
from ajaxspider.page.exploration import Link
from ajaxspider.politeness.secrets import masked

SHOWN_TEXT = 0.5  # of a field's letters
SHOWN_FIGURES = 0.9  # of its values, since a small figure is often on a page by chance
LINKED = 0.8  # of its values
LONG_TEXT = 12  # letters; a row with such a text that is not on the page was left out on purpose
MAX_LINKS_TRIED = 20

Seen = list[tuple[Sample, Answer]]
Values = list[tuple[Sample, Any]]

_MARKUP = re.compile(r"<[a-zA-Z/][^<>]*>|&#?\w+;")


def shape_of(seen: Seen, is_paged: bool) -> Shape:
    values: defaultdict[str, Values] = defaultdict(list)
    outside = {name for _, answer in seen for name in answer.rows[0].fields}
    for sample, answer in seen:
        for row in answer.rows:
            for name, value in () if row.path.endswith(">") else row.fields.items():
                if type(value) in (str, int, float) and value != "":
                    values[name].append((sample, value))
    shown = {}
    for name, found in values.items():
        is_pager_figure = is_paged and name in outside and not isinstance(found[0][1], str)
        if not is_pager_figure and (form := _form_shown(found)):
            shown[name] = form
    first, *others = (answer.rows[0].fields for _, answer in seen)
    constants = {
        name: value
        for name, value in first.items()
        if name not in shown and all(name in other and other[name] == value for other in others)
    }
    longest: Counter[str] = Counter()
    for _, answer in seen:
        longest |= answer.sizes
    rows = (row for sample, answer in seen for row in answer.rows if not _was_left_out(row, shown, sample))
    filled = frozenset(name for row in rows for name in filled_fields(row))
    return Shape(shown, tuple(_link_patterns(values)), filled, constants, dict(longest))


def _form_shown(values: Values) -> Literal["text", "html"] | None:
    if not any(isinstance(value, str) for _, value in values):
        figures = [sample.text.has(value) for sample, value in values if value]
        return "text" if figures and sum(figures) >= SHOWN_FIGURES * len(figures) else None
    as_text = _share([(sample, str(value)) for sample, value in values])
    if any(_MARKUP.search(str(value)) for _, value in values):
        lines = [(sample, line.text) for sample, value in values for line in as_fragment("", str(value)).lines]
        if _share(lines) > max(as_text, SHOWN_TEXT):
            return "html"
    return "text" if as_text >= SHOWN_TEXT else None


def _share(texts: list[tuple[Sample, str]]) -> float:
    sizes = [(len(letters(text)), sample.text.has(text)) for sample, text in texts]
    return sum(size for size, is_shown in sizes if is_shown) / max(1, sum(size for size, _ in sizes))


def _was_left_out(row: Row, shown: dict[str, Literal["text", "html"]], sample: Sample) -> bool:
    """Whatever marks such a row stays unknown, so that a page with one goes to the browser."""
    texts = [str(value) for name, value in row.fields.items() if shown.get(name) == "text" and name != BODY]
    longest = max(texts, key=len, default="")
    return bool(row.path) and len(letters(longest)) >= LONG_TEXT and not sample.text.has(longest)


def _link_patterns(values: dict[str, Values]) -> Iterator[LinkPattern]:
    for name, found in values.items():
        sample, value = max(found[:MAX_LINKS_TRIED], key=lambda each: len(str(each[1])))
        around = (url.rpartition(str(value)) for url in sample.links if str(value) in url)
        patterns = {LinkPattern(name, prefix, suffix): None for prefix, _, suffix in around}
        for pattern in [LinkPattern(name), *patterns][:MAX_LINKS_TRIED] if sample.links else ():
            if link_from(pattern, value, sample.document.url) not in sample.links:
                continue
            made = (page.links.get(link_from(pattern, it, page.document.url) or "") for page, it in found)
            if len(links := list(filter(None, made))) >= LINKED * len(found):
                yield replace(pattern, label=_common_label(links), hints=masked(links[0].hints))


def _common_label(links: list[Link]) -> str | None:
    """A count beside a verb, as in "Like 5", does not make it a title."""
    labels = Counter(re.sub(r"\d+", "1", link.text) for link in set(links))
    label, times = labels.most_common(1)[0]
    return label if times > 1 or len(labels) == 1 else None
