"""What the pages of a site share is paid for once, and what only looks shared is not given up."""

import re
from importlib.resources import files
from itertools import count

import pytest

from ajaxspider.explorer.observation import DomChange, Observation, TextChange
from ajaxspider.explorer.planning.learning import SiteStats
from ajaxspider.page.control import Control
from ajaxspider.page.dom import RECORD_TAGS
from ajaxspider.site.addresses import FollowedLink
from ajaxspider.site.memory import Site
from ajaxspider.site.thresholds import UNCLEAR_TRIES
from tests.explorer.planning.test_planner import Page, adds, button, observed


def shows(*lines, **more):
    return observed(changed=True, characters=len("".join(lines)), shown=len(lines), lines=lines, **more)


def firings(pages, make_control, react, memory=None, **planning):
    """How often a control is fired on each of a site's pages. ``react`` gets the page's number and the times so far."""
    memory = memory or Site()
    counts = []
    for number in range(pages):
        page = Page(make_control(), site=SiteStats(memory), planning=planning)
        counts.append(len(page.explore(lambda _, times, number=number: react(number, times))))
    return counts


def menu():
    return button(1, "Products", aria="popup", landmark=True)


def test_a_shared_menu_is_opened_on_two_pages_and_then_ever_more_rarely():
    counts = firings(40, menu, lambda *_: shows("Tea", "Coffee"))
    assert [number for number, fired in enumerate(counts) if fired] == [0, 1, 9, 17, 33]


def test_a_menu_with_each_pages_own_text_is_always_opened():
    assert firings(20, menu, lambda number, _: shows("Contents", f"Chapter {number}")) == [1] * 20


@pytest.mark.parametrize(("captions", "pages"), [(2, 4), (1, 10)])
def test_what_only_adds_fields_to_a_form_is_paid_for_on_a_few_pages(captions, pages):
    builder = lambda: button(1, "Filters", aria="toggle")  # noqa: E731
    assert sum(firings(10, builder, lambda *_: shows("Owner", "contains", captions=captions))) == pages


def test_a_patient_visit_opens_a_shared_menu():
    memory = Site()
    firings(3, menu, lambda *_: shows("Tea", "Coffee"), memory)
    assert firings(1, menu, lambda *_: shows("Tea", "Coffee"), memory, patient=True) == [1]


def test_visits_of_one_page_do_not_make_its_menu_shared():
    assert firings(5, menu, lambda *_: shows("Tea", "Coffee"), page="/same") == [1] * 5


def test_a_menu_that_opens_alike_is_kept_for_its_entries():
    memory, chosen = Site(), []
    for number in range(10):
        page = Page(menu(), site=SiteStats(memory))

        def react(control, _, page=page, number=number):
            if control.label == "Products":
                page.show(button(2, "Archive", aria="tab", landmark=True))
                return shows("Archive", "Latest")
            chosen.append(number)
            return shows(f"Story {number}", requests=[f"GET /archive/{number}"])

        page.explore(react)
    assert chosen == list(range(10))


def test_tabs_that_are_empty_on_the_first_pages_are_still_opened():
    assert firings(20, lambda: button(1, "Opinions", aria="tab"), lambda *_: shows("None yet", lost=3)) == [1] * 20


def link(number, label="Chapter"):
    return Control(number, "click", f"a.kind{'x' * number}", "a", label, href=f"https://example.org/{number}")


def leads_away(control, _):
    return Observation(DomChange(changed=True, destinations=(control.href,), strayed=True))


def test_ordinary_links_are_not_clicked_once_two_have_only_led_away():
    site = SiteStats()
    assert [len(Page(*map(link, range(1, 9)), site=site).explore(leads_away)) for _ in range(3)] == [2, 0, 0]


def test_a_link_that_must_be_clicked_is():
    page = Page(*map(link, range(1, 9)), planning={"must_click": lambda _: True})
    assert len(page.explore(leads_away)) == 8


def test_links_that_open_in_place_are_clicked():
    links = [Control(n, "click", "a", "a", f"Story {n}", href=f"https://example.org/{n}") for n in range(1, 9)]
    assert len(set(Page(*links).explore(lambda _, times: adds() if times == 1 else observed()))) == 8


