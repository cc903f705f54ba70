import json
from contextlib import closing
from datetime import timedelta

import pytest

from ajaxspider.records.finder import SiteRecords, find_records
from ajaxspider.records.pages import Page
from tests.records.finding import VISITED, found, site_records, states_of
from tests.records.templates import TEMPLATES, VOICES, Said, conversation, document, each, hashed_classes, no_classes


def posts_on(html):
    return found("post", document(html))


def said(posts):
    return [(post.author, post.body) for post in posts]


@pytest.mark.parametrize("size", [2, 3, 6])
@pytest.mark.parametrize("voice", VOICES)
@pytest.mark.parametrize("name", TEMPLATES)
def test_each_post_has_its_author_date_and_body_and_nothing_else(name, voice, size):
    posts = conversation(voice, size)
    records = posts_on(TEMPLATES[name](posts))
    assert said(records) == said(posts)
    assert [(it.date_text, it.date) for it in records] == [
        (post.date, f"2026-03-0{n // 2 + 1}T08:3{n}:00") for n, post in enumerate(posts)
    ]


@pytest.mark.parametrize("name", TEMPLATES)
@pytest.mark.parametrize("is_lone_first", [True, False])
def test_a_sites_other_page_teaches_where_a_lone_post_is(name, is_lone_first):
    lone = [Said(9001, "独行客", "2026-3-1 09:00", "这一页只有我一个人留言。")]
    threads = [(1, lone), (2, conversation())][:: 1 if is_lone_first else -1]
    records = site_records("post", {f"/t/{number}": document(TEMPLATES[name](posts)) for number, posts in threads})
    assert said(it for it in records if it.url.endswith("/1")) == said(lone)


@pytest.mark.parametrize("name", ["discuz", "blog_comments", "reviews"])
def test_a_lone_post_that_is_called_one_needs_no_other_page(name):
    posts = conversation(size=1)
    assert said(posts_on(TEMPLATES[name](posts))) == said(posts)


def test_posts_after_a_stray_end_of_the_page_are_found():
    posts = conversation()
    assert said(posts_on(f"{no_classes(posts[:3])}</body></html>{no_classes(posts[3:])}")) == said(posts)


def test_long_quotations_with_dates_are_no_thread_of_their_own():
    posts = conversation("english")
    for n in (1, 4):
        quoted = f"Sentence {'one two three four'.split()[n - 1]} goes on and on. " * 300
        posts[n] = posts[n]._replace(body=f"<blockquote><b>Ann</b> <i>May {n}, 2020</i><p>{quoted}</p></blockquote>Yes")
    assert [it.author for it in posts_on(TEMPLATES["blog_comments"](posts))] == [it.author for it in posts]


def test_a_layout_is_learned_again_when_the_site_has_changed():
    before = hashed_classes(conversation())
    entry = """<div class="css-1a"><div class="css-k2"><div class="css-h7">{author}</div><div>{date}</div>
      <div class="css-p0">{body}</div><div class="css-z4"><span>回复</span></div></div></div>"""
    records = site_records("post", {"/t/0": before, "/t/1": each(conversation(), entry).replace("2026", "2025")})
    assert [it.date_text[4:] for it in records] == [it.date[4:] for it in conversation()] * 2


@pytest.mark.parametrize("name", TEMPLATES)
def test_the_element_around_a_thread_is_no_post(name):
    assert said(posts_on(f"<div>{TEMPLATES[name](conversation())}</div>")) == said(conversation())


def test_a_post_that_five_states_show_is_one():
    posts = conversation()
    assert said(found("post", *(no_classes(posts[:size]) for size in range(2, 7)))) == said(posts)


def test_equal_words_are_two_posts_even_from_one_name():
    posts = [*conversation(size=3), *[Said(0, "匿名", "1小时前", "+1")] * 2]
    records = found("post", no_classes(posts), no_classes(posts))
    assert said(records) == said(posts)
    assert len({record.id for record in records}) == 5


@pytest.mark.parametrize("name", ["no_classes", "discuz"])
def test_ids_outlast_relative_dates_votes_and_new_posts(name):
    def ids(posts, visited):
        return {(it.author, it.body): it.id for it in find_records(states_of(TEMPLATES[name](posts)), visited)}

    before = ids([post._replace(date="3小时前") for post in conversation()], VISITED)
    new = Said(9001, "新来的", "3分钟前", "我来晚了。")
    later = [new, *(post._replace(date=("8天前", "2026-3-5 09:00")[post.id % 2]) for post in conversation())]
    after = ids(later, VISITED + timedelta(days=8))
    assert before.items() < after.items()


def test_a_folded_post_is_replaced_by_its_whole_text():
    posts = conversation(size=4)
    folded = [posts[0]._replace(body=posts[0].body[:18] + "…<a href=#>展开</a>"), *posts[1:]]
    assert said(found("post", no_classes(folded), no_classes(posts))) == said(posts)


CELL = '<div class="c"><div class="h"><b>{0.author}</b> <i>{0.date}</i></div><p class="t">{0.body}</p>{1}</div>'


