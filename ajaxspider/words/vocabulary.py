"""What the words on a page say: a control's role, that it writes, that text is a placeholder or a wall."""

import re
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any, Self

from ajaxspider.errors import AjaxError
from ajaxspider.page.control import Control, Role
from ajaxspider.words.phrases import WORD, Phrases, name_parts, plain

CACHE_SIZE = 8192
LONGEST_LABEL = 40  # in Latin letters; a longer label is content
LONGEST_PLACEHOLDER = 200
LONGEST_WALL = 500  # three times that for a page that comes with an error status

PAGE_NUMBER = re.compile(
    r"[\[(.… ]*(?!(?:19|20)\d\d\b)\d{1,6}[\]).… ]*|(?:(?:go ?to|show) )?page \d+|第 ?\d+ ?[页頁]", re.I
)
PAGE_SIZE = re.compile(r"\d+ ?/ ?(?:page|页|頁)", re.I)
IDENTIFIER = re.compile(r"[A-Za-z][\w-]*")
# An icon font draws "favorite_border" as a heart.
LIGATURE = re.compile(r"[a-z]+(?:_[a-z]+)+(?: ?\d+)?")
# A handler that tidies the page does not write to the site.
DOM_CALL = re.compile(r"classList\.\w+|\.remove\(\)")
MOUSTACHE = re.compile(r"\{\{.*?\}\}")
ELLIPSIS = re.compile(r"…|\.\.\.")

HINTED_ROLES: tuple[Role, ...] = ("next", "back", "arrange", "more", "close")
PAGING_ROLES: tuple[Role, ...] = ("next", "back", "close")
ANSWER_ROLES: tuple[Role, ...] = ("decline", "agree")


@cache
def bundled() -> dict[str, Any]:
    return tomllib.loads(files("ajaxspider.words").joinpath("words.toml").read_text(encoding="utf-8"))


def width(text: str) -> int:
    """A length in which a Chinese character counts for the letters that it replaces."""
    return len(text) if text.isascii() else sum(1 if character < "\u2e80" else 3 for character in text)


