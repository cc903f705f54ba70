import codecs
import gzip
import json

import pytest
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.statscollectors import MemoryStatsCollector

from ajaxspider import AjaxError, AjaxResponse, Exploration, State
from ajaxspider.tasks.loader import TaskLoader
from ajaxspider.tasks.sitemaps import read_sitemap
from ajaxspider.tasks.urllist import read_urls
from tests.support.server import Answer, page
from tests.support.stored import records, rows

START = 'start_urls = "a.example"\n'
TASK = START + "[ajax]\nreject = [{label = '点赞'}]\n"
URLS = ["http://a.example/%E5%A4%A9%E6%B6%AF", "https://b.example/x,y;z?q=1"]
SAVED_AS = {
    "utf-8": str.encode,
    "mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-unmarked": lambda text: text.encode("utf-16-le"),
    "gbk": lambda text: text.encode("gbk"),
    "spaces": lambda text: text.replace("\n", " \xa0\n\n\u3000").encode(),
}


@pytest.fixture
def load(tmp_path):
    def load(content, **arguments):
        (tmp_path / "job.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        crawler = Crawler(TaskLoader(Settings({"AJAX_TASKS_DIR": tmp_path})).load("job"))
        crawler.stats = MemoryStatsCollector(crawler)
        return crawler.spidercls.from_crawler(crawler, **arguments)

    return load


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_files_read_the_same_however_they_were_saved(save, load, tmp_path):
    assert load(save(TASK)).ajax == {"browser": "auto", "reject": [{"label": "点赞"}]}
    (tmp_path / "urls.txt").write_bytes(save(f"网址\na.example/天涯\n{URLS[1]}\n"))
    assert load('start_file = "urls.txt"').start_urls == URLS


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("u.txt", f"# Mine\n\n  a.example/天涯  # home\n'{URLS[1]}'\nhttp://a.example/天涯"),
        ("u.txt", f"name\tURL\nA\ta.example/天涯\nB\t{URLS[1]}\n"),
        ("u.txt", f'url,title\na.example/天涯,Home\n"{URLS[1]}",B\n'),
        ("u.csv", f"url\na.example/天涯\n{URLS[1]}\n"),
        ("u.csv", f"a.example/天涯\n{URLS[1]}\n"),
        ("u.csv", f'a.example/天涯,"A, first"\n"{URLS[1]}",B\n'),
        ("u.csv", f'sep=;\nMy sites;;\n;;\nname;Link;mail\nA;a.example/天涯;a@a.example\nB;"{URLS[1]}";\n;;\n'),
        ("u.csv", f'#,home,url\n1,x.example,a.example/天涯\n#,home,url\n2,y.example,"{URLS[1]}"\n'),
    ],
)
def test_url_lists_in_the_shapes_that_people_give_them(name, content, tmp_path):
    (tmp_path / name).write_text(content)
    assert read_urls(tmp_path / name) == URLS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a.example\nnot an address\n", "line 2: 'not an address' is not"),
        (b"htp://a.example\nb.example\n", "line 1: 'htp://a.example' is not"),
        (b"a.example,b.example\n", "columns 1 and 2"),
        (b"a.example/x My first page\nb.example\n", "line 1: .* has a space"),
        (b"url\n", "has no URL"),
        (b'url,name\n"a.example,A\nb.example,B\n', "not valid CSV"),
        ("a.example/cafés\n".encode("cp1252"), "save it as UTF-8"),
        (b"https://a.example/one\0two", "NUL character"),
        (b"PK\x03\x04", "is a workbook"),
    ],
)
def test_a_list_that_cannot_be_read_says_why(content, message, tmp_path):
    (tmp_path / "u.csv").write_bytes(content)
    with pytest.raises(AjaxError, match=message):
        read_urls(tmp_path / "u.csv")


