"""Runs the examples of the README and of the pages about rules, and holds the manual against the source."""

import json
import re
import shlex
from functools import cache
from typing import get_args
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

import ajaxspider
from ajaxspider.addon import DEFAULTS
from ajaxspider.page.exploration import ControlReport, Edge, Event, Exploration, Link, Refusal, State, StopReason
from ajaxspider.page.options import Options, Rule, Step
from tests.docs import bookshop
from tests.support.running import ROOT
from tests.support.server import page
from tests.support.visiting import visits

PAGES = sorted(str(path.relative_to(ROOT)) for path in (*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")))
EXAMPLE_URL = "https://example.org/post/1"
NOT_SETTINGS = {"AJAX_SOCKET_FOLDER"}  # an environment variable between two of our own processes


@cache
def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


@cache
def tokens(name):
    return MarkdownIt("commonmark").enable("table").parse(read(name))


def blocks(name, language):
    return [token.content for token in tokens(name) if token.type == "fence" and token.info == language]


def first_cells(name):
    """The code spans in the first column of the page's tables."""
    rows = re.findall(r"^\| (.*?) \|", read(name), re.MULTILINE)
    return {span for cell in rows for span in re.findall(r"`([^`]+)`", cell)}


def links(name):
    inline = [child for token in tokens(name) for child in token.children or ()]
    return [child.attrGet("href") or child.attrGet("src") for child in inline if child.type in ("link_open", "image")]


def anchors(name):
    every = tokens(name)
    headings = [every[index + 1].content for index, token in enumerate(every) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def in_source(pattern):
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "ajaxspider").rglob("*.py"))
    return {found for source in sources for found in re.findall(pattern, source)}


def comments_of(seen):
    return [f"Comment {seen.query['page']}{letter}" for letter in "ab"]


SCRIPT = """
const get = async url => (await fetch(url)).json();
const paragraphs = (texts, kind) => texts.map(text => `<p class=${kind}>${text}</p>`).join('');
const next = document.querySelector('.pager .next');
let number = 0;
next.onclick = async () => {
  comments.innerHTML = paragraphs(await get('/api/comments?page=' + ++number), 'comment');
  next.disabled = number == 3;
};
next.onclick();
document.querySelector('.like').onclick = () => fetch('/api/like', {method: 'POST'});
document.querySelector('.notes').onclick = async () => notes.innerHTML = paragraphs(await get('/api/notes'), 'note');
document.querySelector('.sidebar button').onclick = async () => {
  related.innerHTML = paragraphs(await get('/api/related'), 'story');
};
finder.onsubmit = async event => {
  event.preventDefault();
  results.innerHTML = paragraphs(await get('/api/search?q=' + finder.q.value), 'result');
};
"""
POST = page(
    """<h1>A post</h1><button class=like>Like</button>
    <section><button class=notes data-ajax-fire>Show notes</button><div id=notes></div></section>
    <section><div id=comments></div><div class=pager><button class=next>Next</button></div></section>
    <aside class=sidebar><button>Related</button><div id=related></div></aside>
    <form id=finder><input name=q></form><div id=results></div>""",
    SCRIPT,
)
API = {
    "/api/comments": comments_of,
    "/api/notes": ["A note"],
    "/api/related": ["A related story"],
    "/api/search": lambda seen: [f"Found {seen.query['q']}"],
}
COMMENTS = {f"Comment {number}{letter}" for number in "123" for letter in "ab"}
AT_LOAD = {"Comment 1a", "Comment 1b"}
FETCHED = {*COMMENTS, "A note", "A related story", "Found tea"}


@pytest.fixture
def post(server):
    server.routes.update({"/post/1": POST, **API})
    return f"{server.url}/post/1"


@pytest.mark.browser
def test_the_readmes_spider(project, server, post):
    (source,) = blocks("README.md", "python")
    assert len([line for line in source.splitlines() if line]) <= 10
    run = project.run_spider(source.replace(EXAMPLE_URL, post))
    assert {item["text"] for item in run.items} == COMMENTS, run.log
    assert server.requests_to("/api/like") == []


@pytest.mark.browser
def test_the_readmes_workbook_is_right_and_is_the_one_in_its_picture(project, server):
    sheets = bookshop.sheets_by_the_readme(project, server)
    header, *cells = sheets["books"]
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    found = [(it["title"], it["Author"], it["price"], f"{it['Published']:%-d %B %Y}", it["Pages"]) for it in rows]
    assert found == [tuple(book[name] for name in bookshop.FIELDS) for book in bookshop.BOOKS]
    assert len(sheets["posts"]) == 1 + len(bookshop.BOOKS) * len(bookshop.REVIEWS)
    assert bookshop.drawing(sheets) == read("docs/workbook.svg"), "run python -m tests.docs.bookshop"


def test_both_readmes_give_the_same_commands():
    def commands(name):
        return [shlex.split(line, comments=True) for block in blocks(name, "sh") for line in block.splitlines()]

    assert commands("README.zh.md") == commands("README.md")


def rule_examples():
    expected = {
        "automatic": {*COMMENTS, "A note"},
        "manual": COMMENTS,
        "annotated": {*AT_LOAD, "A note"},
        "steps": {*AT_LOAD, "Found tea"},
    }
    for (name, lines), source in zip(expected.items(), blocks("docs/reference/rules.md", "python"), strict=True):
        exec(source, names := {})
        yield pytest.param(lines, id=name, marks=visits(POST, API, names["ajax"]))


@pytest.mark.browser
@pytest.mark.parametrize("expected", list(rule_examples()))
def test_the_example_rules(visit, expected):
    assert (FETCHED.intersection(visit.lines), visit.stop_reason) == (expected, "exhausted")
    assert "/api/like" not in visit.asked()


def command(name, start, url):
    """The arguments of the one command on that page that starts so."""
    (line,) = [line for block in blocks(name, "sh") for line in block.splitlines() if line.startswith(start)]
    return shlex.split(line.replace(EXAMPLE_URL, url), comments=True)[1:]


@pytest.mark.browser
def test_explore_prints_what_the_manual_shows(project, post):
    def gist(tree):
        """Each control with its outcome, and the rules. Counts and times may differ."""
        rules = json.loads(tree.splitlines()[-1])
        controls = re.findall(r'^ +([-+.] \w+ "[^"]*")[^:]*: ([a-z :]+[a-z])', tree, re.MULTILINE)
        return sorted(controls), sorted(rule["css"] for rule in rules["accept"]), rules["reject"]

    run = project.scrapy(*command("docs/how-to/missing-text.md", "scrapy explore", post))
    (shown,) = blocks("docs/how-to/missing-text.md", "text")
    assert gist(run.out) == gist(shown), run.log


@pytest.mark.browser
@pytest.mark.parametrize(("tool", "expected"), [("fetch", COMMENTS), ("shell", AT_LOAD), ("parse", COMMENTS)])
def test_scrapys_tools_render(project, post, tool, expected):
    more = ["-c", "response.state.text"] if tool == "shell" else []
    run = project.scrapy(*command("docs/how-to/own-project.md", f"scrapy {tool}", post), *more)
    assert {comment for comment in COMMENTS if comment in run.out} == expected, run.log


def test_the_settings_in_the_source_are_those_in_the_manual():
    known = in_source(r"\bAJAX(?:_[A-Z]+)+\b") - NOT_SETTINGS | {"AJAX"}
    assert {name for name in first_cells("docs/reference/settings.md") if name.startswith("AJAX")} == known
    assert {name for each in PAGES for name in re.findall(r"\bAJAX(?:_[A-Z]+)+\b", read(each))} <= known


@pytest.mark.parametrize(("name", "default"), DEFAULTS.items())
def test_the_documented_default_is_the_real_one(name, default):
    assert f"| `{name}` | `{default}` |" in read("docs/reference/settings.md")


def test_every_stat_is_documented():
    documented = {name.partition("<")[0] for name in first_cells("docs/reference/settings.md")}
    counted = in_source(r'_value\(f?"(ajax/[a-z_/]+)')
    assert {name for name in counted if not any(name.startswith(it) for it in documented if "/" in it)} == set()


def test_every_stop_reason_is_documented():
    assert set(get_args(StopReason)) <= first_cells("docs/reference/limits.md")


@pytest.mark.parametrize("struct", [Options, Rule, Step, State, Exploration])
def test_every_field_has_a_row(struct):
    assert set(struct.__struct_fields__) <= first_cells("docs/reference/rules.md")


@pytest.mark.parametrize("struct", [ControlReport, Edge, Event, Link, Refusal])
def test_every_field_of_the_small_types_is_named(struct):
    assert [name for name in struct.__struct_fields__ if f"`{name}`" not in read("docs/reference/rules.md")] == []


def test_the_public_api_is_listed():
    assert set(ajaxspider.__all__) <= first_cells("docs/reference/python.md")


def test_every_command_and_option_is_documented():
    sources = {path.stem: path.read_text("utf-8") for path in (ROOT / "ajaxspider/commands").glob("*.py")}
    commands = {name for name, source in sources.items() if "\nclass Command(" in source}
    options = in_source(r'add_argument\(\s*(?:"-\w", )?"(--[a-z-]+)"')
    manual = read("docs/reference/commands.md")
    assert {"export", "--tables"} <= commands | options
    assert [name for name in commands | options if not re.search(f"`{name}[` ]", manual)] == []


def test_every_page_is_in_the_index():
    listed = {f"docs/{link}" for link in ("README.md", *links("docs/README.md"))}
    assert [name for name in PAGES if name.startswith("docs/") and name not in listed] == []


@pytest.mark.parametrize("name", PAGES)
def test_relative_links_resolve(name):
    broken = []
    for link in links(name):
        parts = urlsplit(unquote(link))
        if parts.scheme:
            continue
        target = ((ROOT / name).parent / parts.path).resolve() if parts.path else ROOT / name
        if not target.exists() or (parts.fragment and parts.fragment not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_files_that_the_architecture_names_are_there():
    named = re.findall(r"`(\w+/[\w/.]*|\w+\.py)`", read("docs/internals/architecture.md"))
    assert [name for name in named if name != "ajaxspider/" and not (ROOT / "ajaxspider" / name).exists()] == []
