import pytest
from scrapy.http import Response

from ajaxspider.crawl.download.headers import as_octets, as_text, reply_headers


@pytest.mark.parametrize("value", [b"a=1", "a=北京".encode(), "a=北京".encode("gbk"), bytes(range(256))])
def test_any_octets_survive_as_text(value):
    assert as_octets(as_text(value).encode().decode()) == value


@pytest.mark.parametrize(
    ("body", "is_head", "kept"), [(b"1234", False, True), (b"", True, True), (b"decompressed", False, False)]
)
def test_the_browser_gets_a_length_that_is_right(body, is_head, kept):
    response = Response("http://a.test/", headers={"Content-Length": "4", "Connection": "close"}, body=body)
    assert reply_headers(response, is_head=is_head) == (("Content-Length", "4"),) * kept
