"""Decides which blocks are a page's own content.

An article is the element that holds its prose. Any other page, such as a product, a list or a thread, is all that is
left when the parts that are there for something else are taken away.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ajaxspider.content.regions import Part
from ajaxspider.content.survey import LINKED, PARAGRAPH, Facts

LEAST_ARTICLE = 300  # of prose
PROSE_SHARE = 0.3  # of an article
ARTICLE_SHARE = 0.4  # of a page's text outside its links
LEAST_TEASERS = 8
BYLINE = 5  # blocks from the title on
NEAR_TITLE = 15
MOST_IN_FOOT = 12  # links

_INTERFACE = Part.NAVIGATION | Part.FOOTER | Part.DIALOG
_BESIDE = Part.ASIDE | Part.RELATED | Part.COMMENTS
_PRICE = re.compile(r"[$€£¥￥₹₽₩]\s?\d|\d\s?(?:[€₽元円]|zł|kr\b|Kč)")


class Choice(NamedTuple):
    kept: list[bool]  # for each block
    is_article: bool


def choose(facts: Sequence[Facts], title: int | None) -> Choice:
    """``title`` is the place of the title's block."""
    page = _Page(facts, title)
    kept, article = page.all_but_the_rest(), page.article()
    if is_article := page.is_article(article, kept):
        kept = article
    if not any(it.text for it, keep in zip(facts, kept, strict=True) if keep):
        kept = page.possible
    opened = [bool(it.declared & Part.OPENED) and it.can_be_opened for it in facts]
    return Choice([any(pair) for pair in zip(kept, opened, strict=True)], is_article)


