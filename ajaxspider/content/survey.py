"""Gathers what is known of each block of a page: where it stands, and what the extractor and the site say of it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ajaxspider.content.regions import NONE, Part, declared_part, named_part
from ajaxspider.page.blocks import Block
from ajaxspider.page.elements import Element
from ajaxspider.page.text import BLOCK_TAGS

MOST = 0.8  # of some text, which an element must hold to be its place
PARAGRAPH = 100  # the size from which a block is prose, however it ends
LINKED = 0.6  # the share from which a block is a link
_SENTENCE_END = re.compile(r"[.!?。！？…][\"'”’」』)）]?$")
LABEL = 20  # the size of one in a menu
_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|zip|rar|wps|csv)[)\]]", re.IGNORECASE)
_THREAD = re.compile(r"DiscussionForumPosting|QAPage")
_MENUS = Part.NAVIGATION | Part.HEADER | Part.FOOTER
_IN_CONTENT = Part.MAIN | Part.ARTICLE


@dataclass(slots=True)
class Facts:
    kind: str
    level: int
    text: str
    size: float  # a Chinese character counts for two letters
    linked: float  # the share of its text that is in links
    declared: Part  # by tags and roles around it
    named: Part  # by classes and ids
    is_extracted: bool
    is_listed: bool = False  # an item of a list, or a quotation
    has_header: bool = False  # a row under the names of its columns
    is_labels: bool = False  # its links are as short as those of a menu
    offers_file: bool = False
    family: int = 0  # the same for paragraphs that stand in one element, or in elements of one class
    is_shared: bool = False  # the site's other pages have it at the same place
    is_field: bool = False  # they have that place, with other text

    @property
    def part(self) -> Part:
        return self.declared | self.named

    @property
    def is_link(self) -> bool:
        return self.linked > LINKED

    @property
    def unlinked(self) -> float:
        return self.size * (1 - self.linked)

    @property
    def can_be_opened(self) -> bool:
        """Whether it is content if an action brought it up. A dialog may be, but a menu or a button is not."""
        is_button = self.declared & Part.CONTROL and not self.level
        return not (is_button or self.declared & Part.NAVIGATION or (self.part & _MENUS and self.is_link))

    @property
    def is_prose(self) -> bool:
        is_long = self.size > PARAGRAPH or (self.size > PARAGRAPH / 4 and bool(_SENTENCE_END.search(self.text)))
        return is_long and self.kind == "text" and self.linked < LINKED / 2


def size_of(text: str) -> float:
    return (len(text) + len(text.encode(errors="replace"))) / 2


def survey(root: Element, blocks: Sequence[Block], votes: Sequence[bool], shared: Sequence[bool | None]) -> list[Facts]:
    """``shared`` is None for a block whose place the site's other pages lack."""
    elements = list(root.iter())  # lxml makes an element anew once nothing holds it
    facts = [
        Facts(it.kind, it.level, it.plain, size_of(it.plain), linked_share(it), NONE, NONE, vote, bool(it.containers))
        for it, vote in zip(blocks, votes, strict=True)
    ]
    for fact, block, is_same in zip(facts, blocks, shared, strict=True):
        fact.is_labels = fact.size < LABEL * max(1, block.markdown.count("]("))
        fact.offers_file = bool(block.linked and _FILE.search(block.markdown))
        fact.family = _family(block.element)
        fact.has_header = bool(block.header.partition("\n")[0].strip("| "))
        fact.is_shared, fact.is_field = bool(is_same), is_same is False
    pairs = [(block.element, fact) for block, fact in zip(blocks, facts, strict=True)]
    counts = _totals(elements, ((element, 1) for element, _ in pairs))
    # A dialog about cookies can be longer than the page.
    dialogs = _dialogs(element for element in elements if element in counts)
    pairs, in_dialogs = [it for it in pairs if it[0] not in dialogs], [it for it in pairs if it[0] in dialogs]
    sizes = _totals(elements, ((element, it.size) for element, it in pairs))
    prose = _totals(elements, ((element, it.size) for element, it in pairs if it.is_extracted and it.is_prose))
    voted = _totals(elements, ((element, it.size) for element, it in pairs if it.is_extracted and not it.is_shared))
    own = _totals(elements, ((element, it.unlinked) for element, it in pairs if not it.is_shared))
    unshared = _totals(elements, ((element, it.size) for element, it in pairs if not it.is_shared))
    body = _place_of(root, voted, counts)
    title = next((element for element, it in pairs if it.level == 1 and not it.is_shared), None)
    core = _around(_place_of(root, own, counts), title)
    parts = {root: (NONE, NONE)}
    for element in filter(counts.__contains__, elements[1:]):
        outer, outer_names = parts[element.getparent()]
        declared, named = declared_part(element), named_part(element)
        # A wrapper of the whole page may be called "sidebar-layout", or be a header that was never closed.
        is_most = sizes[element] > 0.6 * sizes[root] and unshared[element] > 0
        if is_most or (voted[element] > 0.5 * voted[root] > 0 and counts[element] > 1):
            declared, named = declared & _IN_CONTENT, NONE
        elif prose[element] > max(PARAGRAPH, sizes[element] / 2) or element.tag == "table":  # a target of links
            named &= ~(Part.NAVIGATION | Part.HEADER)
        if (outer & _IN_CONTENT) and (declared | named) & (Part.HEADER | Part.FOOTER):  # the article's own
            declared, named = (
                declared & ~(Part.HEADER | Part.FOOTER),
                named & ~(Part.HEADER | Part.FOOTER) | Part.TRIMMING,
            )
        declared |= Part.BODY * (element is body)
        if element is core and (sizes[core] < 0.9 * sizes[root] or (outer | declared) & _IN_CONTENT):  # no wrapper
            declared |= Part.OWN
        parts[element] = outer | declared, outer_names | named
    is_thread = _is_thread(root, body, own)
    for element, fact in pairs + in_dialogs:
        fact.declared, fact.named = parts.get(element, (NONE, NONE))
        if body is root or is_thread:
            fact.declared &= ~Part.BODY
        if is_thread:
            fact.named &= ~Part.COMMENTS
    return facts


