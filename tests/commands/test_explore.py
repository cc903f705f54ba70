"""scrapy explore, and Scrapy's own tools for one page."""

import json
import re
from string import ascii_uppercase

import pytest

from tests.support.running import Project
from tests.support.server import Answer, Server, page

browser = pytest.mark.browser

ESCAPES = "\x1b]0;owned\x07\x1b[2J\x9b31m\u202e"
SHOP = page(
    """<h1>Shop</h1>
    <div class=tabs><button role=tab onclick="show('tea', 1)">Tea</button>
    <button role=tab onclick="show('coffee', 1)">咖啡 (2)</button></div>
    <div id=list></div>
    <div id=notes><button class=fold>Notes</button></div>
    <div><span><b id=odd onclick="told.textContent = 'item odd' + ESCAPES"></b></span></div><p id=told></p>
    <div><select onchange="sized.textContent = 'item ' + value"><option>small<option>large</select></div>
    <p id=sized></p>
    <div id=host></div>
    <footer><button id=theme onclick="document.body.classList.toggle('dark')">Theme</button>
    <button onclick="fetch('/api/like', {method: 'POST'})">Like</button>
    <button onclick=thing()>Thing</button></footer>""",
    f"const ESCAPES = {json.dumps(ESCAPES)};"
    """
    async function show(kind, number) {
      const next = number < 3 ? `<a href="javascript:show('${kind}', ${number + 1})" class=next>Next</a>` : "";
      list.innerHTML = await (await fetch(`/api/list?kind=${kind}&page=${number}`)).text() + next;
    }
    show("tea", 1);
    const thing = () => fetch("/api/thing", {method: "DELETE"});
    odd.textContent = "Odd" + ESCAPES;
    notes.firstChild.onclick = () => {
      notes.innerHTML = "<p>item notes</p><button class=inner>Footnote</button>";
      notes.lastChild.onclick = () => notes.innerHTML += "<p>item footnote</p>";
    };
    const shadow = host.attachShadow({mode: "open"});
    shadow.innerHTML = "<button>Secret</button><p></p>";
    shadow.firstChild.onclick = () => shadow.lastChild.textContent = "item shadow";
    """,
)
ITEMS = {f"{kind}-{number}" for kind in ("tea", "coffee") for number in (1, 2, 3)}
ITEMS |= {"notes", "footnote", "odd", "large", "shadow"}


@pytest.fixture(scope="module")
def shop():
    with Server() as server:
        server["/"] = SHOP
        server["/api/list"] = lambda seen: "<p>item {kind}-{page}</p>".format(**seen.query)
        yield server


@pytest.fixture(scope="module")
def tree(shop, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("tree"))
    feed = project.folder / "earlier.jsonl"
    feed.write_text("kept")
    run = project.scrapy("explore", shop.url, FEEDS={str(feed): {"format": "jsonl", "overwrite": True}})
    assert (run.code, run.log) == (0, "")
    assert (feed.read_text(), (project.folder / "store.db").exists()) == ("kept", False)
    return run.out


def explore(project, *arguments, **settings):
    run = project.scrapy("explore", "--json", *arguments, **settings)
    assert run.code == 0, run.log
    assert run.out.strip().isprintable()
    return json.loads(run.out)


def items(exploration):
    return {item for state in exploration["states"] for item in re.findall(r"item ([\w-]+)", state["text"])}


@browser
@pytest.mark.parametrize(
    "line",
    [
        r"Stopped: exhausted",
        r"\d+ states, \d+ actions, \d+ requests, [\d.]+ s",
        r'  \+ click "Notes": gave text or links, \d+ characters, [\d.]+ s  \[.*button\.fold\]',
        r'    \+ click "Footnote".*',
        r" +> item footnote",
        r" +GET http://127.0.0.1:\d+/api/list\?kind=coffee&page=1",
        r'  \. click "Theme".*: gave nothing.*',
        r'  - click "Like": refused: .+',
        r'  DELETE http://127.0.0.1:\d+/api/thing: .+ \(click "Thing"\)',
    ],
)
def test_the_tree_says_what_became_of_each_control(tree, line):
    assert re.search(f"^{line}$", tree, re.MULTILINE), tree


