"""A page's own content. ``scrapy export --main``, AJAX_ARTICLES and ``ajaxspider.read`` all get it here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from itertools import chain

from lxml import etree

from ajaxspider.content.byline import Byline, byline_of
from ajaxspider.content.choice import choose
from ajaxspider.content.extractor import extracted, metadata, votes
from ajaxspider.content.regions import NONE, Part
from ajaxspider.content.shared import NO_PLACE, Key, Shared, furniture, keys_of
from ajaxspider.content.survey import LINKED, Facts, linked_share, size_of, survey
from ajaxspider.content.title import title_place
from ajaxspider.page.blocks import Block, blocks_of
from ajaxspider.page.elements import Element, fallbacks, page_tree, view_of
from ajaxspider.page.exploration import State
from ajaxspider.page.markdown import PlacedLine, blocks_once, joined, placed_lines
from ajaxspider.page.text import BLOCK_TAGS
from ajaxspider.page.view import ADDED
from ajaxspider.words.vocabulary import Words

LONGEST_LABEL = 30

_words = cache(Words.load)


@dataclass
class MainText:
    byline: Byline = field(default_factory=Byline)
    lines: list[PlacedLine] = field(default_factory=list, repr=False)
    heading: Block | None = field(default=None, repr=False)  # an article's title, which its plain text does not repeat

    @property
    def title(self) -> str | None:
        return self.byline.title

    @property
    def author(self) -> str | None:
        return self.byline.author

    @property
    def date(self) -> str | None:
        return self.byline.date

    @property
    def blocks(self) -> list[Block]:
        return list(blocks_once(self.lines))

    @property
    def text(self) -> str:
        return "\n".join(block.plain for block in self.blocks if block.plain and block is not self.heading)

    @property
    def markdown(self) -> str:
        return joined(self.blocks)

    def of_state(self, index: int) -> "MainText":
        return MainText(self.byline, [line for line in self.lines if line.state == index], self.heading)


def main_text_of(states: Sequence[State], visited: datetime) -> MainText:
    """Of a lone page."""
    return main_text({state.index: state.text for state in states}, states, Shared(), visited)


def main_text(texts: Mapping[int, str], markups: Iterable[State], site: Shared, visited: datetime) -> MainText:
    """``texts`` and ``markups`` are as for ``placed_lines``."""
    return _Page(site).read(dict(texts), iter(markups), visited)


def sample_keys(text: str, state: State | None) -> list[Key]:
    """What ``Shared`` is to count of a page."""
    blocks = blocks_of(page_tree(state.html), state.url) if state else []
    return [*keys_of(blocks), *((NO_PLACE, line) for line in text.split("\n"))]


class _Page:
    """The first state is judged as a whole. Later ones came by actions, and lose only their menus and buttons."""

    def __init__(self, site: Shared) -> None:
        self._site = site
        self._keys: dict[Block, Key] = {}
        self._kept: set[Block] = set()
        self._furniture: set[Block] = set()

    def read(self, texts: dict[int, str], markups: Iterable[State], visited: datetime) -> MainText:
        found = MainText()
        if (first := next(iter(markups), None)) is None or first.index not in texts:
            lines = placed_lines(texts, chain([first], markups) if first else (), self._later_blocks)
        else:
            root = page_tree(first.html)
            texts[first.index] += _fallback(root, texts[first.index])
            blocks = blocks_of(root, first.url)
            lines = placed_lines(
                texts, chain([first], markups), lambda state: blocks if state is first else self._later_blocks(state)
            )
            opened = {self._keys[it][0] for line in lines for it in line.blocks if it in self._kept and line.text}
            found = self._judge_first(root, [it for it in blocks if it.markdown], opened, visited)
        found.lines = self._sifted(lines)
        return found

    def _judge_first(self, root: Element, blocks: list[Block], opened: set[int], visited: datetime) -> MainText:
        """``opened`` are the places at which actions added text. What stood there before is of the same kind."""
        html = etree.tostring(root, method="html", encoding="unicode")
        keys = keys_of(blocks)
        facts = self._survey(root, blocks, keys, votes(blocks, extracted(html)))
        opened |= {key[0] for key, block in zip(keys, blocks, strict=True) if _was_added(block.element)}
        for fact, key in zip(facts, keys, strict=True):
            fact.declared |= Part.OPENED if key[0] in opened else NONE
        choice = choose(facts, title := title_place(root, facts))
        # On any other page, the date that trafilatura finds may be that of a teaser or a review.
        guess = Byline(*metadata(html))
        byline = byline_of(root, facts, title, guess if choice.is_article else guess._replace(date=None), visited)
        self._note(blocks, keys, facts, choice.kept)
        is_dated_article = choice.is_article and byline.date and title is not None and facts[title].text == byline.title
        return MainText(byline, heading=blocks[title or 0] if is_dated_article else None)

    def _later_blocks(self, state: State) -> list[Block]:
        every = blocks_of(root := page_tree(state.html), state.url)
        keys = keys_of(blocks := [it for it in every if it.markdown])
        facts = self._survey(root, blocks, keys, [False] * len(blocks))
        self._note(blocks, keys, facts, [it.can_be_opened for it in facts])
        for block in every:
            block.element = None  # or a long page would hold the tree of each of its states
        return every

    def _survey(self, root: Element, blocks: list[Block], keys: list[Key], voted: list[bool]) -> list[Facts]:
        return survey(root, blocks, voted, self._site.judge(keys, [linked_share(it) > LINKED for it in blocks]))

    def _note(self, blocks: list[Block], keys: list[Key], facts: list[Facts], kept: list[bool]) -> None:
        for block, key, keep, is_furniture in zip(blocks, keys, kept, furniture(facts), strict=True):
            if keep:
                self._keys[block] = key
                (self._furniture if is_furniture else self._kept).add(block)

    def _sifted(self, lines: list[PlacedLine]) -> list[PlacedLine]:
        """A line that no markup shows is judged by the site's other pages alone."""
        keys = [(NO_PLACE, line.text) for line in lines]
        verdicts = self._site.judge(keys, [False] * len(keys))
        facts = [
            Facts("text", 0, line.text, size_of(line.text), 0, NONE, NONE, False, is_shared=bool(verdict))
            for line, verdict in zip(lines, verdicts, strict=True)
        ]
        sifted = []
        for line, key, is_furniture in zip(lines, keys, furniture(facts), strict=True):
            for block in self._furniture.intersection(line.blocks):
                if self._site.is_first_with(self._keys[block]):
                    self._kept.add(block)
            if blocks := [block for block in line.blocks if block in self._kept]:
                sifted.append(PlacedLine(line.state, line.text, blocks))
            elif not line.blocks and not _has_passed(line.text) and (not is_furniture or self._site.is_first_with(key)):
                sifted.append(line)
        return sifted


def _has_passed(line: str) -> bool:
    """A state's text also has the "Loading…" and the "Load more" that left before its markup was taken."""
    return len(line) < LONGEST_LABEL and (_words().is_placeholder(line) or _words().label_role(line) == "more")


def _was_added(element: Element) -> bool:
    """The word stands on the element that makes the line."""
    for each in (element, *element.iterancestors()):
        if ADDED in view_of(each) or each.tag in BLOCK_TAGS:
            return ADDED in view_of(each)
    return False


def _fallback(root: Element, text: str) -> str:
    """An application that was not run may offer its content to readers without scripts. That joins the page."""
    added = ""
    for element, own in fallbacks(root).items():
        if own in text or len(own) > 2 * len(text):
            element.tag = "div"
            added += "" if own in text else f"\n{own}"
    return added
