"""Whatever a site sends, finding records ends without an error, and gives each record an id of its own."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from ajaxspider.commands.explaining.records import records_and_task
from ajaxspider.page.exploration import Exploration
from ajaxspider.tasks.format import parse_task
from tests.records.finding import URL, found, states_of
from tests.records.templates import TEMPLATES, conversation

PAGES = [template(conversation(size=4)) for template in TEMPLATES.values()]
SCRAPS = [
    *"<table> <tr> <td> <th> </table> <li> </div> <div> <h1> <time> <o:p> <noscript> <br> </html> <dt> <img>".split(),
    *("<td colspan=x rowspan=0>", '<a href="http://[">', '<div class="a.b 1 *">', "<p itemtype=Comment itemscope>"),
    *("0000-00-00", "2026-13-45 25:61", "999 years ago", "2月30日", "<time datetime=''>", "3天前"),
]
KEYS = some.sampled_from(["user", "name", "content", "time", "id", "parent_id", "list", "@type"])
VALUES = some.none() | some.booleans() | some.integers() | some.floats() | some.sampled_from(["", "2026-03-01", "顶"])
DATA = some.recursive(VALUES, lambda inner: some.lists(inner, max_size=3) | some.dictionaries(KEYS, inner))
DAMAGE = some.lists(some.tuples(some.floats(0, 1), some.integers(0, 60), some.sampled_from(SCRAPS)), max_size=8)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(some.sampled_from(PAGES), DAMAGE, DATA)
def test_damaged_pages_and_odd_data(page, damage, data):
    html = page
    for place, cut, scrap in damage:
        start = max(0, html.find("<", int(place * len(html))))
        html = html[:start] + scrap + html[start + cut :]
    states = states_of({"html": html, "data": (data,)}, page)
    records, task = records_and_task(Exploration(URL, 200, states, "exhausted", "chromium"))
    assert len({record.id for record in records}) == len(records) > 0
    assert parse_task(task).records


@pytest.mark.parametrize("dots", ["…", ".", "… "])
def test_a_long_run_of_dots_does_not_stall_the_search(dots):
    """A search that began anew at each of them would take minutes."""
    said = [post._replace(body=f"{post.body}{dots * 100_000}and {post.body} more") for post in conversation(size=2)]
    posts = found("post", TEMPLATES["blog_comments"](said))
    assert [post.body for post in posts] == [post.body for post in said]
