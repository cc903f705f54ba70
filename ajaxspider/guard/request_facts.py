"""What is known of a request that a page wants to send: what it says, and what caused it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from ajaxspider.guard.calls import Call
from ajaxspider.guard.controls import ControlCheck
from ajaxspider.guard.endpoints import ITEM_NUMBER, LOGOUT, WRITES, Endpoints, segments
from ajaxspider.guard.needs import Need, Use
from ajaxspider.guard.operations import IDENTITY, Operation
from ajaxspider.guard.parameters import Fields, graphql_operations
from ajaxspider.guard.tokens import PageSecrets, secret_in
from ajaxspider.page.control import Control
from ajaxspider.page.http import PageRequest
from ajaxspider.words.phrases import name_parts

OVERRIDE_HEADERS = frozenset({"x-http-method-override", "x-http-method", "x-method-override"})
POSTBACK_STATE = frozenset({"__VIEWSTATE", "__EVENTTARGET"})


@dataclass(frozen=True)
class RequestFacts:
    """``control`` is None while the page loads, and ``need`` until a dry run has been made or ruled out."""

    request: PageRequest
    call: Call
    control: Control | None
    need: Need | None
    page_url: str
    secrets: PageSecrets
    reads: Mapping[Operation, Fields]  # the operations that this page has read, with their last parameters
    has_login: bool
    is_barred: bool
    was_refused: bool
    answers_notice: bool
    is_switch: bool  # its address changes the language or the look of the whole site
    subject: str  # the last word of the address that the page shows, or of an entry that the control leads to
    controls: ControlCheck
    endpoints: Endpoints

    # What the request says

    @property
    def method(self) -> str:
        return self.call.operation.method

    @property
    def is_post(self) -> bool:
        return self.method == "POST"

    @property
    def override(self) -> str | None:
        """The writing method that a header or a field says it stands for."""
        said = [value for name, value in self.request.headers.items() if name.lower() in OVERRIDE_HEADERS]
        said += [value for name, value in self.call.fields if name.lower() == "_method"]
        return next((it.upper() for it in said if it.upper() in ("PUT", "PATCH", "DELETE", "MERGE")), None)

    @cached_property
    def graphql(self) -> list[str]:
        return graphql_operations(self.call.fields)

    @property
    def is_mutation(self) -> bool:
        names = [value for name, value in self.call.fields if name == "operationName" and value]
        persisted = names if len(names) > len(self.graphql) else []
        says_so = any(it.endswith("Mutation") or self.endpoints.saying(WRITES, [it], True) for it in persisted)
        return says_so or "mutation" in self.graphql

    @cached_property
    def write_word(self) -> str | None:
        endpoints, url, fields, calls = self.endpoints, self.call.url, self.call.fields, self.call.operation.calls
        if self.graphql:
            return endpoints.write_word(url, [], posted=True) if self.is_post else None
        if self.is_post:
            # A server action is posted to the address of its page, whose slug may hold any word.
            is_own_page = any(name == "next-action" for name, _ in self.call.operation.dispatch)
            word = endpoints.write_word("" if is_own_page else url, fields, posted=True)
            return word or endpoints.saying(WRITES, calls + self.postback_target, True)
        word = next(filter(LOGOUT.fullmatch, [*segments(url)[-1:], *calls]), None)
        if self.control is not None:
            word = word or endpoints.write_word(url, fields, posted=False)
        return None if word is None or self._is_subject(word) else word

    @cached_property
    def doubtful_word(self) -> str | None:
        """A word that writes in some requests and reads in others, where the cause gives no reason to trust it."""
        endpoints, url, fields, control = self.endpoints, self.call.url, self.call.fields, self.control
        if self.is_post:
            # A framework's endpoint may have any name: Gradio's is queue/join.
            is_exempt = self.is_paged or self.call.operation.has_handle or self.may_count_a_view
            word = None if is_exempt else endpoints.doubtful_word(url, fields, posted=True)
            return word or (None if self.is_view_change else endpoints.write_field(fields))
        if control is None or self.is_view_change or self.is_paged:
            return None
        is_suspect = self.controls.may_write(control) or not self.controls.words.has_words(control.label)
        if is_suspect and self.names_an_item and (word := endpoints.doubtful_word(url, fields, posted=False)):
            return word
        return endpoints.write_field(fields)

    @cached_property
    def may_count_a_view(self) -> bool:
        """A POST named "view" shows an item on some sites, and counts one on others."""
        word = self.endpoints.doubtful_word(self.call.url, self.call.fields, posted=True) if self.is_post else None
        return word is not None and word.lower() in self.controls.words["show_endpoints"]

    @cached_property
    def says_read(self) -> bool:
        return self.call.says_read(self.endpoints)

    @cached_property
    def names(self) -> list[str]:
        return self.call.operation.calls or self.endpoints.names(self.call.url, self.call.fields)

    @property
    def is_named_as_a_thing(self) -> bool:
        """By a noun or a reading word, as in /tickets/7."""
        return all(self.endpoints.is_noun(it) or self.endpoints.is_reading_word(it) for it in self.names)

    @cached_property
    def is_paged(self) -> bool:
        return self.endpoints.is_paged(self.call.fields)

    @cached_property
    def names_an_item(self) -> bool:
        return self.endpoints.names_an_item(self.call.url, self._unpaged)

    @property
    def has_figure(self) -> bool:
        """A figure that is no page number may be an item's id, under any name."""
        return self.names_an_item or any(value.isdigit() for _, value in self._unpaged)

    @cached_property
    def verbs(self) -> Fields:
        return self.endpoints.verbs(self.call.fields)

    @cached_property
    def unknown_verbs(self) -> Fields:
        """Beside a reading word, a noun names a module: op=feeds&method=view."""
        others = [(name, verb) for name, verb in self.verbs if not self.endpoints.is_reading_word(verb)]
        return [it for it in others if len(others) == len(self.verbs) or not self.endpoints.is_noun(it[1])]

    @property
    def asks_to_show(self) -> bool:
        """Its verb is "view" or "show". That is as good as a reading control, once it is known to be no count.

        A form that is posted with a token may show the next step of what it has begun.
        """
        shows = (verb.lower() in self.controls.words["show_endpoints"] for _, verb in self.verbs)
        if not any(shows) or self.unknown_verbs:
            return False
        is_form = self.request.kind == "document" or (self.control is not None and self.control.form == "post")
        return not (self.is_post and is_form and self._has_token)

    @cached_property
    def action_word(self) -> str | None:
        """In a GET, a word that may say what to do with an item."""
        url, endpoints = self.call.url, self.endpoints
        names = endpoints.names(url, self.call.fields)
        word = endpoints.write_word(url, self.call.fields, posted=False)
        if self.names_an_item:
            word = word or next(filter(endpoints.is_doubtful, names), None) or endpoints.action_word(url)
            word = word or next((it for it in segments(url)[-1:] if it == "read"), None)
            word = word or next((verb for _, verb in self.unknown_verbs), None)
        return None if word is None or self._is_subject(word) else word

    @cached_property
    def secret(self) -> str | None:
        """In a GET. Some pages put their token into every request, so a pager, or loading itself, may send one."""
        control = self.control
        if self.is_post or self.request.kind == "asset" or (control and self.controls.turns_pages(control)):
            return None
        if self.repeats_a_read or (not self.unknown_verbs and (control is None or self.verbs or self.says_read)):
            return None
        # With no login, a page that loads has no one's data to change.
        if (not self.verbs and self.is_paged and not self.names_an_item) or not (control or self.has_login):
            return None
        return secret_in(self.call.url, self.call.fields, self.secrets, self.has_login)

    @property
    def asks_for_a_page(self) -> bool:
        """A script asks for HTML, or a form asks for its own page again and has no token, as one that writes has."""
        if self.request.kind == "data":
            return self.request.header("accept").startswith("text/html")
        is_own = urlsplit(self.call.url).path == urlsplit(self.page_url).path
        return is_own and not self._has_token

    @property
    def is_typed(self) -> bool:
        control = self.control
        has_text = self.endpoints.values(self.call.fields, "text_fields")
        return self.is_post and control is not None and (control.form == "typed" or bool(has_text))

    @property
    def switches_site(self) -> bool:
        """A pager's request may name the language that the page has already."""
        control = self.control
        return self.is_switch and control is not None and not self.controls.turns_pages(control)

    @cached_property
    def is_postback(self) -> bool:
        return self.is_post and any(name in POSTBACK_STATE for name, _ in self.call.fields)

    @cached_property
    def postback_target(self) -> list[str]:
        """Every postback of a page has the same address and fields; only its target tells them apart."""
        target = " ".join(value for name, value in self.call.fields if name in ("__EVENTTARGET", "__EVENTARGUMENT"))
        # The containers that lead the name say nothing of the action: VoteList$Pager$Next.
        return [part for value in target.split() for part in re.split(r"[$:]", value) if not part.isdigit()][-2:]

    @property
    def is_view_postback(self) -> bool:
        if not self.is_postback or self.is_view_change:
            return self.is_postback
        parts = (part for name in self.postback_target for part in name_parts(name))
        return any(part in self.controls.words["postback_targets"] for part in parts) and not self.control_may_write

    @property
    def only_answers_notice(self) -> bool:
        """An answer to a notice may be called save or set, but names no item and carries nothing typed."""
        call = self.call
        if not (self.answers_notice and self.is_post) or self.endpoints.values(call.fields, "text_fields"):
            return False
        about_cookies = self.controls.words["cookie_notice"].within(
            " ".join(name_parts(f"{call.url} {call.operation}"))
        )
        return not ITEM_NUMBER.search(urlsplit(call.url).path) and (about_cookies or not self.write_word)

    # What caused it

    @cached_property
    def role(self) -> str:
        return self.controls.words.role(self.control) if self.control else ""

    @cached_property
    def is_view_change(self) -> bool:
        """It comes from the page's loading, or from a control that only changes the view."""
        return self.control is None or self.controls.reads(self.control)

    @property
    def promises_text(self) -> bool:
        """The same, or it asks to show. A bare figure may count likes, unless the request asks for that page."""
        if self.control and self.role == "number" and not self.is_paged:
            said = (*segments(self.call.url), *(value for _, value in self.call.fields))
            return self.control.label.strip() in said
        return self.is_view_change or self.asks_to_show

    @property
    def control_may_write(self) -> bool:
        return self.control is not None and self.controls.may_write(self.control)

    @property
    def is_from_doubtful_control(self) -> bool:
        return self.is_post and self.control_may_write and not (self.is_view_change or self.is_paged)

    @property
    def is_choice(self) -> bool:
        return self.control is not None and self.controls.sets(self.control)

    @property
    def is_card(self) -> bool:
        return self.control is not None and self.controls.picks_a_view(self.control)

    @property
    def sets_its_row(self) -> bool:
        """A select in a row that names the row sets something, such as an order's status."""
        control = self.control
        if control is None or control.event != "select" or control.aria != "tab" or self.is_paged:
            return False
        is_named = self.endpoints.values(self.call.fields, "node_fields") or ITEM_NUMBER.search(
            urlsplit(self.call.url).path
        )
        if self.is_post and control.context and is_named:
            return True
        # A quantity: the choice is a figure, and another figure says of what.
        figures = [value for _, value in self._unpaged if IDENTITY.fullmatch(value)] + segments(self.call.url)
        is_quantity = len(control.label) < 3 and control.label in figures and sum(map(str.isdigit, figures)) > 1
        return self.has_login and bool(is_quantity or (control.context and is_named))

    @property
    def is_score(self) -> bool:
        """A row of digits sends its figure under a name such as "rating"."""
        if self.control is None or self.role != "number":
            return False
        named = (name for name, value in self.call.fields if value == self.control.label.strip())
        return any(self.endpoints.meaning(name, True) in (*WRITES, "doubtful") for name in named)

    @cached_property
    def repeats_a_read(self) -> bool:
        """Whether an earlier read of the same operation shows that this one reads."""
        operation, earlier = self.call.operation, self.reads.get(self.call.operation)
        if self.is_view_change:
            return earlier is not None
        if self.is_card:
            # A tree asks for its roots with no id, and for a branch with one.
            names = tuple(it for it in operation.names if it.lower() not in self.controls.words["node_fields"])
            return earlier is not None or operation._replace(names=names) in self.reads
        # Nothing is known of the control, so the request itself must be the next page of that read.
        if earlier is None or not self.is_paged:
            return False
        return self.endpoints.without(earlier, "paging_fields") == self._unpaged and earlier != self.call.fields

    @property
    def use(self) -> Use | None:
        return self.need.use if self.need else None

    @property
    def _has_token(self) -> bool:
        return secret_in(self.call.url, self.call.fields, self.secrets, self.has_login) is not None

    @cached_property
    def _unpaged(self) -> Fields:
        return self.endpoints.without(self.call.fields, "paging_fields")

    def _is_subject(self, word: str) -> bool:
        """The word names what a page is about: a router fetches /word/delete.json for the entry /word/delete."""
        path = segments(self.call.url)
        if path[-1:] != [word] or self.verbs:
            return False
        is_topic = len(path) > 1 and path[-2].lower() in self.controls.words["topic_paths"]
        return word == self.subject or (is_topic and not self.has_login and not self.call.fields)