@browser
def test_a_page_cannot_command_the_terminal(tree):
    assert "owned" in tree
    assert tree.replace("\n", "").isprintable()


@browser
def test_the_printed_rules_repeat_the_useful_actions_and_no_others(tree, shop, project):
    again = explore(project, shop.url, "--rules", tree.splitlines()[-1])
    assert items(again) == ITEMS
    fired = {control["event"]["label"] for control in again["controls"] if control["event"]["times"]}
    assert fired.isdisjoint({"Theme", "Like", "Thing"})
    assert {seen.method for seen in shop.seen} == {"GET"}
    assert again["edges"]
    assert "html" not in again["states"][0]


@browser
def test_the_printed_rules_keep_the_users_own(shop, project):
    own = {"mode": "manual", "steps": [".fold"], "reject": [{"url": "page=3"}], "max_depth": 5}
    first = explore(project, shop.url, "--rules", json.dumps(own), "--accept=.inner", "--accept=a", "--reject=select")
    assert items(first) == {"notes", "footnote", "tea-1", "tea-2"}
    assert items(explore(project, shop.url, "--rules", json.dumps(first["rules"]))) == items(first)


@browser
def test_the_printed_rules_do_not_unlock_a_control_that_writes(project, server):
    buttons = [f"<button onclick=\"out.innerHTML += '<p>item {n}'\">Part {n}</button>" for n in ascii_uppercase]
    server["/"] = page("".join(buttons) + "<button onclick=fetch('/x/7')>Delete</button><div id=out></div>")
    again = explore(project, server.url, "--rules", json.dumps(explore(project, server.url)["rules"]))
    assert (items(again), server.requests_to("/x")) == (set(ascii_uppercase), [])


@pytest.mark.parametrize(
    ("arguments", "saying"),
    [
        (["ftp://127.0.0.1/"], "Bad URL"),
        (["{url}", "--rules", "{{oops"], "is not JSON"),
        (["{url}", "--rules", '{{"mod": 1}}'], "did you mean 'mode'"),
        (["{url}", "--reject", "a["], "'a[' is not a CSS selector"),
        (["{url}", "--jsno"], "--jsno"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_fetched(project, server, arguments, saying):
    run = project.scrapy("explore", *(word.format(url=server.url) for word in arguments))
    assert (run.code, saying in run.log, "Traceback" in run.log, server.seen) == (2, True, False, [])


@pytest.mark.parametrize(
    ("routes", "saying"),
    [
        ({}, "it answered 404"),
        ({"/": {"a": 1}}, "it is not an HTML page"),
        ({"/": SHOP, "/robots.txt": Answer("User-agent: *\nDisallow: /", "text/plain")}, "robots.txt"),
    ],
)
def test_a_page_that_cannot_be_explored_says_why(project, server, routes, saying):
    server.routes.update(routes)
    run = project.scrapy("explore", server.url)
    assert (run.code, run.out, "Traceback" in run.log) == (1, "", False)
    assert saying in run.log.splitlines()[-1]


@browser
def test_json_in_a_project_without_the_addon_on_a_console_without_chinese(project, shop):
    project.environment |= {"PYTHONIOENCODING": "ascii", "SCRAPY_SETTINGS_MODULE": "bare"}
    (project.folder / "bare.py").write_text("COMMANDS_MODULE = 'ajaxspider.commands'; ADDONS = {}")
    found = explore(project, shop.url)
    assert (items(found), "咖啡 (2)" in found["states"][0]["text"]) == (ITEMS, True)


@browser
def test_parse_calls_back_for_every_state(project, shop):
    run = project.scrapy("parse", "--spider=site", "-a", f"url={shop.url}", "--nocolour", shop.url)
    assert set(re.findall(r"item ([a-z]+(?:-\d)?)", run.out)) == ITEMS, run.log
