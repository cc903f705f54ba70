"""Where a template puts the parts of a post, and how that is learned from a list of its blocks."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import islice
from statistics import fmean

from msgspec import Struct

from ajaxspider.page.elements import Element
from ajaxspider.records.addresses import PROFILE, is_profile
from ajaxspider.records.amounts import is_price
from ajaxspider.records.dates import CLOCK, drifts, find_date
from ajaxspider.records.markup import HEADINGS, flat_text, is_button, names_of, own_text, width
from ajaxspider.records.posts.bodies import BodyChoice
from ajaxspider.records.posts.bylines import (
    AUTHOR_NAMES,
    SAYS,
    address_of,
    author_slot,
    date_slot,
    follows_by,
    is_other_date,
    is_title,
    name_in,
    other_author_slots,
)
from ajaxspider.records.repeats import Block, is_dated
from ajaxspider.records.slots import Overlay, Path, Places, Slot, step_name

SAMPLE = 10  # blocks that are compared; more would only take longer
SURE = 6  # a layout that was learned from so many blocks is not learned again
MAX_SCORE = 20  # about 400 letters a post, so that a few long quotations do not outweigh the thread
LEAST_REGULARITY = 0.35
POST_NAMES = re.compile(r"comment|repl[yi]|answer|review(?<!preview)|message|floor")
_TOOLS = re.compile(
    r"\W*\d*\s?(?:repl(?:y|ies)|quote|report|likes?|回[复覆]|引用|举报|点?赞|顶|踩|支持)\W*\d*\W*", re.I
)


class Layout(Struct, frozen=True):
    """Where one template puts the parts of a post."""

    root: str  # the step name of the block's root
    classes: frozenset[str]
    date: Path
    authors: tuple[Path, ...]  # the first of them that a block has
    body: Path
    dropped: frozenset[Path]  # in the body's element, but no part of the body
    before: int  # siblings of the root that belong to its block
    after: int
    size: int  # of the sample from which it was learned

    @property
    def is_sure(self) -> bool:
        return self.size >= SURE

    @property
    def key(self) -> str:
        """Equal for the layouts that different pages teach of one template."""
        return repr((self.root.split(".")[:2], [(name.split(".")[:2], number) for name, number in self.body]))

    def blocks_in(self, page: Element) -> Iterator[Block]:
        for root in page.iter(self.root.partition(".")[0]):
            if step_name(root, self.classes).split(".")[:2] == self.root.split(".")[:2]:
                before = list(islice(root.itersiblings(preceding=True), self.before))
                block = Block(root, [*reversed(before), root, *islice(root.itersiblings(), self.after)])
                if self._fits(block):
                    yield block

    def author_in(self, places: Places) -> str | None:
        for find in (places.at, places.near):
            for path in self.authors:
                if (element := find(path)) is not None and (name := name_in(element)):
                    return None if is_title(element) else name
        return None

    def _fits(self, block: Block) -> bool:
        places = Places(block, self.classes, ())
        line = places.at(self.date)
        # A class vouches for a block whose date is written in a way that is not known.
        if self.date and (line is None or not ("." in self.root or any(map(is_dated, line.iter())))):
            return False
        has_body = not self.body or places.near(self.body) is not None
        return has_body and any(places.at(path) is not None for path in self.authors)


def learn_layout(blocks: list[Block], roots: Container[Element]) -> tuple[Layout, float] | None:
    """The layout, and the weight of what was written in a mean block. None if the blocks are no posts."""
    overlay = Overlay(blocks[:SAMPLE], roots)
    date = date_slot(overlay)
    if not (author := author_slot(overlay, date)) or not _is_by_people(overlay, author, date):
        return None
    body = BodyChoice(overlay, author, date)
    regularity = overlay.regularity(without=body.slot)
    if not body.score or regularity < LEAST_REGULARITY:
        return None
    written = "".join(map(flat_text, body.slot.elements.values()))
    if written and not any(map(str.isalpha, written)) and overlay.size > 2:
        return None
    if _is_data_table(blocks[0], date, body.slot) or _is_index(overlay, author, body):
        return None
    first = blocks[0]
    before = first.elements.index(first.root)
    layout = Layout(
        root=Counter(step_name(block.root, overlay.classes) for block in overlay.blocks).most_common(1)[0][0],
        classes=overlay.classes,
        date=date.path if date else (),
        authors=tuple(slot.path for slot in (author, *other_author_slots(author, body.slot))),
        body=body.slot.path,
        dropped=frozenset(slot.path for slot in body.dropped()),
        before=before,
        after=len(first.elements) - before - 1,
        size=min(overlay.size, SURE),
    )
    score = min(body.score, MAX_SCORE) * regularity
    return layout, score / 2 if date and is_other_date(date) else score


def _is_data_table(block: Block, date: Slot | None, body: Slot) -> bool:
    """Whether it is a row with a cell for each value. A post in a table has its date in the cell of its body."""
    is_row = block.root.tag == "tr" and len(block.root) > (2 if len(block.elements) == 1 else 3)
    return is_row and (date is None or date.path[:2] != body.path[:2])


def _is_by_people(overlay: Overlay, author: Slot, date: Slot | None) -> bool:
    """Events, offers and citations have a name, a date and a text too. Posts must show one more sign."""
    if 2 * sum(POST_NAMES.search(names_of(block.root)) is not None for block in overlay.blocks) > overlay.size:
        return True
    if any(len(it.texts) > 0.7 * overlay.size and all(map(is_price, it.texts.values())) for it in overlay.slots):
        return False
    if _is_marked_as_person(author) or all(map(follows_by, author.elements.values())):
        return True
    if any(_TOOLS.fullmatch(text) for slot in overlay.slots for text in islice(slot.texts.values(), 2)):
        return True
    if any(_is_own_title(slot) and overlay.share(slot) > 0.7 and not slot.holds(date) for slot in overlay.slots):
        return False
    lines = [flat_text(it) for it in date.elements.values()] if date else []
    if 2 * sum(len(line) < 120 and SAYS.search(line) is not None for line in lines) > len(lines):
        return True
    has_avatars = any(slot.tag == "img" and overlay.share(slot) > 0.7 for slot in overlay.slots)
    if has_avatars and not any(slot.tag == "a" and not is_button(slot.example) for slot in overlay.slots):
        return True
    # Without such signs, only a time of day or an age shows that something was posted.
    if 2 * sum(bool(CLOCK.search(written := find_date(line) or "")) or drifts(written) for line in lines) <= len(lines):
        return False
    has_regulars = len(set(author.texts.values())) < len(author.texts)
    return has_regulars or (date is not None and date.holds(author)) or (address_of(author) is None and has_avatars)


def _is_own_title(slot: Slot) -> bool:
    """The replies of a thread all have one heading, as in "Re: The ferry"."""
    if slot.tag not in HEADINGS:
        return False
    return 2 * len(set(map(flat_text, slot.elements.values()))) > len(slot.elements)


def _is_index(overlay: Overlay, author: Slot, body: BodyChoice) -> bool:
    """Whether each block has a title that leads to another page, as in a list of threads or of news."""
    if POST_NAMES.search(names_of(overlay.blocks[0].root)) and body.score > 6:
        return False  # a review may have a title too
    if overlay.size == 1:
        titles = overlay.blocks[0].root.xpath(".//*[self::h2 or self::h3]/a[not(contains(@href, '#'))]")
        return not POST_NAMES.search(names_of(overlay.blocks[0].root)) and any(
            width(flat_text(it)) > 25 for it in titles
        )
    for slot in overlay.slots:
        if slot.tag != "a" or overlay.share(slot) < 0.7 or (slot.holds(author) and _is_marked_as_person(author)):
            continue
        links = [it for it in slot.elements.values() if not is_button(it) and it.get("href", "#")[0] != "#"]
        titles = {text for link in links if (text := flat_text(link)) and not find_date(text)}
        if len(titles) < max(2, 0.7 * overlay.size) or PROFILE.search(links[0].get("href")):
            continue
        is_heading = any(it.example.tag in HEADINGS for it in (slot.line, *slot.children.values()))
        is_in_prose = any(len(own_text(link.getparent())) > len(flat_text(link)) for link in links)
        is_address = any(title.startswith(("http", "www.")) for title in titles)
        if is_heading or (fmean(map(width, titles)) >= 18 and not is_in_prose and not is_address):
            return True
    return False


def _is_marked_as_person(author: Slot) -> bool:
    names = " ".join(name for name, _ in author.path[-3:]).lower()
    links = [link for it in author.elements.values() for link in it.xpath("ancestor-or-self::a/@href")]
    return bool(AUTHOR_NAMES.search(names.replace("name", ""))) or 2 * sum(map(is_profile, links)) > len(links)