def answered(records):
    bodies = {record.id: record.body for record in records}
    return {record.body: bodies[record.reply_to] for record in records if record.reply_to}


def test_a_nested_post_replies_to_the_one_around_it():
    a, b, c, d, *_ = conversation()
    inner = CELL.format(b, f'<div class="r">{CELL.format(c, "")}</div>')
    records = posts_on(CELL.format(a, f'<div class="r">{inner}</div>') + CELL.format(d, ""))
    assert said(records) == said([a, b, c, d])
    assert answered(records) == {b.body: a.body, c.body: b.body}


def test_a_post_replies_to_the_floors_that_it_quotes_above_itself():
    a, b, c, *_ = conversation()
    own = '<div class="h"><b>{0.author}</b> <i>{0.date}</i></div><p class="t">{0.body}</p>'.format
    quoting = f'<div class="trunk"><div class="floor">{own(a)}</div>{own(b)}</div>'
    records = posts_on(f'{quoting}<div class="trunk">{own(c)}</div><div class="trunk">{own(a)}</div>')
    assert sorted(said(records)) == sorted(said([a, b, c]))
    assert answered(records) == {b.body: a.body}


def test_a_quotation_links_a_reply_to_its_post():
    posts = conversation()
    link = f'<a href="forum.php?mod=redirect&goto=findpost&pid={posts[1].id}">river_owl 发表于 2026-3-1 08:31</a>'
    posts[3] = posts[3]._replace(body=f'<div class="quote"><blockquote>{link}<br>谢谢分享</blockquote></div>不客气')
    records = posts_on(TEMPLATES["discuz"](posts))
    assert [record.reply_to for record in records] == [None, None, None, records[1].id, None, None]


@pytest.mark.parametrize("count", [1, 3])
def test_comments_on_an_answer_are_posts_too(count):
    answers, comments = conversation("english", 3), conversation()[:count]
    line = """<li class="comment"><span class="copy">{body}</span> – <a href="/users/{id}" class="by">{author}</a>
      <span class="when">{date}</span></li>"""
    under = [f"<ul>{each(comments, line)}</ul>", "", ""]
    records = posts_on("".join(CELL.format(*pair) for pair in zip(answers, under, strict=True)))
    assert sorted(said(records)) == sorted(said(answers + comments))
    assert answered(records) == {comment.body: answers[0].body for comment in comments}


def test_a_body_keeps_its_paragraphs_code_and_links():
    posts = conversation("english")
    posts[0] = posts[0]._replace(body="<p>See <a href=/x>this page</a>.</p><pre>if a:\n    b()</pre><p>On 3 May.</p>")
    assert posts_on(hashed_classes(posts))[0].body == "See this page.\nif a:\n    b()\nOn 3 May."


def test_posts_that_differ_only_in_a_figure_are_still_bodies():
    posts = [Said(n, f"user{n}", "2026-03-01", f"Comment number {n}") for n in range(8)]
    for template in (no_classes, hashed_classes, TEMPLATES["paragraphs"]):
        assert said(posts_on(template(posts))) == said(posts)


def test_comments_without_dates_are_found_by_their_names():
    posts = conversation()
    records = posts_on(each(posts, '<div class="comment"><b class="author">{author}</b><p>{body}</p></div>'))
    assert said(records) == said(posts)
    assert {record.date for record in records} == {None}


def test_an_index_of_threads_or_news_has_no_posts():
    entry = """<div class="e"><h3><a href="/t/{id}">A title of some length, number {id}</a></h3>
      <div><a href="/u/{id}">{author}</a> {date}</div><p>{body}</p></div>"""
    assert posts_on(each(conversation(), entry)) == []


def test_an_application_that_was_not_run_is_read_from_its_noscript():
    assert said(found("post", f"<body><noscript>{no_classes(conversation())}</noscript>")) == said(conversation())


def test_data_gives_a_lone_post_its_parts():
    post = conversation()[0]
    data = {"rows": [{"by": post.author, "at": post.date, "say": post.body, "up": 3}], "more": False}
    [record] = found("post", {"html": no_classes([post]), "data": (data,)})
    assert (record.author, record.date, record.body) == (post.author, "2026-03-01T08:30:00", post.body)
    assert record.fields == {"up": 3}


def test_data_completes_the_posts_that_are_shown_and_doubles_none():
    posts = [post._replace(date="3天前") for post in conversation()]
    entries = [
        {"id": it.id, "user": {"nickname": it.author}, "ctime": 1772409600, "content": f"**{it.body}**[笑]"}
        for it in posts
    ]
    entries[2]["parent_id"] = posts[0].id
    records = found("post", {"html": no_classes(posts), "data": ({"list": entries},)})
    assert said(records) == said(posts)
    assert {(it.date_text, it.date) for it in records} == {("3天前", "2026-03-02T00:00:00+00:00")}
    assert answered(records) == {posts[2].body: posts[0].body}


def test_data_that_the_page_does_not_show_gives_no_posts():
    notices = [{"user": "system", "time": "2026-03-01", "message": "Your password expires soon"}]
    assert found("post", {"html": "<p>An article</p>", "data": (notices,)}) == []


