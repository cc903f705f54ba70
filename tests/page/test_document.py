import pytest

from ajaxspider.page import document as module
from ajaxspider.page.addresses import refresh_of, resolve
from ajaxspider.page.content_types import is_page
from ajaxspider.page.document import Document
from ajaxspider.page.http import PageReply

URL = "http://a.test/copy/http://old.test/news/index.html"


def reply(body, content_type="text/html; charset=utf-8", status=200, **headers):
    return PageReply(status, (("Content-Type", content_type), *headers.items()), body.encode())


@pytest.mark.parametrize(
    ("address", "encoding", "url"),
    [
        ("story.html", "utf-8", "http://a.test/copy/http://old.test/news/story.html"),
        ("\\a\\..\\b\n/%2e/c", "utf-8", "http://a.test/b/c"),
        ("//B.test:80/a b", "utf-8", "http://b.test/a%20b"),
        ("//例子.test", "gb18030", "http://xn--fsqu00a.test/"),
        ("/中?q=中#中", "gb18030", "http://a.test/%E4%B8%AD?q=%D6%D0#%E4%B8%AD"),
        ("/?q=é中", "cp1252", "http://a.test/?q=%E9%26%2320013%3B"),
        ("http://[", "utf-8", None),
    ],
)
def test_addresses_are_resolved_as_the_url_standard_says(address, encoding, url):
    assert resolve(URL, address, encoding) == url


@pytest.mark.parametrize(
    ("value", "refresh"),
    [("0; URL='/a b'", (0, "/a b")), ("2.5,/a", (2, "/a")), ("3 url = /a?b='c'", (3, "/a?b='c'")), ("30", None)],
)
def test_the_forms_of_a_refresh(value, refresh):
    assert refresh_of(value) == refresh


def test_a_late_refresh_header_is_a_link():
    document = Document(URL, reply("<p>Story", Refresh="60; url=/next"))
    assert [link.url for link in document.links] == ["http://a.test/next"]


def test_text_after_the_end_of_the_page_is_read():
    assert Document(URL, reply("<html><body><p>one</p></body></html><p>two</p>")).text == "one\ntwo"


def test_served_xhtml_loses_nothing_to_empty_elements_or_cdata():
    source = "<html><head><title/><script src='a.js'/></head><body><textarea/><p><![CDATA[1 < 2]]></p></body></html>"
    assert Document(URL, reply(source, "application/xhtml+xml")).text == "1 < 2"


def test_a_document_is_cut_at_the_limit_of_elements(monkeypatch):
    monkeypatch.setattr(module, "MAX_NODES", 4)
    start = "<script>'<b><b><b><b>'</script><!-- <b><b> --><p>1</p><p>2</p><p>3</p>"
    whole, cut = Document(URL, reply(start)), Document(URL, reply(start + "<p>4</p>"))
    assert (whole.text, whole.is_over_limit, whole.reply.is_whole) == ("1\n2\n3", False, True)
    assert (cut.text, cut.is_over_limit, cut.reply.is_whole) == ("1\n2\n3", True, False)


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (reply("words", "TEXT/HTML;charset=gbk"), True),
        (reply(" <p>words", ""), True),
        (reply("%PDF", ""), False),
        (reply("<p>words", "text/plain"), False),
        (reply("<p>words", **{"Content-Disposition": "Attachment; filename=a.html"}), False),
        (reply("", status=204), False),
    ],
)
def test_what_is_a_page(answer, verdict):
    assert is_page(answer) is verdict
