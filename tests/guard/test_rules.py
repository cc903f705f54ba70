"""The three modes, accept and reject rules, the depth limit and the state graph."""

import json
import re

import pytest

from ajaxspider.errors import AjaxError
from ajaxspider.page.options import parse_options
from tests.support.server import page
from tests.support.stored import rows
from tests.support.visiting import visits

browser = pytest.mark.browser

API = {"/api/*": lambda seen: f"<p>got {seen.target.removeprefix('/api/')}</p>"}
GET = """
const get = async (name, init) => (await fetch("/api/" + name, init)).text();
async function show(name, init) {
  document.getElementById("out-" + name).innerHTML = await get(name, init);
}
"""


def fold(name, control):
    return f"<section>{control}<div id=out-{name}></div></section>"


CONTROLS = page(
    fold("fruit", "<button id=fruit onclick=show('fruit') data-ajax-fire>Fruit</button>")
    + fold("nuts", "<button class=nuts onclick=show('nuts')>Nuts</button>")
    + "<aside>"
    + fold("herbs", "<span onmouseenter=show('herbs') data-ajax-fire=hover>Herbs</span>")
    + "</aside><div data-ajax-skip>"
    + fold("private", "<button id=private onclick=show('private') data-ajax-fire>Private</button>")
    + "</div>"
    + fold("kale", "<button id=like onclick=show('kale')>Like</button>"),
    GET,
)


def case(name, expected, **ajax):
    return pytest.param(expected.split(), id=name, marks=visits(CONTROLS, API, ajax or True))


@browser
@pytest.mark.parametrize(
    "expected",
    [
        case("automatic", "fruit herbs nuts"),
        case("manual with no rule", "", mode="manual"),
        case("annotated", "fruit herbs", mode="annotated"),
        case("annotated and accepted", "fruit herbs nuts", mode="annotated", accept=".nuts"),
        case("annotated but rejected", "herbs", mode="annotated", reject="#fruit"),
        case("accept css", "nuts", mode="manual", accept=[".nuts"]),
        case("accept xpath", "fruit", mode="manual", accept=[{"xpath": "//button[. = 'Fruit']"}]),
        case("accept label", "fruit nuts", mode="manual", accept=[{"label": "^(Fru|Nu)"}]),
        case("accept event", "herbs", mode="manual", accept=[{"event": "hover"}]),
        case("accept needs all its parts", "", mode="manual", accept=[{"css": ".nuts", "label": "Fruit"}]),
        case("accept overrides the guard", "fruit herbs kale nuts", accept=["#like"]),
        case("an event alone does not", "fruit nuts", mode="manual", accept=[{"event": "click"}]),
        case("skip beats accept", "", mode="manual", accept=["#private"]),
        case("reject css", "fruit herbs", reject=[".nuts"]),
        case("reject a container", "fruit nuts", reject=["aside"]),
        case("reject xpath", "herbs nuts", reject=[{"xpath": "/html/body/section[1]"}]),
        case("reject label", "fruit herbs", reject=[{"label": "(?i)NUTS"}]),
        case("reject event", "herbs", reject=[{"event": "click"}]),
        case("reject url", "fruit herbs", reject=[{"url": "/nuts$"}]),
        case("reject url of one control", "herbs nuts", reject=[{"url": "/api/", "css": "#fruit"}]),
        case("reject wins", "fruit", mode="manual", accept=["#fruit", ".nuts"], reject=[{"label": "Nuts"}]),
        case("reject url wins", "fruit herbs", accept=[".nuts", {"url": "nuts"}], reject=[{"url": "nuts"}]),
        case("a modern selector", "fruit nuts", reject=["section:has(> span):not(.a, .b)"]),
    ],
)
def test_only_the_chosen_controls_fire(visit, expected):
    assert sorted(visit.starting("got ")) == [f"got {name}" for name in expected]
    assert set(visit.asked()) == {f"/api/{name}" for name in expected}
    assert visit.stop_reason == "exhausted"


@browser
@visits(CONTROLS, API, {"reject": [".nuts", {"url": "fruit"}]})
def test_what_a_rule_forbade_is_recorded(visit):
    refused = {(it.control, it.request) for it in visit.exploration.refusals if it.guard == "rule"}
    assert refused == {('click "Nuts"', ""), ('click "Fruit"', f"GET {visit.url}api/fruit")}


PUT = page(fold("query", """<button onclick="show('query', {method: 'PUT'})">Results</button>"""), GET)


@browser
@pytest.mark.parametrize(
    "expected",
    [
        pytest.param([], marks=visits(PUT, API), id="no rule"),
        pytest.param([], marks=visits(PUT, API, {"accept": ["button"]}), id="its control"),
        pytest.param(["got query"], marks=visits(PUT, API, {"accept": [{"url": "/query"}]}), id="its address"),
    ],
)
def test_only_a_url_rule_lets_a_refused_request_through(visit, expected):
    assert (visit.starting("got "), bool(visit.asked())) == (expected, bool(expected))


