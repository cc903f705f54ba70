import pytest

from ajaxspider.page.data import data_in, data_in_message
from ajaxspider.page.http import PageReply


def data(text):
    return data_in(PageReply(200, (), text.encode()))


@pytest.mark.parametrize(
    "pattern", ["%s", "cb(%s)", "/**/ a.b_1 ( %s ) ;\n", "/**/\ntypeof cb === 'function' && cb(%s);"]
)
def test_json_and_jsonp(pattern):
    assert data(pattern % '{"text": "(好)"}') == {"text": "(好)"}


@pytest.mark.parametrize("text", ["cb(1)", "cb([1]", "cb([1]) and more", ""])
def test_what_is_neither(text):
    assert data(text) is None


@pytest.mark.parametrize("pattern", ["%sx", "cb([])%sx", "cb(%sx", "cb([]%sx"])
def test_a_long_run_of_spaces_is_read_once(pattern):
    """With a pattern that backtracks, this would not end."""
    assert data(pattern % (" " * 2_000_000)) is None


def test_a_message_may_start_with_a_number():
    assert [data_in_message(it) for it in (b'42["news", 1]', b"{}", b"2probe", b"42")] == [["news", 1], {}, None, None]