def test_json_ld_and_microdata_declare_posts():
    review = {"@type": "Review", "author": {"name": "Ann"}, "datePublished": "2026-03-01", "reviewBody": "Sturdy."}
    product = {"@type": "Product", "name": "Kettle", "review": [review]}
    html = f"""<script type="application/ld+json">{json.dumps(product)}</script>
      <script type="application/ld+json">{{"@type": "Review", </script>
      <p itemscope itemtype="https://schema.org/Comment"><meta itemprop="dateCreated" content="2026-03-02">
      <span itemprop="text">It leaks.</span><i itemprop="author" itemscope><b itemprop="name">Bo</b></i></p>"""
    assert sorted((it.author, it.date, it.body) for it in posts_on(html)) == [
        ("Ann", "2026-03-01", "Sturdy."),
        ("Bo", "2026-03-02", "It leaks."),
    ]


def test_each_search_has_records_of_its_own():
    one, other = (find_records(states_of(no_classes(conversation())), VISITED, {"q": word})[0] for word in "ab")
    assert (one.fields, other.fields) == ({"q": "a"}, {"q": "b"})
    assert one.id != other.id


@pytest.mark.parametrize(
    "entry",
    [
        "<div class=e><h3>Concert number {n}</h3><span>{date}</span><p>{body}</p></div>",
        "<section><h2>v1.{n}.0</h2><p>{date}</p><ul><li>{body}<li>Other {n}</ul></section>",
        "<li><div class=name><a href=/job/{id}>工程师{n}</a></div><div>{body}</div><div>{date}</div></li>",
    ],
    ids=["events", "releases", "jobs"],
)
def test_other_dated_lists_have_no_posts(entry):
    assert posts_on(each(conversation(), entry)) == []


def test_a_post_whose_date_is_not_understood_is_kept():
    posts = conversation()
    posts[2] = posts[2]._replace(date="the other day")
    assert said(posts_on(hashed_classes(posts))) == said(posts)


def test_a_tooltip_gives_the_exact_time_of_a_relative_date():
    posts = conversation()
    posts[1] = posts[1]._replace(date='<span title="2026-3-2 10:00">3&nbsp;天前</span>')
    post = posts_on(TEMPLATES["discuz"](posts))[1]
    assert (post.date_text, post.date) == ("3 天前", "2026-03-02T10:00:00")


def test_data_that_names_a_writer_may_have_its_date_under_any_key():
    rows = [{"by": name, "on": f"2026-03-0{n}", "said": f"The ferry left {n} late."} for n, name in enumerate("ABC", 1)]
    html = "".join("<li><b>{by}</b> <time>{on}</time><p>{said}</p>".format(**row) for row in rows)
    state = {"html": f"<ul>{html}</ul>", "data": ({"rows": rows},)}
    assert [(it.author, it.date, it.body) for it in found("post", state)] == [tuple(row.values()) for row in rows]
    assert found("row", state) == []


def test_an_age_in_the_data_does_not_make_two_posts_of_one_that_was_seen_twice():
    def visit(age):
        rows = [{"author": name, "time": age, "content": f"The ferry of {name} left late."} for name in "ABC"]
        html = "".join("<li><b>{author}</b> <time>{time}</time><p>{content}</p>".format(**row) for row in rows)
        return Page(states_of({"html": f"<ul>{html}</ul>", "data": ({"rows": rows},)}), VISITED)

    with closing(SiteRecords()) as site:
        site.add(visit("2 hours ago"))
        site.add(visit("3 days ago"))
        assert [it.author for it in site.records() if it.kind == "post"] == ["A", "B", "C"]


def test_a_name_with_no_link_or_class_may_follow_the_posts_number_and_date():
    posts = conversation(next(iter(VOICES)), 2) * 2
    posts = [post._replace(body=f"{post.body} {'ab' * number}") for number, post in enumerate(posts, 1)]
    block = """<div class=blockpost><h2><span>#{0}</span> <a href=?pid={0}>2026-03-01 08:3{0}</a></h2>
      <div class=box><div class=left><dl><dt><b>{1}</b><dd>Member</dl></div>
      <h3>Re: The ferry</h3><div class=msg><p>{2}</div></div></div>"""
    html = "".join(block.format(number, post.author, post.body) for number, post in enumerate(posts, 1))
    assert said(posts_on(html)) == said(posts)


def test_a_box_of_code_in_some_posts_is_a_part_of_their_bodies():
    posts = conversation(next(iter(VOICES)), 4)
    boxes = [f"<div class=codebox><pre>{name * 3000}</pre></div>" for name in "ab"] + ["", ""]
    html = "".join(
        f"""<div class=comment><a href=/user/{n}>{post.author}</a> <i>2026-03-01 08:3{n}</i>
        <div class=msg><p>{post.body}</p>{boxes[n]}</div></div>"""
        for n, post in enumerate(posts)
    )
    assert [it.body.split("\n")[0] for it in posts_on(html)] == [post.body for post in posts]
