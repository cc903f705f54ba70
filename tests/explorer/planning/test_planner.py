"""The choice of the next action, on pages that are only lists of controls."""

from collections import Counter

from ajaxspider.explorer.observation import DomChange, Observation, TextChange, Traffic
from ajaxspider.explorer.planning.control_index import ControlIndex
from ajaxspider.explorer.planning.control_log import ControlLog
from ajaxspider.explorer.planning.learning import SiteStats
from ajaxspider.explorer.planning.planner import Planner
from ajaxspider.guard.readonly import Guard
from ajaxspider.guard.rules import Rules
from ajaxspider.page.control import Control, Kind
from ajaxspider.page.options import Options
from ajaxspider.words.vocabulary import Words

WORDS = Words.load({})


def button(node, label, **more):
    return Control(node, "click", f"button.{label}", f"button.{label}", label, **more)


def observed(changed=False, requests=(), **text):
    return Observation(DomChange(changed), Traffic(tuple(requests)), TextChange(**text))


def adds():
    return observed(characters=50, shown=5, changed=True, requests=["GET /rows"])


class Page:
    def __init__(self, *controls, site=None, max_streak=100, planning=None, **options):
        self.log = ControlLog()
        self.controls = ControlIndex()
        rules = Rules(Options(**options), WORDS, Guard(WORDS))
        site = SiteStats() if site is None else site
        self.planner = Planner(self.controls, rules, site, self.log, self.locate, max_streak, **planning or {})
        self.fired = []
        self.returns = 0
        self.show(*controls)
        self.planner.loaded()

    def locate(self, control):
        return (control.node,)

    def show(self, *controls):
        self.controls.update(list(controls), [])

    def explore(self, react):
        """``react`` gets a control and how often it has now been fired, and returns the observation."""
        while choice := self.planner.choose():
            action, elsewhere = choice
            self.returns += elsewhere
            self.fired.append(action.control.label)
            assert len(self.fired) < 100, "it does not end"
            self.planner.fired(action, react(action.control, self.fired.count(action.control.label)))
        return self.fired


def test_a_control_is_fired_until_it_gives_nothing():
    assert Page(button(1, "More")).explore(lambda _, times: adds() if times <= 5 else observed()) == ["More"] * 6


def test_independent_controls_cost_their_sum():
    page = Page(button(1, "More"), button(2, "Expand"))
    fired = page.explore(lambda _, times: adds() if times <= 4 else observed())
    assert Counter(fired) == {"More": 5, "Expand": 5}


def test_what_adds_comes_before_what_turns_the_page():
    page = Page(button(1, "Next"), button(2, "Details"), button(3, "Previous"))
    assert page.explore(lambda *_: observed()) == ["Details", "Next", "Previous"]


def test_what_an_action_reveals_is_explored_before_the_action_is_repeated():
    page = Page(button(1, "More"))

    def react(control, times):
        if control.label != "More" or times > 2:
            return observed()
        page.show(button(1 + times, "Details", context=f"row {times}"))
        return adds()

    assert page.explore(react) == ["More", "Details", "More", "Details", "More"]


def test_a_long_list_gives_way_and_then_goes_on_without_a_reload():
    page = Page(button(1, "More"), max_streak=3)
    assert len(page.explore(lambda _, times: adds() if times < 8 else observed())) == 8
    assert page.returns == 0


def test_a_control_that_writes_is_refused_and_recorded():
    page = Page(button(1, "Delete"), button(2, "Details"))
    assert page.explore(lambda *_: observed()) == ["Details"]
    assert [refusal.guard for refusal in page.log.refusals] == ["read_only"]


def test_a_chain_ends_at_the_depth_limit():
    page = Page(button(1, "Level1"), max_depth=2)

    def react(control, times):
        if times > 1:
            return observed()
        page.show(button(control.node + 1, f"Level{control.node + 1}"))
        return adds()

    assert set(page.explore(react)) == {"Level1", "Level2"}
    assert page.log.cut_by_depth


