"""What each role of a control means to the planner, and which role a control has."""

import re
from dataclasses import dataclass

from ajaxspider.guard.rules import Rules
from ajaxspider.page.control import Control, Kind, Role


@dataclass(frozen=True, slots=True)
class Meaning:
    """What may be expected of the controls of one role."""

    tier: int | None = None  # its turn in the order of firing; None if that depends on whether it replaces text
    pages: bool = False  # it turns the pages of a list
    promises: bool = False  # it says that there is more text, so its silence means only that this list is short
    revisits: bool = False  # it mostly shows text that was seen
    continues: bool = False  # each firing goes one step further, whatever its ARIA attributes say
    repeats: bool = True  # a second firing may give more than the first
    relative: bool = False  # where it leads depends on where the page is
    chooses: bool = False  # it picks one of several views, and the controls around it may depend on the choice
    depends: bool = True  # it may give other text once an outer control has been fired
    may_write: bool = False  # it could as well be a count of likes, or an icon that saves
    exit: int | None = None  # how good a way out of an overlay it is; lower is better

    @property
    def advances(self) -> bool:
        """It turns to a page that has not been shown."""
        return self.pages and self.promises


_ELLIPSIS = re.compile(r"[.•·]{2,}|[…⋯]+")
_LANGUAGE = re.compile(r"(?<![a-z])((href)?lang(uages?)?|locales?|i18n)(?![a-z])", re.IGNORECASE)
_LANGUAGE_CODE = re.compile(
    r"(?<![a-z])(en|de|fr|es|it|pt|nl|pl|cs|sv|da|fi|tr|ru|uk|ar|ja|ko|zh|vi|hreflang)(?![a-z])", re.IGNORECASE
)
_COPYING = re.compile(r"clipboard|(?<![a-z])copy(?![a-z])", re.IGNORECASE)
LAST_TIER = 5
ROLES: dict[Role, Meaning] = {
    "next": Meaning(2, pages=True, promises=True, continues=True, relative=True),
    "number": Meaning(3, pages=True, promises=True, revisits=True, repeats=False, may_write=True),
    "back": Meaning(LAST_TIER, pages=True, revisits=True, relative=True),
    "more": Meaning(promises=True, continues=True),
    "tab": Meaning(repeats=False, chooses=True),
    "arrange": Meaning(LAST_TIER, revisits=True, repeats=False, depends=False),
    "decline": Meaning(LAST_TIER, repeats=False, depends=False, exit=0),
    "close": Meaning(LAST_TIER, repeats=False, depends=False, exit=1),
    "agree": Meaning(exit=2),
    "other": Meaning(may_write=True),
}


def meaning(kind: Kind) -> Meaning:
    return ROLES[kind.role]


def both_page(one: Kind, other: Kind) -> bool:
    return meaning(one).pages and meaning(other).pages


def is_first_move(kind: Kind) -> bool:
    """The pointer's first movement over the page, for which some pages wait before they run their scripts."""
    return kind.event == "hover" and kind.shape.startswith("html ")


class Roles:
    """Reads a control's role and purpose from its words and markup."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._words = rules.words
        self.numbered: set[str] = set()  # the groups that have had page numbers

    def kind_of(self, control: Control, whole: Kind | None = None) -> Kind:
        """``whole`` is the kind of the control that this one is a part of."""
        role = "other" if control.event == "scroll" else self._words.role(control)
        if control.page_field:
            role = "next"
        elif role == "next" and self._jumps(control):
            role = "number"
        elif role == "number":
            self.numbered.add(control.group)
        elif role == "other" and control.label.isdecimal() and control.group in self.numbered:
            role = "number"  # page 1999 is no year
        elif role == "other" and whole and meaning(whole).pages and control.event == "click":
            role = "back"  # it most likely does what the whole does, so it can wait until the pages have been read
        return Kind(control.kind, control.event, role)

    def _jumps(self, control: Control) -> bool:
        """A "next" that skips pages: an ellipsis, or an icon among page numbers that is named "Next 5 pages"."""
        is_icon = control.group in self.numbered and not self._words.has_words(control.label)
        return bool(_ELLIPSIS.fullmatch(control.label)) or (is_icon and any(map(str.isdecimal, control.name)))

    def is_sure(self, control: Control, kind: Kind) -> bool:
        """Whether its words or a rule make up for weak evidence that it is a control."""
        says_so = meaning(kind).continues and bool(control.label or control.name or meaning(kind).pages)
        return says_so or self._rules.names(control)

    def looks_up(self, control: Control) -> bool:
        """Whether it is a button that shows what the selects around it have chosen."""
        if control.event != "click" or control.aria or control.href:
            return False
        said = self._words.plain(control.label or control.name)
        return control.form in ("get", "choices", "search") or any(
            said in self._words[it] for it in ("lookup", "search")
        )

    def switches_language(self, control: Control) -> bool:
        """Any two signs tell: a language's own name, markup that speaks of languages, a place in the site's menus."""
        is_named = self._words["languages"].starts(self._words.plain(control.label or control.name))
        is_marked = _LANGUAGE.search(control.hints) is not None
        # Code samples have languages too. Such a label is a word, and neither it nor the markup has a language's code.
        is_sample = self._words.has_words(control.label) and control.aria not in ("popup", "expander")
        is_marked &= is_named or not is_sample or bool(_LANGUAGE_CODE.search(f"{control.label} {control.hints}"))
        return control.event != "scroll" and is_named + is_marked + control.landmark >= 2

    def switches_theme(self, control: Control, kind: Kind) -> bool:
        """An icon in the site's menus that styles the page. It would change every open tab, by way of local storage."""
        if not control.landmark or self._words.has_words(control.label):
            return False
        return kind.role == "arrange" or bool(self._words["arrange"].within(self._words.plain(control.name)))

    def copies(self, control: Control) -> bool:
        """An icon beside a block of code or an address."""
        return not self._words.has_words(control.label) and _COPYING.search(control.hints) is not None

    def turns_back(self, control: Control, kind: Kind) -> bool:
        return kind.role == "back" and self._words.turns_back(control)

    def exit_preference(self, control: Control, kind: Kind, at_load: bool) -> int | None:
        """How good a way out of an overlay this is; lower is better. Only a notice shown at load may be agreed to."""
        preference = meaning(kind).exit
        if preference is None or not control.overlay or control.event != "click" or control.form or control.href:
            return None
        refusal = self._rules.refusal(control)
        is_allowed = refusal is None or (kind.role == "agree" and at_load and refusal[0] == "read_only")
        return preference if is_allowed else None
