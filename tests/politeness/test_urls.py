import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from ajaxspider.crawl.fingerprints import IGNORED_PARAMETERS
from ajaxspider.politeness.urls import Identity, Scope, canonical, flaw, origin

identity = Identity(IGNORED_PARAMETERS)

PIECES = [*"/.%;?&=#!:aZ4 1\t天", "..", "%2e", "%2F", "%41", "%d6", "utm_x=", ";jsessionid=", ":~:", "#/", "#!"]
urls = st.builds(
    lambda start, pieces: start + "".join(pieces),
    st.sampled_from(["http://a.test", "HTTPS://A.test:443", " http://u:P@a.test:8080/", "http://[::1]:80/"]),
    st.lists(st.sampled_from(PIECES), max_size=14),
)


@pytest.mark.parametrize("purify", [canonical, identity], ids=["canonical", "identity"])
@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(url=urls)
def test_purifying_twice_changes_nothing(purify, url):
    try:
        once = purify(url)
    except ValueError:
        assume(False)
    assert purify(once) == once


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        (" HTTP://Example.TEST:80\n", "http://example.test/"),
        ("https://a.test:8443/x/../%70ost/./%2f%e5", "https://a.test:8443/post/%2F%E5"),
        ("http://a.test/a//b/..", "http://a.test/a//"),
        ("http://a.test/?z=%D6%D0&a#comments", "http://a.test/?z=%D6%D0&a"),
        ("http://a.test/#/", "http://a.test/"),
        ("http://a.test/#!/", "http://a.test/"),
        ("http://a.test/#:~:text=word", "http://a.test/"),
        ("http://a.test/#/news?id=1", "http://a.test/#/news?id=1"),
        ("http://a.test/#!about", "http://a.test/#!about"),
        ("http://a.test/#view=archive", "http://a.test/#view=archive"),
    ],
)
def test_canonical_form(written, clean):
    assert canonical(written) == clean


@pytest.mark.parametrize("url", ["http://", "http://a.test:port/", "http://[oops/"])
def test_a_malformed_url_is_an_error(url):
    with pytest.raises(ValueError, match=r"host|Port|IPv6"):
        canonical(url)


@pytest.mark.parametrize(
    ("url", "same"),
    [
        ("/p?id=1&utm_source=x&SPM=1.2", "/p?id=1"),
        ("/p.do;jsessionid=AB.node1?sid=1", "/p.do?sid=1"),
        ("/p;v=2?PHPSESSID=1", "/p;v=2"),
        ("/#/news?utm_medium=rss&id=1", "/#/news?id=1"),
        ("/#utm_medium=rss", "/"),
    ],
)
def test_identity_ignores_tracking_and_sessions_only(url, same):
    assert identity(f"http://a.test{url}") == f"http://a.test{same}"


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("file:///etc/hostname", "scheme"),
        ("ftp://a.test/", "scheme"),
        ("http://a.test/paper.PDF?v=1", "binary"),
        ("http://a.test/" + "x" * 100, "too_long"),
        ("http://a.test/en/news/en/news/en/news/en/news/", "trap"),
        ("http://a.test/?page=1&page=1&page=1&page=1", "trap"),
        ("http://a.test/01/01/01/01", None),
        ("http://a.test/wiki/Node.js", None),
        ("http://a.test/view?file=a.pdf", None),
    ],
)
def test_flaws(url, reason):
    assert flaw(url, 100) == reason


def test_scope():
    scope = Scope(frozenset({"a.test", "b.test:81"}), allow=("/post",), deny=("draft",))
    urls = ["a.test:9/post", "b.test:81/post", "b.test/post", "a.test.c.test/post", "a.test/", "a.test/post/draft"]
    assert [scope.refusal(f"http://{url}") for url in urls] == [
        None,
        None,
        "offsite",
        "offsite",
        "not_allowed",
        "denied",
    ]


def test_an_origin_has_no_default_port_and_no_credentials():
    assert origin("https://u:p@A.test:443/x") == "https://a.test"
    assert origin("http://a.test:443/x") == "http://a.test:443"


@pytest.mark.parametrize(("pair", "is_same"), [("facet=red", True), ("size=2", False)])
def test_a_filter_that_is_chosen_twice_is_the_same_page(pair, is_same):
    assert (identity(f"http://a.test/?{pair}&{pair}") == identity(f"http://a.test/?{pair}")) is is_same
