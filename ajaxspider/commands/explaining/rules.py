"""The rules that repeat the useful actions of an exploration."""

import re
from collections import defaultdict
from typing import Any

from ajaxspider.page.exploration import ControlReport, Exploration

MAX_LABELS = 12  # in one rule; a kind with more, such as the nodes of a tree, is named by its selector alone


def useful_rules(exploration: Exploration, options: dict[str, Any]) -> dict[str, Any]:
    """The user's options, made to fire only the controls that gave text or links and those that revealed them."""
    controls, useful = exploration.controls, set()
    for position, control in enumerate(controls):
        index = position if control.characters or control.result in ("new", "link") else None
        while index is not None and index not in useful:
            useful.add(index)
            index = controls[index].revealed_by
    accept = _rules_for([controls[index] for index in sorted(useful)], MAX_LABELS)
    reject = list(options["reject"])
    # An accept rule overrides the read-only guard, so what that refused must not come in beside a useful control.
    if any("label" not in rule for rule in accept):
        refused = [control for control in controls if control.result == "forbidden"]
        reject += [rule for rule in _rules_for(refused, len(refused)) if rule not in reject]
    accept += [rule for rule in options["accept"] if isinstance(rule, dict) and "url" in rule]
    rules = options | {"mode": "manual", "accept": accept, "reject": reject}
    return {name: value for name, value in rules.items() if value != []}


def _rules_for(controls: list[ControlReport], max_labels: int) -> list[dict[str, str]]:
    labels: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for event in (control.event for control in controls):
        labels[event.selector, event.type].add(re.sub(r"\d+", r"\\d+", re.escape(event.label).replace("\\ ", " ")))
    rules = []
    for (css, event_type), patterns in labels.items():
        label = {"label": f"^({'|'.join(sorted(patterns))})$"} if len(patterns) <= max_labels and all(patterns) else {}
        rules.append({"css": css, "event": event_type} | label)
    return rules
