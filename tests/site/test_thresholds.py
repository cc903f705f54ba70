"""Each threshold has a case that shows what it lets through, and comes out otherwise at its half and its double."""

import importlib
from datetime import date
from itertools import count

import pytest

from ajaxspider.explorer.observation import DomChange, Observation
from ajaxspider.explorer.planning import budgets
from ajaxspider.explorer.planning.learning import SiteStats
from ajaxspider.explorer.session import routes
from ajaxspider.page.control import Control
from ajaxspider.site import thresholds
from ajaxspider.site.addresses import FollowedLink
from ajaxspider.site.memory import Site
from ajaxspider.site.patterns import Patterns
from ajaxspider.site.repeats import Repeats
from ajaxspider.site.seen import News, Seen
from ajaxspider.site.templates import Inputs, Parts
from ajaxspider.site.trust import Trust
from tests.explorer.planning.test_across_pages import firings, menu, shows
from tests.explorer.planning.test_budgets import letters
from tests.explorer.planning.test_planner import Page, button, observed
from tests.explorer.test_allowance import changes_allowed


def first(condition):
    return next(number for number in range(5000) if condition(number))


def repeats_visited(address, referrer):
    """How many pages with nothing new are visited before a link like theirs is parked."""
    patterns = Patterns(Site())

    def is_parked(number):
        link = FollowedLink(f"http://a.test{address(number)}", f"http://a.test{referrer}", is_from_repeat=True)
        return patterns.parks(link) or patterns.learn(link, News())

    return first(is_parked)


def orders_visited():
    site = Site()
    site.seen.orders.parameters["by"] = None
    patterns = Patterns(site)
    links = (FollowedLink(f"http://a.test/list?by={letters(number)}", "http://a.test/") for number in count())
    return first(lambda _: patterns.parks(link := next(links)) or patterns.learn(link, News()))


def pages_that_make_furniture(of):
    repeats = Repeats()
    for number in range(of):
        repeats.add_page(str(number), [f"on {pages}" for pages in range(number + 1, min(of, 50) + 1)])
    return first(lambda pages: pages > of or repeats.is_repeated(f"on {pages}"))


def rows_that_a_view_may_drop():
    def is_gain(dropped):
        seen, url = Seen(), "http://a.test/list"
        seen.add(FollowedLink(url), url, ["Seats: 1", *map(letters, range(dropped))])
        return seen.add(FollowedLink(f"{url}?by=x", url), f"{url}?by=x", ["Seats: 7"]).is_gain

    return first(lambda dropped: not is_gain(dropped)) - 1


def samples_before_trust():
    trust = Trust(Site().templates, "template")
    return first(lambda _: trust.allows() or trust.passed())


def values_before_one_is_an_id():
    inputs, pages = Inputs(), (Parts(frozenset(), frozenset({("p data-id", str(it))})) for it in count())
    return first(lambda _: inputs.cover(page := next(pages)) or inputs.add(page))


def days_of_distrust():
    table = Site().templates
    return first(lambda days: not (table.set("key", date.today().toordinal() - days) or Trust(table, "key").is_lost))


def links_clicked_with_no_router():
    known = routes.Routes(Site())
    links = (f"http://a.test/posts/{number}" for number in count())
    return first(lambda _: not known.must_click(link := next(links)) or known.link_clicked(link, only_led_away=True))


def actions(controls, react, **planning):
    """How many a page takes. ``react`` gets the control and the number of the action."""
    planner = Page(*controls, max_streak=5000, planning=planning).planner

    def is_done(number):
        choice = planner.choose()
        return not choice or planner.fired(choice[0], react(choice[0].control, number))

    return first(is_done)


def rows(label=letters, number=70, **more):
    return [Control(node, "click", "button", "button", label(node), **more) for node in range(number)]


def known(*_):
    return observed(changed=True, shown=4)


def known_after_a_gain(_, number):
    return known() if number else shows("New", "text")


def turns(**text):
    return actions([button(1, "Next")], lambda _, number: observed(True, [f"GET /{number}"], **text))


def guesses_before_one_dud_ends_a_kind():
    site = SiteStats()

    def tries(number):
        pages = (Page(button(1, letters(number), weak=True), site=site) for _ in range(2))
        return sum(len(page.explore(lambda *_: observed())) for page in pages)

    return 2 * first(lambda number: tries(number) == 1)


