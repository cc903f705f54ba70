"""Chooses the slots of a template that hold a post's date and its author. Class names only add weight."""

import re
from itertools import islice
from statistics import fmean

from lxml import etree

from ajaxspider.page.elements import Element
from ajaxspider.page.text import BLOCK_TAGS
from ajaxspider.records.addresses import PROFILE
from ajaxspider.records.dates import CLOCK, find_date
from ajaxspider.records.markup import FIGURES, HEADINGS, flat_text, is_placeholder, names_of, own_text, width
from ajaxspider.records.repeats import is_dated
from ajaxspider.records.slots import Overlay, Slot

MAX_NAME = 60  # in letters

AUTHOR_NAMES = re.compile(r"author|user(?![-_]?(?:title|rank|stat|content))|nick|(?<![a-z])u?name|poster|creator")
SAYS = re.compile(
    r"\b(?:says|said|wrote|posted|commented|replied|reviewed|schrieb|a écrit)\b|发表于|發表於|回复于|评论于", re.I
)
_ADDRESSED = re.compile(r"(?:repl\w+ to|in response to|answer\w* to|antwort an|回[复覆]了?|@|»|→|▸)\W{0,3}$", re.I)
_NOT_AUTHOR_NAMES = re.compile(r"title|rank|level|badge|location|subject|group|role|count|avatar")
_OTHER_DATE = re.compile(
    r"join|regist|since|seit|inscri|edit|bearbeitet|modif|last|stay|visit|bought|purchas|travel|experience"
    r"|注册|註冊|最后|最後|编辑|編輯|加入|入住|购买|出行",
    re.IGNORECASE,
)
_POSTED = re.compile(r"post|review|writ|wrote|publi|comment|发表|發表|发布|评论|点评", re.IGNORECASE)
_SINCE = re.compile(r"[^\W\d]+\.? (?:19|20)\d\d")
_SENTENCE = re.compile(r"[，。！？；]|[,!?;:] |[!?]$")
_BEFORE_NAME = re.compile(r"^(?:(?:(?:\w+ed|written) )?(?:by|von|par):?\s|(?:作者|楼主|用户|网友)[:：]\s*)", re.I)
_AFTER_NAME = re.compile(
    r"(?:\s(?:says|said|wrote|posted|commented|replied|on|at|说道?|时间|日期|于)|\s?(?:发[表布]|回复|评论)(?:于|时间|日期))*"
    r"[\s:：|·•,，»–—(（-]*$"
)
_PICTURE_NAMES = etree.XPath(".//img/@alt | .//img/@title | .//*[@role='img']/@aria-label")
_FLOOR = re.compile(r"#\s?\d+|第?\d+\s?[楼樓#F]")
_NO_NAME = re.compile(
    r"[\W\d_]{0,4} | [\#第]?\d+\s?[楼樓\#F] | \d[\d.,]*[k万]?\s[^\W\d]+"
    r"| 只看\w+ | 發表於 | 时间 | 日期 | posted | on | at | by"
    r"| (?:赞|顶|踩|回复|支持|反对|积分|likes?|repl(?:y|ies)|votes?|posts) \W* \d* \W?",
    re.IGNORECASE | re.VERBOSE,
)


def as_name(text: str) -> str:
    """The name in a short text such as "by Ann on 3 May", or "" if it cannot be one."""
    if (date := find_date(text)) and (date != text.strip() or re.search(r"\d|\s", date)):  # one may be called 前天
        text = text.partition(date)[0]
    if width(text) > 2 * MAX_NAME:
        return ""
    name = _AFTER_NAME.sub("", _BEFORE_NAME.sub("", text.strip()))
    return "" if _NO_NAME.fullmatch(name) or CLOCK.fullmatch(name) else name


def date_slot(overlay: Overlay) -> Slot | None:
    """The line with the time of posting. That of joining or editing mostly says so, or has no time of day."""
    lines: dict[Slot, dict[int, Element]] = {}
    for slot in overlay.slots:
        for number, element in slot.elements.items():
            if is_dated(element):
                lines.setdefault(slot.line, {}).setdefault(number, element)

    def score(line: Slot) -> float:
        marks = lines[line]
        texts = {number: flat_text(line.elements[number]) for number in marks}
        return (
            3 * len(marks) / overlay.size
            + 0.5 * len(set(texts.values())) / overlay.size
            + fmean("datetime" in marks[n].attrib or bool(CLOCK.search(text)) for n, text in texts.items())
            + 0.5 * fmean(_POSTED.search(text) is not None for text in texts.values())
            - 1.5 * fmean(_tells_of_other_date(line.elements[n], marks[n], text) for n, text in texts.items())
            - fmean(len(text) > 150 for text in texts.values())
        )

    return max(lines, key=score, default=None)


def is_other_date(line: Slot) -> bool:
    """Whether the line mostly speaks of an edit or of joining."""
    return fmean(_OTHER_DATE.search(flat_text(element)) is not None for element in line.elements.values()) > 0.7


def _tells_of_other_date(line: Element, mark: Element, text: str) -> bool:
    previous = line.getprevious()
    term = flat_text(previous) if previous is not None and previous.tag == "dt" else ""
    before = text.partition(find_date(text) or "\n")[0][-20:]
    return _OTHER_DATE.search(f"{names_of(line)} {names_of(mark)} {term} {before}") is not None


def name_in(element: Element) -> str:
    """A name may be wrapped in whatever colours its owner's rank, and have a count after it."""
    return as_name(own_text(element)) or next(filter(None, map(as_name, islice(element.itertext(), 6))), "")