PLAIN = page(fold("plain", "<b>Plain</b>"), GET + "onclick = event => event.target.localName == 'b' && show('plain')")


@browser
@visits(PLAIN, API, {"accept": ["b"]})
def test_an_accept_rule_finds_a_control_that_nothing_else_gives_away(visit):
    assert visit.starting("got ") == ["got plain"]


SEARCH = page(
    """<button id=open onclick="box.hidden = false">Open</button>
    <form id=box hidden><input name=q><select name=year><option>2012<option value=y13>2013</select>
    <button id=go>Search</button></form><div id=found></div><p id=tip>Tip</p>""",
    GET
    + """
    let number = 0;
    async function turn() {
      const text = await get(`${box.q.value}-${box.year.value}-${++number}`);
      found.innerHTML = text + (number < 3 ? "<button class=next onclick=turn()>Next</button>" : "");
    }
    box.onsubmit = event => { event.preventDefault(); if (!box.hidden) turn() };
    tip.onmouseover = () => tip.textContent = "got tip";
    """,
)
TYPING = ["#open", {"css": "input", "text": "tea"}, {"css": "select", "text": "2013"}]


@browser
@visits(SEARCH, API, {"mode": "manual", "steps": [*TYPING, {"css": "#go", "wait_for": ".next"}], "accept": ".next"})
def test_steps_run_in_order_and_the_accepted_controls_follow(visit):
    assert visit.starting("got ") == ["got tea-y13-1", "got tea-y13-2", "got tea-y13-3"]
    events = [str(event) for event in visit.states[-1].events]
    assert events == ["click #open", 'type "tea"', 'type "2013"', "click #go", 'click "Next" ×2']


@browser
@visits(SEARCH, API, {"mode": "manual", "steps": ["#open", {"css": "input", "text": "tea\n"}]})
def test_a_newline_presses_enter(visit):
    assert visit.starting("got ") == ["got tea-2012-1"]


@browser
@visits(SEARCH, API, {"mode": "manual", "steps": [{"css": "#tip", "event": "hover"}]})
def test_a_step_can_hover(visit):
    assert visit.starting("got ") == ["got tip"]


def search_form(method):
    return page(f"<form method={method} action=/api/find><input name=q><button>Search</button></form>")


FOUND = {"/api/find": lambda seen: page(f"<p>got {seen.query.get('q') or seen.body.decode()}")}
ENTER = {"mode": "manual", "steps": [{"css": "input", "text": "tea\n"}]}


@browser
@visits(search_form("get"), FOUND, ENTER)
def test_typing_into_a_plain_search_form_gives_the_address_of_its_results(visit):
    assert "/api/find?q=tea" in visit.links


@browser
@visits(search_form("post"), FOUND, ENTER | {"accept": [{"url": "/api/find"}]})
def test_typing_into_a_form_that_posts_gives_its_results(visit):
    assert visit.starting("got ") == ["got q=tea"]


@browser
@visits(CONTROLS, API, {"mode": "manual", "steps": ["#private", ".nuts", "#fruit"], "reject": [".nuts"]})
def test_a_step_does_not_fire_an_excluded_control(visit):
    assert visit.asked() == ["/api/fruit"]


LATE = "setInterval(() => performance.now() > 1200 && (out.innerHTML = '<p class=late>got late'), 100)"


@browser
@visits(page("<p>Early</p><div id=out></div>", LATE), ajax={"wait_for": ".late"})
def test_wait_for(visit):
    assert (visit.lines, visit.stop_reason) == (["Early", "got late"], "exhausted")


@browser
@visits(page("<p>Early"), ajax={"steps": [".absent"], "timeout": 2})
def test_a_selector_that_never_matches_is_named(visit):
    assert (visit.lines, visit.stop_reason) == (["Early"], "timeout")
    assert "'.absent'" in visit.warnings[0]


NESTED = page(
    "<div id=root></div>",
    """function open(box, level) {
      box.innerHTML = `<p>level ${level}</p>` + (level < 4 ? `<button>Part ${"ABCD"[level]}</button><div></div>` : "");
      if (level < 4) box.children[1].onclick = () => open(box.lastChild, level + 1);
    }
    open(root, 0)""",
)


@browser
@pytest.mark.parametrize(
    ("depth", "reason"),
    [
        pytest.param(depth, reason, marks=visits(NESTED, ajax={"max_depth": depth}))
        for depth, reason in [(0, "max_depth"), (2, "max_depth"), (4, "exhausted")]
    ],
)
def test_the_depth_limit_bounds_a_chain(visit, depth, reason):
    assert (visit.starting("level"), visit.stop_reason) == ([f"level {n}" for n in range(depth + 1)], reason)


