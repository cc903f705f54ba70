"""Finds the JSON object behind a row or a page, which has its id, its keys and the whole of a text that is cut off."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

from ajaxspider.records.amounts import amount_in
from ajaxspider.records.data import Object, object_lists, scalars
from ajaxspider.records.leaves import Leaf
from ajaxspider.records.lines import LABELLED
from ajaxspider.records.totals import total_in_data
from ajaxspider.records.values import ELLIPSIS

ID = "id"  # the field for the site's own id
MAX_HOLDERS = 20  # a value that more objects have tells none of them

_PICTURE = re.compile(r"(?:https?:)?/\S+\.(?:jpe?g|png|webp|gif|avif|svg)(?:[?!@]\S*)?", re.IGNORECASE)


class Objects:
    """The objects in the JSON that one page fetched."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._objects: list[tuple[dict[str, str], int | None]] = []  # the values by key, and its list's total
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        self._known: set[tuple[tuple[str, str], ...]] = set()

    def add(self, documents: Iterable[Any]) -> list[list[Object]]:
        """Returns the objects that stand in one place of a document."""
        found = []
        for document in documents:
            total = total_in_data(document)
            for objects in object_lists([document]):
                found.append(objects)
                for entry in objects:
                    self._add({key: " ".join(str(value).split()) for key, value in scalars(entry)}, total)
        return found

    def _add(self, values: dict[str, str], total: int | None) -> None:
        if (content := tuple(values.items())) not in self._known:
            self._known.add(content)
            for text in set(values.values()):
                self._holders[text].append(len(self._objects))
            self._objects.append((values, total))

    def has(self, texts: Iterable[str]) -> bool:
        """Whether most of these words came from the data."""
        found = [text in self._holders and any(map(str.isalpha, text)) for text in texts]
        return 2 * sum(found) > len(found)

    def complete_all(self, rows: list[list[Leaf]]) -> int | None:
        """Completes the rows of a list. Where most share their object, as a log's entries do, its id is not theirs."""
        sizes = list(map(len, rows))
        totals = list(map(self.complete, rows))
        with_id = [it for it, size in zip(rows, sizes, strict=True) if len(it) > size and it[-1].path == "@id"]
        counts = Counter(leaves[-1].text for leaves in with_id)
        if 2 * sum(count for count in counts.values() if count > 1) > len(with_id) and _differ_in_words(with_id):
            for leaves in with_id:
                leaves.pop()
        return max(filter(None, totals), default=None)

    def complete(self, leaves: list[Leaf]) -> int | None:
        """Gives the leaves their keys, and adds the id. Returns the total that the object's list states."""
        weights: Counter[int] = Counter()
        for text in {_value(leaf) for leaf in leaves}:
            if len(holders := self._holders.get(text, ())) <= MAX_HOLDERS:
                weights.update(dict.fromkeys(holders, min(len(text.encode()), 40)))
        if not weights or (most := max(weights.values())) < 6:
            return None
        # An envelope holds the values of the object in it too, under longer keys.
        best = [self._objects[number] for number, weight in weights.items() if weight == most]
        values, total = min(best, key=lambda it: sum(key.count(".") for key in it[0]))
        for leaf in leaves:
            if leaf.text and leaf.role != "declared":
                _name(leaf, values)
        # A picture that was never loaded may have left no trace in the markup.
        for key, value in values.items():
            if _PICTURE.fullmatch(value):
                with suppress(ValueError):
                    link = urljoin(self._url, value)
                    leaves[:] = [it for it in leaves if it.link != link or it.text]
                    leaves.append(Leaf(f"@{key}", "", "image", link))
        ids = {_id_in(values)} | {own[ID] for own, _ in best if ID in own}
        if len(ids) == 1 and (own_id := ids.pop()) and all(leaf.key != ID for leaf in leaves):
            leaves.append(Leaf("@id", own_id, "declared", key=ID))
        return total


def _differ_in_words(rows: list[list[Leaf]]) -> bool:
    """Whether rows with one id mostly do. Those that were drawn again with other figures are still one thing."""
    words = {(leaves[-1].text, *(re.sub(r"[\d\W]", "", it.text) for it in leaves if not it.within)) for leaves in rows}
    return len(words) > 1.5 * len({leaves[-1].text for leaves in rows})


def _value(leaf: Leaf) -> str:
    found = LABELLED.match(leaf.text) if not leaf.link else None
    return " ".join(leaf.text[found.end() if found else 0 :].split())


def _name(leaf: Leaf, values: dict[str, str]) -> None:
    text, amount = _value(leaf), amount_in(leaf.text)
    start = ELLIPSIS.sub("", text)
    figure = None if amount is None or len(amount.prefix + amount.suffix) > 12 else amount.value()
    for key, value in values.items():
        is_whole = start != text and len(start) > 3 and value.startswith(start) and "<" not in value
        if is_whole or value == text or (figure is not None and value.removesuffix(".0") == str(figure)):
            leaf.key = key
            leaf.text = value if is_whole else leaf.text
            return


def _id_in(values: dict[str, str]) -> str:
    """Under "id", or under a first key such as "goodsId"."""
    first = next(iter(values))
    own = [key for key in values if key.lower() in (ID, "_id", "uuid")]
    return values[own[0]] if own else values[first] if re.fullmatch(r"\w+(?:Id|ID|_id)", first) else ""