RECORD = START + '[[records]]\nname = "r"\n'
MISTAKES = {
    'start_url = "a.example"': "unknown key 'start_url': did you mean 'start_urls'?",
    "": "has nowhere to start",
    "start_urls = a.example": "put text in quotes",
    "start_urls = “a.example”": "plain ASCII quotes",
    'start_urls = "ftp://a.example"': "Bad URL",
    'start_file = "gone.txt"': "start_file gone.txt: cannot be read",
    START + 'deny = ["\\d"]': "'single quotes'",
    START + "deny = '('": "deny: '(' is not a regular expression",
    START + "concurrency = 0": "concurrency: Expected `int` >= 1",
    START + "reject = ['.x']": "move it under an [ajax] line",
    START + "[ajax]\ndelay = 1": "delay is inside a table",
    START + "[ajax]\nrejct = []": "did you mean 'reject'?",
    RECORD + "fields.a = 'b'": "records[0]: give exactly one of css, xpath and json",
    RECORD + "css = 'p'\nfields.a = 'b::txt'": "field 'a': 'b::txt' is not a CSS selector",
    RECORD + "json = '$.rows'\nfields.a = 'b'": "is not a JMESPath expression",
    RECORD + "css = 'p'\nkey = 'txt'\nfields.text = 'b'": "the key 'txt' is not a field: did you mean 'text'?",
    "#" * 2**20 + "\n": "is larger than 1 MB",
}


@pytest.mark.parametrize(("content", "message"), MISTAKES.items(), ids=MISTAKES.values())
def test_a_mistake_names_the_file_the_key_and_the_fix(content, message, load, tmp_path):
    error = str(load(content)._mistake)
    assert error.startswith(f"{tmp_path}/job.toml: ")
    assert message in error
    assert "\n" not in error


def test_arguments_win_over_the_file(load):
    spider = load(TASK, url="b.example", ajax="off")
    assert (spider.start_urls, spider.scope.hosts) == (["http://b.example/"], {"b.example"})
    assert spider.ajax == {"browser": "off", "reject": [{"label": "点赞"}]}


def test_only_browser_urls_meet_the_browser(load):
    spider = load(START + "browser_urls = '/comments'")
    assert spider.ajax == "always"
    assert [spider._request(f"http://a.example/{path}").meta for path in ("comments", "")] == [{}, {"ajax": "off"}]


def test_a_task_cannot_hide_a_python_spider(tmp_path):
    (tmp_path / "site.toml").touch()
    with pytest.warns(UserWarning, match="site.toml is ignored"):
        loader = TaskLoader(Settings({"AJAX_TASKS_DIR": tmp_path, "SPIDER_MODULES": ["ajaxspider.spiders"]}))
    assert sorted(loader.list()) == ["netease_comments", "netease_task", "site", "tianya_blog"]


def response_with(html, *data):
    state = State(0, "http://a.example/", "", "", data=data)
    exploration = Exploration(state.url, 200, [state], "exhausted", "none")
    return AjaxResponse(state.url, body=html, encoding="utf-8", exploration=exploration, request=Request(state.url))


def test_records_by_css_xpath_and_json(load):
    spider = load(
        START
        + """
        [[records]]
        name = "row"
        css = "li"
        fields = {"作者" = "b", link = "a::attr(href)", keys = {xpath = "i", all = true}, total = {json = "total"}}
        [[records]]
        name = "entry"
        json = "rows"
        fields = {votes = "votes", title = {css = "h1"}}
        """
    )
    html = "<h1>T</h1><li><b>甲 <u>乙</u></b><a href=/x></a><i>1</i><i>2</i></li>"
    response = response_with(html, [1], {"total": 9, "rows": [{"votes": 0}]})
    assert [(type(item).__name__, dict(item)) for item in spider.records(response)] == [
        ("row", {"url": response.url, "作者": "甲 乙", "link": "/x", "keys": ["1", "2"], "total": 9}),
        ("entry", {"url": response.url, "votes": 0, "title": "T"}),
    ]