def draws(numbers):
    return lambda *_: shows(f"Story {next(numbers)}", "Another", lost=2, requests=["GET /random"])


def test_random_suggestions_in_a_sidebar_are_drawn_a_few_times_for_the_whole_site():
    assert firings(4, lambda: button(1, "换一批", landmark=True), draws(count())) == [9, 0, 0, 0]


def test_a_pager_whose_cursor_the_server_keeps_is_read_to_its_end_on_every_page():
    draw = draws(count())
    assert firings(3, lambda: button(1, "Next"), lambda _, times: draw() if times <= 40 else observed()) == [41] * 3


def test_draws_outside_a_sidebar_are_long_on_one_page_and_owned_up_to_on_the_others():
    site, draw = SiteStats(), draws(count())
    Page(button(1, "Next"), site=site, max_streak=20).explore(lambda _, times: draw() if times < 30 else observed())
    page = Page(button(1, "Next"), site=site, max_streak=20)
    assert len(page.explore(draw)) == 4
    assert [control.label for control in page.planner.left_undone()] == ["Next"]


def test_a_date_picker_is_turned_a_few_times_and_then_once_a_page():
    def month(_, times):
        return shows(f"March {2000 + times}", "1 | 2 | 3 | 4 | 5 | 6 | 7", lost=5)

    assert firings(4, lambda: button(1, "Next", widget="calendar"), month) == [3, 3, 2, 2]


def test_date_pickers_that_pop_up_are_paid_for_once_for_the_site():
    memory, turns = Site(), []
    for number in range(6):
        page = Page(button(1, "From", aria="popup", hints=f"from{number}"), site=SiteStats(memory))

        def react(control, _, page=page):
            if control.label == "From":
                page.show(*(button(node, f"{node}", widget="calendar") for node in range(2, 22)))
            return shows("March 2024", "1 | 2 | 3")

        turns.append(len(set(page.explore(react)) - {"From"}))
    assert turns[0] == UNCLEAR_TRIES
    assert sum(turns[1:]) < UNCLEAR_TRIES


def test_a_calendar_is_turned_through_its_empty_months():
    def month(_, times):
        events = [f"Concert number {times}"] if times in (1, 9) else []
        return shows(f"March {2000 + times}", "1 | 2", *events, lost=5, requests=[f"GET /month/{times}"])

    assert firings(1, lambda: button(1, "Next", widget="calendar"), month) == [21]


def test_what_an_editors_button_types_is_no_reason_to_press_it_again():
    counts = firings(1, lambda: button(1, "Image", widget="editor"), lambda _, times: shows("![](https://)" * times))
    assert counts == [1]


def test_a_date_picker_is_left_however_many_views_it_has():
    views = [button(node, f"View{'x' * node}", widget="calendar") for node in range(40)]
    assert len(Page(*views).explore(lambda control, _: shows(f"{2000 + control.node}", "1 | 2"))) == 12


@pytest.mark.parametrize("months", ["JanFebMarAprMayJun", "sty lut mar", "一月 二月 十二月"])
def test_the_months_under_its_heading_do_not_make_a_date_picker_a_calendar(months):
    views = [button(node, f"May {2000 + node}", widget="calendar") for node in range(40)]
    assert len(Page(*views).explore(lambda control, _: shows(f"{2000 + control.node}", months))) <= 12


def test_a_date_picker_is_left_though_one_of_its_views_had_words_and_its_years_have_no_end():
    views = [button(node, f"View{'x' * node}", widget="calendar") for node in range(90)]

    def react(control, times):
        return (
            shows("Hours Minutes")
            if (control.node, times) == (89, 1)
            else shows(f"| December {2026 + 100 * control.node} |")
        )

    page = Page(*views, button(-1, "Next", widget="calendar"))
    assert len(page.explore(react)) < 40
    assert not page.planner.approval.undone


@pytest.mark.parametrize(("line", "result"), [("Dansk | ▼", "nothing"), ("Dansk: 12 books", "new")])
def test_a_menu_that_only_shows_the_chosen_entry_gives_no_text(line, result):
    page = Page(button(1, "Dansk", aria="tab"))
    page.explore(lambda *_: shows(line))
    assert page.log.controls[0].result == result


