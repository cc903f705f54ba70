"""Judges links: by their words, by the secrets that they carry, and with a login by what shows that they read."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote, urlsplit

from ajaxspider.guard.controls import ControlCheck
from ajaxspider.guard.endpoints import EXTENSION, Endpoints, segments
from ajaxspider.guard.memory import CrawlMemory, Hold, hold
from ajaxspider.guard.operations import IDENTITY, Operation, operation_of
from ajaxspider.guard.parameters import Fields, query_fields
from ajaxspider.guard.tokens import PageSecrets, secret_in
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import Link
from ajaxspider.page.http import PageRequest
from ajaxspider.politeness.secrets import is_session_name, masked
from ajaxspider.words.phrases import name_parts

LINKS_IN_A_ROW = 8  # how far a row's actions may stand from its title
LONGEST_ACTION_LABEL = 30

ASKS_FIRST = re.compile(r"\bconfirm ?\(|\bdata-(?:[a-z]+-)?(?:confirm\b|method (?:post|put|patch|delete)\b)", re.I)
# Programmers of every language write it so, and one such request costs the crawl its login.
LOGOUT = re.compile(r"(?:user|do|account)?[_-]?(?:log|sign)[_-]?(?:out|off)", re.IGNORECASE)


def link_operation(url: str) -> Operation:
    return operation_of(PageRequest(url, "document"), query_fields(url))


def ids_in(url: str) -> set[str]:
    return {part for part in (*segments(url), *(value for _, value in query_fields(url))) if IDENTITY.fullmatch(part)}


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
    def row_actions(self) -> set[Operation]:
        """The links that repeat one label from row to row, beside a title that leads to the same item."""
        ids = [ids_in(link.url) for link in self.links]
        labels = {operation: {self.links[at].text for at in group} for operation, group in self.by_operation.items()}
        repeated = {
            at for key, group in self.by_operation.items() if len(labels[key]) == 1 < len(group) for at in group
        }

        def has_title(position: int, own: set[str]) -> bool:
            near = range(max(0, position - LINKS_IN_A_ROW), min(len(ids), position + LINKS_IN_A_ROW + 1))
            titles = [self.links[at] for at in near if at not in repeated and own & ids[at]]
            # An action extends its item's address. The shorter of two addresses is the item's own.
            return any(_is_title(it.text) and not it.url.startswith(self.links[position].url) for it in titles)

        found = set()
        for operation, group in self.by_operation.items():
            if group[0] in repeated and len(self.links[group[0]].text) <= LONGEST_ACTION_LABEL:
                shared = set.intersection(*(ids[at] for at in group))
                if 2 * sum(has_title(at, ids[at] - shared) for at in group) > len(group):
                    found.add(operation)
        return found

    def has_titles(self, operation: Operation) -> bool:
        """Whether the links of an operation have a different label each, as the links to items have."""
        labels = [self.links[at].text for at in self.by_operation.get(operation, ())]
        return len(set(filter(_is_title, labels))) > max(2, len(labels) // 2)

    def most_carry(self, value: str) -> bool:
        return 2 * sum(value in link.url for link in self.links) > len(self.links) > 2


class LinkCheck:
    """``refusal`` gives the reason why a link writes. ``hold`` applies the rules that want evidence that it reads."""

    def __init__(self, controls: ControlCheck, endpoints: Endpoints, memory: CrawlMemory) -> None:
        self._words = controls.words
        self._controls = controls
        self._endpoints = endpoints
        self._memory = memory

    def refusal(self, link: Link, page: LinkPage) -> str | None:
        if reason := self._memory.refused_addresses.get((link.url, self._words.plain(link.text))):
            return f"it is the address of a refused control: {reason}"
        if self.is_barred(link.url):
            return "a link like it may have written"
        if ASKS_FIRST.search(link.hints):
            return "it asks for confirmation, or stands for another method than GET"
        fields = query_fields(link.url)
        if self._endpoints.is_topic(link.url):
            return None
        names = [*segments(link.url), *(verb for _, verb in self._endpoints.verbs(fields))]
        if word := next(filter(LOGOUT.fullmatch, names), None) or self._write_word(link.url, fields):
            return f"its address says {word!r}"
        if self._words.writes(link.text):
            return None if self.names_a_page(link, page) else "its label says that it writes"
        if self._words.label_role(link.text) != "other":
            return None
        if not self._endpoints.is_paged(fields) and (word := self._endpoints.write_field(fields)):
            return f"its address says {word!r}"
        return "its class or title says that it writes" if self._controls.hints_write(link.text, link.hints) else None

    def is_barred(self, url: str) -> bool:
        return bool(self._memory.barred) and self._memory.is_barred(link_operation(url))

    def hold(self, link: Link, page: LinkPage) -> Hold | None:
        if marked := self.marked(link, page):
            return marked
        if not self.pattern_in_doubt(link, page):
            return None
        url = link.url
        if verbs := self._endpoints.verbs(query_fields(url)):
            return hold("nothing shows that its verb only reads", url, verbs, any_page=not _is_script(url))
        return hold("it seems to act on its row", url, [], link_operation(url).names)

    def marked(self, link: Link, page: LinkPage) -> Hold | None:
        """A secret or an editor holds a link back, whoever else is offered it."""
        url, has_login = link.url, self._memory.has_login
        fields = query_fields(url)
        verbs = self._endpoints.verbs(fields)
        # A site that keeps its session in addresses puts it into all of them.
        unusual = [(name, value) for name, value in fields if not (is_session_name(name) and page.most_carry(value))]
        if (name := secret_in(url, unusual, page.secrets, has_login)) is not None:
            return hold("it carries a secret of the session", masked(url), verbs, (name,) if name else ())
        if any(self._endpoints.is_editor(verb) and (has_login or "edit" in verb.lower()) for _, verb in verbs):
            return hold("it opens an editor", url, verbs, any_page=not _is_script(url))
        return hold("it opens an editor", url, verbs) if has_login and self._is_editor_path(url, fields) else None

    def pattern_in_doubt(self, link: Link, page: LinkPage) -> str | None:
        """With a login, the pattern of a link that seems to be an action, while nothing shows that it reads."""
        if not self._memory.has_login:
            return None
        if verbs := self._endpoints.verbs(query_fields(link.url)):
            is_in_doubt = not all(self._endpoints.is_reading_word(verb) for _, verb in verbs)
        else:
            operation = link_operation(link.url)
            if operation in page.row_actions and not self._says_read(link, page):
                self._memory.row_actions[operation] = True  # an item's own page offers it once, with no row to tell by
            is_in_doubt = operation in self._memory.row_actions and not page.has_titles(operation)
        return (
            pattern if is_in_doubt and (pattern := self.pattern(link.url)) not in self._memory.open_patterns else None
        )

    def pattern(self, url: str) -> str:
        """What a link shares with those that one piece of evidence speaks for."""
        if not (verbs := self._endpoints.verbs(query_fields(url))):
            return str(link_operation(url))
        # In a wiki, each page has its own path and the same verbs.
        parts = urlsplit(url)
        return f"{parts.netloc}{parts.path if _is_script(url) else ''} {sorted(verbs)}"

    def names_a_page(self, link: Link, page: LinkPage) -> bool:
        """Whether a label that is a verb only happens to be one, as the title "Star" or the section "Report" does."""
        words, text = self._words, self._words.plain(link.text)
        if words["write_start"].starts(text) or any(map(str.isdigit, link.text)) or not words.has_words(link.text):
            return False
        is_noun = text in words["page_names"]
        if self._memory.has_login and not is_noun:
            return False
        if not ids_in(link.url) and not urlsplit(link.url).query:
            path = segments(link.url)
            acts_on_page = (
                len(path) > 1 and path[:-1] == segments(page.url) and self._endpoints.meaning(path[-1], False)
            )
            return not acts_on_page and (is_noun or (bool(path) and text in name_parts(path[-1])))
        labels = [page.links[at].text for at in page.by_operation.get(link_operation(link.url), ())]
        titles = {label for label in labels if _is_title(label) and not words.starts_to_write(label)}
        return 2 * len(titles) > len(labels)

    def _write_word(self, url: str, fields: Fields) -> str | None:
        word = self._endpoints.write_word(url, fields, posted=False)
        # With no login and no item there is nothing to act on: /donate and /subscribe are pages.
        is_section = not (self._memory.has_login or fields) and segments(url) == [word]
        return None if word and is_section and self._words.plain(word) in self._words["page_names"] else word

    def _is_editor_path(self, url: str, fields: Fields) -> bool:
        path = [part for part in segments(url) if not IDENTITY.fullmatch(part)]
        if not path:
            return False
        if _is_script(url) and not url.partition("?")[0].endswith("html"):
            # edit.php with no item lists what there is to edit.
            is_list = name_parts(path[-1])[:1] == ["edit"] and not self._endpoints.names_an_item(url, fields)
            return self._endpoints.is_editor(path[-1]) and not is_list
        if self._endpoints.is_topic(url) and path[-1].lower() != "edit":
            return False
        # Any other part of a path may be the slug of a title, so it must match as a whole.
        names = [part.strip("_").lower() for part in path]
        return "edit" in names or names[-1] in self._words["editor_endpoints"]

    def _says_read(self, link: Link, page: LinkPage) -> bool:
        if self._words.label_role(link.text) in ("more", "next", "back", "number"):
            return True
        # The words that the rest of the site shares, as "post" in /post/7/hide, say nothing of this link.
        fields = query_fields(link.url)
        words = [part for part in segments(link.url) if not IDENTITY.fullmatch(part)][-1:]
        if fields and not self._endpoints.is_paged(fields):
            own = {name for name, _ in query_fields(page.url)}
            named = [value for name, value in fields if name not in own and not IDENTITY.fullmatch(value)]
            words = named or [name for name, _ in fields if not name.lower().endswith("id")] or words
        return self._endpoints.is_paged(fields) or any(map(self._endpoints.is_reading_word, [*words, link.text]))


def _is_script(url: str) -> bool:
    return bool(EXTENSION.search(unquote(urlsplit(url).path)))


def _is_title(label: str) -> bool:
    return any(map(str.isalpha, label))
