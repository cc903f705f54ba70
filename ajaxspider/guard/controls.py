"""What a control says about itself: that it writes, that it only changes the view, or nothing."""

import re
from dataclasses import dataclass

from ajaxspider.guard.verdicts import GuardRule, Verdict, always, decide
from ajaxspider.page.control import Control
from ajaxspider.words.phrases import name_parts
from ajaxspider.words.vocabulary import LIGATURE, LONGEST_LABEL, Words, width

READING_ROLES = frozenset({"next", "number", "back", "more", "tab", "arrange"})
LONGEST_ORDER = 24  # in Latin letters; a longer label that starts with a verb is a title
LONGEST_NEUTRAL = 12
SHORTEST_CONTENT = 10

# The heading of an operation in API documentation: its method, and its path or summary.
OPERATION = re.compile(r"\s*(?:(?i:get|post|put|patch|delete|del|head|options)[\s\u200b]*/|DELETE\s+\w?[^\W\dA-Z])")


class ControlCheck:
    """A control is refused when it plainly says that it writes. One in doubt fires, and its requests are judged."""

    def __init__(self, words: Words) -> None:
        self.words = words

    def verdict(self, control: Control) -> Verdict:
        return decide(CONTROL_RULES, ControlFacts(control, self))

    def submits_a_query(self, control: Control) -> bool:
        """The button of a GET form of choices or of a search form, where "Submit" and "OK" only ask for a list."""
        text = self.words.plain(control.label or control.name)
        if control.form in ("blank", "selects"):
            return text in self.words["submit"]
        if control.form == "choices" and self.words.writes(text):  # a poll, or a product's sizes
            return text in self.words["submit"] or text in self.words["send"]
        return control.form in ("choices", "search") and not self.words["write_start"].starts(text)

    def reads(self, control: Control) -> bool:
        """The control is of a kind that only changes the view."""
        if control.event == "scroll":
            return True
        if control.aria == "expander" and self.words.has_words(control.label):
            return not self.words.writes(control.label)
        if control.form in ("search", "blank", "choices") and self._searches(control):
            return True
        if self.may_look_up(control) and not self.submits_a_query(control):
            return True
        return self.words.role(control) in READING_ROLES and self.verdict(control).allows

    def may_look_up(self, control: Control) -> bool:
        """Show, Go or Submit, below selects that are posted. The last two may as well save what was chosen."""
        text = self.words.plain(control.label or control.name)
        return control.form == "selects" and any(text in self.words[it] for it in ("search", "lookup", "submit"))

    def turns_pages(self, control: Control) -> bool:
        """A pager, "load more" or a scroll. Unlike a tab, a fold or a choice, it has no setting to save."""
        if control.event == "scroll":
            return True
        return not control.aria and self.words.role(control) in ("next", "number", "back", "more")

    def sets(self, control: Control) -> bool:
        """A select, a radio button, a checkbox or a sorting control, which may as well save a setting as read."""
        is_choice = control.event == "select" or control.choice or control.aria == "toggle"
        return is_choice or self.words.role(control) == "arrange"

    def picks_a_view(self, control: Control) -> bool:
        """A card with a title, or a tab or a branch that only its class gives away. A button may do anything."""
        own = control.kind.rpartition(" > ")[2]
        is_button = own.startswith(("button", "input"))
        if not is_button and width(control.label) > LONGEST_LABEL:
            return True
        names = name_parts(f"{own if is_button else control.kind} {control.hints}")
        return control.form == "" and any(part in self.words["view_hints"] for part in names)

    def is_own_text(self, control: Control, shown: list[str]) -> bool:
        """Whether the lines that a tab or a fold made visible are its content, and no sign of waiting for it."""
        if any(self.words.is_placeholder(line) or line.endswith(("…", "...")) for line in shown):
            return False
        # A heading or a dropdown may repeat the label, and the label itself may turn into "Hide".
        rest = [line.replace(control.label, "") for line in shown if self.words.label_role(line) == "other"]
        return sum(map(width, rest)) >= SHORTEST_CONTENT

    def may_write(self, control: Control) -> bool:
        text = self.words.plain(control.label)
        return (
            text in self.words["doubtful"]
            or self.words.plain(control.name) in self.words["doubtful"]
            or (width(text) <= LONGEST_ORDER and self.words.starts_to_write(control.label))
            or control.aria == "toggle"
        )

    def hints_write(self, label: str, hints: str) -> bool:
        """Hints count where a label says little. A card's may be those of the icons inside it."""
        if LIGATURE.fullmatch(label):
            label, hints = "", f"{hints} {label}"
        if not self.words.has_words(label):
            return bool(self.words.hinted(hints) & {"write_hints", "write_icons"})
        neutral = width(self.words.plain(label)) <= LONGEST_NEUTRAL or self.words.starts_to_write(label)
        return neutral and "write_hints" in self.words.hinted(hints)

    def _searches(self, control: Control) -> bool:
        text = self.words.plain(control.label or control.name)
        if control.form == "search":
            return text in self.words["submit"] or not self.words.starts_to_write(text)
        return text in self.words["search"]

    def orders_a_write(self, label: str, control: Control) -> bool:
        words, text = self.words, self.words.plain(label)
        if control.aria == "expander":  # "Delete my account" may head an answer in a list of questions
            return words.writes(label) and (text in words["write"] or text in words["write_start"])
        if control.aria == "tab" and words.has_words(label):  # "收藏" may head a list of favourites
            return words.writes(label) and words["write_start"].starts(text)
        return words.writes(label) or (
            width(text) <= LONGEST_ORDER and words["write_start"].starts(text) and not words["title_words"].within(text)
        )


