"""The read-only guard: one for each crawl, asked about every control, link, request and frame."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ajaxspider.guard.calls import Call
from ajaxspider.guard.controls import ControlCheck
from ajaxspider.guard.endpoints import Endpoints
from ajaxspider.guard.entries import is_entry
from ajaxspider.guard.frames import FRAME_RULES, FrameFacts
from ajaxspider.guard.link_facts import LinkFacts, verb_pattern
from ajaxspider.guard.link_page import LinkPage, link_operation, route_of
from ajaxspider.guard.links import LINK_RULES
from ajaxspider.guard.memory import CrawlMemory, Hold, hold
from ajaxspider.guard.needs import UNKNOWN, Need
from ajaxspider.guard.operations import LONGEST_NAME, Operation
from ajaxspider.guard.parameters import Fields
from ajaxspider.guard.protocols import messages_in, opens_graphql
from ajaxspider.guard.request_facts import RequestFacts
from ajaxspider.guard.requests import REQUEST_RULES
from ajaxspider.guard.tokens import PageSecrets
from ajaxspider.guard.verdicts import Verdict, decide
from ajaxspider.guard.weighing import is_missed, is_needed
from ajaxspider.page.control import Control
from ajaxspider.page.exploration import Link
from ajaxspider.page.http import PageRequest
from ajaxspider.politeness.domains import site_of
from ajaxspider.words.vocabulary import Words

MAX_INPUTS = 10_000


class Judgement(NamedTuple):
    verdict: Verdict
    release: Hold | None = None  # where evidence was all that it lacked, or the page may have needed it
    is_needed: bool | None = None  # whether the refusal costs content, if that is known
    receipt: bytes | None = None  # for a page that is to take it for done, since what follows may be content


@dataclass
class PageEvidence:
    """What one page has shown about its requests."""

    url: Callable[[], str] = str
    is_switch: Callable[[str], bool] = lambda url: False  # of the site's language or look
    secrets: PageSecrets = field(default_factory=PageSecrets)
    links: Callable[[], LinkPage] = LinkPage
    reads: dict[Operation, Fields] = field(default_factory=dict)  # the operations allowed, with their last parameters
    notice_answers: dict[int, bool] = field(default_factory=dict)  # see notices.py
    refused: set[int] = field(default_factory=set)  # hashes of POSTs
    inputs: set[str] = field(default_factory=set)  # the names of the values that it has sent in frames by itself
    graphql_sockets: set[str] = field(default_factory=set)


class Guard:
    """Gathers the facts, has the tables of rules decide, and remembers what follows from each verdict."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self.memory = CrawlMemory()
        self.endpoints = Endpoints(words)
        self.controls = ControlCheck(words)

    def link_facts(self, link: Link, page: LinkPage) -> LinkFacts:
        memory, has_login = self.memory, self.memory.has_login
        return LinkFacts(
            link,
            page,
            self.controls,
            self.endpoints,
            has_login,
            refused_control=memory.refused_addresses.get((link.url, self.words.plain(link.text)), ""),
            is_barred=self.is_barred(link.url),
            is_asked_for=has_login and verb_pattern(link.url, self.endpoints) in memory.open_patterns,
            was_row_action=has_login and link_operation(link.url) in memory.row_actions,
        )

    def judge_link(self, link: Link, page: LinkPage) -> Judgement:
        facts = self.link_facts(link, page)
        verdict = decide(LINK_RULES, facts)
        if verdict.rule == "row-action":
            self.memory.row_actions[facts.operation] = True
        return Judgement(verdict, facts.release(verdict) if verdict.decision == "hold" else None)

    def is_barred(self, url: str) -> bool:
        """Whether a link like this one may have written."""
        return bool(self.memory.barred) and self.memory.is_barred(link_operation(url))

    def trust_verbs_of(self, url: str) -> None:
        """The spider itself asks for this address, so the links with its verbs are taken for reads."""
        self.memory.open_patterns[verb_pattern(url, self.endpoints)] = True

    def judge_request(
        self, request: PageRequest, control: Control | None, page: PageEvidence, need: Need | None
    ) -> Judgement:
        """With None for ``need`` the verdict may be "try". What a dry run has shown already takes its place."""
        if _carries_frames(request):
            return self.judge_frame(request.url, request.body, control, page)
        call = Call.of(request)
        key = hash((call.operation, request.url, request.body))
        if call.operation.has_handle:  # its framework reads every answer alike, so a dry run would show nothing
            need = need or UNKNOWN
        facts = RequestFacts(
            request,
            call,
            control,
            self.memory.needs.get(call.operation, need),
            page.url(),
            page.secrets,
            page.reads,
            self.memory.has_login,
            is_barred=self.memory.is_barred(call.operation),
            was_refused=key in page.refused,
            answers_notice=control is not None and page.notice_answers.get(control.node, False),
            is_switch=control is not None and request.kind != "asset" and page.is_switch(request.url),
            subject=self._subject(control, page),
            controls=self.controls,
            endpoints=self.endpoints,
        )
        verdict = decide(REQUEST_RULES, facts)
        if verdict.decision in ("allow", "try"):
            is_read = verdict.allows and verdict.rule not in ("safe-method", "query", "notice", "view-postback")
            if is_read and request.kind != "asset":
                page.reads[call.operation] = call.fields
            return Judgement(verdict)
        # What is dropped is dropped again by the same rule, and answered in the same way.
        if facts.is_post and verdict.decision != "drop" and call.operation not in page.reads and not facts.is_paged:
            page.refused.add(key)
        names = (facts.secret,) if verdict.rule == "secret" and facts.secret else ()
        calls = calls_in(request) if facts.is_post else ""
        # Where a POST names no function, its control may be all that tells it from a write.
        label = (control.label or control.name) if control and facts.is_post and not calls else ""
        release = hold(verdict.reason, request.url, facts.verbs, names, label=label, calls=calls)
        is_spared = verdict.decision == "drop" or (verdict.rule == "write-word" and control is None)
        goes_on = is_spared and facts.is_view_change and facts.role != "number" and request.kind == "data"
        costs_text = is_missed(facts) if verdict.decision == "refuse" else is_needed(facts)
        return Judgement(
            verdict,
            release if verdict.decision != "refuse" or facts.is_view_change or costs_text else None,
            costs_text,
            (facts.need or UNKNOWN).receipt if goes_on else None,
        )

    def judge_frame(self, url: str, frame: bytes, control: Control | None, page: PageEvidence) -> Judgement:
        """A frame goes if all its messages may."""
        if opens_graphql(frame):
            page.graphql_sockets.add(url)
        for message in messages_in(frame, url in page.graphql_sockets):
            facts = FrameFacts(message, control, self.memory.has_login, page.inputs, self.controls, self.endpoints)
            verdict = decide(FRAME_RULES, facts)
            if not verdict.allows:
                calls = frame_calls(frame)
                label = (control.label or control.name) if control and not calls else ""
                release = hold(verdict.reason, url, [], label=label, calls=calls)
                costs_text = True if control is None and verdict.decision == "hold" else None
                return Judgement(
                    verdict, release if verdict.decision == "hold" or facts.is_view_change else None, costs_text
                )
            if control is None and len(page.inputs) < MAX_INPUTS:
                page.inputs.update(name for name, _ in message.fields)
        return Judgement(verdict)

    def only_tracks(self, request: PageRequest, page_url: str) -> bool:
        """Whether a request seems to report on the reader. A page does not wait for such a one, or mind its failure."""
        if request.kind == "beacon" or site_of(request.url) != site_of(page_url):
            return True
        return bool(self.endpoints.saying(("counter",), self.endpoints.names(request.url, []), False))

    def _subject(self, control: Control | None, page: PageEvidence) -> str:
        if control is None:
            return "".join(route_of(page.url())[-1:])
        if not control.href:
            return ""
        facts = self.link_facts(Link(control.href, control.label, control.hints), page.links())
        return "".join(facts.route[-1:]) if facts.is_suspect and is_entry(facts) else ""


def calls_in(request: PageRequest) -> str:
    """The functions that a request calls, as an accept rule names them after "#"."""
    if _carries_frames(request):
        return frame_calls(request.body)
    return ",".join(value for _, value in Call.of(request).operation.dispatch)


def frame_calls(frame: bytes) -> str:
    return ",".join(name[:LONGEST_NAME] for message in messages_in(frame) for name in message.names)


def _carries_frames(request: PageRequest) -> bool:
    """Socket.IO, SignalR and SockJS post their frames where they have no WebSocket."""
    if request.method.upper() != "POST" or request.kind == "beacon":
        return False
    return "EIO=" in request.url or request.body.endswith(b"}\x1e") or "/xhr_send" in request.url