def _family(element: Element) -> int:
    block = next((it for it in (element, *element.iterancestors()) if it.tag in BLOCK_TAGS), element)
    holder = block.getparent() if block.tag == "p" else block
    return hash((_shape(block), _shape(holder) if holder.get("class") else id(holder)))


def _dialogs(elements: Iterable[Element]) -> set[Element]:
    """The elements of dialogs, given in reading order. What holds the page's title is none, whatever it is called."""
    found = set()
    for element in elements:
        if element.getparent() in found or (
            (declared_part(element) | named_part(element)) & Part.DIALOG
            and next(element.iter("h1", "main", "article"), None) is None
        ):
            found.add(element)
    return found


def linked_share(block: Block) -> float:
    return min(1, block.linked / max(1, len(block.plain.replace(" | ", ""))))


def _totals(elements: list[Element], amounts: Iterable[tuple[Element, float]]) -> Counter[Element]:
    """For each element, the sum of the amounts in it."""
    totals: Counter[Element] = Counter()
    for element, amount in amounts:
        totals[element] += amount  # type: ignore[assignment]
    for element in reversed(elements[1:]):
        if element in totals:
            totals[element.getparent()] += totals[element]
    return totals


def _place_of(root: Element, amounts: Counter[Element], counts: Counter[Element]) -> Element:
    """The innermost element that holds most of an amount, and several blocks."""
    place = root
    while amounts[root]:
        inner = next((it for it in place if amounts[it] >= MOST * amounts[root] and counts[it] > 1), None)
        if inner is None:
            break
        place = inner
    return place


def _around(element: Element, other: Element | None) -> Element:
    above = {element} if other is None else {other, *other.iterancestors()}
    return next(it for it in (element, *element.iterancestors()) if it in above)


def _is_thread(root: Element, body: Element, own: Counter[Element]) -> bool:
    """Whether the page is a forum's, on which the replies are content as much as the first post is."""
    if _THREAD.search(" ".join(root.xpath("//@itemtype | //script[@type='application/ld+json']/text()"))):
        return True
    for post in (body, *body.iterancestors()):
        if own[post] > 2 * own[body] or post.getparent() is None:
            break
        name = _shape(post)
        replies = [it for it in post.getparent() if it is not post and own[it] and _shape(it) == name]
        if len(replies) > 1 and re.search("post|message|reply|floor|topic|comment", name):
            return True
    return False


def _shape(element: Element) -> str:
    names = (element.get("class") or element.get("id") or "").split()[:1]
    return re.sub(r"\d+", "", " ".join([element.tag, *names]).lower())