def cells(place):
    return [Control(node, "click", f"{place} > td.cell", "td", "q" * (node + 2)) for node in range(20)]


def test_controls_that_did_nothing_on_several_pages_are_only_probed_wherever_they_stand():
    site = SiteStats()
    fired = [len(Page(*cells(f"tr.{'x' * n}"), site=site).explore(lambda *_: observed())) for n in range(7)]
    assert fired[:4] == [20] * 4
    assert 0 < sum(fired[5:]) < 5


def test_one_request_by_such_a_control_keeps_all_of_them():
    site = SiteStats()
    Page(*cells("tr")[:1], site=site).explore(lambda *_: observed(requests=["GET /cell"]))
    assert {len(Page(*cells("tr"), site=site).explore(lambda *_: observed())) for _ in range(7)} == {20}


def option():
    return Control(1, "select", "option", "option", "contains", aria="tab", choice=True)


def test_a_choice_that_only_fills_in_a_form_is_paid_for_once():
    assert firings(7, option, lambda *_: observed()) == [1, 1, 1, 1, 0, 0, 0]


def test_a_choice_whose_button_leads_to_each_pages_own_results_is_made_on_all():
    memory, found = Site(), count()

    def react(control, _):
        return (
            observed()
            if control.choice
            else Observation(DomChange(True, False, False, False, (str(next(found)),), True))
        )

    for _ in range(12):
        fired = Page(option(), button(9, "Go", form="choices"), site=SiteStats(memory)).explore(react)
        assert fired[-2:] == ["contains", "Go"]


def test_an_editor_is_tried_a_few_times_for_the_whole_site():
    site = SiteStats()
    tools = [button(node, f"Tool{'x' * node}", widget="editor") for node in range(20)]
    assert [len(Page(*tools, site=site).explore(lambda *_: observed(changed=True))) for _ in range(2)] == [4, 0]


@pytest.mark.parametrize(
    ("label", "more", "is_fired"),
    [
        ("Deutsch", {"landmark": True}, False),
        ("繁體中文", {"hints": "item lang zh-TW"}, False),
        ("", {"hints": "flag switchLocale('fr') data-locale fr", "landmark": True}, False),
        ("English", {"aria": "tab"}, True),
        ("Python", {"hints": "data-lang python"}, True),
    ],
)
def test_the_sites_language_is_left_alone(label, more, is_fired):
    assert bool(Page(Control(1, "click", "a", "a", label, **more)).explore(lambda *_: observed())) == is_fired


def test_a_scroll_that_gives_nothing_stops():
    page = Page(Control(1, "scroll", "div", "div"))
    assert len(page.explore(lambda *_: Observation(DomChange(changed=True, moved=True), text=TextChange()))) == 60


def test_the_page_and_python_agree_on_the_tags_of_a_record():
    source = (files("ajaxspider.browser") / "js/surroundings.js").read_text(encoding="utf-8")
    assert set(re.search(r"RECORD_TAGS = /\^\((.*)\)\$/", source)[1].split("|")) == RECORD_TAGS


def test_the_icon_that_switches_the_theme_is_left_alone_and_a_tab_about_themes_is_not():
    icons = [button(n, "", name=f"Switch to {name} theme", landmark=True) for n, name in enumerate(("dark", "light"))]
    assert Page(*icons, button(3, "Dark mode", aria="tab")).explore(lambda *_: observed()) == ["Dark mode"]


def test_a_menu_that_once_did_nothing_is_still_shared():
    counts = firings(6, menu, lambda number, _: observed(changed=True) if number == 1 else shows("Tea", "Coffee"))
    assert counts == [1, 1, 0, 0, 0, 0]


def test_the_tab_that_was_open_at_first_is_fired_once():
    page = Page(button(1, "Overview"))
    assert page.explore(lambda *_: observed(changed=True, shown=1, lost=1, returned_to=0)) == ["Overview"]


def test_a_button_that_fetches_or_shows_a_pages_text_is_never_shared():
    fetched = shows("S", "M", requests=["GET /sizes"])
    assert firings(9, lambda: button(1, "Sizes", aria="popup"), lambda *_: fetched) == [1] * 9
    counts = firings(9, lambda: button(1, "Sizes"), lambda _, times: shows("S", "M") if times == 1 else observed())
    assert min(counts) > 0