def before_deed(text: str, root: Element) -> str:
    """The name in a feed's "Ann closed the task", which the post's picture of her tells. Else the whole text."""
    if " " not in text:
        return text
    for name in map(str.strip, _PICTURE_NAMES(root)):
        rest = text.removeprefix(f"{name} ")
        # The rest of a longer name, such as "van der Berg", ends in a capitalised word.
        if rest != text and rest[0].isalpha() and not any(word[0].isupper() for word in rest.split()):
            return name if " " in rest or not rest.isascii() else text
    return text


def author_slot(overlay: Overlay, date: Slot | None) -> Slot | None:
    written = [slot for slot in overlay.slots if len(slot.texts) >= 0.3 * overlay.size or _wraps_name(slot)]
    written = [slot for slot in written if not slot.texts or not all(find_date(it) == it for it in slot.texts.values())]
    first = next((slot for slot in written if not all(map(_is_floor, slot.texts.values() or [""]))), None)
    scores = {
        slot: score - position / len(written)
        for position, slot in enumerate(written)
        if (score := _author_score(slot, overlay.size, date, is_first=slot is first)) > 1
    }
    return max(scores, key=scores.__getitem__, default=None)


def _is_floor(text: str) -> bool:
    """A post's number, which may stand before its author."""
    return _FLOOR.fullmatch(text) is not None


def _wraps_name(slot: Slot) -> bool:
    """Whether it has its text in inline elements that differ from block to block."""
    if not slot.children or not (slot.tag == "a" or AUTHOR_NAMES.search(slot.name.lower())):
        return False
    inner = list(slot.walk())[1:]
    first = next((it for it in inner if it.texts), None)
    return first is not None and len(first.texts) < len(slot.elements) and all(it.tag not in BLOCK_TAGS for it in inner)


def _author_score(slot: Slot, size: int, date: Slot | None, is_first: bool) -> float:
    found = map(name_in, slot.elements.values()) if _wraps_name(slot) else map(as_name, slot.texts.values())
    names = list(filter(None, found))
    if len(names) < 0.3 * size or fmean(map(width, names)) > MAX_NAME:
        return 0
    around = _around(slot)
    classes = [names_of(element) for element in around]
    address = address_of(slot)
    is_named = any(map(AUTHOR_NAMES.search, classes))
    is_person = bool(address and PROFILE.search(address))
    is_by_date = date is not None and date.holds(slot)
    is_next_to_date = date is not None and slot.line.parent is date.parent
    if not (is_named or address is not None or is_by_date or is_next_to_date or is_first):
        return 0
    is_label = len(names) > 1 and len({FIGURES.sub("", name) for name in names}) == 1
    return (
        3 * len(names) / size
        + 1.5 * is_person
        + 0.7 * (address is not None)
        + (1.5 if AUTHOR_NAMES.search(classes[0]) else 1.0 * is_named)
        + 0.7 * is_by_date
        + 0.3 * is_first
        - 4 * fmean(map(_is_addressed, slot.elements.values()))
        - 2 * (slot.line.example.tag in HEADINGS and not is_person and not AUTHOR_NAMES.search(classes[0]))
        - 1.5 * bool(_NOT_AUTHOR_NAMES.search(classes[0]))
        - (1.8 if len(set(names)) == 1 else 0.8) * is_label
        - 2 * fmean(bool(_SENTENCE.search(name)) for name in names)
        - 2 * fmean(width(name) == 1 or bool(_SINCE.fullmatch(name)) for name in names)
        - 1.5 * bool(address and "#" in address and not is_person and not is_placeholder(address))
    )


def is_title(element: Element) -> bool:
    """A list of one person's posts has the title of each one's thread in the place of a name, and links to the post."""
    address = element.xpath("string(ancestor-or-self::a/@href)")
    return re.search(r".#\D{0,12}\d+$", address) is not None and not PROFILE.search(address)


def _is_addressed(element: Element) -> bool:
    """Whether the words before it say that this is the person replied to."""
    before = _words_before(element)
    is_after_name = element.getprevious() is not None or not _ADDRESSED.match(before)
    return is_after_name and _ADDRESSED.search(before[-30:]) is not None


def follows_by(element: Element) -> bool:
    """Whether a word such as "by" stands right before the name in it."""
    return any(_BEFORE_NAME.match(f"{text} ") for text in (own_text(element), _words_before(element)))


def _words_before(element: Element) -> str:
    previous = element.getprevious()
    before = element.getparent().text if previous is None else (previous.tail or "").strip() or flat_text(previous)
    return (before or "").strip()


def address_of(slot: Slot) -> str | None:
    """Where the text in the slot links to, in the first block that has it."""
    return next((str(element.get("href", "")) for element in _around(slot) if element.tag == "a"), None)


def _around(slot: Slot) -> list[Element]:
    """An element that has text in the slot, and the two around it in its block."""
    element = slot.elements[next(iter(slot.texts or slot.elements))]
    return [element, *list(element.iterancestors())[: max(0, min(2, len(slot.path) - 2))]]


def other_author_slots(author: Slot, body: Slot) -> list[Slot]:
    """Where the blocks that lack the usual slot have the name: a guest's is no link, and a moderator's is coloured."""
    around = author
    for _ in range(3):
        around = around.parent if around.parent and around.parent.path else around
    others = [
        slot
        for slot in around.walk()
        if slot.texts
        and slot.texts.keys().isdisjoint(author.texts or author.elements)
        and (author.line.holds(slot) or not body.holds(slot))
        and all(map(as_name, slot.texts.values()))
    ]
    return [*sorted(others, key=lambda slot: not author.line.holds(slot))[:3], author.line]
