"""What scrapy explore prints, from explorations that need no browser."""

import pytest

from ajaxspider import AjaxResponse, ControlReport, Event, Exploration, Refusal
from ajaxspider.commands.explaining.records import records_and_task
from ajaxspider.commands.explore import sections
from ajaxspider.page.exploration import Doubt
from ajaxspider.tasks.format import parse_task
from ajaxspider.tasks.records import Extractor
from tests.records.finding import URL, states_of
from tests.records.templates import TEMPLATES, conversation, document


def explored(html="<p>Text</p>", **fields):
    return Exploration(URL, 200, states_of(html), "exhausted", "chromium", **fields)


def printed(exploration):
    return [line for section in sections(exploration, {}, []) for line in section]


def by_the_printed_task(html):
    exploration = explored(html)
    task = parse_task(records_and_task(exploration)[1])
    response = AjaxResponse(URL, body=html, encoding="utf-8", exploration=exploration)
    return [dict(item) for record in task.records for item in Extractor(record).items(response)]


def test_alike_controls_share_a_line():
    votes = [ControlReport(Event("click", f"顶[{n}]", "span.up", 0), "refused: it votes") for n in range(900)]
    folds = [ControlReport(Event("click", name, "a.fold"), "gave text", characters=10) for name in "abcde"]
    inner = [ControlReport(Event("click", "More", "a.more"), "gave nothing", revealed_by=900 + n) for n in range(5)]
    refusals = [Refusal("read_only", "it votes", "", f"POST /up/{n}") for n in range(30)]
    lines = printed(explored(controls=(*votes, *folds, *inner), refusals=tuple(refusals)))
    assert lines[lines.index("Controls") + 1 :][:5] == [
        '  - click "顶[0]" and 899 alike: refused: it votes  [span.up]',
        '  + click "a" and 4 alike: gave text, 50 characters, 0.00 s  [a.fold]',
        '    . click "More" and 4 alike: gave nothing, 0 characters, 0.00 s  [a.more]',
        "Requests refused",
        "  POST /up/0: it votes (while loading), and 29 alike",
    ]


def test_a_doubt_comes_with_its_next_step():
    lines = printed(explored(doubts=(Doubt("read_failed", "page 6 answered 429"),)))
    assert "AJAX_RUN=retry" in lines[lines.index("  Page 6 answered 429.") + 1]


def test_a_page_that_needs_typed_input_gets_its_step():
    assert """  -a ajax='{"steps": [{"css": "#q", "text": ["KEYWORD\\n"]}]}'""" in printed(explored("<input id=q>"))


def test_the_records_are_counted_and_shown():
    lines = printed(explored(TEMPLATES["no_classes"](conversation())))
    assert "Records: 6 posts, which -s AJAX_RECORDS=True stores" in lines
    assert "  post  author: river_owl | date: 2026-03-01T08:31:00 | body: 谢谢分享" in lines


@pytest.mark.parametrize("name", TEMPLATES)
def test_the_printed_task_stores_the_posts(name):
    posts = conversation()
    items = by_the_printed_task(document(TEMPLATES[name](posts)))
    assert len(items) == len(posts)
    for post in posts:
        [item] = [item for item in items if post.date in item["date"]]
        assert (post.author in item["author"], post.body in item["text"]) == (True, True)


def test_the_printed_task_stores_the_rows():
    rows = "".join(f"<tr><td><a href=/n/{n}>通知{n}</a><td>{n}.5" for n in range(3))
    items = by_the_printed_task(f'<table><tr><th>标题<th>Sum "net"{rows}</table>')
    assert items == [{"标题": f"通知{n}", "标题_url": f"/n/{n}", 'Sum "net"': f"{n}.5", "url": URL} for n in range(3)]