@browser
@visits(
    page("<p id=out>page 1</p><button onclick='out.textContent = `page ${n < 5 ? ++n : n}`'>Next</button>", "n = 1"),
    ajax={"max_depth": 1},
)
def test_the_pages_of_a_list_are_equally_deep(visit):
    assert len(visit.starting("page")) == 5


ROOMS = page(
    "<main></main>",
    GET
    + """const doors = {hall: ["east", "west"], east: ["tower"], west: ["tower"], tower: ["roof"], roof: []};
    async function enter(room) {
      const buttons = doors[room].map(to => `<button onclick="enter('${to}')">From ${room} to ${to}</button>`);
      document.querySelector("main").innerHTML = await get(room) + buttons.join(" ");
    }
    enter("hall")""",
)
visits_rooms = visits(ROOMS, API)


@browser
@visits_rooms
def test_a_state_with_two_ways_in_is_one_node(visit):
    rooms = [state.text.split()[1] for state in visit.states]
    assert sorted(rooms) == ["east", "hall", "roof", "tower", "west"]
    edges = sorted(f"From {rooms[it.source]} to {rooms[it.target]}" for it in visit.exploration.edges)
    assert edges == sorted(it.event.label for it in visit.exploration.edges)
    assert len(edges) == 5
    assert visit.asked("/api/roof") == ["/api/roof"]


@browser
def test_the_graph_is_stored_and_a_spiders_rules_hold_for_all_its_pages(project, server):
    server.routes.update(API, **{"/": ROOMS})
    run = project.crawl(server.url, "-a", "ajax=" + json.dumps({"reject": [{"label": "roof"}]}))
    rooms = {item["state"]: item["text"].split()[1] for item in run.items}
    stored = rows(project.store, "SELECT source, target FROM edges")
    edges = sorted(f"{rooms[source]}-{rooms[target]}" for source, target in stored)
    assert edges == ["east-tower", "hall-east", "hall-west", "west-tower"]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"acept": []}, "did you mean 'accept'"),
        ({"zzz": 1}, "the options are"),
        ({"mode": "manuel"}, "manuel"),
        ({"max_depth": -1}, "max_depth"),
        ({"max_states": "many"}, "max_states"),
        ({"timeout": 0}, "timeout"),
        ({"timeout": "inf"}, "timeout"),
        ({"wait_for": "p >"}, "'p >'"),
        ({"accept": ["a[href"]}, "'a[href'"),
        ({"accept": [""]}, "accept[0]"),
        ({"accept": ["a::text"]}, "'a::text'"),
        ({"accept": ["a::attr(href)"]}, "'a::attr(href)'"),
        ({"accept": ["a:contains('More')"]}, "label"),
        ({"accept": ["a:has-text('More')"]}, "label"),
        ({"accept": ["//a[@id='more']"]}, "xpath"),
        ({"accept": [{}]}, "a rule needs"),
        ({"accept": [{"lable": "More"}]}, "lable"),
        ({"reject": [{"xpath": "//a["}]}, "'//a['"),
        ({"reject": [{"xpath": "count(//a)"}]}, "'count(//a)'"),
        ({"reject": [{"xpath": "//a[has-class('x')]"}]}, "has-class"),
        ({"reject": [{"label": "(more"}]}, "'(more'"),
        ({"reject": [{"url": "*.json"}]}, "'*.json'"),
        ({"reject": [{"event": "tap"}]}, "tap"),
        ({"steps": [{"text": "tea"}]}, "css"),
        ({"steps": [{"css": "input", "event": "type"}]}, "text"),
        ({"steps": [{"css": "a", "wait_for": "##"}]}, "'##'"),
    ],
    ids=str,
)
def test_a_mistake_is_named(options, named):
    with pytest.raises(AjaxError, match=re.escape(named)):
        parse_options(options)


@pytest.mark.parametrize(
    "selector",
    [
        "a:not(.b, .c)",
        "a:not(nav a)",
        "li:has(> a, > b)",
        "[title='a::b' i]",
        "li:nth-child(2 of .x)",
        r".md\:flex",
        ".下一页",
    ],
)
def test_a_selector_that_browsers_know_is_no_mistake(selector):
    assert parse_options({"accept": selector}).accept[0].css == selector


def test_a_mistyped_selector_stops_the_crawl_before_it_starts(project, server):
    run = project.crawl(server.url, "-a", 'ajax={"reject": ["a[href"]}')
    assert (run.code, server.seen, "Traceback" in run.log) == (1, [], False)
    assert "'a[href' is not a CSS selector" in run.log


@browser
def test_a_selector_that_only_the_browser_refuses_is_named_too(project, server):
    server["/"] = CONTROLS
    run = project.crawl(server.url, "-a", 'ajax={"reject": ["a:frist-child"]}')
    assert (run.code, server.requests_to("/api"), "Traceback" in run.log) == (1, [], False)
    assert "a:frist-child" in run.log
