"""What is known of a link: what its address and label say, and whether they act on an item."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote, urlsplit

from ajaxspider.guard.controls import ControlCheck
from ajaxspider.guard.endpoints import (
    EXTENSION,
    ID_NAME,
    LOGOUT,
    SWITCH_VALUES,
    WRITES,
    YEAR,
    Endpoints,
    is_static_file,
    segments,
)
from ajaxspider.guard.link_page import (
    LONGEST_ACTION_LABEL,
    LinkPage,
    ids_in,
    is_title,
    link_operation,
    may_name_action,
    route_of,
)
from ajaxspider.guard.memory import Hold, hold
from ajaxspider.guard.operations import IDENTITY, Operation
from ajaxspider.guard.parameters import Fields, query_fields
from ajaxspider.guard.tokens import FILE, secret_in
from ajaxspider.guard.verdicts import Verdict
from ajaxspider.page.exploration import Link
from ajaxspider.politeness.secrets import is_session_name, masked
from ajaxspider.words.phrases import name_parts
from ajaxspider.words.vocabulary import ANSWER_ROLES, Words, width

COUNT = re.compile(r"[(（\[]\d+[)）\]]$|^\d+ ?[^\W\d]")  # Members (12)
SCALES = (5, 10)
STEM = 5  # letters by which a label and a word of an address are taken for the same word


@dataclass(frozen=True)
class LinkFacts:
    """A link, the page that offers it, and what the crawl knew when it was offered."""

    link: Link
    page: LinkPage
    controls: ControlCheck
    endpoints: Endpoints
    has_login: bool = False
    refused_control: str = ""  # why the control with this address and label was refused
    is_barred: bool = False
    is_asked_for: bool = False  # the spider makes requests with its verb
    was_row_action: bool = False  # on another page. An item's own page offers it once, with no row to tell by.

    @property
    def words(self) -> Words:
        return self.controls.words

    @cached_property
    def fields(self) -> Fields:
        return query_fields(self.link.url)

    @cached_property
    def verbs(self) -> Fields:
        return self.endpoints.verbs(self.fields)

    @cached_property
    def route(self) -> tuple[str, ...]:
        return route_of(self.link.url)

    @cached_property
    def operation(self) -> Operation:
        return link_operation(self.link.url)

    @cached_property
    def label(self) -> str:
        return self.words.plain(self.link.text)

    @cached_property
    def write_word(self) -> str | None:
        url, fields, endpoints = self.link.url, self.fields, self.endpoints
        if is_static_file(url):
            return None
        if word := next(filter(LOGOUT.fullmatch, [*segments(url), *(verb for _, verb in self.verbs)]), None):
            return word
        word = endpoints.write_word(url, fields, posted=False)
        # With no login and no item there is nothing to act on: /donate and /subscribe are pages.
        is_section = not (self.has_login or fields) and segments(url) == [word]
        if word and not (is_section and self.words.plain(word) in self.words["page_names"]):
            return word
        is_filter = endpoints.is_paged(fields) or self.words.label_role(self.link.text) != "other"
        return None if is_filter else endpoints.write_field(fields)

    @cached_property
    def label_writes(self) -> bool:
        return self.words.writes(self.link.text) and not self.names_a_page

    @cached_property
    def hints_write(self) -> bool:
        text = self.link.text
        has_say = not self.words.writes(text) and self.words.label_role(text) == "other"
        return has_say and self.controls.hints_write(text, self.link.hints)

    @cached_property
    def secret(self) -> str | None:
        """The name of the parameter that carries it, or "" for one in the path."""
        # A site that keeps its session in addresses puts it into all of them.
        unusual = [it for it in self.fields if not (is_session_name(it[0]) and self.page.most_carry(it[1]))]
        return secret_in(self.link.url, unusual, self.page.secrets, self.has_login)

    @cached_property
    def opens_editor(self) -> bool:
        url, endpoints = self.link.url, self.endpoints
        if any(endpoints.is_editor(verb) and (self.has_login or "edit" in verb.lower()) for _, verb in self.verbs):
            return True
        path = [part for part in segments(url) if not IDENTITY.fullmatch(part)] if self.has_login else []
        if not path or is_static_file(url):
            return False
        if _is_script(url) and not url.partition("?")[0].endswith("html"):
            # edit.php with no item lists what there is to edit.
            is_list = name_parts(path[-1])[:1] == ["edit"] and not endpoints.names_an_item(url, self.fields)
            return endpoints.is_editor(path[-1]) and not is_list
        # Any other part of a path may be the slug of a title, so it must match as a whole.
        names = [part.strip("_").lower() for part in path]
        return "edit" in names or names[-1] in self.words["editor_endpoints"]

    @property
    def is_suspect(self) -> bool:
        return bool(self.write_word or self.label_writes or self.opens_editor or self.acts_on_item)

    @property
    def names_a_page(self) -> bool:
        """Whether a label that is a verb only happens to be one, as the title "Star" or the section "Report" does."""
        link, words, text = self.link, self.words, self.label
        if words["write_start"].starts(text) or any(map(str.isdigit, link.text)) or not words.has_words(link.text):
            return False
        is_noun = text in words["page_names"]
        if self.has_login and not is_noun:
            return False
        if not ids_in(link.url) and not self.fields:
            path = segments(link.url)
            is_below = len(path) > 1 and path[:-1] == segments(self.page.url)
            acts_on_page = is_below and self.endpoints.meaning(path[-1], False)
            return not acts_on_page and (is_noun or (bool(path) and text in name_parts(path[-1])))
        labels = [self.page.links[at].text for at in self.page.by_operation.get(self.operation, ())]
        titles = {label for label in labels if is_title(label) and not words.starts_to_write(label)}
        return 2 * len(titles) > len(labels)

    @property
    def has_unknown_verb(self) -> bool:
        if not self.has_login or self.is_asked_for:
            return False
        unknown = [verb for _, verb in self.verbs if not self.endpoints.is_reading_word(verb)]
        return bool(unknown) and (any(map(self.endpoints.is_doubtful, unknown)) or self.page.titles(self.operation) < 3)

    @cached_property
    def is_row_action(self) -> bool:
        if not self.has_login or self.verbs or self._is_file:
            return False
        if self.was_row_action:
            return self.page.titles(self.operation) < 3
        is_repeated = self.operation in self.page.row_actions
        is_repeated = is_repeated or (bool(self.route) and (self.route[-1], self.link.text) in self.page.row_words)
        return is_repeated and not self._says_read

    @property
    def may_order(self) -> bool:
        """For where the script of a row's control leads, if each row has such a control."""
        url = self.link.url
        names_item = bool(ids_in(url)) and len(self.route) == len(segments(url)) and may_name_action(url)
        return names_item and not (self._is_file or self._says_read)

    @cached_property
    def acts_on_item(self) -> bool:
        """With a login, its address has an item and a word for what to do with it, and its label is no title."""
        link, endpoints = self.link, self.endpoints
        if not self.has_login or self.verbs or width(link.text) > LONGEST_ACTION_LABEL or self._is_file:
            return False
        path = [part for part in segments(link.url) if not IDENTITY.fullmatch(part)]
        named = [it for name, value in self.fields for it in ([name] if IDENTITY.fullmatch(value) else [value])]
        has_item = bool(ids_in(link.url)) and (endpoints.names_an_item(link.url, self.fields) or bool(self.fields))
        if YEAR.search(urlsplit(link.url).path) or (self.route == route_of(self.page.url) and not has_item):
            return False
        verbs = [word for word in (*path[-1:], *(named if has_item else ())) if len(name_parts(word)) < 3]
        if any(map(endpoints.is_doubtful, verbs)) and (has_item or len(self.route) > 1):
            # "Close encounters of a new kind" may be at /blog/close-encounters.
            is_titled = not has_item and 1 < len(name_parts(path[-1])) < len(name_parts(link.text))
            return not (is_titled or endpoints.is_paged(self.fields)) and self.page.titles(self.operation) < 2
        if word := endpoints.action_word(link.url):
            is_slug = len(name_parts(word)) > 2 or self.page.has_slugs(link.url)
            return not is_slug and not self._says_read
        # An order repeats the verb of its address, where a title has words of its own: "Renew" leads to /renew/7.
        echoed = [word for word in verbs if has_item and _stem(word) == _stem(self.label) != ""]
        is_order = bool(echoed) and not any(map(str.isdigit, link.text)) and not any(map(endpoints.is_noun, echoed))
        return is_order and self.page.titles(self.operation) < 2 and not self._says_read

    @property
    def answers_a_question(self) -> bool:
        """Yes beside No, about one item. Those of a filter lead to the list that offers them."""
        link, page, role_of = self.link, self.page, self.words.label_role
        if role_of(link.text) not in ANSWER_ROLES:
            return False
        named = [name for name, _ in self._added_fields]
        if self.route == route_of(page.url):
            return any(map(self.endpoints.is_doubtful, named))
        if not any(map(ID_NAME.search, named)) and not ids_in(link.url) & ids_in(page.url):
            return False
        return {role_of(it.text) for it in page.siblings(link.url).links.values()} >= set(ANSWER_ROLES)

    @property
    def gives_a_score(self) -> bool:
        """It is one of a scale of figures about an item, in an address that may write."""
        link, endpoints = self.link, self.endpoints
        names = [name for name, value in self.fields if value == link.text and not ID_NAME.search(name)]
        if not (link.text.isdecimal() and names) or endpoints.is_paged(self.fields):
            return False
        labels = {it.text for it in self.page.siblings(link.url).links.values()}
        is_scale = any(labels == {str(figure + 1) for figure in range(top)} for top in SCALES)
        return is_scale and any(map(endpoints.is_doubtful, [*endpoints.names(link.url, self.fields), *names]))

    @property
    def sets_a_switch(self) -> bool:
        """With a login, a parameter turns something on or off. A filter has such values too, but gives no order."""
        if not self.has_login:
            return False
        switches = [(name, value.lower()) for name, value in self._added_fields]
        switches = [(name, value) for name, value in switches if value in SWITCH_VALUES and not ID_NAME.search(name)]
        if not switches or self.endpoints.is_paged(self.fields) or self.page.titles(self.operation) > 2:
            return False
        verb = "".join(name_parts(self.link.text)[:1])
        is_order = self.endpoints.is_doubtful(verb) or self.endpoints.meaning(verb, False) in WRITES
        is_set = any(value in ("on", "off") or self.endpoints.is_editor(name) for name, value in switches)
        return is_order or (is_set and not self._says_read)

    @cached_property
    def _added_fields(self) -> Fields:
        """Those that its page's own address lacks."""
        own = query_fields(self.page.url)
        return [field for field in self.fields if field not in own]

    def release(self, verdict: Verdict) -> Hold:
        url, reason = self.link.url, verdict.reason
        if verdict.rule == "secret":
            return hold(reason, masked(url), self.verbs, (self.secret,) if self.secret else ())
        if self.verbs:  # in a wiki, each page has its own path and the same verbs
            return hold(reason, url, self.verbs, any_page=not _is_script(url))
        return hold(reason, url, [], () if verdict.rule == "editor" else self.operation.names)

    @property
    def _is_file(self) -> bool:
        return bool(FILE.search(urlsplit(self.link.url).path))

    @property
    def _says_read(self) -> bool:
        link, fields, endpoints = self.link, self.fields, self.endpoints
        if endpoints.is_paged(fields) or self.words.label_role(link.text) in ("more", "number"):
            return True
        # The words that the rest of the site shares, as "post" in /post/7/hide, say nothing of this link.
        words = [part for part in segments(link.url) if not IDENTITY.fullmatch(part)][-1:]
        is_part = bool(words) and words[0] == self.route[-1] and not fields and endpoints.is_noun(words[0])
        if fields:
            own = {name for name, _ in query_fields(self.page.url)}
            named = [value for name, value in fields if name not in own and not IDENTITY.fullmatch(value)]
            words = named or [name for name, _ in fields if not name.lower().endswith("id")] or words
        return is_part or bool(COUNT.search(link.text)) or any(map(endpoints.is_reading_word, [*words, link.text]))


def verb_pattern(url: str, endpoints: Endpoints) -> str:
    """What the links with one verb share. In a wiki, each page has its own path and the same verbs."""
    parts = urlsplit(url)
    return f"{parts.netloc}{parts.path if _is_script(url) else ''} {sorted(endpoints.verbs(query_fields(url)))}"


def _is_script(url: str) -> bool:
    return bool(EXTENSION.search(unquote(urlsplit(url).path)))


def _stem(text: str) -> str:
    """An address spells "Verlängern" as verlangern or verlaengern."""
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"(?<=[aou])e", "", (name_parts(letters) or [""])[0])[:STEM]
