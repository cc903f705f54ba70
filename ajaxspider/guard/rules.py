"""Applies the user's mode and rules, and the read-only guard, to controls, links and requests. Reject always wins."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from ajaxspider.guard.controls import LONGEST_ORDER
from ajaxspider.guard.entries import is_entry
from ajaxspider.guard.link_page import LinkPage
from ajaxspider.guard.needs import UNKNOWN
from ajaxspider.guard.readonly import Guard, Judgement, PageEvidence, calls_in, frame_calls
from ajaxspider.guard.tokens import has_password
from ajaxspider.guard.verdicts import Decision
from ajaxspider.page.control import Control
from ajaxspider.page.exploration import Link
from ajaxspider.page.http import PageRequest
from ajaxspider.page.options import Options, Rule
from ajaxspider.words.vocabulary import Words, width


class Denial(NamedTuple):
    """Why a link, a request or a frame is not sent."""

    guard: str  # "rule" or "read_only"
    reason: str
    rule: str = ""  # the accept rule that would release it
    decision: Decision = "refuse"
    is_needed: bool | None = None
    receipt: bytes | None = None


JUDGED_AS_LINK = None, "its address is judged as a link"
REJECTED = Denial("rule", "a reject rule matches its address")


class Rules:
    """The verdicts for one page. Each gives the guard that refuses, and its reason, or None."""

    def __init__(self, options: Options, words: Words, guard: Guard) -> None:
        self._options = options
        self.words = words
        self.guard = guard
        self.evidence = PageEvidence()
        self._accept = list(enumerate(options.accept))
        self._reject = list(enumerate(options.reject, len(options.accept)))

    def for_agent(self) -> list[dict[str, Any]]:
        """The parts that only the page can match. Control.rules has indexes into this list."""
        return [
            {"css": rule.css, "xpath": rule.xpath, "event": rule.event, "accept": index < len(self._accept)}
            for index, rule in self._accept + self._reject
        ]

    def refusal(self, control: Control) -> tuple[str | None, str] | None:
        """The guard that forbids firing a control, if one does, and why it is not fired."""
        if any(not rule.url and _matches(index, rule, control) for index, rule in self._reject):
            return "rule", "a reject rule matches it"
        if self.names(control):
            return None
        accepted = any(not rule.url and _matches(index, rule, control) for index, rule in self._accept)
        if self._options.mode == "manual" and not accepted:
            return None, "no accept rule matches it"
        if self._options.mode == "annotated" and not (accepted or control.marked):
            return None, "it is not annotated"
        is_tool = self.words.plain(control.label or control.name) in self.words["tools"]
        if is_tool and control.aria != "tab" and not control.marked:
            return None, "it only copies, prints or zooms"
        is_search = control.form in ("search", "blank") and not self.guard.controls.turns_pages(control)
        if is_search and any(step.text for step in self._options.steps):
            return None, "the steps have made the search, and this would make another"
        return None if control.node in self.evidence.notice_answers else self._guard_refusal(control)

    def _guard_refusal(self, control: Control) -> tuple[str | None, str] | None:
        """A control that is also a link has one verdict, since its script may only fetch its address."""
        guard, verdict = self.guard, self.guard.controls.verdict(control)
        if not control.href or control.event != "click":
            return None if verdict.allows else ("read_only", str(verdict))
        link = Link(control.href, control.label, control.hints)
        if not verdict.allows:
            facts = guard.link_facts(link, self.evidence.links())
            if verdict.rule != "write-label" or not (is_entry(facts) or facts.names_a_page):
                self._bar_address(control, verdict.reason)
                return "read_only", str(verdict)
        elif guard.controls.reads(control) or rule_for_link(link, [self._options]) == "accept":
            return None
        # With no login most links are plain by themselves, and the page's other links need not be looked at.
        if (
            not guard.memory.has_login
            and guard.judge_link(link, LinkPage(secrets=self.evidence.secrets)).verdict.allows
        ):
            return None if verdict.allows else JUDGED_AS_LINK
        link_verdict = guard.judge_link(link, self.evidence.links()).verdict
        return None if link_verdict.allows and (verdict.allows or link_verdict.rule == "entry") else JUDGED_AS_LINK

    def fired(self, control: Control, page_url: str) -> None:
        """Record it, if a control has accepted something on the user's behalf."""
        role = self.words.role(control)
        is_answer = control.node in self.evidence.notice_answers or (role == "agree" and control.overlay)
        if is_answer and role != "decline" and not self.guard.controls.submits_a_query(control):
            self.guard.memory.accepted[page_url] = control.label or control.name

    def led_to(self, control: Control, url: str, others: Iterable[Control]) -> None:
        """A row's button or select that leaves for an address by script is judged as that row's link would be."""
        if not (self.guard.memory.has_login and control.context) or control.href:
            return
        is_repeated = any(
            (it.kind, it.label) == (control.kind, control.label) and it.context != control.context for it in others
        )
        label = "" if control.event == "select" else control.label or control.name
        if is_repeated and (label or control.event == "select"):
            facts = self.guard.link_facts(Link(url, label), self.evidence.links())
            if facts.may_order:
                self.guard.memory.row_actions[facts.operation] = True

    def request_was_refused(self, control: Control) -> None:
        """A pager's address, or a title's, is the plain way to what its script could not fetch."""
        if control.href and not self.guard.controls.reads(control) and width(control.label) <= LONGEST_ORDER:
            self._bar_address(control, "its request was refused")

    def request_refusal(self, request: PageRequest, control: Control | None, may_try: bool = False) -> Denial | None:
        """``control`` is None while the page loads. With ``may_try``, the decision may be to make a dry run."""
        if _any_covers(self._reject, request.url, control, lambda: calls_in(request)):
            return REJECTED
        if not self.accepts(request, control):
            judgement = self.guard.judge_request(request, control, self.evidence, None if may_try else UNKNOWN)
            return _denial(self.guard, judgement)
        if has_password(request.body):
            self.guard.memory.note_login("a password that a step has typed")
        return None

    def plainly_reads(self, request: PageRequest, control: Control | None) -> bool:
        """Whether the guard itself would let it go, with no dry run. Nothing is noted."""
        if _any_covers(self._reject, request.url, control, lambda: calls_in(request)):
            return False
        evidence = replace(self.evidence, reads=dict(self.evidence.reads), refused=set(self.evidence.refused))
        return self.guard.judge_request(request, control, evidence, None).verdict.allows

    def frame_refusal(self, url: str, data: bytes, control: Control | None) -> Denial | None:
        """For a frame on the WebSocket at ``url``. ``control`` is None while the page loads, and in the background."""
        if _any_covers(self._reject, url, control, lambda: frame_calls(data)):
            return REJECTED
        if _any_covers(self._accept, url, control, lambda: frame_calls(data)):
            return None
        return _denial(self.guard, self.guard.judge_frame(url, data, control, self.evidence))

    def accepts(self, request: PageRequest, control: Control | None) -> bool:
        """Whether an accept rule lets this request go, whatever the guard says."""
        return _any_covers(self._accept, request.url, control, lambda: calls_in(request))

    def too_deep(self, depth: int) -> bool:
        return self._options.max_depth is not None and depth > self._options.max_depth

    def _bar_address(self, control: Control, reason: str) -> None:
        """One verdict for each element. Under another label the address may be a title's, and is judged afresh."""
        for label in {control.label, control.label or control.name}:
            self.guard.memory.refused_addresses[control.href, self.words.plain(label)] = reason

    def names(self, control: Control) -> bool:
        """Whether an accept rule picks this control out, which overrides the guard. An event type alone does not."""
        return any(
            (rule.css or rule.xpath or rule.label) and not rule.url and _matches(index, rule, control)
            for index, rule in self._accept
        )