def test_records_that_lack_their_key_are_not_taken_for_one(load):
    spider = load(RECORD + "css = 'li'\nkey = 'id'\nfields = {id = '::attr(id)', text = '*'}")
    response = response_with("<li id=1>a<li id=1>a<li>b<li>c<li>c")
    assert [item["text"] for item in spider.parse(response)] == ["a", "b", "c"]


@pytest.mark.parametrize("body", [b"", b"<html>Not found</html>", b"plain", b"\x1f\x8bbroken stream"])
def test_what_is_no_sitemap_is_refused(body):
    with pytest.raises(AjaxError):
        read_sitemap(body)


def test_a_feeds_base_and_permalinks():
    entry = '<entry xml:base="2026/"><link href="tea"/></entry>'
    atom = f'<feed xmlns="http://www.w3.org/2005/Atom" xml:base="http://a/blog/">{entry}</feed>'
    guids = '<item><guid>http://a/1</guid></item><item><guid isPermaLink="false">x-2</guid></item>'
    rss = f"<rss><channel>{guids}<item><link>http://a/3</link><guid>http://a/?p=3</guid></item></channel></rss>"
    assert [*read_sitemap(atom.encode())[0]] == ["http://a/blog/2026/tea"]
    assert [*read_sitemap(rss.encode())[0]] == ["http://a/1", "http://a/3"]


def test_a_bare_ampersand_spoils_no_url_of_a_sitemap():
    written = ["http://a/?a=1&b=2", "http://a/?a=1&amp;b=3", "<![CDATA[http://a/?a=1&b=4]]>"]
    assert [*read_sitemap(sitemap("urlset", "url", *written).encode())[0]] == [
        f"http://a/?a=1&b={n}" for n in (2, 3, 4)
    ]


def test_a_sitemap_in_utf_16_keeps_its_ampersands():
    assert [*read_sitemap(sitemap("urlset", "url", "http://a/?a=1&amp;b=2").encode("utf-16"))[0]] == [
        "http://a/?a=1&b=2"
    ]


FEEDS = {
    "text": "\ufeff# Pages\r\nhttp://a/1\r\n\r\n http://a/2?x=1&y=2 \r\n",
    "rss": "<rss><channel><link>http://a/</link><item><link>http://a/1</link></item>"
    "<item><link>http://a/2?x=1&y=2</link></item></channel></rss>",
    "atom": '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link rel="edit" href="/e"/><link href="http://a/1"/></entry>'
    '<entry><link rel="alternate" href="http://a/2?x=1&amp;y=2"/></entry></feed>',
}


@pytest.mark.parametrize("text", FEEDS.values(), ids=FEEDS)
def test_text_and_feeds_are_sitemaps_too(text):
    assert read_sitemap(text.encode()) == ({"http://a/1": "", "http://a/2?x=1&y=2": ""}, [])


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8"])
def test_a_sitemap_labelled_gb2312_is_not_cut_at_a_character_outside_it(encoding):
    urls = ["http://a/新闻/朱镕基", "http://a/最后一页"]
    text = sitemap("urlset", "url", *urls).replace("?>", ' encoding="gb2312"?>')
    assert [*read_sitemap(text.encode(encoding))[0]] == urls


def test_a_page_keeps_its_lastmod():
    text = sitemap("urlset", "url", "http://a/").replace("</loc>", "</loc><lastmod> 2026-03-01 </lastmod>")
    assert read_sitemap(text.encode())[0] == {"http://a/": "2026-03-01"}


def test_a_sitemap_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(AjaxError, match="larger than 50 MB"):
        read_sitemap(gzip.compress(bytes(51 << 20), 1))


