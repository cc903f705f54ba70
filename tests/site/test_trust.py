"""What earns a page the right to skip the browser: its template, its markup, and no sign against it."""

import pytest

from ajaxspider.page.document import Document
from ajaxspider.page.http import Exchange, PageReply, PageRequest
from ajaxspider.site.additions import additions, are_interface, are_shared, note_additions
from ajaxspider.site.memory import Site
from ajaxspider.site.script_names import ScriptNames
from ajaxspider.site.signs import sign_of_more
from ajaxspider.site.templates import Inputs, parts_of, runs_scripts
from ajaxspider.site.thresholds import SAMPLES
from ajaxspider.site.trust import Trust
from ajaxspider.words.vocabulary import Words

POST = "<h1 id=one>One</h1><p>Text<div id=c data-count=4></div><script>load(1, 'x7Kq', 'list')</script>"


def document(html):
    return Document(
        "http://a.test/post", PageReply(200, (("Content-Type", "text/html; charset=utf-8"),), html.encode())
    )


def loaded(path, kind, source):
    request = PageRequest(f"http://a.test/{path}", "asset", destination=kind)
    return Exchange(request, reply=PageReply(200, (), source.encode()))


def parts(html, **files):
    """``files`` has the source of /script and /style, if a browser has loaded them."""
    names = ScriptNames()
    names.learn(document(html), [loaded(kind, kind, source) for kind, source in files.items()])
    return parts_of(document(html), names)


def trusted(table):
    trust = Trust(table, "template")
    for _ in range(SAMPLES):
        assert not trust.allows()
        trust.passed()
    return trust


def test_trust_takes_samples_and_probes_go_on():
    trust = trusted(Site().templates)
    assert [number for number in range(1, 300) if not trust.allows()] == [8, 16, 32, 64, 128, 256]


def test_another_process_needs_one_sample_and_its_failure_holds_for_all():
    trust = trusted(table := Site().templates)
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
    ],
)
def test_a_template_is_the_scripts_and_their_hooks(change, same):
    assert (parts(POST).hooks == parts(POST.replace(*change)).hooks) is same


@pytest.mark.parametrize(
    ("files", "is_sought"),
    [
        ({}, True),
        ({"script": "$('main > #stock_12').text(1)"}, True),
        ({"script": "/'/.test(a); byId('stock_' + n)"}, True),
        ({"script": "byId(`stock_${n}`)"}, True),
        ({"script": "byId(kind + '_12')"}, True),
        ({"script": "stock_12.innerHTML = 1"}, True),
        ({"script": "all('[id^=sto]')"}, True),
        ({"script": "", "style": "#stock_12 { display: none }"}, True),
        ({"script": "$('#price').text(item.stock_12)", "style": "#price { color: red }"}, False),
    ],
)
@pytest.mark.parametrize("element", ["<span id=stock_12></span>", "<section id=stock_12>Text</section>"])
def test_an_id_needs_a_sample_only_if_a_script_may_look_for_it(element, files, is_sought):
    html = "<script src=/script?v=2></script><p>Text</p>"
    assert covered([html], html + element, **files) is not is_sought


@pytest.mark.parametrize(
    ("element", "is_hook"),
    [
        ("<span id=stock></span>", True),
        ("<div class=stock-12></div>", True),
        ("<span id=stock></span><h2>Stock</h2>", False),
        ("<section id=stock>Text</section>", False),
    ],
)
def test_an_empty_element_that_a_script_could_fill_makes_another_template(element, is_hook):
    html, script = "<script src=/script></script><p>Text</p>", "byId('stock'); all('.stock-' + n)"
    assert (parts(html, script=script).hooks != parts(html + element, script=script).hooks) is is_hook


