"""The form of every judgement: an ordered table of named rules over frozen facts. The first rule that applies wins."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar

Facts = TypeVar("Facts")
Decision = Literal[
    "allow",
    "refuse",  # something says that it writes
    "hold",  # nothing shows that it reads, so the user is told how to allow it
    "drop",  # the page does not need its answer
    "try",  # a dry run has to show what the page does with its answer
]


class Verdict(NamedTuple):
    rule: str
    decision: Decision
    reason: str = ""

    @property
    def allows(self) -> bool:
        return self.decision == "allow"

    def __str__(self) -> str:
        return f"{self.reason} ({self.rule})"


@dataclass(frozen=True)
class GuardRule(Generic[Facts]):
    """``applies`` changes nothing. What it returns, such as the word that it found, fills the braces in ``reason``."""

    name: str
    decision: Decision
    applies: Callable[[Facts], object]
    reason: str = ""


def decide(table: Iterable[GuardRule[Facts]], facts: Facts) -> Verdict:
    for rule in table:
        if found := rule.applies(facts):
            return Verdict(rule.name, rule.decision, rule.reason.format(found))
    raise LookupError("a table of rules must end with one that always applies")


def always(_: object) -> bool:
    return True