def test_sorting_is_given_up_for_the_whole_site():
    site = SiteStats()
    fired = []
    for _ in range(5):
        page = Page(*(button(node, f"Column{node}", aria="arranger") for node in range(6)), site=site)
        fired += page.explore(lambda control, _: observed(shown=5, lost=5, changed=True, requests=[control.label]))
    assert len(fired) == 4 + 2  # with two probes


def test_a_button_that_ignores_the_select_before_it_is_not_pressed_for_each_option():
    options = [Control(n, "select", "option", "option", f"Option {n}", aria="tab", choice=True) for n in range(30)]
    fired = Page(*options, button(40, "Export", form="choices")).explore(lambda *_: observed())
    assert len(set(fired)) == 31
    assert fired.count("Export") < 7


def test_a_list_is_finished_by_its_plain_next_before_an_icon_that_skips_pages():
    numbers = [Control(n, "click", "li", "li", str(n), group="pages") for n in (1, 2)]
    jump, onward = button(4, "", name="Next 5 pages", group="pages"), button(3, "Next")
    fired = Page(*numbers, onward, jump).explore(lambda control, times: adds() if times < 9 else observed())
    assert fired[:9] == ["Next"] * 9


def test_short_lists_do_not_cut_a_long_one_short():
    site = SiteStats()
    for _ in range(10):  # the second click asks for the last page again
        Page(button(1, "More"), site=site).explore(
            lambda _, times: adds() if times < 2 else observed(requests=["GET /rows"])
        )
    assert len(Page(button(1, "More"), site=site).explore(lambda _, times: adds() if times < 10 else observed())) == 10


def test_empty_rows_do_not_speak_for_the_rest():
    opened = set()

    def react(control, _):
        is_first = control.node not in opened
        opened.add(control.node)
        return observed(characters=50 * (control.node > 10), shown=2, changed=True) if is_first else observed()

    rows = [button(node, "Details", aria="expander", context=f"row {node}") for node in range(1, 41)]
    Page(*rows).explore(react)
    assert len(opened) == 40


def test_empty_answers_do_not_speak_for_other_pages():
    site = SiteStats()
    pages = [Page(button(1, "Questions", weak=True), site=site) for _ in range(20)]
    assert all(page.explore(lambda *_: observed(requests=["GET /questions"])) for page in pages)


def test_previous_is_still_tried_where_a_list_opens_at_its_end():
    site = SiteStats()
    for _ in range(20):
        page = Page(button(1, "Next"), site=site)

        def react(control, times, page=page):
            page.show(button(2, "Previous"))
            return observed(characters=50 * (control.label == "Next" and times == 1), shown=5, lost=5, changed=True)

        page.explore(react)
    assert Page(button(2, "Previous"), site=site).explore(lambda *_: observed()) == ["Previous"]


def test_a_fold_about_sorting_is_no_sort_button():
    site = SiteStats()
    for _ in range(4):
        site.tally.add("arranging", "vain")
    folds = [
        Control(node, "click", "h3", "h3", label, aria="expander") for node, label in enumerate(["Heap", "Merge sort"])
    ]
    assert "Merge sort" in Page(*folds, site=site).explore(lambda _, times: adds() if times == 1 else observed())


def test_the_other_rows_are_opened_after_one_has_hung():
    rows = [button(node, "Details", aria="expander", context=f"row {node}") for node in range(5)]
    hangs, opened = Observation(DomChange(hung=True)), []

    def react(control, _):
        opened.append(control.node)
        return hangs if control.node == 1 else adds() if opened.count(control.node) == 1 else observed()

    Page(*rows).explore(react)
    assert set(opened) == set(range(5))


def test_a_dropped_pager_is_not_turned_but_its_last_page_is_opened():
    page = Page(button(1, "Next", group="pager"), button(2, "3", group="pager"))
    action, _ = page.planner.choose()
    page.show(button(3, "Details", context="row"))
    page.planner.fired(action, observed(characters=50, shown=5, lost=5, changed=True))
    page.planner.drop_pager(action)
    assert page.explore(lambda *_: observed()) == ["Details"]