def test_a_popup_is_shared_only_among_pages_that_give_it_the_same_attributes():
    kinds = iter(["shirts"] * 6 + ["shoes"])
    counts = firings(7, lambda: button(1, "Sizes", aria="popup", hints=next(kinds)), lambda *_: shows("S", "M"))
    assert counts == [1, 1, 1, 1, 0, 0, 1]


def test_without_shared_lessons_every_page_gets_every_try():
    assert firings(12, menu, lambda *_: shows("Tea", "Coffee"), shares_lessons=False) == [1] * 12
    assert firings(12, lambda: button(1, "Caption", weak=True), lambda *_: observed(), shares_lessons=False) == [1] * 12


def test_a_control_that_is_left_on_a_guess_is_counted_and_a_language_switch_is_not():
    memory = Site()
    firings(2, menu, lambda *_: shows("Tea", "Coffee"), memory)
    page = Page(menu(), button(2, "Deutsch", landmark=True), site=SiteStats(memory))
    page.explore(lambda *_: observed())
    assert [report.event.label for report in page.log.controls if report.given_up] == ["Products"]


def test_a_pager_goes_on_through_pages_that_new_rows_have_pushed_onward():
    def turn(_, times):
        asked = [f"GET /rows?page={times}"]
        if times > 9:
            return observed()
        return observed(True, asked, shown=10, lost=5) if 3 <= times <= 7 else shows("A", "B", lost=5, requests=asked)

    assert firings(1, lambda: button(1, "Next"), turn) == [10]


def test_a_hurried_page_leaves_its_folds_and_still_turns_its_pager():
    page = Page(*(button(number, "Quick", context=f"row {number}") for number in range(20)), button(30, "Next"))
    page.planner.approval.is_hurried = True
    assert page.explore(lambda *_: observed()) == ["Quick", "Next"]
    assert page.planner.approval.has_left_folds


def on_repeats(urls, react, lines=("Orders", "Tea | 3"), is_test=False):
    """Whether a row's button is fired on each of these pages, which all open with the lines of /orders."""
    memory, counts = Site(), []
    memory.seen.add(FollowedLink("http://a.test/orders"), "http://a.test/orders", ["Orders", "Tea | 3", "Paid"])
    for number, url in enumerate(urls):
        page = Page(button(1, "Status", context="Tea", aria="expander"), site=SiteStats(memory))
        page.planner.repeated_page.opened(f"http://a.test{url}", lines, is_test)
        fired = page.explore(lambda _, times, number=number: react(number) if times == 1 else observed())
        counts.append(int(bool(fired)))
    return counts


VIEWS = [f"/orders?sort={name}" for name in "abcdefgh"]


def test_the_views_of_a_list_pay_for_its_controls_a_few_times():
    assert on_repeats(VIEWS, lambda _: shows("Paid")) == [1, 1, 1, 1, 0, 0, 0, 0]


@pytest.mark.parametrize(
    "react",
    [lambda number: shows(f"Paid {number} times"), lambda number: shows("Paid", requests=[f"GET /status/{number}"])],
)
def test_a_view_whose_control_has_its_own_text_or_request_keeps_it(react):
    assert on_repeats(VIEWS, react) == [1] * 8


def test_a_page_with_one_figure_of_its_own_is_no_repeat():
    assert on_repeats(VIEWS, lambda _: shows("Paid"), lines=("Orders", "Tea | 4")) == [1] * 8


@pytest.mark.parametrize(("url", "fired"), [("/orders/index.php", 0), ("/orders/?q=", 0), ("/orders", 1)])
def test_another_spelling_of_a_page_is_not_explored_again_and_a_second_visit_is(url, fired):
    assert on_repeats([url], lambda _: shows("Paid")) == [fired]


@pytest.mark.parametrize(("row", "fired"), [("Tea | 3", 0), ("Tea | 4", 1)])
def test_a_page_that_is_read_again_to_test_the_site_is_explored_only_if_it_has_changed(row, fired):
    assert on_repeats(["/orders"], lambda _: shows("Paid"), ("Orders", row), is_test=True) == [fired]
