import pytest

from ajaxspider.politeness.secrets import keep_secret, masked


@pytest.mark.parametrize(
    "name", ["_wpnonce", "csrf_token", "sectok", "formhash", "authenticity_token", "access_token", "token", "api_key"]
)
def test_a_secret_is_masked_by_its_name(name):
    assert masked(f"<GET http://a.test/?id=7&{name}=1234&b=2>") == f"<GET http://a.test/?id=7&{name}=***&b=2>"


@pytest.mark.parametrize(
    "query", ["key=tea", "key=环保", "sid=12", "session=2023", "pageToken=CiAKGjBpNDd2", "annonce=7"]
)
def test_what_chooses_content_is_kept(query):
    assert masked(f"http://a.test/?{query}") == f"http://a.test/?{query}"


def test_a_session_id_is_masked_by_its_look():
    assert masked("http://a.test/x;jsessionid=0F1E2D3C4B5A?sid=9a8b7c6d5e") == "http://a.test/x;jsessionid=***?sid=***"


def test_a_value_known_as_a_secret_is_masked_under_any_name():
    keep_secret("Qq7Rr8Ss9Tt0")
    assert masked("http://a.test/Qq7Rr8Ss9Tt0/x?k=Qq7Rr8Ss9Tt0") == "http://a.test/***/x?k=***"
