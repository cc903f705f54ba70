"""Decides which blocks of a state are posts."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile

from ajaxspider.page.elements import Element
from ajaxspider.records.addresses import PROFILE
from ajaxspider.records.markup import Markup, is_in_landmark, names_of
from ajaxspider.records.posts.bylines import AUTHOR_NAMES
from ajaxspider.records.posts.layout import POST_NAMES, Layout, learn_layout
from ajaxspider.records.repeats import MAX_SIBLINGS, Block, is_dated, repeated_blocks
from ajaxspider.records.slots import Places, step_name

MAX_CANDIDATES = 24  # lists that are compared in one state, the longest first
MAX_LONE_DATES = 8  # tried for a post that stands alone
LEAST_LONE_SCORE = 2  # about 4 letters
LEAST_OPENING_SCORE = 4.5  # about 20, which is more than a label has

_POST_ROOT = re.compile(
    r"(?:comment|reply|question|answer|(?<!p)review|floor|message)(?:[-_]?(?:item|cell|\d+))?(?:\s|$)"
    r"|\b(?:post|pid|[pcr])[-_]?\d{3,}"
)
_AUTHORS = "//*[contains(@class, 'omment') or contains(@class, 'eview') or contains(@class, 'epl')]//*[@class]"


class Thread:
    """Blocks that were taken for posts, and the layout by which to read them."""

    def __init__(self, blocks: list[Block], layout: Layout, is_learned: bool = False) -> None:
        self.layout = layout
        self.is_learned = is_learned  # from these blocks, and worth trying on other pages
        self.roots = {block.root for block in blocks}
        self.places = [Places(block, layout.classes, self.roots) for block in blocks]
        self.first = blocks[0].root

    @cached_property
    def parts(self) -> set[Element]:
        """The elements that no other thread may have."""
        paths = (self.layout.date, self.layout.authors[0], self.layout.body)
        return {it for places in self.places for path in paths if (it := places.at(path)) is not None}

    def first_author(self) -> str | None:
        return self.layout.author_in(self.places[0])

    def has_bylines(self) -> bool:
        """Whether the layout gives an author and a date for most of the first blocks."""
        sample, layout = self.places[:5], self.layout
        lines = [places.at(layout.date) for places in sample if layout.author_in(places)]
        dated = sum(not layout.date or (line is not None and any(map(is_dated, line.iter()))) for line in lines)
        return dated > 0.6 * len(sample)

    def has_marked_authors(self) -> bool:
        """Whether a class or an address says that they are people."""
        names = " ".join(name for name, _ in self.layout.authors[0][-2:]).lower()
        return bool(AUTHOR_NAMES.search(names) or any(map(PROFILE.search, self.author_links())))

    def author_links(self) -> list[str]:
        authors = [it for places in self.places[:10] if (it := places.at(self.layout.authors[0])) is not None]
        return [link for author in authors for link in author.xpath("ancestor-or-self::a/@href | a/@href")]

    def is_part_of(self, other: "Thread") -> bool:
        return self.roots < other.roots and self.layout.body[-1:] == other.layout.body[-1:]


def _is_quoted(date: Element) -> bool:
    return next(date.iterancestors("blockquote"), None) is not None


def _without_person(link: str) -> str:
    """/members/ann/ gives "members", /space-uid-12.html gives "space-uid-", and /ann nothing."""
    path = re.sub(r"^(?:https?:)?//[^/]*|[?#].*", "", link).strip("./")
    folder, _, name = path.rpartition("/")
    return re.sub(r"\d.*", "", path if "." in name or "?" in link else folder)


class ThreadSearch:
    """Looks for threads in one state, the surest way first. Each later one must keep clear of those found."""

    def __init__(self, markup: Markup, dates: list[Element]) -> None:
        self._markup = markup
        self._dates = dates
        self._threads: list[Thread] = []
        self._roots: set[Element] = set()
        self._taken: set[Element] = set()

    def run(self, known: Iterable[Layout]) -> list[Thread]:
        layouts = [layout for layout in known if self._dates or not layout.date]
        self._add_known(filter(self._is_better_known, layouts), is_foreign=True)
        self._add_repeated([date for date in self._dates if not self._is_taken(date) and not _is_quoted(date)])
        self._add_known([thread.layout for thread in self._threads if thread.is_learned], is_foreign=False)
        self._add_known((layout for layout in layouts if not layout.is_sure), is_foreign=True)
        self._add_lone()
        if not self._threads:
            self._add_repeated([it for it in self._markup.root.xpath(_AUTHORS) if AUTHOR_NAMES.search(names_of(it))])
        if self._threads:
            self._add_opening()
        return self._threads

    def _is_better_known(self, layout: Layout) -> bool:
        """Whether it was learned from more posts than this page has to learn from."""
        return layout.is_sure or (layout.size > 2 and layout.size > len(list(layout.blocks_in(self._markup.root))))

    def _add(self, thread: Thread) -> None:
        self._threads.append(thread)
        self._roots |= thread.roots
        self._taken |= thread.parts

    def _is_taken(self, element: Element) -> bool:
        return element in self._taken or (bool(self._taken) and not self._taken.isdisjoint(element.iterancestors()))

    def _is_clear(self, thread: Thread) -> bool:
        """Whether it is other posts, and not the same ones cut otherwise."""
        if not self._threads:
            return True
        parts = thread.parts
        if not self._roots.isdisjoint(thread.roots | parts) or any(map(self._is_taken, parts)):
            return False
        return all(
            parts.isdisjoint(takewhile(lambda it: it not in self._roots, it.iterancestors())) for it in self._taken
        )

    def _add_known(self, layouts: Iterable[Layout], is_foreign: bool) -> None:
        """Another page's layout is checked, since the site may have changed or have a second, similar template."""
        for layout in layouts:
            blocks = [block for block in layout.blocks_in(self._markup.root) if block.root not in self._roots]
            if blocks and self._is_clear(thread := Thread(blocks, layout)) and (not is_foreign or thread.has_bylines()):
                self._add(thread)

    def _add_repeated(self, marks: list[Element]) -> None:
        scored = []
        for blocks in sorted(repeated_blocks(marks), key=len, reverse=True)[:MAX_CANDIDATES]:
            roots = {block.root for block in blocks}
            is_open = not self._is_of_template(roots) and not is_in_landmark(blocks[0].root)
            if is_open and (learned := learn_layout(blocks, roots | self._roots)):
                scored.append((learned[1] ** 1.5 * len(blocks), Thread(blocks, learned[0], is_learned=True)))
        ranked = [thread for _, thread in sorted(scored, key=lambda entry: -entry[0])]
        for best in ranked:
            # The longest posts of a thread may score more than all of it.
            thread = max(filter(best.is_part_of, ranked), key=lambda it: len(it.roots), default=best)
            if not self._threads or (self._is_clear(thread) and self._belongs(thread)):
                self._add(thread)

    def _is_of_template(self, roots: set[Element]) -> bool:
        """Whether these are posts that were found, or a part that each of them has, such as its author's profile."""
        if not self._roots:
            return False
        around = {next((it for it in root.iterancestors() if it in self._roots), None) for root in roots} - {None}
        return not roots.isdisjoint(self._roots) or len(around) == len(roots) > max(2, len(self._roots) / 2)

    def _belongs(self, thread: Thread) -> bool:
        """A second thread comments on the posts of the first, or the reverse. Else it may tell of other pages."""
        if any(not thread.roots.isdisjoint(other.first.iterancestors()) for other in self._threads):
            return True
        if not self._roots.isdisjoint(thread.first.iterancestors()) and thread.has_marked_authors():
            return True
        return POST_NAMES.search(names_of(thread.first)) is not None or self._has_same_people(thread)

    def _has_same_people(self, thread: Thread) -> bool:
        """Whether its authors are shown as those of the first thread are: by alike links, or with the same classes."""
        first = self._threads[0]
        own, others = (set(map(_without_person, it.author_links())) for it in (thread, first))
        if own and others - {""}:
            return not own.isdisjoint(others)
        name = first.layout.authors[0][-1][0]
        return "." in name and thread.layout.authors[0][-1][0] == name

    def _add_lone(self) -> None:
        """A post with nothing to compare it to must be called one, and have a marked author."""
        outer = set(self._roots)
        for date in [date for date in self._dates if not self._is_taken(date)][-MAX_LONE_DATES:]:
            if outer and outer.isdisjoint(date.iterancestors()):
                continue  # beside a thread, only a comment on one of its posts is likely
            for root in takewhile(self._could_be_post, date.iterancestors()):
                if not _POST_ROOT.search(names_of(root)) or self._is_taken(date) or is_in_landmark(root):
                    continue
                if (thread := self._alone([root], LEAST_LONE_SCORE)) and thread.has_marked_authors():
                    self._add(thread)

    def _could_be_post(self, root: Element) -> bool:
        return root not in self._roots and root.tag != "body" and root.find(".//h1") is None

    def _add_opening(self) -> None:
        """A question or a topic is often laid out unlike its replies. Unlike an article, it is by one of their kind."""
        first = min(self._threads, key=lambda thread: self._position(thread.first))
        around = set(first.first.iterancestors())
        earlier = [date for date in self._dates if self._position(date) < self._position(first.first)]
        free = [date for date in earlier[-MAX_LONE_DATES:] if not self._is_taken(date)]
        roots = [[date, *takewhile(lambda it: it not in around, date.iterancestors())][-1] for date in reversed(free)]
        for root in dict.fromkeys(roots):
            run = [root, *takewhile(lambda it: it not in around and it is not first.first, root.itersiblings())]
            if not self._may_name_people(root) or (is_in_landmark(root) and root.tag != "header"):
                continue
            thread = self._alone(run[:MAX_SIBLINGS], LEAST_OPENING_SCORE)
            # A thread's heading names the author of its first post once more.
            if thread and self._has_same_people(thread) and thread.first_author() != first.first_author():
                thread.is_learned = "." in thread.layout.root
                self._add(thread)
                return

    def _may_name_people(self, root: Element) -> bool:
        """A quick test before the slow one of _has_same_people."""
        first = self._threads[0]
        if folders := set(map(_without_person, first.author_links())) - {""}:
            return not folders.isdisjoint(map(_without_person, root.xpath(".//a/@href")))
        name = first.layout.authors[0][-1][0]
        return "." in name and any(step_name(it, first.layout.classes) == name for it in root.iter(name.split(".")[0]))

    def _alone(self, elements: list[Element], least_score: float) -> Thread | None:
        blocks = [Block(elements[0], elements)]
        learned = learn_layout(blocks, self._roots)
        if learned and learned[1] >= least_score and self._is_clear(thread := Thread(blocks, learned[0])):
            return thread
        return None

    def _position(self, element: Element) -> int:
        return self._markup.positions[element]
