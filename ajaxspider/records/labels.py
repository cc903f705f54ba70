"""Learns which texts of a template are labels: those that its outlines repeat before their values."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ajaxspider.page.elements import Element
from ajaxspider.records.leaves import Leaf
from ajaxspider.records.lines import ENUMERATOR, LABELLED
from ajaxspider.records.markup import Markup, letters, width
from ajaxspider.records.outline import Outliner

MARKED_SHARE = 0.3  # of the outlines with a text in that place. With a colon, a few labels may take turns there.
BARE_SHARE = 0.9
MAX_LONE_VALUE = 120  # in letters; on a page with no other to compare, a longer line in a text is a sentence

_PADDING = re.compile(r"(?<=[\u2e80-\u9fff])\s+(?=[\u2e80-\u9fff])")


def label_in(text: str) -> str:
    """Without its number, its colon, and the spaces that pad a Chinese label to the width of others."""
    text = re.sub(f"^{ENUMERATOR}(?=\\D)", "", text)
    return _PADDING.sub("", " ".join(text.strip(":： \u3000\xa0*•·-【】[]").split()))


class Labels:
    """The labels of one template."""

    def __init__(self, samples: Sequence[Sequence[Leaf]]) -> None:
        self._size = len(samples)
        self._counts: Counter[str] = Counter()  # of outlines
        self._filled: Counter[str] = Counter()  # outlines that have a leaf at the path
        by_kind: defaultdict[str, list[list[str]]] = defaultdict(list)
        for leaves in samples:
            found = defaultdict(list)
            for leaf in leaves:
                if label := _offered(leaf):
                    found[leaf.kind].append(label)
            self._counts.update({label for labels in found.values() for label in labels})
            self._filled.update({leaf.path for leaf in leaves})
            for kind, labels in found.items():
                by_kind[kind].append(labels)
        self._sheets = {kind for kind, lists in by_kind.items() if self._is_sheet(lists)}

    def _is_sheet(self, lists: list[list[str]]) -> bool:
        """Whether alike siblings each have a label. Then one that no other outline has is a label too."""
        labels = [label for own in lists for label in own]
        if len(labels) < 2 * len(lists) or 4 * sum(len(set(own)) for own in lists) < 3 * len(labels):
            return False
        return self._size == 1 or 2 * sum(self._counts[label] > 1 for label in labels) > len(labels)

    def applied(self, leaves: Sequence[Leaf]) -> Iterator[Leaf]:
        """The values, each with its label if it has one. Those that share a label are joined."""
        position = 0
        while position < len(leaves):
            leaf = leaves[position]
            position += 1
            if not (label := _offered(leaf)) or not self._is_label(label, leaf):
                yield leaf
            elif leaf.span:
                yield from _joined(label, leaf, leaves[position : position + leaf.span])
                position += leaf.span
            elif (found := LABELLED.match(leaf.text)) and leaf.text[found.end() :].strip("[【(（"):
                yield replace(leaf, text=leaf.text[found.end() :], label=label, is_term=True)

    def _is_label(self, label: str, leaf: Leaf) -> bool:
        count, is_marked = self._counts[label], leaf.is_term or not leaf.span
        if leaf.within == "prose" and not leaf.span:
            return 2 * count >= self._size and (count > 1 or (self._size == 1 and width(leaf.text) < MAX_LONE_VALUE))
        if leaf.within == "sidebar" and self._size == 1:
            return False  # only other pages can tell the subject's facts from the site's
        if leaf.kind in self._sheets:
            return is_marked or self._size > 1 or leaf.within == "sheet"
        if self._size == 1:
            return is_marked
        return count > 1 and count >= (MARKED_SHARE if is_marked else BARE_SHARE) * self._filled[leaf.path]


def _offered(leaf: Leaf) -> str:
    """What its label would be. A title or a link with a colon in it has none."""
    if leaf.span:
        return label_in(leaf.text)
    if leaf.label or leaf.link or leaf.role not in ("text", "struck"):
        return ""
    return label_in(found[1]) if (found := LABELLED.match(leaf.text)) else ""


def _joined(label: str, term: Leaf, leaves: Sequence[Leaf]) -> Iterator[Leaf]:
    texts = [leaf for leaf in leaves if leaf.text and (leaf.within != "prose" or term.within == "prose")]
    current = [leaf for leaf in texts if leaf.role != "struck"] or texts
    if current:
        are_lines = len({leaf.kind for leaf in current}) == 1 or any(leaf.role == "prose" for leaf in current)
        text = ("\n" if are_lines else " ").join(leaf.text for leaf in current)
        links = {leaf.link for leaf in current} - {""}
        link = links.pop() if len(links) == 1 else ""
        yield replace(current[0], text=text, link=link, label=label, span=0, is_term=term.is_term)
    if current is not texts:
        yield from (leaf for leaf in texts if leaf.role == "struck")
    yield from (leaf for leaf in leaves if leaf.role == "image")


def values_beside(label: str, element: Element) -> Iterator[str]:
    """What stands after this label, in the same line, the next cell or the next element."""
    leaves = Outliner(Markup("", ""), (), is_page=False).read([element])
    wanted = letters(label)
    for position, leaf in enumerate(leaves, 1):
        if letters(leaf.text) == wanted:
            value = leaves[position : position + (leaf.span or 1)]
            yield from (it.text for it in _joined(label, leaf, value) if it.label)
        elif (found := LABELLED.match(leaf.text)) and letters(found[1]) == wanted:
            yield leaf.text[found.end() :]