def idle_rows_before_another_kind():
    return Page(*rows(number=40, group="rows"), button(-1, "Other")).explore(lambda *_: observed()).index("Other")


def addresses_of_a_form():
    options = [
        Control(node, "select", "option", "option", letters(node), aria="tab", choice=True, group=str(node // 18))
        for node in range(36)
    ]
    found = count()

    def react(control, _):
        if control.choice:
            return observed()
        return Observation(DomChange(destinations=(f"/find?{next(found)}",), found_page=True))

    actions([*options, button(99, "Go", form="choices")], react)
    return next(found)


CASES = {
    "FIRST_PROBE": (lambda: firings(20, menu, lambda *_: shows("Tea", "Coffee")).index(1, 2), 9),
    "VIEW_MISSES": (lambda: repeats_visited(lambda number: f"/list?by={letters(number)}", "/list?by=date"), 8),
    "PAGE_MISSES": (lambda: repeats_visited(lambda number: f"/post/{letters(number)}", "/tags"), 20),
    "SERIES_MISSES": (lambda: repeats_visited(lambda number: f"/year/{number}", "/year/1"), 60),
    "ORDER_MISSES": (orders_visited, 3),
    "LABEL_LINES": (rows_that_a_view_may_drop, 2),
    "FURNITURE_PAGES": (lambda: pages_that_make_furniture(of=4), 3),
    "FURNITURE_SHARE": (lambda: pages_that_make_furniture(of=20), 10),
    "SECTION_PAGES": (lambda: pages_that_make_furniture(of=200), 20),
    "SAMPLES": (samples_before_trust, 3),
    "IDENTIFIER_SAMPLES": (values_before_one_is_an_id, 8),
    "DISTRUST_DAYS": (days_of_distrust, 30),
    "ROUTER_TRIES": (links_clicked_with_no_router, 3),
    "ROUTE_SHARE": (lambda: first(lambda lines: lines > 10 or routes.shows("abcdefghij"[:lines], "abcdefghij")), 7),
    "HARMFUL_TRIES": (lambda: actions(rows("Item {}".format), lambda *_: Observation(DomChange(hung=True))), 2),
    "EXPECTED_TRIES": (lambda: sum(firings(7, menu, lambda *_: shows("Tea", "Coffee"))), 2),
    "ALIKE_TRIES": (lambda: actions(rows("Item {}".format), known), 3),
    "TOOL_TRIES": (lambda: actions(rows(widget="editor"), lambda *_: observed(changed=True)), 4),
    "KIND_TRIES": (lambda: actions(rows(), known), 8),
    "UNCLEAR_TRIES": (idle_rows_before_another_kind, 12),
    "EMPTY_ANSWERS": (lambda: actions(rows(), lambda _, number: observed(requests=[f"GET /{number}"])), 30),
    "SITE_GUESSES": (guesses_before_one_dud_ends_a_kind, 40),
    "IDLE_CONTROLS": (lambda: actions(rows(number=1100), lambda *_: observed()), 1000),
    "FORM_ADDRESSES": (addresses_of_a_form, 135),
    "REWARD": (lambda: actions(rows("Item {}".format, aria="expander"), known_after_a_gain), 11),
    "PATIENT_ROOM": (lambda: actions(rows("Item {}".format), known, patient=True), 30),
    "INSTALMENTS": (changes_allowed, 500),
    "STATED_INSTALMENTS": (lambda: changes_allowed(stated=10**6), 2000),
    "EMPTY_PAGES": (lambda: turns(shown=1, lost=5), 3),
    "LONG_GAP": (lambda: turns(shown=10, lost=5), 12),
    "IDLE_SCROLLS": (
        lambda: actions([Control(1, "scroll", "div", "div")], lambda *_: Observation(DomChange(True, moved=True))),
        60,
    ),
}


@pytest.mark.parametrize("name", [name for name in vars(thresholds) if name.isupper()])
def test_a_threshold_has_a_case_that_depends_on_it(name):
    (case, expected), value = CASES[name], getattr(thresholds, name)
    assert case() == expected
    for other in (type(value)(value / 2), value * 2):
        try:
            setattr(thresholds, name, other)
            importlib.reload(budgets)
            assert case() != expected
        finally:
            setattr(thresholds, name, value)
            importlib.reload(budgets)
