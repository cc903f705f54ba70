"""What has been learned about kinds of control, on one page and across the pages of a site."""

import re

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning import budgets
from ajaxspider.explorer.planning.action import Action, ControlKey, Pair
from ajaxspider.explorer.planning.budgets import FAILURES, SiteTally, Tally, key_of
from ajaxspider.explorer.planning.results import Result, classify, only_ticks
from ajaxspider.explorer.planning.roles import is_first_move, meaning
from ajaxspider.page.control import Kind
from ajaxspider.site import thresholds
from ajaxspider.site.memory import Site

Signature = tuple[Kind, str]  # a kind, and a label less its figures
_RANDOM_NUMBER = re.compile(r"0\.\d{8,}")  # as scripts add to an address, to get past caches


def signature_of(action: Action) -> Signature:
    return action.kind, re.sub(r"\d+", "", action.key.label)


class SiteStats:
    """The part of a site's memory that is about its controls, as one engine has found them.

    It lasts for a run: the next run has to store the text of the shared menus again.
    """

    def __init__(self, site: Site | None = None, engine: str = "") -> None:
        self.memory = Site() if site is None else site
        self.engine = engine
        self.tally = SiteTally(self.memory.kinds, engine)

    def is_fruitful(self, kind: Kind) -> bool:
        return self.tally.count(kind, "new", "link") > 0

    def replaces(self, kind: Kind) -> bool:
        return self.tally.count(kind, "replaced") > 0

    def displaced_by(self, outer: Kind) -> list[Kind]:
        """The kinds whose controls, or whose content, it has been seen to take away."""
        return [Kind(*inner) for inner in self.memory.kinds.get(key_of(outer)) or ()]

    def note_displacement(self, outer: Kind, inner: Kind) -> None:
        if inner not in (known := self.displaced_by(outer)):
            self.memory.kinds.set(key_of(outer), [list(kind) for kind in (*known, inner)])


