"""What a control says about itself: that it writes, that it only changes the view, or nothing."""

import re

from ajaxspider.page.control import Control
from ajaxspider.words.vocabulary import LIGATURE, Words, width

READING_ROLES = frozenset({"next", "number", "back", "more", "tab", "arrange"})
LONGEST_ORDER = 24  # in Latin letters; a longer label that starts with a verb is a title
LONGEST_NEUTRAL = 12
SHORTEST_CONTENT = 10

# The heading of an operation in API documentation.
OPERATION = re.compile(r"\s*(?:get|post|put|patch|delete|del|head|options)[\s\u200b]*/", re.I)


class ControlCheck:
    """A control is refused when it plainly says that it writes. One in doubt fires, and its requests are judged."""

    def __init__(self, words: Words) -> None:
        self.words = words

    def refusal(self, control: Control) -> str | None:
        if control.event in ("scroll", "hover") or OPERATION.match(control.label) or OPERATION.match(control.name):
            return None
        if self.submits_a_query(control):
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
        if self.hints_write(control.label, control.hints if worded else f"{control.hints} {control.name}"):
            return "its class or handler says that it writes"
        return None

    def submits_a_query(self, control: Control) -> bool:
        """The button of a GET form of choices or of a search form, where "Submit" and "OK" only ask for a list."""
        text = self.words.plain(control.label or control.name)
        if control.form == "blank":
            return text in self.words["submit"]
        return control.form in ("choices", "search") and not self.words["write_start"].starts(text)

    def reads(self, control: Control) -> bool:
        """The control is of a kind that only changes the view."""
        if control.event == "scroll":
            return True
        if control.aria == "expander" and self.words.has_words(control.label):
            return not self.words.writes(control.label)
        if control.form in ("search", "blank", "choices") and self._searches(control):
            return True
        return self.words.role(control) in READING_ROLES and self.refusal(control) is None

    def turns_pages(self, control: Control) -> bool:
        """A pager, "load more" or a scroll. Unlike a tab, a fold or a choice, it has no setting to save."""
        if control.event == "scroll":
            return True
        return not control.aria and self.words.role(control) in ("next", "number", "back", "more")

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

    def _orders_a_write(self, label: str, control: Control) -> bool:
        words, text = self.words, self.words.plain(label)
        if control.aria == "expander":  # "Delete my account" may head an answer in a list of questions
            return words.writes(label) and (text in words["write"] or text in words["write_start"])
        if control.aria == "tab" and words.has_words(label):  # "收藏" may head a list of favourites
            return words.writes(label) and words["write_start"].starts(text)
        return words.writes(label) or (
            width(text) <= LONGEST_ORDER and words["write_start"].starts(text) and not words["title_words"].within(text)
        )
