"""Applies the user's mode and rules, and the read-only guard, to controls, links and requests. Reject always wins."""

import re
from collections.abc import Sequence
from typing import Any, Literal

from ajaxspider.guard.links import LinkPage
from ajaxspider.guard.memory import Hold
from ajaxspider.guard.readonly import Guard
from ajaxspider.guard.requests import PageEvidence
from ajaxspider.page.control import Control, Kind, Role
from ajaxspider.page.exploration import Link
from ajaxspider.page.http import PageRequest
from ajaxspider.page.options import Options, Rule
from ajaxspider.words.vocabulary import Words

EXITS: tuple[Role, ...] = ("decline", "close", "agree")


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

    def kind_of(self, control: Control) -> Kind:
        role = "other" if control.event == "scroll" else self.words.role(control)
        if control.weak and self.names(control):
            control.weak = False
        return Kind(control.kind, control.event, role)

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
        if control.node in self.evidence.notice_answers or not (reason := self.guard.controls.refusal(control)):
            return None
        if control.href:
            link = Link(control.href, control.label, control.hints)
            if self.guard.words.writes(control.label) and self.guard.links.names_a_page(link, LinkPage()):
                return None, "it is followed as a link"
            self.bar_address(control, reason)
        return "read_only", reason

    def bar_address(self, control: Control, reason: str) -> None:
        """One verdict for each element: what was refused as a control is not followed as a link."""
        self.guard.memory.refused_addresses[control.href.partition("#")[0]] = reason

    def request_refusal(self, request: PageRequest, control: Control | None) -> tuple[str, str] | None:
        if _any_covers(self._reject, request.url, control):
            return "rule", "a reject rule matches its address"
        if self.accepts(request.url, control):
            return None
        return _verdict(self.guard, self.guard.requests.refusal(request, control, self.evidence))

    def frame_refusal(self, url: str, data: bytes, control: Control | None) -> tuple[str, str] | None:
        """For a frame on the WebSocket at ``url``. ``control`` is None while the page loads, and in the background."""
        if _any_covers(self._reject, url, control):
            return "rule", "a reject rule matches its address"
        return (
            None if self.accepts(url, control) else _verdict(self.guard, self.guard.frames.refusal(url, data, control))
        )

    def accepts(self, url: str, control: Control | None) -> bool:
        """Whether an accept rule lets this request go, whatever the guard says."""
        return _any_covers(self._accept, url, control)

    def looks_up(self, control: Control) -> bool:
        """Whether it is a button that shows what the selects around it have chosen."""
        if control.event != "click" or control.aria or control.href:
            return False
        return control.form == "get" or self.words.plain(control.label or control.name) in self.words["lookup"]

    def turns_back(self, control: Control, kind: Kind) -> bool:
        return kind.role == "back" and self.words.turns_back(control)

    def too_deep(self, depth: int) -> bool:
        return self._options.max_depth is not None and depth > self._options.max_depth

    def exit_preference(self, control: Control, role: Role, at_load: bool) -> int | None:
        """How good a way out of an overlay this is; lower is better. Only a notice shown at load may be agreed to."""
        if not control.overlay or control.event != "click" or role not in EXITS or control.form or control.href:
            return None
        refusal = self.refusal(control)
        if refusal is None or (role == "agree" and at_load and refusal[0] == "read_only"):
            return EXITS.index(role)
        return None

    def names(self, control: Control) -> bool:
        """Whether an accept rule picks this control out, which overrides the guard. An event type alone does not."""
        return any(
            (rule.css or rule.xpath or rule.label) and not rule.url and _matches(index, rule, control)
            for index, rule in self._accept
        )


def link_refusal(link: Link, page: LinkPage, ruling: Sequence[Options], guard: Guard) -> tuple[str, str] | None:
    """``ruling`` holds the options of the link's own request, and of the page that has the link."""
    if rule := rule_for_link(link, ruling):
        return ("rule", "a reject rule matches it") if rule == "reject" else None
    return _verdict(guard, guard.links.refusal(link, page) or guard.links.hold(link, page))


def rule_for_link(link: Link, ruling: Sequence[Options]) -> Literal["accept", "reject"] | None:
    if any(_covers_link(rule, link) for options in ruling for rule in options.reject):
        return "reject"
    return "accept" if any(_covers_link(rule, link) for options in ruling for rule in options.accept) else None


def _verdict(guard: Guard, refusal: str | Hold | None) -> tuple[str, str] | None:
    if isinstance(refusal, Hold):
        guard.memory.note_hold(refusal)
        return "read_only", f"{refusal.reason}; to allow it, accept {refusal.rule}"
    return ("read_only", refusal) if refusal else None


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


def _any_covers(rules: list[tuple[int, Rule]], url: str, control: Control | None) -> bool:
    for index, rule in rules:
        if rule.url and _found(rule.url, url):
            names_control = rule.css or rule.xpath or rule.label or rule.event
            if not names_control or (control is not None and _matches(index, rule, control)):
                return True
    return False
