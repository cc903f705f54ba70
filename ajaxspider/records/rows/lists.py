"""Finds the entries of lists: alike elements that each fill the same places, whatever their tags."""

from collections.abc import Iterator
from itertools import islice

from ajaxspider.page.elements import Element
from ajaxspider.records.dates import find_date
from ajaxspider.records.leaves import Leaf
from ajaxspider.records.lines import LABELLED
from ajaxspider.records.markup import HEADINGS, Markup, is_landmark, is_pager, name_of
from ajaxspider.records.objects import ID, Objects
from ajaxspider.records.outline import Outliner
from ajaxspider.records.repeats import Block, with_siblings
from ajaxspider.records.rows.entries import Builds, Group, alike, shape_of
from ajaxspider.records.rows.row import Listing, Row, are_unlike, buttons_among

LEAST_ENTRIES = 3
MANY_ENTRIES = 15
LEAST_HEADLINE = 20  # in letters; a list of shorter links is a menu
LEAST_INDEX = 100  # entries; so many links are no menu, however short

_PROSE_TAGS = frozenset({"p", "pre", "code", "head", "button", "label"}) | HEADINGS


class ListSearch:
    """Looks in one state. By the ``known`` shapes of the site's lists, a short last page is a list too."""

    def __init__(self, markup: Markup, objects: Objects, known: set[str]) -> None:
        self._markup = markup
        self._objects = objects
        self._known = known
        self._builds = Builds()
        self._used: set[Element] = set()

    def run(self, taken: set[Element], others: int, side: Element | None = None) -> list[Listing]:
        """``others`` is the number of characters in the page's tables. Beside richer rows, lists of links are menus.

        With ``side``, it looks only in that sidebar.
        """
        found = list(self._groups(taken, self._markup.root if side is None else side))
        rich = [it.members for it in found if not it.is_plain]
        plain = sum(it.size for group in found if group.is_plain for it in group.members)
        has_rich = (
            sum(map(len, rich)) >= MANY_ENTRIES or 2 * (others + sum(it.size for own in rich for it in own)) > plain
        )
        wanted = (it for it in found if not (has_rich and it.is_plain) or self._is_from_data(it))
        return list(filter(None, (_listing(self._markup, [it.element for it in own.members]) for own in wanted)))

    def _groups(self, taken: set[Element], root: Element) -> Iterator[Group]:
        around_taken = {above for element in taken for above in element.iterancestors()}
        stack = [root]
        while stack:
            parent = stack.pop()
            children = [it for it in parent if it not in taken and it.tag not in _PROSE_TAGS and not is_landmark(it)]
            free = [child for child in children if child not in around_taken and child not in self._used]
            for elements in sorted(alike(free), key=len, reverse=True):
                if self._used.isdisjoint(elements) and (group := self._group(elements, free)):
                    roots = [it.element for it in group.members]
                    self._used.update(element for block in with_siblings(roots) for element in block.elements)
                    yield group
            stack += [it for it in reversed(children) if len(it) and it not in self._used]

    def _group(self, elements: list[Element], siblings: list[Element]) -> Group | None:
        is_known = len(elements) < LEAST_ENTRIES and _lesson(elements[0]) in self._known
        if len(elements) < 2 and not is_known:
            return None
        group = Group(elements, self._builds)
        if is_known and group.members:
            return group
        if len(group.members) < 2 or any(it.is_page for it in group.members[:1] * (len(group.members) < 4)):
            return None
        while inner := group.inner():
            group, siblings = Group(inner, self._builds), []
        if not self._is_list(group):
            return None
        # An entry that is pinned or on sale may have a class of its own.
        own, tag = {it.element for it in group.members}, elements[0].tag
        builds = (self._builds[it] for it in siblings if it.tag == tag and it not in self._used)
        if siblings and len(group.features) > 1:
            group.members = [it for it in builds if it.element in own or group.fits(it, least=0.55)]
        return group

    def _is_list(self, group: Group) -> bool:
        sample, fields = group.sample, group.fields
        if not fields or group.share < 0.5 or (len(group.members) < LEAST_ENTRIES and not _is_pair(group)):
            return False
        size = sum(it.size for it in sample)
        if 4 * sum(len(text) for own in fields for text in own) < size:
            return False  # the parts of a page
        choices = group.mean(it.choices for it in sample)
        if (choices > 1.5 or (choices > 0.5 and len(fields) < 4)) and not any(it.has_picture for it in sample):
            return False  # the fields of a form
        if group.is_plain:
            is_linked = 2 * sum(it.linked for it in sample) > size
            has_figures = len(fields) > 1 and not is_linked
            is_index = group.headline >= LEAST_HEADLINE or len(group.members) >= LEAST_INDEX
            return has_figures or self._is_from_data(group) or (is_linked and is_index)
        # In prose, the text of an entry runs on around its links and emphasis.
        return sum(it.running for it in sample) < 0.7 * size or any(find_date(text) for own in fields for text in own)

    def _is_from_data(self, group: Group) -> bool:
        return any(self._objects.has(own) for own in group.fields)


def _is_pair(group: Group) -> bool:
    """Two are a list only if they are cards with several fields that each lead to a page."""
    one, other = group.members[0], group.members[-1]
    are_alike = len(one.features & other.features) > 0.8 * len(one.features | other.features)
    return are_alike and len(group.fields) > 2 and bool(one.links and other.links) and one.links[0] != other.links[0]


def _lesson(entry: Element) -> str:
    """Empty if no class tells such an entry from any other element."""
    parent = entry.getparent()
    if not any(name_of(it) for it in (entry, *islice(entry.iterancestors(), 2))) or not len(entry):
        return ""
    return f"{parent.tag}.{name_of(parent)}>{shape_of(entry)}>{'+'.join(map(shape_of, entry[:3]))}"


def _listing(markup: Markup, entries: list[Element]) -> Listing | None:
    blocks, parent = with_siblings(entries), entries[0].getparent()
    shape = f"{parent.tag}.{name_of(parent)}>{shape_of(entries[0])}"
    buttons = buttons_among((it for block in blocks for it in block.elements), len(blocks))
    buttons |= {it for block in blocks for it in block.root.iterdescendants() if it.get("class") and is_pager(it)}
    if not (rows := [row for block in blocks if (row := _row(markup, block, buttons)).texts]):
        return None
    listing = Listing(shape, rows)
    begun = [row for row in rows if row.leaves[0].span]
    values = [row.texts[-1] for row in begun if len(row.texts) <= 4 or _has_only_facts(row)]
    labelled = [row for row in rows if len(row.texts) == 1 and LABELLED.match(row.texts[0]) and not row.leaves[0].link]
    if len(values) + len(labelled) > 0.7 * len(rows) and len({row.texts[0] for row in rows}) > 0.8 * len(rows):
        listing.may_be_labels = True
        are_terms = all(row.leaves[0].is_term for row in rows if row not in labelled)
        listing.looks_like_labels = are_terms or are_unlike(values)
    if not listing.looks_like_labels and len(rows) >= LEAST_ENTRIES:
        listing.lesson = _lesson(entries[0])
    return listing


def _has_only_facts(row: Row) -> bool:
    """Whether it is several labels with colons, each before its value."""
    return all(text.endswith((":", "：")) for text in row.texts[::2])


def _row(markup: Markup, block: Block, buttons: set[Element]) -> Row:
    outliner = Outliner(markup, buttons, is_page=False)
    leaves = outliner.read(block.elements)
    if leaves and (own_id := block.root.get("data-id")):
        leaves.append(Leaf("@id", own_id, "declared", key=ID))
    return Row(leaves, list(block.elements), outliner.elements)
