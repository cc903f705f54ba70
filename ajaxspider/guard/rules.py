"""Applies the user's mode and rules, and the read-only guard, to controls and requests. Reject always wins."""

import re
from collections.abc import Hashable
from typing import Any

from ajaxspider.guard.readonly import Guard
from ajaxspider.page.control import Control, Kind, Role
from ajaxspider.page.http import PageRequest
from ajaxspider.page.options import Options, Rule
from ajaxspider.words.vocabulary import Words

EXITS: tuple[Role, ...] = ("decline", "close", "agree")


class Rules:
    def __init__(self, options: Options, words: Words, guard: Guard) -> None:
        self._options = options
        self._words = words
        self._guard = guard
        self._accept = list(enumerate(options.accept))
        self._reject = list(enumerate(options.reject, len(options.accept)))
        self._known_reads: set[Hashable] = set()

    def for_agent(self) -> list[dict[str, Any]]:
        """The parts that only the page can match. Control.rules has indexes into this list."""
        return [
            {"css": rule.css, "xpath": rule.xpath, "event": rule.event, "accept": index < len(self._accept)}
            for index, rule in self._accept + self._reject
        ]

    def kind_of(self, control: Control) -> Kind:
        role = "other" if control.event == "scroll" else self._words.role(control)
        if control.weak and self._names(control):
            control.weak = False
        return Kind(control.kind, control.event, role)

    def refusal(self, control: Control) -> tuple[str | None, str] | None:
        """The guard that forbids firing a control, if one does, and why it is not fired."""
        if any(not rule.url and _matches(index, rule, control) for index, rule in self._reject):
            return "rule", "a reject rule matches it"
        if self._names(control):
            return None
        accepted = any(not rule.url and _matches(index, rule, control) for index, rule in self._accept)
        if self._options.mode == "manual" and not accepted:
            return None, "no accept rule matches it"
        if self._options.mode == "annotated" and not (accepted or control.marked):
            return None, "it is not annotated"
        is_tool = self._words.plain(control.label or control.name) in self._words["tools"]
        if is_tool and control.aria != "tab" and not control.marked:
            return None, "it only copies, prints or zooms"
        reason = None if control.event == "scroll" else self._guard.control_refusal(control)
        return ("read_only", reason) if reason else None

    def request_refusal(self, request: PageRequest, control: Control | None) -> tuple[str, str] | None:
        if _any_covers(self._reject, request, control):
            return "rule", "a reject rule matches its address"
        if _any_covers(self._accept, request, control):
            return None
        reason = self._guard.request_refusal(request, control, self._known_reads)
        return ("read_only", reason) if reason else None

    def looks_up(self, control: Control) -> bool:
        """Whether it is a button that shows what the selects around it have chosen."""
        if control.event != "click" or control.aria or control.href:
            return False
        return control.form == "get" or self._words.plain(control.label or control.name) in self._words["lookup"]

    def turns_back(self, control: Control, kind: Kind) -> bool:
        return kind.role == "back" and self._words.turns_back(control)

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

    def _names(self, control: Control) -> bool:
        """Whether an accept rule picks this control out, which overrides the guard. An event type alone does not."""
        return any(
            (rule.css or rule.xpath or rule.label) and not rule.url and _matches(index, rule, control)
            for index, rule in self._accept
        )


def _matches(index: int, rule: Rule, control: Control) -> bool:
    return (
        (not (rule.css or rule.xpath) or index in control.rules)
        and (not rule.label or re.search(rule.label, control.label or control.name) is not None)
        and rule.event in (None, control.event)
    )


def _any_covers(rules: list[tuple[int, Rule]], request: PageRequest, control: Control | None) -> bool:
    for index, rule in rules:
        if rule.url and re.search(rule.url, request.url):
            names_control = rule.css or rule.xpath or rule.label or rule.event
            if not names_control or (control is not None and _matches(index, rule, control)):
                return True
    return False
