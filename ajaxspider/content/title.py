"""Finds the block that shows a page's own title."""

from collections.abc import Sequence

from ajaxspider.content.extractor import letters
from ajaxspider.content.regions import Part
from ajaxspider.content.survey import Facts
from ajaxspider.page.elements import Element

LONGEST_TITLE = 200
TELLING = 25  # the size from which a first heading is no mere "Blog"
_NOT_CONTENT = Part.NAVIGATION | Part.FOOTER | Part.DIALOG | Part.FOLD


def title_place(root: Element, facts: Sequence[Facts]) -> int | None:
    """Its first heading, or else the line that the document's title is made of."""
    heading = _first_heading(facts)
    names = [*root.xpath("//meta[@property='og:title']/@content"), root.findtext(".//title") or ""]
    titles = [letters(name).casefold() for name in names]
    named = {place: len(letters(it.text)) for place, it in enumerate(facts) if _is_named(it, titles)}
    is_own = heading is not None and not facts[heading].part & Part.HEADER
    if is_own and (heading in named or facts[heading or 0].size > TELLING):
        return heading
    # The longest, since the site's name is a part of the document's title too.
    return max(named, key=lambda place: (named[place], bool(facts[place].level)), default=heading)


def _first_heading(facts: Sequence[Facts]) -> int | None:
    """The site's name is often one too, but it is a link or on every page."""
    places = [
        place
        for place, it in enumerate(facts)
        if it.level == 1 and not (it.declared & _NOT_CONTENT or it.named & Part.DIALOG or it.is_shared)
        if not (it.part & (Part.HEADER | Part.NAVIGATION) and it.is_link)
    ]
    return min(places, key=lambda place: bool(facts[place].part & Part.HEADER), default=None)


def _is_named(block: Facts, titles: list[str]) -> bool:
    if block.size > LONGEST_TITLE or block.is_shared or block.declared & _NOT_CONTENT:
        return False
    if block.is_link and (not block.level or block.part & Part.HEADER):
        return False
    own = letters(block.text).casefold()
    return any(own in title and 5 * len(own) > 2 * len(title) for title in titles)