class _Page:
    def __init__(self, facts: Sequence[Facts], title: int | None) -> None:
        self._facts = facts
        self.title = title
        # A page may hold a second copy of its text, for small screens.
        shown = {it.text for it in facts if it.is_prose and not it.part & (Part.FOLD | _INTERFACE | _BESIDE)}
        self.possible = [
            self._is_possible(place, it) and not (it.declared & Part.FOLD and it.text in shown)
            for place, it in enumerate(facts)
        ]
        prose = [
            place
            for place, it in enumerate(facts)
            if it.is_extracted and it.is_prose and it.declared & Part.BODY and self.possible[place] and not it.is_shared
        ]
        self._prose = range(prose[0], prose[-1] + 1) if prose else range(0)
        self._families = {facts[place].family for place in prose}

    def all_but_the_rest(self) -> list[bool]:
        facts, title = self._facts, self.title
        main = next((place for place, it in enumerate(facts) if it.declared & Part.MAIN and it.text), None)
        said = sum(it.unlinked for it, may in zip(facts, self.possible, strict=True) if may and not it.part & _BESIDE)
        # Comments are beside a page's content, unless it has little else.
        beside = _BESIDE & ~Part.COMMENTS if said < 3 * LEAST_ARTICLE else _BESIDE
        menus = self._menus()
        kept = []
        for place, block in enumerate(facts):
            is_outside = main is not None and not block.declared & Part.MAIN and not self._is_byline(place)
            is_doubtful = bool(block.part & beside) or (title is not None and place < title)
            keep = self._is_field(block) or not (is_outside or (is_doubtful and not block.is_extracted))
            kept.append(place == title or (keep and self.possible[place] and place not in menus))
        return kept

    def article(self) -> list[bool]:
        facts = self._facts
        kept: list[bool] = []
        for place, block in enumerate(facts):
            goes_on = bool(kept) and kept[-1] and facts[place - 1].has_header and block.has_header
            kept.append(self.possible[place] and (goes_on or place == self.title or self._is_in_article(place, block)))
        for place in reversed(range(len(facts) - 1)):  # a heading or a question goes with what follows it
            if (facts[place].level or facts[place].declared & Part.CONTROL) and place != self.title:
                leads = kept[place + 1] and place + 1 != self.title
                kept[place] = self.possible[place] and (leads or (kept[place] and place in self._prose))
        return kept

    def is_article(self, article: list[bool], everything: list[bool]) -> bool:
        facts = self._facts
        body = [it for it, keep in zip(facts, article, strict=True) if keep and it.declared & Part.BODY]
        size, prose = sum(it.size for it in body), [it.size for it in body if it.is_prose]
        rest = [it for it, keep in zip(facts, everything, strict=True) if keep]
        if sum(prose) < max(LEAST_ARTICLE, PROSE_SHARE * size) or size < ARTICLE_SHARE * sum(
            it.unlinked for it in rest
        ):
            return False
        # An article begins soon after its title. A product's longest prose may be a review, far below its facts.
        skipped = range(self.title or self._prose.start, self._prose.start)
        if sum(facts[place].unlinked for place in skipped if everything[place] and not article[place]) > size / 3:
            return False
        teasers = sum(bool(it.level and it.is_link) for it in rest)
        near_title = facts[self.title + 1 : self.title + NEAR_TITLE] if self.title is not None else ()
        has_price = any(it.size < 40 and not it.is_link and _PRICE.search(it.text) for it in near_title)
        return not has_price and teasers < max(LEAST_TEASERS, len(prose) / 2)

    def _menus(self) -> set[int]:
        """Those that no markup gives away: the links above the title, and a few short ones below all other text."""
        facts, title = self._facts, self.title or 0
        menus = {place for place in range(title) if facts[place].is_link}
        said = [place for place, it in enumerate(facts) if it.text and not it.is_link and self.possible[place]]
        last = [place for place in range(said[-1] + 1, len(facts)) if self.possible[place]] if said else []
        is_list = not said or facts[said[-1]].level or said[-1] == title or len(last) > MOST_IN_FOOT
        if not is_list and not any(facts[place].declared & (Part.MAIN | Part.ARTICLE) for place in last):
            menus.update(place for place in last if facts[place].is_labels and not facts[place].offers_file)
        return menus

    def _is_byline(self, place: int) -> bool:
        return self.title is not None and 0 <= place - self.title < BYLINE

    def _is_possible(self, place: int, block: Facts) -> bool:
        if place == self.title:
            return True
        if block.part & _INTERFACE:
            return False
        if block.declared & Part.CONTROL and not block.level:  # unless it is the question above a folded answer
            after = self._facts[place + 1 : place + 2]
            return not block.declared & Part.FOLD and any(it.declared & Part.FOLD for it in after)
        if block.part & Part.HEADER:
            is_in_titles_header = self._is_byline(place) and self._facts[self.title or 0].part & Part.HEADER
            return bool(is_in_titles_header) or (not block.declared & Part.HEADER and block.is_extracted)
        return True

    def _is_field(self, block: Facts) -> bool:
        """Whether the site's template has a place for it, as for a price in a column at the side."""
        return block.is_field and not block.is_link and not block.part & (Part.RELATED | Part.COMMENTS)

    def _is_in_article(self, place: int, block: Facts) -> bool:
        is_plain = not block.part & (_BESIDE | Part.TRIMMING)
        is_after_title = place > (self._prose.start if self.title is None else min(self.title, self._prose.start))
        if block.declared & Part.FOLD and block.declared & (Part.BODY | Part.MAIN | Part.ARTICLE) and is_after_title:
            return (is_plain or block.is_extracted) and not block.is_link
        if not block.declared & Part.BODY:
            is_head = is_after_title and place < self._prose.start
            is_inside = is_after_title and block.declared & Part.ARTICLE and not block.linked
            is_facts = (is_head and block.kind in ("header", "row") and not block.is_link) or (
                is_inside and (block.is_listed or block.kind != "text") and not block.level
            )
            goes_on = block.family in self._families or block.declared & Part.FOLD
            is_lead = place < self._prose.start and block.size > PARAGRAPH
            return is_plain and bool(is_facts or (block.is_extracted and block.is_prose and (goes_on or is_lead)))
        is_row = block.kind == "row" and (not block.linked or (place in self._prose and not block.is_link))
        if block.kind == "code" or block.has_header or is_row or not block.text:
            return block.is_extracted or (is_plain and (is_after_title or block.kind == "code"))
        if block.part & Part.TRIMMING and block.size < PARAGRAPH:
            return False
        if block.offers_file:
            return is_plain
        if place in self._prose:
            is_teaser = block.is_link and not block.is_listed and not block.level and block.text[-1] not in ".。"
            return not is_teaser and (block.is_extracted or (is_plain and not block.is_link))
        # Around its prose stand the lines that say where it is filed, who edited it and what to read next.
        if block.linked > LINKED / 2 or block.is_shared:
            return False
        if is_plain and is_after_title and (block.is_prose or block.family in self._families):
            return True
        return (block.is_extracted and (block.is_listed or is_plain)) or (
            is_plain and block.is_field and block.is_listed
        )
