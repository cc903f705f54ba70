"""The project's own parsers, on damaged input: each gives a result or its one named error."""

import os
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from ajaxspider import AjaxError
from ajaxspider.crawl.download.cookies import from_browser
from ajaxspider.guard.operations import Operation
from ajaxspider.guard.protocols import messages_in
from ajaxspider.login.files import parse_login
from ajaxspider.page.data import data_in, data_in_message
from ajaxspider.page.http import PageReply
from ajaxspider.tasks.format import parse_task
from ajaxspider.tasks.sitemaps import read_sitemap

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 150))
SCRAPS = [*"\0\t\n\"'\\^[]{}()<>&;=,:/%", "\ufeff", "顶", "1e999", "null", "-1", "9" * 30, "[" * 2000, "]]>", "\x1e"]
DAMAGE = some.lists(
    some.tuples(
        some.floats(0, 1), some.integers(0, 12), some.sampled_from(SCRAPS).map(str.encode) | some.binary(max_size=4)
    ),
    max_size=4,
)


def cookies(content):
    try:
        login = parse_login(content.decode(errors="replace"))
    except (ValueError, RecursionError):  # which read_login names
        return "refused"
    return [from_browser(cookie) for cookie in login.cookies]


def named_errors_allowed(parse):
    def tried(content):
        with suppress(AjaxError):
            return parse(content)
        return "refused"

    return tried


SAMPLES = {
    "jsonp": (
        lambda content: [data_in(PageReply(200, (), content)), data_in_message(content)],
        ['/**/ cb({"a": [1, "b"]});', '42["e", {}]'],
    ),
    "frames": (
        messages_in,
        [
            '42/room,7["like",{"id":1}]',
            '["1","2","room:1","phx_join",{}]',
            '{"type":1,"target":"Get","arguments":[1]}\x1e',
            "SEND\ndestination:/app/x\n\n{}\0",
            '{"msg":"method","method":"posts.get","params":[]}',
            '{"id":"1","type":"subscribe","payload":{"query":"query { a }"}}',
            '{"id":1,"method":"query","params":{"path":"a.b"}}',
        ],
    ),
    "cookies": (
        cookies,
        [
            "#HttpOnly_.a.test\tTRUE\t/\tTRUE\t17\tid\tx\n",
            "Cookie: a=1; b=2",
            "curl 'https://a.test/' -H $'cookie: a=\\u0021' -b 'b=2'",
            '[{"name":"a","value":"1","domain":"a.test","expirationDate":17.5,"hostOnly":true}]',
            '{"origins":[{"origin":"https://a.test","localStorage":[{"name":"a","value":"1"}]}]}',
        ],
    ),
    "sitemaps": (
        named_errors_allowed(read_sitemap),
        [
            "<urlset><url><loc>http://a/</loc><lastmod>2026</lastmod></url></urlset>",
            '<feed xml:base="http://a/"><entry><link href="b"/></entry></feed>',
            "<rss><item><guid>http://a/</guid></item></rss>",
            "",
        ],
    ),
    "tasks": (
        named_errors_allowed(lambda content: parse_task(content.decode(errors="replace"))),
        [
            "start_urls = ['http://a/']\nallow = 'a{2}'\ndelay = 1\n[ajax]\nmax_states = 3\n",
            "[[records]]\nname = 'a'\ncss = 'li:nth-child(2)'\nkey = 'b'\nfields.b = { xpath = './/a[1]' }\n",
            "[[records]]\nname = 'a'\njson = 'rows[0:2]'\nfields.b = 'c.d'\n",
        ],
    ),
}


@pytest.mark.parametrize("kind", SAMPLES)
@settings(max_examples=EXAMPLES, derandomize=True, deadline=None, database=None)
@given(some.integers(0, 99), DAMAGE)
def test_damaged_input_gives_a_result_or_a_named_error(kind, choice, damage):
    parse, samples = SAMPLES[kind]
    content = samples[choice % len(samples)].encode()
    for place, length, scrap in damage:
        start = int(place * len(content))
        content = content[:start] + scrap + content[start + length :]
    assert parse(content) is not None


def test_a_pattern_that_overflows_is_named():
    with pytest.raises(AjaxError, match=r"allow: .* is not a regular expression"):
        parse_task("allow = 'a{99999999999}'")


def test_a_binary_sitemap_is_refused():
    with pytest.raises(AjaxError, match="not an XML sitemap"):
        read_sitemap(b"\0\x01\x02\x89PNG" * 9)


def test_a_long_operation_has_a_name_that_an_index_can_hold():
    names = {str(Operation("POST", "a.test/" + "路" * 3000 + end, (), ())) for end in "ab"}
    assert len(names) == 2 and max(len(name.encode()) for name in names) < 2000