def test_opening_a_row_does_not_look_at_the_other_rows():
    def looks(rows):
        page = Page(*(button(node, "Details", context=f"row {node}") for node in range(rows)))
        page.planner._requeuer._depends_on = lambda key, _: seen.append(key)
        seen = []
        for _ in range(20):
            page.planner.fired(page.planner.choose()[0], observed(characters=9, shown=1, lost=1, changed=True))
        return len(seen)

    assert looks(2000) == looks(200)


def test_a_button_that_swaps_in_each_pages_own_text_is_not_taken_for_shared():
    site = SiteStats()
    for number in range(12):
        own = observed(characters=10, shown=1, lost=1, changed=True, lines=(f"Method {number}",))
        page = Page(button(1, "Method"), site=site)
        assert page.explore(lambda _, times, own=own: own if times == 1 else observed(changed=True))


def test_an_icon_that_gets_its_name_late_is_fired_once_and_not_gone_back_for():
    page = Page(button(1, ""))
    page.show(button(1, "", name="Options"))
    page.planner.passed(None)
    assert (page.explore(lambda *_: observed()), page.returns) == ([""], 0)


def fired_on_a_pager(first, last=6):
    """It offers the pages up to two away from the one that it shows."""
    at, page = first, Page()

    def draw():
        near = range(max(1, at - 2), min(last, at + 2) + 1)
        controls = [Control(n, "click", "li", "li", str(n), group="pages") for n in near]
        controls += [button(20, "Previous", group="pages")] * (at > 1) + [button(21, "Next", group="pages")] * (
            at < last
        )
        page.controls.update(controls, [(node, "click") for node in range(22)])

    def react(control, _):
        nonlocal at
        at = {"Next": at + 1, "Previous": at - 1}.get(control.label, control.node)
        is_new = at not in shown
        shown.add(at)
        draw()
        return observed(True, [f"GET /{at}"], characters=50 * is_new, shown=5, lost=5)

    shown = {at}
    draw()
    page.planner.loaded()
    return page.explore(react)


def test_a_pager_that_next_has_gone_through_is_not_turned_back():
    assert fired_on_a_pager(first=1) == ["Next"] * 5


def test_a_pager_that_opened_after_its_first_page_is_turned_back():
    assert "Previous" in fired_on_a_pager(first=2)


def test_page_numbers_wait_while_next_waits_for_what_it_would_take_away():
    site = SiteStats()
    numbers = [Control(n, "click", "li", "li", str(n), group="pages") for n in (1, 2)]
    onward, switch = button(3, "Next", group="pages"), button(4, "Prices")
    site.note_displacement(Kind(onward.kind, "click", "next"), kind := Kind(switch.kind, "click", "other"))
    site.tally.add(kind, "replaced")
    assert Page(*numbers, onward, switch, site=site).explore(lambda *_: observed())[:2] == ["Prices", "Next"]


def test_once_many_parts_have_only_repeated_requests_each_kind_gets_one_try():
    parts = [
        Control(10 * part + row, "click", f"span.{'x' * part}", "span", weak=True, context=f"Feed {row}")
        for part in range(1, 21)
        for row in range(3)
    ]
    fired = Page(*parts).explore(lambda *_: observed(True, ["GET /feed"], shown=9))
    assert len(fired) == 3 * 3 + 17


def test_a_form_is_sent_for_each_choice_though_its_first_choice_led_where_it_had_led_before():
    options = [
        Control(n, "select", "option", "option", f"Volume {n}", aria="tab", group="a", choice=True) for n in range(4)
    ]
    page, found = Page(*options, button(9, "Submit", form="choices")), []

    def react(control, _):
        if control.choice:
            return observed()
        url = next((label for label in page.fired[::-1] if label != "Submit"), "Volume 0")
        is_new = url not in found
        found.append(url)
        return Observation(DomChange(destinations=(url,), found_page=is_new))

    page.explore(react)
    assert set(found) == {option.label for option in options}


def test_it_stops_going_back_for_a_kind_that_gave_text_once_and_then_nothing():
    rows = [Control(node, "click", "input", "input", context=f"row {node}") for node in range(40)]
    page = Page(*rows)

    def react(control, times):
        if times > 1:
            return observed()
        page.controls.update([], [(row.node, "click") for row in rows])
        return adds()

    page.explore(react)
    assert page.returns == 8
