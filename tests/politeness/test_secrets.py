import pytest

from ajaxspider.politeness.credentials import has_credentials, keep_credential, without_credentials
from ajaxspider.politeness.secrets import keep_cookie, keep_secret, keep_stored_value, masked, masked_request


@pytest.mark.parametrize(
    "name", ["_wpnonce", "csrf_token", "sectok", "formhash", "authenticity_token", "access_token", "api_key"]
)
def test_a_secret_is_masked_by_its_name(name):
    assert masked(f"<GET http://a.test/?id=7&{name}=1234&b=2>") == f"<GET http://a.test/?id=7&{name}=***&b=2>"


@pytest.mark.parametrize(
    "query", ["key=tea", "key=环保", "sid=12", "session=2023", "pageToken=CiAKGjBpNDd2", "annonce=7"]
)
def test_what_chooses_content_is_kept(query):
    assert masked(f"http://a.test/?{query}") == f"http://a.test/?{query}"


PUBLIC = [
    "key=9a8b7c6d5e4f3a2b1",
    "token=eth",
    "token=9a8b7c6d5e",
    "sid=9a8b7c6d5e",
    "ticket=9a8b7c6d5e",
    "sign=9a8b7c6d",
]


@pytest.mark.parametrize("query", PUBLIC)
def test_a_visitors_address_stays_whole(query):
    assert masked(f"http://a.test/?{query}") == f"http://a.test/?{query}"


def test_with_a_login_a_random_token_or_session_id_is_masked_by_its_look():
    keep_credential("correct horse")
    assert masked("http://a.test/x;jsessionid=0F1E2D3C4B5A?sid=9a8b7c6d5e") == "http://a.test/x;jsessionid=***?sid=***"
    assert masked("/?" + "&".join(PUBLIC[:3])) == "/?key=9a8b7c6d5e4f3a2b1&token=eth&token=***"


def test_a_request_in_a_message_loses_its_signature():
    assert masked_request("http://a.test/api?q=tea&sign=9a8b7c6d") == "http://a.test/api?q=tea&sign=***"


def test_a_password_is_masked_however_it_is_escaped_but_not_inside_another_word():
    keep_credential("a&b c<d")
    keep_credential("123456")
    written = "a&b c<d, a&amp;b c&lt;d, ?p=a%26b+c%3Cd, ?next=p%3Da%26b%20c%3Cd, 密码123456, 91234567"
    assert masked(written) == "***, ***, ?p=***, ?next=p%3D***, 密码***, 91234567"


def test_each_part_of_a_signed_cookie_is_masked():
    keep_cookie("connect.sid", "s%3AZx81Kq0pLm3Vb7Tn.Hh4Jj5Kk6Ll7Mm8Nn9")
    assert masked("/a?x=s%3AZx81Kq0pLm3Vb7Tn.Hh4Jj5Kk6Ll7Mm8Nn9 and Zx81Kq0pLm3Vb7Tn") == "/a?x=*** and ***"


def test_a_cookie_that_holds_a_choice_is_no_secret():
    for name, value in {"lang": "english", "city": "shanghai", "user": "ann_lee_1984", "seen": "1735689600"}.items():
        keep_cookie(name, value)
    assert not has_credentials()


def test_of_stored_json_only_the_tokens_are_secrets():
    keep_stored_value("state", '{"user": {"accessToken": "Aa1Bb2Cc3Dd4Ee5Ff6"}, "open": ["Gg7Hh8Ii9Jj0Kk1Ll2"]}')
    assert masked("Aa1Bb2Cc3Dd4Ee5Ff6 /doc/Gg7Hh8Ii9Jj0Kk1Ll2") == "*** /doc/Gg7Hh8Ii9Jj0Kk1Ll2"


def test_a_value_known_as_a_secret_is_masked_under_any_name():
    keep_secret("Qq7Rr8Ss9Tt0")
    assert masked("http://a.test/Qq7Rr8Ss9Tt0/x?k=Qq7Rr8Ss9Tt0") == "http://a.test/***/x?k=***"


@pytest.mark.parametrize(
    "place",
    [
        "http://a.test/in?user=ann&pass={}&next=1",
        "Your password: {}",
        "密码是{}",
        '{{"passcode": "{}"}}',
        "{{'css': '#pwd', 'text': '{}'}}",
        '<input type="password" class="wide" value="{}">',
        '<input value="{}" type="password">',
        "http://ann:{}@a.test/",
    ],
)
def test_a_short_password_is_masked_where_it_is_called_one(place):
    keep_credential("1984")
    public = ' <input name="year" value="1984"> Passwords were first printed in 1984. /books?page=1984'
    assert without_credentials(place.format("1984") + public) == place.format("***") + public


def test_a_short_password_in_data():
    keep_credential("1984")
    data = {"user": {"born": "1984", "password": "1984"}, "steps": [{"css": "#pass", "text": "1984\n"}]}
    safe = {"user": {"born": "1984", "password": "***"}, "steps": [{"css": "#pass", "text": "***\n"}]}
    assert (without_credentials(data), has_credentials()) == (safe, True)
