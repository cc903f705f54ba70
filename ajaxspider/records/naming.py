"""Names a template's fields: by the site's labels, else by its JSON keys, else by what they are."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from statistics import fmean

from ajaxspider.records.addresses import is_profile
from ajaxspider.records.amounts import amount_in, is_price
from ajaxspider.records.leaves import Leaf
from ajaxspider.records.lines import BY
from ajaxspider.records.markup import width
from ajaxspider.records.values import agree, date_of

IN_TITLE = "in-title"  # a hint: the document's title has the leaf's text
FIRST = ("title", "price", "old_price", "author", "date")  # the meanings that a row begins with
BADGE_DISTANCE = 3  # fields

_AUTHOR_LABEL = re.compile(
    r"author|auteur|autor|writer|(?:(?:posted|written) )?by|user(?:name)?|nickname"
    r"|作者|记者|撰稿人?|文|发布人|发帖人|留言人",
    re.IGNORECASE,
)
_BYLINE = re.compile(BY, re.IGNORECASE)
_OTHER_DATE = re.compile(r"updat|modif|edit|expir|deadline|\bend|until|last|更新|截止|结束|修改|最后", re.IGNORECASE)
_PUBLISHED = re.compile(r"publi|post|creat|^date$|发布|发表|^(?:时间|日期)$", re.IGNORECASE)
_PRICE = re.compile(r"pri[cx]|preis|precio|prezzo|preço|money|amount|价", re.IGNORECASE)
_BEFORE_PRICE = re.compile(r"from|now|only|ab|nur|dès|desde|仅售", re.IGNORECASE)  # such a label names nothing
_OLD_PRICE = re.compile(
    r"(?<![a-z])(?:old|was|orig\w*|compare\w*|regular|list|market|rrp|msrp|mrp|uvp|statt|strike\w*|before)(?![a-z])"
    r"|原价|市场价|划线",
    re.IGNORECASE,
)
_OTHER_AMOUNT = re.compile(
    r"sav(?:e|ing)|ship|deliver|month|/mo|instal|cart|basket|total|\boff\b|over|unit|运费|立减|优惠", re.IGNORECASE
)
_CLASS_WORD = re.compile(r"[a-z]{3,}")
_STYLE_WORDS = frozenset(
    "col row left right clearfix flex bold small gray grey red muted item cell inner wrap wrapper".split()
)


@dataclass(eq=False)
class Field:
    """What the outlines of a template have in one place, or beside one label."""

    slots: list[str]  # the first of them that an outline fills
    leaves: dict[int, Leaf] = field(default_factory=dict)  # of the samples, by their numbers
    name: str = ""
    meaning: str = ""  # one of FIRST, "text" or "image", whatever the site calls it
    has_text: bool = True
    has_link: bool = False
    is_fixed: bool = False  # a page's template has it, and not the page

    @property
    def example(self) -> Leaf:
        return next(iter(self.leaves.values()))

    @property
    def label(self) -> str:
        return self.example.label

    @property
    def varies(self) -> bool:
        return len(set(self.texts())) > 1

    def texts(self) -> list[str]:
        return [leaf.text for leaf in self.leaves.values() if leaf.text]

    def share(self, test: Callable[[Leaf], object]) -> float:
        return fmean(bool(test(leaf)) for leaf in self.leaves.values())

    def take(self, other: "Field") -> None:
        """Let the other fill in where this one is empty."""
        self.slots += other.slots
        self.leaves |= {number: leaf for number, leaf in other.leaves.items() if number not in self.leaves}

    def forget_samples(self) -> None:
        self.leaves = {0: self.example}


def without_byline(text: str) -> str:
    return text[found.end() :].strip(":： ") or text if (found := _BYLINE.match(text)) else text


def name_fields(fields: list[Field], size: int, is_page: bool) -> list[Field]:
    """Those that are worth a column. Of a page with no other to compare, that is what has a label or a meaning."""
    declared = {it.example.key: it for it in fields if it.example.role == "declared"}
    shown = [it for it in fields if it.example.role != "declared"]
    _find_meanings(shown, size, is_page)
    _name_by_next(shown)
    for key, own in declared.items():
        own.meaning = key if key in (*FIRST, "image") else ""
        _reconcile(own, shown)
    if is_page:
        _keep_badges(shown, size)
        fields = [it for it in fields if it.meaning or not (it.is_fixed or (size == 1 and not _is_named(it)))]
        fields.sort(key=lambda it: (FIRST.index(it.meaning) if it.meaning in FIRST else len(FIRST), not it.label))
    fields = [it for it in fields if it.slots]
    taken: Counter[str] = Counter()
    for it in sorted(fields, key=lambda it: (not it.label, not it.meaning)):
        label = "" if it.meaning == "price" and is_page and _BEFORE_PRICE.fullmatch(it.label) else it.label
        name = label or _key_of(it) or it.meaning or _guess(it)
        it.name = name
        while taken[it.name]:
            taken[name] += 1
            it.name = f"{name}_{taken[name]}"
        taken[it.name] += 1
    return fields


def _keep_badges(fields: list[Field], size: int) -> None:
    """Words such as "Sold out" never vary, but only some pages have them, beside the title or the price."""
    places = [number for number, it in enumerate(fields) if it.meaning in ("title", "price")]
    for number, it in enumerate(fields):
        leaf = it.example
        is_word = leaf.role == "text" and not (leaf.label or leaf.link) and width(leaf.text) < 30
        is_near = any(abs(number - place) <= BADGE_DISTANCE for place in places)
        if is_word and is_near and not it.varies and 2 * len(it.leaves) < size and leaf.text[-1:] not in ":：":
            it.is_fixed = False


def _name_by_next(fields: list[Field]) -> None:
    """The words that always follow a figure say what it counts, as in <b>12</b> reviews."""
    for figure, words in pairwise(fields):
        text, place = words.example.text, words.example.path
        is_beside = figure.example.path.startswith(place.rpartition("/")[0]) and width(text) < 20
        is_word = words.is_fixed and not words.label and not words.example.link and text.replace(" ", "").isalpha()
        is_plain = figure.slots and not (figure.label or figure.meaning or _key_of(figure))
        if (
            is_beside
            and is_word
            and is_plain
            and figure.share(lambda it: (own := amount_in(it.text)) and not own.suffix and not own.is_money) == 1
        ):
            for leaf in figure.leaves.values():
                leaf.key = text
            words.slots = []


def _is_named(it: Field) -> bool:
    return bool(it.label or it.example.role == "declared")


def _key_of(it: Field) -> str:
    key, count = Counter(leaf.key for leaf in it.leaves.values()).most_common(1)[0]
    return key if 2 * count > len(it.leaves) else ""


def _reconcile(declared: Field, shown: list[Field]) -> None:
    """What a page declares for programs is believed, unless it is the price that the page strikes out."""

    def agrees(it: Field) -> bool:
        both = [(leaf.text, it.leaves[n].text) for n, leaf in declared.leaves.items() if n in it.leaves and leaf.text]
        is_part = declared.meaning in ("title", "author")  # a site adds its own name, or a word such as "by"
        return 2 * sum(agree(a, b) or (is_part and (a in b or b in a)) for a, b in both) > len(both)

    rival = next((it for it in shown if it.meaning and it.meaning == declared.meaning), None)
    is_struck = declared.meaning == "price" and any(it.example.role == "struck" and agrees(it) for it in shown)
    if rival and (agrees(rival) or is_struck) and not rival.label and declared.meaning != "date":
        for leaf in rival.leaves.values():
            leaf.key = declared.example.key
        rival.take(declared)
        declared.slots = []
    elif rival:
        rival.meaning = ""
        if not rival.label and agrees(rival):
            declared.take(rival)
            rival.slots = []


def _find_meanings(fields: list[Field], size: int, is_page: bool) -> None:
    own = [it for it in fields if not (is_page and it.is_fixed)]
    texts = [it for it in own if it.has_text]

    def give(meaning: str, among: list[Field], score: Callable[[Field], float]) -> Field | None:
        scores = {it: score(it) for it in among if not it.meaning}
        if (best := max(scores, key=scores.__getitem__, default=None)) is None or scores[best] <= 0:
            return None
        best.meaning = meaning
        # A sale may move the price, and an entry with no picture its title.
        for other, own_score in scores.items():
            least = 0 if meaning == "text" else scores[best] / 2
            is_alternative = own_score > least and other.leaves.keys().isdisjoint(best.leaves)
            if is_alternative and meaning in ("title", "price", "text") and not other.label and not best.label:
                best.take(other)
                other.slots, other.meaning = [], meaning
        return best

    title = give("title", texts, lambda it: _title_score(it, is_page) * (len(it.leaves) / size) ** 0.5)
    start = fields.index(title) if title and is_page else 0
    # The facts of a page's subject stand near its title, and mostly after it.
    distance = {it: n - start if n >= start else 3 * (start - n) for n, it in enumerate(fields)}
    near = {it: 1 / (1 + distance[it] / 15) for it in fields}
    priced = [it for it in fields if it.has_text and (not it.is_fixed or not is_page or distance[it] < 10)]
    old = set(filter(_is_old_price, priced)) or _higher_prices(priced, size)
    # Prices that differ in alike places are those of other things.
    places = Counter(kind for kind, _ in {(it.example.kind, it.example.text) for it in fields if not it.label})
    weights = {it: max(near[it], 0.15) * (0.9 if is_page and places[it.example.kind] > 1 else 1) for it in priced}
    give("price", priced, lambda it: (it not in old) * _price_score(it) * weights[it] - 0.25 * is_page)
    give("old_price", priced, lambda it: (it in old) * near[it] - 0.25 * is_page)
    give("date", texts, lambda it: _date_score(it) * near[it] - 0.3 * (is_page and size == 1))
    give("author", texts, lambda it: _author_score(it) * near[it] - 0.3 * (is_page and size == 1))
    give("text", texts, lambda it: sum(len(leaf.text) for leaf in it.leaves.values() if leaf.role == "prose"))
    if size > 1 or not is_page:
        # Of a gallery's pictures, the first is the thing's.
        firsts = list({it.example.kind: it for it in reversed(own)}.values())[::-1]
        give("image", firsts, lambda it: it.share(lambda leaf: leaf.role == "image") * len(it.leaves) * near[it])


def _title_score(it: Field, is_page: bool) -> float:
    leaf = it.example
    if leaf.role in ("struck", "image") or it.share(lambda own: date_of(own.text) or is_price(own.text)) > 0.5:
        return 0
    if it.share(lambda own: any(map(str.isalpha, own.text)) and "\n" not in own.text) < 0.5:
        return 0
    is_named = re.search("title|headline|subject|name", leaf.hints.partition("/")[0]) is not None
    if is_page:
        in_title = it.share(lambda own: IN_TITLE in own.hints)
        length = min(fmean(map(width, it.texts())), 80) / 80
        score = 3 * (leaf.role == "h1") + (leaf.role == "heading") + in_title * (2 + 2 * length) + is_named
        return score / 3 if leaf.link or leaf.label else score
    is_linked = it.share(lambda own: own.link) > 0.5
    length = min(fmean(map(width, it.texts())), 60) / 60
    return (2 * (leaf.role in ("h1", "heading")) + is_linked * (0.5 + length) + is_named) * (0.2 + it.varies)


def _words_of(it: Field) -> str:
    leaf = it.example
    amount = amount_in(leaf.text)
    return f"{leaf.label} {amount.prefix} {amount.suffix}" if amount else leaf.label


def _is_old_price(it: Field) -> bool:
    if it.share(lambda leaf: is_price(leaf.text) or (leaf.role == "struck" and amount_in(leaf.text))) < 0.5:
        return False
    return it.example.role == "struck" or bool(_OLD_PRICE.search(_words_of(it)))


def _higher_prices(fields: list[Field], size: int) -> set[Field]:
    """With no word or style to tell by, an old price is one that only some things have, above the one beside it."""
    prices = [(it, own) for it in fields if len(own := _amounts(it)) > max(1, len(it.leaves) / 2)]
    for one, other in pairwise(prices):
        for (high, highs), (low, lows) in ((one, other), (other, one)):
            is_beside = abs(fields.index(high) - fields.index(low)) < 4 and not high.label
            if is_beside and len(highs) < size and all(1 < highs[n] / lows.get(n, inf) < 2.5 for n in highs):
                return {high}
    return set()


def _amounts(it: Field) -> dict[int, float]:
    amounts = ((number, amount_in(leaf.text)) for number, leaf in it.leaves.items() if is_price(leaf.text))
    return {number: value for number, amount in amounts if amount and (value := amount.value())}


def _price_score(it: Field) -> float:
    leaf = it.example
    priced = it.share(lambda own: is_price(own.text) and (amount := amount_in(own.text)) and amount.value())
    if priced < 0.5:
        return 0
    own_hints = "/".join(leaf.hints.split("/")[:2])
    score = priced * (2 if _PRICE.search(f"{leaf.hints} {leaf.label}") else 1)
    score *= 0.6 if _OLD_PRICE.search(own_hints) else 1
    return score * (0.2 if _OTHER_AMOUNT.search(f"{own_hints} {_words_of(it)}") else 1)


def _date_score(it: Field) -> float:
    dated = it.share(lambda leaf: date_of(leaf.text))
    words = f"{it.label} {it.example.text} {it.example.hints.partition('/')[0]}"
    if dated < 0.7 or _OTHER_DATE.search(words):
        return 0
    return dated * (3 if _PUBLISHED.search(it.label) else 0.5 if it.label else 1)


def _author_score(it: Field) -> float:
    """An author is called one, by a label, a word such as "by" or a class. An editor's line may have that class."""
    if it.share(lambda leaf: width(leaf.text) > 80 or date_of(leaf.text) or not any(map(str.isalpha, leaf.text))) > 0.3:
        return 0
    if it.label:
        return 3 * bool(_AUTHOR_LABEL.fullmatch(it.label))
    is_named = re.search("author|byline", "/".join(it.example.hints.split("/")[:2])) is not None
    is_named |= it.share(lambda leaf: is_profile(leaf.link)) > 0.7
    is_plain = it.example.role == "text" and not re.search(r"[:：]|^by$", it.example.text, re.IGNORECASE)
    return 2 * it.share(lambda leaf: _BYLINE.match(leaf.text)) * (1 + is_named) + (is_named and is_plain)


def _guess(it: Field) -> str:
    leaf = it.example
    if leaf.role == "image":
        return "image"
    if not it.has_text:
        return "link"
    if leaf.path.startswith("column_"):
        return leaf.path
    if it.share(lambda own: date_of(own.text)) > 0.7:
        return "date"
    # A link or an emphasis that fills a field has no class, and the element around it has.
    classes = next(
        filter(None, leaf.hints.split("/")[: 1 + bool(re.search(r"/(?:a|b|i|em|span)\[0\]$", leaf.path))]), ""
    )
    words = re.split(r"[\s_-]+", classes.replace(IN_TITLE, "").strip().partition(" ")[0])
    return next((word for word in reversed(words) if _CLASS_WORD.fullmatch(word) and word not in _STYLE_WORDS), "text")