@dataclass(frozen=True)
class ControlFacts:
    control: Control
    check: ControlCheck

    @property
    def role(self) -> str:
        return self.check.words.role(self.control)

    @property
    def is_worded(self) -> bool:
        return self.check.words.has_words(self.control.label)

    @property
    def only_looks(self) -> bool:
        control = self.control
        return control.event in ("scroll", "hover") or any(map(OPERATION.match, (control.label, control.name)))

    @property
    def label_has_role(self) -> bool:
        """Its label makes it a tab, a fold, a pager or the like, whatever its name and classes say."""
        has_role = self.check.words.label_role(self.control.label) != "other"
        return self.is_worded and (has_role or self.control.aria in ("tab", "expander"))

    @property
    def name_writes(self) -> bool:
        name = self.control.name
        starts_so = not self.is_worded and self.check.words.starts_to_write(name)
        return starts_so or self.check.orders_a_write(name, self.control)

    @property
    def hints_write(self) -> bool:
        control = self.control
        hints = control.hints if self.is_worded else f"{control.hints} {control.name}"
        if control.event == "select":  # onchange="this.form.submit()" says how it is sent, and not what for
            hints = hints.replace("submit(", "(")
        return not (self.role == "close" and control.overlay) and self.check.hints_write(control.label, hints)


CONTROL_RULES: tuple[GuardRule[ControlFacts], ...] = (
    GuardRule("looking", "allow", lambda it: it.only_looks),
    GuardRule("query-form", "allow", lambda it: it.check.submits_a_query(it.control)),
    GuardRule("confirmation", "refuse", lambda it: it.role == "agree", "it confirms something"),
    GuardRule(
        "typed",
        "refuse",
        lambda it: it.control.form == "typed" and it.role not in READING_ROLES,
        "it submits a form with typed input",
    ),
    GuardRule(
        "write-label",
        "refuse",
        lambda it: it.check.orders_a_write(it.control.label, it.control),
        "its label says that it writes",
    ),
    GuardRule("reading-label", "allow", lambda it: it.label_has_role),
    GuardRule("write-name", "refuse", lambda it: it.name_writes, "its name says that it writes"),
    GuardRule("write-class", "refuse", lambda it: it.hints_write, "its class or handler says that it writes"),
    GuardRule("plain", "allow", always),
)