class Words:
    """The word lists, by name: ``words["write"]``."""

    def __init__(self, lists: Mapping[str, list[str]], simplified: Mapping[int, int]) -> None:
        self._simplified = simplified
        self._lists = {
            name: Phrases(filter(None, (plain(entry, simplified) for entry in entries)))
            for name, entries in lists.items()
        }
        self.plain = lru_cache(CACHE_SIZE)(self._plain)
        self.label_role = lru_cache(CACHE_SIZE)(self._label_role)
        self.hinted = lru_cache(CACHE_SIZE)(self._hinted)
        self._named = lru_cache(CACHE_SIZE)(self._lists_naming)

    @classmethod
    def load(cls, extra: Mapping[str, list[str]] | None = None) -> Self:
        lists = dict(bundled()["lists"])
        for name, entries in (extra or {}).items():
            if name not in lists:
                guess = get_close_matches(str(name), lists, 1)
                hint = f"did you mean {guess[0]!r}?" if guess else "the lists are " + ", ".join(lists)
                raise AjaxError(f"Unknown list {name!r} in AJAX_WORDS: {hint}")
            if not isinstance(entries, list | tuple) or not all(isinstance(entry, str) for entry in entries):
                raise AjaxError(f"AJAX_WORDS[{name!r}] must be a list of strings, not {entries!r}")
            lists[name] = [*lists[name], *entries]
        lists["back"] = [*lists["back"], *lists["previous"]]
        characters = bundled()["characters"]
        return cls(lists, str.maketrans(characters["traditional"], characters["simplified"]))

    def __getitem__(self, name: str) -> Phrases:
        return self._lists[name]

    def role(self, control: Control) -> Role:
        label = control.label.strip()
        worded = self.has_words(label)
        said, named = self.label_role(label), self.label_role(control.name)
        # A column's header may have "activate to sort" as its name.
        if control.aria == "arranger" or (said == "other" and named == "arrange"):
            return "arrange"
        if control.aria == "tab" and said != "arrange":
            return "tab"
        # A name explains a symbol or a figure: "»" may be the last page, and "3" a count of replies.
        if not worded and named != "other":
            return named
        if said not in ("other", "number"):
            return said
        if control.aria == "expander":
            return "more"
        if width(label) > LONGEST_LABEL:
            return "other"
        hinted = self.hinted(f"{control.hints} {label}" if LIGATURE.fullmatch(label) else control.hints)
        if not worded and (hinted & {"write_hints", "write_icons"} or self.starts_to_write(control.name)):
            return "other"
        for role in HINTED_ROLES:
            # Outside a dialog, the class "close" is as often the state of a folded branch.
            if f"{role}_hints" in hinted and (role != "close" or control.overlay):
                return role
        return "other" if control.aria == "toggle" else said

    def turns_back(self, control: Control) -> bool:
        """Of the controls whose role is "back", those that lead to the page before."""
        said = self.plain(control.name or control.label)
        return self["previous"].starts(said) or "prev" in control.hints.lower()

    def has_words(self, label: str) -> bool:
        """The letter of a count such as 1.2k is no word."""
        text = self.plain(label)
        return bool(WORD.match(text)) and text not in ("k", "m", "w", "万", "x")

    def writes(self, label: str) -> bool:
        """The whole label is an order to write."""
        text = self.plain(label)
        if text in self["tallies"]:
            return any(map(str.isdigit, label))
        if not self.has_words(label):
            return self["write_symbols"].within(label)
        return width(text) <= LONGEST_LABEL and bool(self._order.fullmatch(text)) and self.label_role(label) != "more"

    def starts_to_write(self, label: str) -> bool:
        text = self.plain(label)
        return (self["write"].starts(text) or self["write_start"].starts(text)) and self.label_role(label) != "more"

    def is_placeholder(self, text: str) -> bool:
        text = text.strip()
        if not text or len(text) > LONGEST_PLACEHOLDER:
            return False
        said = self.plain(text)
        return (
            self.plain(ELLIPSIS.split(text)[0]) in self["loading"]
            or len(MOUSTACHE.sub("", text)) * 2 < len(text)
            or (self["needs_script"].within(said) and not self["title_words"].starts(said))
        )

    def wall(self, title: str, text: str, status: int, has_password_field: bool) -> str | None:
        """Why a page seems to keep the crawler out. A long page is content, whatever it mentions."""
        refused = status in (401, 403, 429, 503)
        longest = LONGEST_WALL * (3 if refused else 1)
        if len(text) > longest or width(text) > longest:
            return None
        said = plain(f"{title} {text}", self._simplified)
        asks_to_log_in = refused or self["login"].within(self.plain(title))
        if status == 401 or self._asks_login_to_read(said) or (has_password_field and asks_to_log_in):
            return "it asks for a login"
        if self["captcha"].within(said):
            return "it asks for a CAPTCHA"
        if self["bot_check"].within(said):
            return "it looks like a bot check"
        return None

    def _asks_login_to_read(self, said: str) -> bool:
        """The first verb after "you must be logged in" says what for."""
        for rest in self["login_wall"].followers(said):
            purpose = re.sub(r"^(?: ?(?:in order|to|first|[后才再方][能可]?|可以|进行))+ ?", "", rest[:60])
            if purpose == rest[:60] or not self["taking_part"].starts(purpose):
                return True
        return False

    @cached_property
    def _order(self) -> re.Pattern[str]:
        before, verb, start, after = (self[f"write{part}"].pattern for part in ("_before", "", "_start", "_after"))
        return re.compile(f"(?:{before} ?){{0,2}}(?:{verb}|{start})(?: ?{after}){{0,3}}")

    def _plain(self, label: str) -> str:
        # A name often says the same twice, as a title and as an aria-label.
        return plain(" ".join(dict.fromkeys(label.split())), self._simplified)

    def _label_role(self, label: str) -> Role:
        text = self.plain(label)
        if PAGE_NUMBER.fullmatch(label):
            return "number"
        if not text or width(text) > LONGEST_LABEL:
            return "other"
        if PAGE_SIZE.fullmatch(label) or self["arrange"].within(text):
            return "arrange"
        for role in ANSWER_ROLES:
            if text in self[role]:
                return role
        for role in PAGING_ROLES:
            if text in self[role] or any(
                text[:cut] in self[role] and text[cut:] in self["units"] for cut in range(2, len(text))
            ):
                return role
        if text in self["more"] or (text in self["counted"] and any(map(str.isdigit, label))):
            return "more"
        if self["write"].starts(text) or self["write_start"].starts(text):
            return "other"
        return "more" if self["more_start"].starts(text) or self["more_end"].ends(text) else "other"

    def _hinted(self, hints: str) -> frozenset[str]:
        """The lists of hints that name one of these classes, ids and handlers."""
        return frozenset().union(*map(self._named, IDENTIFIER.findall(DOM_CALL.sub(" ", hints))))

    def _lists_naming(self, identifier: str) -> frozenset[str]:
        # The last word that is no decoration says what a thing is: like-btn is a like, like-list is a list.
        parts = name_parts(identifier)[-6:]
        endings: list[str] = []
        while parts:
            endings += ["".join(parts[-count:]) for count in (1, 2, 3)]
            if parts.pop() not in self["hint_after"]:
                break
        names = ("write_hints", "write_icons", *(f"{role}_hints" for role in HINTED_ROLES))
        return frozenset(name for name in names if any(ending in self[name] for ending in endings))