def link_refusal(link: Link, page: LinkPage, ruling: Sequence[Options], guard: Guard) -> Denial | None:
    """``ruling`` holds the options of the link's own request, and of the page that has the link."""
    if rule := rule_for_link(link, ruling):
        return Denial("rule", "a reject rule matches it") if rule == "reject" else None
    return _denial(guard, guard.judge_link(link, page))


def rule_for_link(link: Link, ruling: Sequence[Options]) -> Literal["accept", "reject"] | None:
    if any(_covers_link(rule, link) for options in ruling for rule in options.reject):
        return "reject"
    return "accept" if any(_covers_link(rule, link) for options in ruling for rule in options.accept) else None


def _denial(guard: Guard, judgement: Judgement) -> Denial | None:
    verdict, release, is_needed, receipt = judgement
    if verdict.allows:
        return None
    # With no login, the summary would otherwise list every button that likes or votes.
    is_listed = guard.memory.has_login or verdict.rule in ("secret", "editor", "answer")
    if release and (is_needed or (verdict.decision == "hold" and is_listed)):
        guard.memory.note_hold(release)
    rule = release.rule if release else ""
    return Denial("read_only", str(verdict), rule, verdict.decision, is_needed, receipt)


def _covers_link(rule: Rule, link: Link) -> bool:
    """A link is no longer an element, so only rules by address or label can speak of it."""
    return not (rule.css or rule.xpath or rule.event) and _found(rule.url, link.url) and _found(rule.label, link.text)


def _found(pattern: str | None, text: str) -> bool:
    return not pattern or re.search(pattern, text) is not None


def _matches(index: int, rule: Rule, control: Control) -> bool:
    return (
        (not (rule.css or rule.xpath) or index in control.rules)
        and _found(rule.label, control.label or control.name)
        and rule.event in (None, control.event)
    )


def _any_covers(rules: list[tuple[int, Rule]], url: str, control: Control | None, calls: Callable[[], str]) -> bool:
    """A rule may name the function that is called after "#", which no address that is sent has."""
    for index, rule in rules:
        if rule.url and (_found(rule.url, url) or ("#" in rule.url and _found(rule.url, f"{url}#{calls()}"))):
            names_control = rule.css or rule.xpath or rule.label or rule.event
            if not names_control or (control is not None and _matches(index, rule, control)):
                return True
    return False