@pytest.mark.parametrize(
    ("files", "is_sought"),
    [
        ({"script": ""}, True),
        ({"script": "all('.recalled')", "style": ""}, True),
        ({"script": "", "style": ".recalled .notice { display: block }"}, True),
        ({"script": "", "style": "@media screen { .recalled { text-decoration: line-through } }"}, True),
        ({"script": "recalled.push(1)", "style": ".recalled { color: red }"}, False),
    ],
)
def test_a_class_needs_a_sample_unless_it_is_known_to_leave_the_text_alone(files, is_sought):
    html = "<script src=/script></script><link rel=stylesheet href=/style><p class={}>Text"
    assert covered([html.format("sold")], html.format("recalled"), **files) is not is_sought


@pytest.mark.parametrize(("other_page", "is_sought"), [("<script src=/search></script>", False), ("", True)])
def test_a_script_counts_for_the_pages_that_list_it_or_may_load_it(other_page, is_sought):
    names, html = ScriptNames(), "<script src=/common></script>"
    names.learn(document(html + other_page), [loaded("common", "script", ""), loaded("search", "script", "'stock'")])
    assert names.for_page(document(html), []).perhaps("stock", is_id=True) is is_sought


def test_a_link_with_a_route_is_no_addition_if_it_was_served():
    served = document("<a href=http://b.test/walrus#/media/1>Walrus</a>").unexplored()
    assert additions(served, served) == set()


def test_a_script_is_the_same_from_any_folder():
    assert parts("<script src=./a.js></script>").hooks == parts("<script src=/a.js></script>").hooks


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


def covered(samples, page, **files):
    """Unless ``files`` are given, the pages have a script that is not known, and so may look for anything."""
    script, inputs = "" if files else "<script src=/unknown></script>", Inputs()
    for html in samples:
        inputs.add(parts(script + html, **files))
    return inputs.cover(parts(script + page, **files))


@pytest.mark.parametrize(
    "markup",
    ["<p class={}>Text", "<p data-status={}></p>", "<time datetime={}></time>", "<script>status = 'Is {}'</script>"],
)
def test_a_value_that_no_sample_had_needs_a_sample(markup):
    samples = [markup.format(value) for value in ("sold", "low", "sold")]
    assert covered(samples, markup.format("low"))
    assert not covered(samples, markup.format("recalled"))


def test_a_value_that_differs_on_every_page_is_an_id_and_hides_no_other():
    samples = [f"<p data-id={number} data-status=sold class=item{'x' * number}></p>" for number in range(1, 20)]
    assert covered(samples, "<p data-id=99 data-status=sold></p>")
    assert not covered(samples, "<p data-id=99 data-status=recalled></p>")
    assert not covered(samples, "<p data-id=99 data-status=sold class=recalled></p>")


def test_a_date_that_only_a_script_writes_is_an_addition():
    served, rendered = (document(f"<p><time datetime=2024-05-01>{it}</time>").unexplored() for it in ("", "1 May 2024"))
    assert additions(served, rendered) == {"1 May 2024"}


def test_only_menus_buttons_and_notices_are_interface():
    html = "<header>Log in</header><main><header>Recalled</header><button>Copy</button></main>"
    found = [are_interface({line}, document(html).unexplored()) for line in ("Log in", "Copy", "Recalled")]
    assert found == [True, True, False]


def test_a_date_that_is_written_anew_is_no_addition():
    served = document("<p>Mei wrote <time datetime=2024-05-01>2024-05-01</time>").unexplored()
    rendered = document("<p>Mei wrote <time datetime=2024-05-01>last year</time><p>A reply").unexplored()
    assert additions(served, rendered) == {"A reply"}


def test_an_addition_is_shared_by_paths_and_not_by_the_views_of_one():
    site = Site()
    for number in range(3):
        note_additions(site, f"http://a.test/post?sort={number}", {"A reply", "We use cookies"})
        note_additions(site, f"http://a.test/{number}", {"We use cookies"})
    assert [are_shared(site, {line}) for line in ("A reply", "We use cookies")] == [False, True]