class PageStats:
    """Tallies each action's result for the page, and for the site where it carries over to other pages.

    An empty list of comments says nothing of the next page's list, so such results stay with the page.
    """

    def __init__(self, site: SiteStats) -> None:
        self.site = site
        self.tally = Tally()
        self.has_paged = False
        self._requests: set[str] = set()
        self._opened_cards: set[str] = set()

    def has_fired(self, key: ControlKey) -> bool:
        return self.tally.count(key, "fired") > 0

    def asks_anew(self, seen: Observation) -> bool:
        """Whether it made a request that no earlier action did. Ask before ``learn``."""
        return not self._requests.issuperset(_requests_of(seen))

    def learn(self, action: Action, seen: Observation) -> Result:
        kind, tally, asked_anew = action.kind, self.tally, self.asks_anew(seen)
        result = classify(action, seen, asked_anew, self.site.is_fruitful(kind))
        if not action.streak or result in ("refused", "hung"):
            tally.add(kind, result)
            tally.add(signature_of(action), result)
        if action.control.widget == "calendar":
            outcome = "more" if result in ("new", "link") or seen.network.requests else "only dates"
            tally.add("calendars", outcome)
            if action.depth > 1:
                self.site.tally.add("calendars that pop up", outcome)
        if result in ("known", "empty") and seen.network.requests and not (action.streak or asked_anew):
            for scope in (kind, "requests") if kind.role == "other" else ():
                tally.add(scope, "redid")
        if only_ticks(action, seen):
            tally.add(kind, "ticked")
        if action.is_return:
            tally.add("returns", result)
            tally.add(("returns", kind), result)
        if action.streak:
            self._learn_from_repeat(action, seen, result)
        if action.requeued_by and self.has_fired(action.key) and (result == "new" or not seen.silent):
            # Two filters may choose no rows at all, and an entry of a menu may be the one that is chosen already.
            is_same = bool(seen.text.shown or seen.network.requests) and not asked_anew
            is_same &= not all(meaning(each).chooses for each in action.requeued_by)
            tally.add(action.requeued_by, "new" if result == "new" else "same" if is_same else "unclear")
        self._teach_site(action, seen, result)
        tally.add(action.key, "fired")
        self._requests.update(_requests_of(seen))
        self.has_paged |= meaning(kind).pages and seen.replaced
        if result == "new" and meaning(kind).pages and kind.role != "next":
            tally.add("pagers", "jumped")
        if seen.network.requests:
            tally.add(kind, "asked")
        if seen.replaced:
            tally.add(action.key, "replaced")
        if seen.dom.destinations and (card := _card_of(action)):
            self._opened_cards.add(card)
            if not (seen.dom.found_page or seen.text.characters):
                tally.add(kind, "led again")
        return result

    def note_card(self, action: Action, has_opened: bool) -> None:
        """For a card whose page is known without a click."""
        (self._opened_cards.add if has_opened else self._opened_cards.discard)(_card_of(action))

    def only_opens_again(self, action: Action) -> bool:
        """Whether its card has opened a page, and it is plain text or of a kind that has only opened such pages."""
        card, tally = _card_of(action), self.tally
        is_plain = action.control.weak and action.kind.role in ("other", "number")
        repeats = tally.count(action.kind, "led again") > 0 and not tally.count(action.kind, "new")
        if not card or not ((is_plain and action.control.context) or repeats):
            return False
        is_whole = not action.control.context  # then its label begins as the context of its parts does
        return card in self._opened_cards or (is_whole and repeats and any(map(card.startswith, self._opened_cards)))

    def independent(self, pair: Pair | None) -> bool:
        """Whether the outer control has turned out to make no difference to the inner one."""
        if pair is None:
            return False
        return any(budget.is_spent(self.tally, pair) for budget in (budgets.DEPENDENCE, budgets.COMBINATIONS))

    def doubts(self, kind: Kind) -> bool:
        return budgets.DOUBT.is_spent(self.tally, kind)

    def is_inert(self, kind: Kind) -> bool:
        """It has been tried, has never had any effect on the text, and has no words that promise one."""
        idle = self.tally.count(kind, "nothing", "refused")
        # The entry of a menu that is chosen already only closes the menu.
        if kind.role != "other" or idle <= min(self.tally.count(kind, "closed"), thresholds.ALIKE_TRIES):
            return False
        return idle == self.tally.count(kind, "new", "link", *FAILURES)

    def only_unfolds(self, action: Action) -> bool:
        """It is in no series, and its kind has made no request. The outermost controls get a try all the same."""
        kind = action.kind
        if action.streak > 1 or meaning(kind).pages or self.tally.count(kind, "asked"):
            return False
        return action.depth > 1 or self.tally.count(kind, "new", "link", *FAILURES) > 0

    def repeat_scope(self, action: Action) -> tuple[Signature, bool]:
        """A fold and a pager may look alike, but only the pager has replaced text."""
        return signature_of(action), self.tally.count(action.key, "replaced") > 0

    def _learn_from_repeat(self, action: Action, seen: Observation, result: Result) -> None:
        site, signature = self.site.tally, signature_of(action)
        if result == "new":
            site.add(signature, "repeated")
            if action.misses:
                site.add(action.kind, "crossed")
        elif action.streak == 1 and action.kind.role != "next" and self._undid_or_redid(seen):
            self.tally.add(self.repeat_scope(action), "undid")
            if not site.count(signature, "undid"):
                site.add(action.kind, "undid")  # once for each label, to count the distinct ones
            site.add(signature, "undid")

    def _undid_or_redid(self, seen: Observation) -> bool:
        if seen.network.requests:
            return not self.asks_anew(seen)
        return bool(seen.text.lost) and not seen.text.shown

    def _teach_site(self, action: Action, seen: Observation, result: Result) -> None:
        site, kind, control = self.site.tally, action.kind, action.control
        if seen.replaced:
            site.add(kind, "replaced")
        if result in ("new", "link"):
            site.add(kind, result)
            site.add(kind.shape, result)
        if result in ("wrote", "refused"):
            site.add(signature_of(action), result)
        if kind.role == "arrange" and result in ("known", "empty"):
            site.add("arranging", "vain")
        if action.rewinds and result != "new":
            site.add(kind, "rewound")
        if control.widget == "editor":
            site.add("editors", "fetched" if result == "new" and seen.network.requests else "fired")
        if action.streak:
            return
        looks = looks_of(kind)
        if seen.network.requests or result in ("new", "link"):
            site.add(looks, "worked")
        elif self.tally.count(looks, "idle") < thresholds.KIND_TRIES:  # one long page says little of the others
            self.tally.add(looks, "idle")
            site.add(looks, "idle")
        is_dud = action.is_guess and result not in ("new", "empty") and not is_first_move(kind)
        if action.is_guess and (is_dud or seen.network.requests):
            site.add("guesses", "dud" if is_dud else result)
        if control.weak and action.is_in_menus:
            site.add("guesses in menus", "dud" if is_dud else result)
        if is_dud or (result == "known" and meaning(kind).revisits and not meaning(kind).promises):
            # A "previous" shows known text after "next", and may not on a page that opens at the end of its list.
            site.add(kind, "dud after paging" if kind.role == "back" and self.has_paged else "dud")
        leads_away = seen.dom.strayed or bool(seen.dom.destinations)
        if control.href and kind.event == "click" and (leads_away or seen.yielded):
            for scope in (kind, "links"):
                site.add(scope, "only led away" if leads_away else "in place")


def looks_of(kind: Kind) -> Kind:
    """The kind without its place in the page, if it has a class of its own to be known by."""
    own = kind.shape.rpartition(" > ")[2].partition(" @")[0]
    return kind._replace(shape=own) if "." in own else kind


def _card_of(action: Action) -> str:
    """The first words of the card that it is, or is in. A form's button is none, as it leads where the choices say."""
    control = action.control
    is_card = control.event == "click" and not (control.href or control.form or action.is_urgent)
    return "".join((control.context or control.label).split()) if is_card else ""


def _requests_of(seen: Observation) -> list[str]:
    return [_RANDOM_NUMBER.sub("", request) for request in seen.network.requests]