def test_an_expression_that_fails_only_on_a_page_stops_the_task_with_one_line(project, server):
    server["/"] = page("<a href=a.pdf>Paper</a>")
    record = "[[records]]\nname = 'r'\nxpath = '//a[ends-with(@href, \"f\")]'\nfields.text = 'a'"
    write_tasks(project, papers=f"start_urls = '{server.url}'\najax = 'off'\n{record}")
    run = project.scrapy("crawl", "papers")
    assert (run.code, "Traceback" in run.log) == (1, False)
    assert "papers.toml: '//a[ends-with" in run.log


def write_tasks(project, **tasks):
    (project.folder / "tasks").mkdir()
    for name, content in tasks.items():
        (project.folder / "tasks" / f"{name}.toml").write_text(content)


def sitemap(root, entry, *urls):
    entries = "".join(f"<{entry}><loc> {url} </loc></{entry}>" for url in urls)
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def test_tasks_run_at_once_each_with_its_own_limits_and_a_broken_one_stops_no_other(project, server):
    server["/*"] = lambda seen: page(seen.path + "".join(f"<a href={seen.path}/{n}></a>" for n in ("a", "b", "no")))
    server["/robots.txt"] = Answer(status=404)
    server["/index.xml"] = Answer(sitemap("sitemapindex", "sitemap", f"{server.url}/pages.gz"), "text/xml")
    listed = sitemap("urlset", "url", f"{server.url}/map/1", f"{server.url}/map/no")
    server["/pages.gz"] = Answer(gzip.compress(listed.encode()), "application/gzip")
    common = "ajax = 'off'\ndeny = '/no'\n"
    write_tasks(
        project,
        deep=common + f"start_urls = '{server.url}/deep'\nlink_depth = 1",
        few=common + f"start_urls = '{server.url}/few'\nmax_pages = 5",
        mapped=common + f"sitemaps = '{server.url}/index.xml'\nlink_depth = 0",
        broken="start = 1",
    )
    run = project.scrapy("crawlmany", "broken", "deep", "few", "mapped", "-O", "%(name)s.jsonl")
    assert run.code != 0
    assert "broken.toml: unknown key 'start'" in run.log
    assert "Traceback" not in run.log
    assert sorted(seen.path for seen in server.requests_to("/deep")) == ["/deep", "/deep/a", "/deep/b"]
    assert len(server.requests_to("/few")) == 5
    assert [seen.path for seen in server.requests_to("/map")] == ["/map/1"]
    assert len((project.folder / "few.jsonl").read_text().splitlines()) == 5
    assert rows(project.store, "SELECT count(*) FROM states") == [(9,)]


def test_a_task_sets_its_own_pace(load):
    settings = load(START + "concurrency = 40\ndelay = 2.5").settings
    names = ("CONCURRENT_REQUESTS_PER_DOMAIN", "CONCURRENT_REQUESTS", "DOWNLOAD_DELAY")
    assert [settings[name] for name in names] == [40, 40, 2.5]


@pytest.mark.browser
def test_a_login_state_reaches_the_site_and_not_the_log(project, server):
    script = "fetch('/api').then(r => r.json()).then(d => document.body.innerHTML = `<p>${d} ${localStorage.who}</p>`)"
    server["/"] = page("", script)
    server["/api"] = ["hello"]
    task = f"start_urls = '{server.url}'\nlogin_state = 'me.json'\n[[records]]\nname='r'\ncss='p'\nfields.text='*'"
    write_tasks(project, mine=task)
    cookie = {"name": "session", "value": "s3cret", "domain": "127.0.0.1", "path": "/", "expires": -1}
    origins = [{"origin": server.url, "localStorage": [{"name": "who", "value": "reader"}]}]
    (project.folder / "tasks/me.json").write_text(json.dumps({"cookies": [cookie], "origins": origins}))
    run = project.scrapy("crawl", "mine")
    assert {seen.headers["Cookie"] for seen in server.seen if seen.path in ("/", "/api")} == {"session=s3cret"}
    assert [record["text"] for record in records(project.store, "r")] == ["hello reader"]
    assert "s3cret" not in run.log
