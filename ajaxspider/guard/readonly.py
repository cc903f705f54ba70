"""Keeps a crawl from writing. Each check returns the reason for a refusal, or None.

A control is refused when it plainly says that it writes. One in doubt fires, and its requests are judged.
"""

import re
from collections.abc import Hashable
from urllib.parse import urlsplit

from ajaxspider.guard.endpoints import ITEM_NUMBER, WRITES, Endpoints, segments
from ajaxspider.guard.parameters import Fields, fields_of, graphql_documents, is_mutation, is_upload, query_fields
from ajaxspider.page.control import Control
from ajaxspider.page.exploration import Link
from ajaxspider.page.http import PageRequest
from ajaxspider.words.phrases import name_parts
from ajaxspider.words.vocabulary import LIGATURE, Words, width

READING_ROLES = frozenset({"next", "number", "back", "more", "tab", "arrange"})
SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})
OVERRIDE_HEADERS = frozenset({"x-http-method-override", "x-http-method", "x-method-override"})
POSTBACK_STATE = frozenset({"__VIEWSTATE", "__EVENTTARGET"})
LONGEST_ORDER = 24  # in Latin letters; a longer label that starts with a verb is a title
LONGEST_NEUTRAL = 12

ASKS_FIRST = re.compile(r"\bconfirm ?\(|\bdata-(?:[a-z]+-)?(?:confirm\b|method (?:post|put|patch|delete)\b)", re.I)
# The heading of an operation in API documentation.
OPERATION = re.compile(r"\s*(?:get|post|put|patch|delete|del|head|options)[\s\u200b]*/", re.I)


