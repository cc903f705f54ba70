"""What earns a page the right to skip the browser: its template, its markup, and no sign against it."""

import pytest

from ajaxspider.page.document import Document
from ajaxspider.page.http import PageReply
from ajaxspider.site.additions import additions, are_common, note_additions
from ajaxspider.site.markup import Markup
from ajaxspider.site.memory import Site
from ajaxspider.site.signs import sign_of_more
from ajaxspider.site.templates import parts_of, runs_scripts
from ajaxspider.site.trust import FIRST_GAP, SAMPLES, Trust
from ajaxspider.words.vocabulary import Words

POST = "<h1 id=one>One</h1><p>Text<div id=c data-count=4></div><script>load(1, 'x7Kq', 'list')</script>"


def document(html):
    return Document(
        "http://a.test/post", PageReply(200, (("Content-Type", "text/html; charset=utf-8"),), html.encode())
    )


def trusted(table):
    trust = Trust(table, "template")
    for _ in range(SAMPLES):
        assert not trust.allows()
        trust.passed()
    return trust


def test_trust_takes_samples_and_spot_checks_go_on():
    trust = trusted(Site().table("templates"))
    checks = [number for number in range(1000) if not trust.allows()]
    assert checks[0] == FIRST_GAP
    assert checks[-1] > 850


def test_another_process_needs_one_sample_and_its_failure_holds_for_all():
    trust = trusted(table := Site().table("templates"))
    other = Trust(table, "template")
    assert other.samples_needed == 1
    other.lose()
    assert not any(trust.allows() for _ in range(200))


@pytest.mark.parametrize(
    ("change", "same"),
    [
        (("<h1 id=one>One", "<h1 id=two>Two<p>More"), True),
        (("count=4", "count=17"), True),
        (("1, 'x7Kq'", "92, 'A token, or a title'"), True),
        (("count=4", "count=0"), False),
        (("'x7Kq'", "''"), False),
        (("'list'", "'none'"), False),
        (("load", "other"), False),
        (("</div>", "Filled</div>"), False),
        (("<p>", "<p class=cut>"), False),
    ],
)
def test_a_template_is_the_scripts_and_the_skeleton(change, same):
    assert (parts_of(document(POST)) == parts_of(document(POST.replace(*change)))) is same


@pytest.mark.parametrize("html", ["<SCRIPT src=a>", "<b onclick = x>", "<a href=javascript:x>", "<iframe src=a>"])
def test_scripts_are_noticed(html):
    assert runs_scripts(document(html))
    assert not runs_scripts(document("<p>A script on paper"))


@pytest.mark.parametrize(
    ("html", "sign"),
    [
        ("<div>加载中…</div>", "a placeholder"),
        ("<div id=app> </div>", "an empty mount point"),
        ("<section class='box comment-list'></section>", "an empty mount point"),
        ("<h3>评论 (12)</h3>", "a count of comments that it lacks"),
        ("<a href=#c>3 Kommentare</a>", "a count of comments that it lacks"),
        ("<div hidden><p>Loading…</div>", None),
        ("<div id=spacer></div><i class=comment></i>", None),
        ("<h3>0 comments</h3><a href=/other#c>3 comments</a>", None),
        ("<h3>2 comments</h3><p class=comment>One<p class=comment>Two", None),
    ],
)
def test_signs_in_the_served_page(html, sign):
    assert sign_of_more(document(f"<body><p>Text</p>{html}"), Words.load()) == sign


def test_a_new_combination_of_idle_parts_is_idle_unless_an_active_page_was_like_it():
    def parts(*names):
        return parts_of(document("".join(f"<p class={name}>Text" for name in names)))

    markup = Markup()
    for names in ("ab", "ac", "ad"):
        markup.add(parts(*names), set(), lambda added: not added)
    assert markup.is_idle(parts(*"abcd"))
    assert not markup.is_idle(parts(*"ae"))
    markup.add(parts(*"ad"), {"a comment"}, lambda added: not added)
    assert markup.is_idle(parts(*"abc"))
    assert not markup.is_idle(parts(*"abd"))


def test_a_date_that_is_written_anew_is_no_addition():
    served = document("<p>Mei wrote <time datetime=2024-05-01>2024-05-01</time>").unexplored()
    rendered = document("<p>Mei wrote <time datetime=2024-05-01>last year</time><p>A reply").unexplored()
    assert additions(served, rendered) == {"A reply"}


def test_an_addition_is_common_on_three_paths_and_not_on_three_variants():
    site = Site()
    for number in range(3):
        note_additions(site, f"http://a.test/post?sort={number}", {"A reply", "We use cookies"})
        note_additions(site, f"http://a.test/{number}", {"We use cookies"})
    assert [are_common(site, {line}) for line in ("A reply", "We use cookies")] == [False, True]
