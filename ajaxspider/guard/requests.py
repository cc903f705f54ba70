"""Judges what a page sends: by its method, its words, its secrets, its operation and the control that caused it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ajaxspider.guard.controls import ControlCheck
from ajaxspider.guard.endpoints import ITEM_NUMBER, WRITES, Endpoints, segments
from ajaxspider.guard.links import LOGOUT, LinkPage
from ajaxspider.guard.memory import CrawlMemory, Hold, hold
from ajaxspider.guard.operations import Operation, operation_of, packet_fields
from ajaxspider.guard.parameters import Fields, fields_of, graphql_operations, is_upload
from ajaxspider.guard.tokens import PageSecrets, secret_in
from ajaxspider.page.control import Control
from ajaxspider.page.http import PageRequest
from ajaxspider.words.phrases import name_parts
from ajaxspider.words.vocabulary import LONGEST_LABEL, width

SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})
OVERRIDE_HEADERS = frozenset({"x-http-method-override", "x-http-method", "x-method-override"})
POSTBACK_STATE = frozenset({"__VIEWSTATE", "__EVENTTARGET"})
# Engine.IO's ping, pong, upgrade and connect, when it carries its frames in POSTs.
SOCKET_UPKEEP = re.compile(rb"(?:\d+:)?(?:[23](?:probe)?|[56]|40(?:/[\w/-]*,?)?(?:\{.*\})?)", re.DOTALL)


@dataclass
class PageEvidence:
    """What one page has shown about its requests."""

    secrets: PageSecrets = field(default_factory=PageSecrets)
    links: Callable[[], LinkPage] = LinkPage
    reads: dict[Operation, Fields] = field(default_factory=dict)  # the operations allowed, with their last parameters
    notice_answers: dict[int, bool] = field(default_factory=dict)  # see notices.py
    refused: set[int] = field(default_factory=set)  # hashes of POSTs
    inputs: set[str] = field(default_factory=set)  # see frames.py


@dataclass(frozen=True)
class Call:
    """A request, taken apart."""

    url: str
    fields: Fields
    operation: Operation

    @classmethod
    def of(cls, request: PageRequest) -> "Call":
        packets = packet_fields(request.body.decode(errors="replace")) if request.body[:1].isdigit() else []
        fields = fields_of(PageRequest(request.url, request.kind)) + packets if packets else fields_of(request)
        return cls(request.url, fields, operation_of(request, fields))


class RequestCheck:
    """A GET goes unless something marks it as an action. A POST goes only on evidence that it reads."""

    def __init__(self, controls: ControlCheck, endpoints: Endpoints, memory: CrawlMemory) -> None:
        self._words = controls.words
        self._controls = controls
        self._endpoints = endpoints
        self._memory = memory

    def refusal(self, request: PageRequest, control: Control | None, page: PageEvidence) -> str | Hold | None:
        """``control`` is None while the page loads. An operation that is allowed joins the page's reads."""
        method = request.method.upper()
        if request.kind == "beacon":
            return "it is a beacon"
        if method not in SAFE_METHODS and method != "POST":
            return f"{method} writes"
        if method in ("HEAD", "OPTIONS") or ("EIO=" in request.url and SOCKET_UPKEEP.fullmatch(request.body)):
            return None
        call = Call.of(request)
        if reason := self.plain_write(request, call.fields):
            return reason
        if graphql_operations(call.fields):
            word = method == "POST" and self._endpoints.write_word(request.url, [], posted=True)
            return f"it says {word!r}" if word else None
        if self._memory.is_barred(call.operation):
            return "a request like it may have written"
        if method == "POST" and any(name in POSTBACK_STATE for name, _ in call.fields):
            return self._word_refusal(call) or self._postback_refusal(call.fields, control)
        if method == "GET":
            verdict = self._get_refusal(call, control) or self._get_hold(request, call, control, page)
        elif control and page.notice_answers.get(control.node):
            return self._notice_refusal(call)
        else:
            verdict = self._word_refusal(call) or self._post_refusal(call, control, page)
            verdict = self._unless_refused_before(request, call, control, verdict, page)
        if verdict is None and request.kind != "asset":
            page.reads[call.operation] = call.fields
        return verdict

    def plain_write(self, request: PageRequest, fields: Fields) -> str | None:
        """What is never sent, whoever asks."""
        overrides = [value for name, value in request.headers.items() if name.lower() in OVERRIDE_HEADERS]
        for override in overrides + [value for name, value in fields if name.lower() == "_method"]:
            if override.upper() in ("PUT", "PATCH", "DELETE", "MERGE"):
                return f"it stands for {override.upper()}"
        if is_upload(request):
            return "it uploads a file"
        kinds = graphql_operations(fields)
        operations = [value for name, value in fields if name == "operationName" and value]
        persisted = operations if len(operations) > len(kinds) else []
        if "mutation" in kinds or any(
            name.endswith("Mutation") or self._endpoints.saying(WRITES, [name], True) for name in persisted
        ):
            return "it is a GraphQL mutation"
        return None

    def says_read(self, call: Call) -> bool:
        """The request itself says that it reads: it is named get, list, search or the like."""
        if names := call.operation.calls:
            return all(self._endpoints.meaning(name, True) == "read" for name in names)
        return not call.operation.has_handle and self._endpoints.says_read(call.url, call.fields)

    def may_save_preference(self, request: PageRequest, control: Control, page: PageEvidence) -> bool:
        """A POST that has nothing for it but its control, a tab or a fold, which may need no request at all."""
        if request.method != "POST" or control.aria not in ("tab", "expander") or "EIO=" in request.url:
            return False
        call = Call.of(request)
        is_known = call.operation in page.reads or call.operation in self._memory.fruitful
        return not (
            is_known or self.says_read(call) or self._endpoints.is_paged(call.fields) or graphql_operations(call.fields)
        )

    def only_tracks(self, request: PageRequest, page_url: str) -> bool:
        """Whether a request seems to report on the reader. A page does not wait for such a one, or mind its failure."""
        sites = {(urlsplit(url).hostname or "").rsplit(".", 2)[-2:][0] for url in (request.url, page_url)}
        names = self._endpoints.names(request.url, [])
        return request.kind == "beacon" or len(sites) > 1 or bool(self._endpoints.saying(("counter",), names, False))

    def _unless_refused_before(
        self, request: PageRequest, call: Call, control: Control | None, verdict: str | Hold | None, page: PageEvidence
    ) -> str | Hold | None:
        """A page may send a failed write again later, when another control or a reload seems to be its cause."""
        key = hash((call.operation, request.url, request.body))
        if verdict and call.operation not in page.reads and not self._endpoints.is_paged(call.fields):
            page.refused.add(key)
        # A card and its "Details" button may send the same read, so with no login a click is judged afresh.
        is_retry = key in page.refused and (self._memory.has_login or control is None or control.event == "scroll")
        return verdict or ("it was refused before" if is_retry else None)

    def _get_refusal(self, call: Call, control: Control | None) -> str | None:
        endpoints, url, fields = self._endpoints, call.url, call.fields
        word = next(filter(LOGOUT.fullmatch, [*segments(url)[-1:], *call.operation.calls]), None)
        if control is not None:
            word = word or endpoints.write_word(url, fields, posted=False)
            if not word and not self._controls.reads(control) and not endpoints.is_paged(fields):
                word = endpoints.write_field(fields)
                suspect = self._controls.may_write(control) or not self._words.has_words(control.label)
                if not word and suspect and endpoints.names_an_item(url, fields):
                    word = endpoints.doubtful_word(url, fields, posted=False)
        return f"it says {word!r}" if word else None

    def _get_hold(self, request: PageRequest, call: Call, control: Control | None, page: PageEvidence) -> Hold | None:
        """Some pages put their token into every request, so a pager, or loading itself, may still send one."""
        verbs = self._endpoints.verbs(call.fields)
        unread = [(name, verb) for name, verb in verbs if not self._endpoints.is_reading_word(verb)]
        if request.kind == "asset" or (control and self._controls.turns_pages(control)):
            return None
        is_known = call.operation in page.reads and self._repeats_a_read(call, control, page)
        if is_known or (not unread and (control is None or verbs or self.says_read(call))):
            return None
        others = self._endpoints.without(call.fields, "paging_fields")
        if not verbs and self._endpoints.is_paged(call.fields) and not self._endpoints.names_an_item(call.url, others):
            return None
        has_login = self._memory.has_login
        # With no login, a page that loads has no one's data to change.
        if (control or has_login) and (name := secret_in(call.url, call.fields, page.secrets, has_login)) is not None:
            return hold("it carries a secret of the session", call.url, verbs, (name,) if name else ())
        if control and has_login and unread and not self._endpoints.is_paged(call.fields):
            return hold("nothing shows that its verb only reads", call.url, verbs)
        return None

    def _word_refusal(self, call: Call) -> str | None:
        # A server action is posted to the address of its page, whose slug may hold any word.
        is_own_page = any(name == "next-action" for name, _ in call.operation.dispatch)
        word = self._endpoints.write_word("" if is_own_page else call.url, call.fields, posted=True)
        word = word or self._endpoints.saying(WRITES, call.operation.calls, True)
        return f"it says {word!r}" if word else None

    def _notice_refusal(self, call: Call) -> str | None:
        """An answer to a notice may be called save or set, but names no item and carries nothing typed."""
        if self._endpoints.values(call.fields, "text_fields") or ITEM_NUMBER.search(urlsplit(call.url).path):
            return "it does more than answer a notice"
        about_cookies = self._words["cookie_notice"].within(" ".join(name_parts(f"{call.url} {call.operation}")))
        return None if about_cookies else self._word_refusal(call)

    def _postback_refusal(self, fields: Fields, control: Control | None) -> str | None:
        """Every postback of a page has the same address and fields; only its target tells them apart."""
        target = " ".join(value for name, value in fields if name in ("__EVENTTARGET", "__EVENTARGUMENT"))
        # The containers that lead the name say nothing of the action: VoteList$Pager$Next.
        names = [part for value in target.split() for part in re.split(r"[$:]", value) if not part.isdigit()][-2:]
        if word := self._endpoints.saying(WRITES, names, True):
            return f"its postback target says {word!r}"
        if control is None or self._controls.reads(control):
            return None
        views = any(part in self._words["postback_targets"] for name in names for part in name_parts(name))
        return (
            None if views and not self._controls.may_write(control) else "nothing shows that this postback only reads"
        )

    def _post_refusal(self, call: Call, control: Control | None, page: PageEvidence) -> str | Hold | None:
        endpoints, fields = self._endpoints, call.fields
        paged = endpoints.is_paged(fields)
        reading = control is None or self._controls.reads(control)
        # A framework's door may have any name: Gradio's is queue/join.
        word = None if paged or call.operation.has_handle else endpoints.doubtful_word(call.url, fields, posted=True)
        if word := word or (None if reading else endpoints.write_field(fields)):
            return f"it says {word!r}"
        if control is None:
            return None
        if not (reading or paged) and self._controls.may_write(control):
            return "it comes from a control that may write"
        if self._repeats_a_read(call, control, page):
            return None
        if control.form == "typed" or endpoints.values(fields, "text_fields"):
            return "it carries typed input"
        if self.says_read(call):
            return None
        if not self._vouches(control, call):
            return "nothing shows that this POST only reads"
        return self._post_hold(call, control) if self._memory.has_login else None

    def _repeats_a_read(self, call: Call, control: Control | None, page: PageEvidence) -> bool:
        """Whether an earlier read of the same operation vouches for this one."""
        endpoints, earlier = self._endpoints, page.reads.get(call.operation)
        if control is None or self._controls.reads(control):
            return earlier is not None
        if self._picks_a_view(control):
            # A tree asks for its roots with no id, and for a branch with one.
            root = call.operation._replace(
                names=tuple(name for name in call.operation.names if name.lower() not in self._words["node_fields"])
            )
            return earlier is not None or root in page.reads
        # Nothing is known of the control, so the request itself must be the next page of that read.
        if earlier is None or not endpoints.is_paged(call.fields):
            return False
        same_list = endpoints.without(earlier, "paging_fields") == endpoints.without(call.fields, "paging_fields")
        return same_list and earlier != call.fields

    def _picks_a_view(self, control: Control) -> bool:
        """A card with a title, or a tab or a branch that only its class gives away. A button may do anything."""
        own = control.kind.rpartition(" > ")[2]
        is_button = own.startswith(("button", "input"))
        if not is_button and width(control.label) > LONGEST_LABEL:
            return True
        names = name_parts(f"{own if is_button else control.kind} {control.hints}")
        return control.form == "" and any(part in self._words["view_hints"] for part in names)

    def _vouches(self, control: Control, call: Call) -> bool:
        """Whether the control is evidence that a POST of a new operation reads."""
        paged = self._endpoints.is_paged(call.fields)
        # A choice in a row that names the row sets something: an order's status.
        if control.aria == "tab" and control.context and control.event == "select" and not paged:
            names_row = self._endpoints.values(call.fields, "node_fields") or ITEM_NUMBER.search(
                urlsplit(call.url).path
            )
            return not names_row
        # A bare figure may be a count of likes.
        if self._words.role(control) == "number" and not paged:
            return control.label.strip() in (*segments(call.url), *(value for _, value in call.fields))
        return self._controls.reads(control)

    def _post_hold(self, call: Call, control: Control) -> Hold | None:
        """With a login, a choice or a switch of the view is as likely to save a setting as to read."""
        verbs = self._endpoints.verbs(call.fields)
        paged = self._endpoints.is_paged(call.fields)
        if verbs and all(self._endpoints.is_reading_word(verb) for _, verb in verbs):
            return None
        # A POST's verb is in no address, so the rule names its control too.
        label = control.label or control.name
        if verbs and not (paged and self._controls.turns_pages(control)):
            return hold("nothing shows that its verb only reads", call.url, verbs, label=label)
        is_choice = control.event == "select" or control.choice or control.aria == "toggle"
        sets = is_choice or self._words.role(control) == "arrange"
        return hold("a choice may save a setting", call.url, verbs, label=label) if sets and not paged else None
