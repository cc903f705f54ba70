"""What the other links of a page say about one of them: that it is a title, a row's action, or an entry of an index."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from urllib.parse import urlsplit

from ajaxspider.guard.endpoints import segments
from ajaxspider.guard.operations import IDENTITY, Operation, operation_of
from ajaxspider.guard.parameters import query_fields
from ajaxspider.guard.tokens import PageSecrets
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import Link
from ajaxspider.page.http import PageRequest

LINKS_IN_A_ROW = 8  # how far a row's actions may stand from its title
LONGEST_ACTION_LABEL = 30
SHORTEST_INDEX = 8  # a shorter menu may be in alphabetical order by chance
LONGEST_MENU = 20


def link_operation(url: str) -> Operation:
    return operation_of(PageRequest(url, "document"), query_fields(url))


def ids_in(url: str) -> set[str]:
    return {part for part in (*segments(url), *(value for _, value in query_fields(url))) if IDENTITY.fullmatch(part)}


def route_of(url: str) -> tuple[str, ...]:
    """The parts of its path, and of a fragment such as #/guide/install, which a script's router takes for one."""
    fragment = urlsplit(url).fragment.removeprefix("!")
    return (*segments(url), *(segments(fragment.lstrip("/")) if fragment.startswith("/") else ()))


def may_name_action(url: str) -> bool:
    """An address with no name for one is its item's own: /ticket/7, /t?n=7."""
    name = "".join(route_of(url)[-1:])
    return len(name) != 1 and not IDENTITY.fullmatch(name)


def is_title(label: str) -> bool:
    return any(map(str.isalpha, label))


@dataclass(frozen=True)
class Siblings:
    """The links whose addresses differ only in their last part, or in the values of their parameters."""

    links: dict[str, Link]  # by address

    @cached_property
    def are_titled(self) -> bool:
        """Each has a label of its own, as the links to items have and the actions of rows have not."""
        return 2 * len({link.text for link in self.links.values() if is_title(link.text)}) > max(2, len(self.links))

    @cached_property
    def are_sorted(self) -> bool:
        """Their labels are in alphabetical order, as those of an index are and those of a menu are not."""
        labels = [link.text.casefold() for link in self.links.values()]
        return len(labels) >= SHORTEST_INDEX and all(one <= other for one, other in pairwise(labels))

    @cached_property
    def are_many_entries(self) -> bool:
        """They are too many for a short menu, and nearly all have only their own label or an id in their address."""
        ends = ((link.text.casefold(), _last_value(link.url).casefold()) for link in self.links.values())
        entries = sum(label == end or end.isdigit() for label, end in ends)
        return len(self.links) > LONGEST_MENU and entries >= 0.9 * len(self.links)


@dataclass
class LinkPage:
    """The page that offers a link. What its other links look like is worked out only when a link needs it."""

    url: str = ""
    links: Sequence[Link] = ()
    secrets: PageSecrets = field(default_factory=PageSecrets)

    @classmethod
    def of(cls, document: Document) -> "LinkPage":
        return cls(document.url, document.links, PageSecrets(document.url, lambda: document.html))

    @cached_property
    def by_operation(self) -> dict[Operation, list[int]]:
        """The positions of the links that differ only in their ids."""
        groups = defaultdict(list)
        for position, link in enumerate(self.links):
            groups[link_operation(link.url)].append(position)
        return groups

    @cached_property
    def routes(self) -> set[tuple[str, ...]]:
        """Its own, and those that it links to."""
        return {route_of(url) for url in (self.url, *(link.url for link in self.links))}

    @cached_property
    def row_actions(self) -> set[Operation]:
        """The links that look alike from row to row, and are not the address of the row's own item.

        They may have two looks, as Up and Down or On and Off have.
        """
        ids = [ids_in(link.url) for link in self.links]
        looks = {key: len({_look(self.links[at]) for at in group}) for key, group in self.by_operation.items()}
        repeated = {
            at for key, group in self.by_operation.items() if looks[key] <= min(2, len(group) // 2) for at in group
        }

        def acts(position: int, shared: set[str]) -> bool:
            link, own = self.links[position], ids[position] - shared
            near = range(max(0, position - LINKS_IN_A_ROW), min(len(ids), position + LINKS_IN_A_ROW + 1))
            others = [self.links[at] for at in near if at not in repeated and own & ids[at]]
            if titles := [it for it in others if is_title(it.text)]:
                # An action extends its item's address. The shorter of two addresses is the item's own.
                return any(not it.url.startswith(link.url) for it in titles)
            # The row's title is no link. One that shows nothing may lie over a card.
            return bool(own and (link.text or link.picture or "icon" in link.hints)) and may_name_action(link.url)

        found = set()
        for operation, group in self.by_operation.items():
            if group[0] in repeated and len(self.links[group[0]].text) <= LONGEST_ACTION_LABEL:
                shared = set.intersection(*(ids[at] for at in group))
                if 2 * sum(acts(at, shared) for at in group) > len(group):
                    found.add(operation)
        return found

    @cached_property
    def row_words(self) -> set[tuple[str, str]]:
        """The same where items have names for ids: the word and label that extend the addresses of several."""
        items = defaultdict(set)
        for link in self.links:
            if len(route := route_of(link.url)) > 2 and route[:-1] in self.routes:
                items[route[:-2], route[-1], link.text].add(route[-2])
        return {(word, label) for (_, word, label), names in items.items() if len(names) > 1}

    def titles(self, operation: Operation) -> int:
        """How many different titles the links of an operation have. None, if most of them share their labels."""
        if operation not in self._titles:
            labels = [self.links[at].text for at in self.by_operation.get(operation, ())]
            count = len(set(filter(is_title, labels)))
            self._titles[operation] = count if count > len(labels) // 2 else 0
        return self._titles[operation]

    def has_slugs(self, url: str) -> bool:
        """Whether items like this one each have a word of their own after their id, as in /topic/7/hello."""
        words = self._words_after_ids.get(route_of(url)[:-2], {})
        return len(words) > 2 and len(words) == len(set().union(*words.values())) == sum(map(len, words.values()))

    def siblings(self, url: str) -> Siblings:
        return self._siblings.get(_family(url), Siblings({}))

    def most_carry(self, value: str) -> bool:
        return 2 * sum(value in link.url for link in self.links) > len(self.links) > 2

    @cached_property
    def _titles(self) -> dict[Operation, int]:
        return {}

    @cached_property
    def _words_after_ids(self) -> dict[tuple[str, ...], dict[str, set[str]]]:
        found: dict[tuple[str, ...], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for route in self.routes:
            if len(route) > 1 and IDENTITY.fullmatch(route[-2]):
                found[route[:-2]][route[-2]].add(route[-1])
        return found

    @cached_property
    def _siblings(self) -> dict[object, Siblings]:
        groups: dict[object, dict[str, Link]] = defaultdict(dict)
        for link in self.links:
            groups[_family(link.url)].setdefault(link.url, link)
        return {family: Siblings(links) for family, links in groups.items()}


def _look(link: Link) -> object:
    """A picture that is loaded lazily has a stand-in, and its own address among the hints."""
    return link.text or (link.picture, link.hints if link.picture else "")


def _family(url: str) -> object:
    return link_operation(url) if urlsplit(url).query else (urlsplit(url).netloc, route_of(url)[:-1])


def _last_value(url: str) -> str:
    return ["", *route_of(url), *(value for _, value in query_fields(url))][-1].replace("_", " ")