class Guard:
    def __init__(self, words: Words) -> None:
        self.words = words
        self.endpoints = Endpoints(words)

    def control_refusal(self, control: Control) -> str | None:
        if control.event in ("scroll", "hover") or OPERATION.match(control.label) or OPERATION.match(control.name):
            return None
        role = self.words.role(control)
        if role == "agree":
            return "it confirms something"
        if control.form == "typed" and role not in READING_ROLES:
            return "it submits a form with typed input"
        if self._orders_a_write(control.label, control):
            return "its label says that it writes"
        worded = self.words.has_words(control.label)
        if worded and (control.aria in ("tab", "expander") or self.words.label_role(control.label) != "other"):
            return None
        if self._orders_a_write(control.name, control) or (not worded and self.words.starts_to_write(control.name)):
            return "its name says that it writes"
        if role == "close" and control.overlay:
            return None
        if self._hints_write(control.label, control.hints if worded else f"{control.hints} {control.name}"):
            return "its class or handler says that it writes"
        return None

    def link_refusal(self, link: Link) -> str | None:
        if ASKS_FIRST.search(link.hints):
            return "it asks for confirmation, or stands for another method than GET"
        if self.endpoints.is_topic(link.url):
            return None
        fields = query_fields(link.url)
        if word := self.endpoints.write_word(link.url, fields, posted=False):
            return f"its address says {word!r}"
        if self.words.writes(link.text):
            return "its label says that it writes"
        if self.words.label_role(link.text) != "other":
            return None
        if not self.endpoints.is_paged(fields) and (word := self.endpoints.write_field(fields)):
            return f"its address says {word!r}"
        return "its class or title says that it writes" if self._hints_write(link.text, link.hints) else None

    def request_refusal(self, request: PageRequest, control: Control | None, known_reads: set[Hashable]) -> str | None:
        """``control`` is None while the page loads. The shapes of the POSTs allowed are added to ``known_reads``."""
        method = request.method.upper()
        if request.kind == "beacon":
            return "it is a beacon"
        if method not in SAFE_METHODS and method != "POST":
            return f"{method} writes"
        if method in ("HEAD", "OPTIONS"):
            return None
        fields = fields_of(request)
        if reason := self._plain_write(request, fields):
            return reason
        if graphql_documents(fields):
            word = method == "POST" and self.endpoints.write_word(request.url, [], posted=True)
            return f"it says {word!r}" if word else None
        if method == "GET":
            return self._get_refusal(request.url, fields, control) if control else None
        if word := self.endpoints.write_word(request.url, fields, posted=True):
            return f"it says {word!r}"
        if any(name in POSTBACK_STATE for name, _ in fields):
            return self._postback_refusal(fields, control)
        return self._post_refusal(request.url, fields, control, known_reads)

    def _orders_a_write(self, label: str, control: Control) -> bool:
        words, text = self.words, self.words.plain(label)
        if control.aria == "expander":  # "Delete my account" may head an answer in a list of questions
            return words.writes(label) and (text in words["write"] or text in words["write_start"])
        if control.aria == "tab" and words.has_words(label):  # "收藏" may head a list of favourites
            return words.writes(label) and words["write_start"].starts(text)
        return words.writes(label) or (
            width(text) <= LONGEST_ORDER and words["write_start"].starts(text) and not words["title_words"].within(text)
        )

    def _hints_write(self, label: str, hints: str) -> bool:
        """Hints count where a label says little. A card's may be those of the icons inside it."""
        if LIGATURE.fullmatch(label):
            label, hints = "", f"{hints} {label}"
        if not self.words.has_words(label):
            return bool(self.words.hinted(hints) & {"write_hints", "write_icons"})
        neutral = width(self.words.plain(label)) <= LONGEST_NEUTRAL or self.words.starts_to_write(label)
        return neutral and "write_hints" in self.words.hinted(hints)

    def _reads(self, control: Control) -> bool:
        """The control is of a kind that only changes the view."""
        if control.event == "scroll":
            return True
        if control.aria == "expander" and self.words.has_words(control.label):
            return not self.words.writes(control.label)
        return self.words.role(control) in READING_ROLES and self.control_refusal(control) is None

    def _may_write(self, control: Control) -> bool:
        text = self.words.plain(control.label)
        return (
            text in self.words["doubtful"]
            or self.words.plain(control.name) in self.words["doubtful"]
            or (width(text) <= LONGEST_ORDER and self.words.starts_to_write(control.label))
            or control.aria == "toggle"
        )

    def _plain_write(self, request: PageRequest, fields: Fields) -> str | None:
        """What is never sent, whoever asks."""
        overrides = [value for name, value in request.headers.items() if name.lower() in OVERRIDE_HEADERS]
        for override in overrides + [value for name, value in fields if name.lower() == "_method"]:
            if override.upper() in ("PUT", "PATCH", "DELETE", "MERGE"):
                return f"it stands for {override.upper()}"
        if is_upload(request):
            return "it uploads a file"
        documents = graphql_documents(fields)
        operations = [value for name, value in fields if name == "operationName" and value]
        persisted = operations if len(operations) > len(documents) else []
        if any(map(is_mutation, documents)) or any(
            name.endswith("Mutation") or self.endpoints.saying(WRITES, [name], True) for name in persisted
        ):
            return "it is a GraphQL mutation"
        return None

    def _get_refusal(self, url: str, fields: Fields, control: Control) -> str | None:
        endpoints = self.endpoints
        word = endpoints.write_word(url, fields, posted=False)
        if not word and not self._reads(control) and not endpoints.is_paged(fields):
            word = endpoints.write_field(fields)
            suspect = self._may_write(control) or not self.words.has_words(control.label)
            if not word and suspect and endpoints.names_an_item(url, fields):
                word = endpoints.doubtful_word(url, fields, posted=False)
        return f"it says {word!r}" if word else None

    def _postback_refusal(self, fields: Fields, control: Control | None) -> str | None:
        """Every postback of a page has the same address and fields; only its target tells them apart."""
        target = " ".join(value for name, value in fields if name in ("__EVENTTARGET", "__EVENTARGUMENT"))
        # The containers that lead the name say nothing of the action: VoteList$Pager$Next.
        names = [part for value in target.split() for part in re.split(r"[$:]", value) if not part.isdigit()][-2:]
        if word := self.endpoints.saying(WRITES, names, True):
            return f"its postback target says {word!r}"
        if control is None or self._reads(control):
            return None
        views = any(part in self.words["postback_targets"] for name in names for part in name_parts(name))
        return None if views and not self._may_write(control) else "nothing shows that this postback only reads"

    def _post_refusal(self, url: str, fields: Fields, control: Control | None, known: set[Hashable]) -> str | None:
        endpoints = self.endpoints
        paged = endpoints.is_paged(fields)
        reading = control is None or self._reads(control)
        word = None if paged else endpoints.doubtful_word(url, fields, posted=True)
        if word := word or (None if reading else endpoints.write_field(fields)):
            return f"it says {word!r}"
        shape = endpoints.shape(url, fields)
        # An icon of unknown purpose must also match in parameters such as type=2, which a tab is free to change.
        exact = endpoints.exact_shape(url, fields)
        if control:
            if not (reading or paged) and self._may_write(control):
                return "it comes from a control that may write"
            # A tree asks for its roots with no id, and for a branch with one.
            rooted = endpoints.exact_shape(url, endpoints.without(fields, "node_fields"))
            if known.isdisjoint((shape if reading or self.words.has_words(control.label) else exact, rooted)):
                if control.form == "typed" or endpoints.values(fields, "text_fields"):
                    return "it carries typed input"
                if not self._vouches(control, url, fields):
                    return "nothing shows that this POST only reads"
        known.update((shape, exact))
        return None

    def _vouches(self, control: Control, url: str, fields: Fields) -> bool:
        """Evidence that a POST of a new shape reads."""
        if self.endpoints.says_read(url, fields):
            return True
        # A choice in a row that names the row sets something: an order's status.
        if (
            control.aria == "tab"
            and control.context
            and control.event == "select"
            and not self.endpoints.is_paged(fields)
        ):
            return not (self.endpoints.values(fields, "node_fields") or ITEM_NUMBER.search(urlsplit(url).path))
        # A bare figure may be a count of likes.
        if self.words.role(control) == "number" and not self.endpoints.is_paged(fields):
            return control.label.strip() in (*segments(url), *(value for _, value in fields))
        return self._reads(control)
