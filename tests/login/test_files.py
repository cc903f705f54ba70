import json

import pytest

from ajaxspider import AjaxError
from ajaxspider.crawl.download.cookies import from_browser, to_browser
from ajaxspider.login.files import parse_login, read_login

COOKIES = [
    {"name": "id", "value": "s3cret", "domain": ".a.test", "path": "/", "secure": True, "httpOnly": True},
    {"name": "empty", "value": "", "domain": "localhost", "path": "/app", "secure": False, "httpOnly": False}
    | {"expires": 4102444800},
]
COOKIES_TXT = (
    "# Netscape HTTP Cookie File\n\n"
    "#HttpOnly_a.test\tTRUE\t/\tTRUE\t0\tid\ts3cret\n"
    "localhost\tFALSE\t/app\tFALSE\t4102444800\tempty\t\n"
)
ORIGINS = [{"origin": "https://a.test", "localStorage": [{"name": "token", "value": "天涯"}]}]
STORAGE_STATE = json.dumps({"cookies": COOKIES, "origins": ORIGINS}, ensure_ascii=False)


def read(tmp_path, content):
    (tmp_path / "login").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_login(tmp_path / "login")


@pytest.mark.parametrize(
    "content",
    [
        COOKIES_TXT,
        COOKIES_TXT.replace("\n", "\r\n").encode("utf-8-sig"),
        COOKIES_TXT.replace("\t", "    "),
        COOKIES_TXT.partition("\n")[2].rstrip().encode("utf-16"),
        STORAGE_STATE,
        STORAGE_STATE.encode("utf-16"),
        json.dumps(COOKIES).replace("expires", "expirationDate"),
    ],
)
def test_each_form_gives_the_same_cookies(tmp_path, content):
    assert [to_browser(from_browser(cookie), "a.test") for cookie in read(tmp_path, content).cookies] == COOKIES


@pytest.mark.parametrize("codec", ["utf-8", "gbk"])
def test_local_storage_is_read_and_never_shown(tmp_path, codec):
    login = read(tmp_path, STORAGE_STATE.encode(codec))
    assert login.storage == {"https://a.test": {"localStorage": {"token": "天涯"}}}
    assert repr(login) == "Login()"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no cookies"),
        (COOKIES_TXT + "id=s3cret", "line 5"),
        ('{"cookies": [{"name": "id", "value": "s3cret"}]}', "domain"),
        ('{"cookies": "s3cret', "line 1"),
        (COOKIES_TXT.replace("s3cret", "s3crét").encode("cp1252"), "UTF-8"),
    ],
)
def test_a_bad_file_is_named_but_not_quoted(tmp_path, content, cause):
    with pytest.raises(AjaxError, match=f"AJAX_LOGIN.*login: .*{cause}") as error:
        read(tmp_path, content)
    assert "s3cret" not in str(error.value)


def test_between_tabs_a_name_may_hold_a_space(tmp_path):
    cookie = read(tmp_path, COOKIES_TXT.replace("\tid\t", "\tuser id\t")).cookies[0]
    assert (cookie["name"], cookie["value"]) == ("user id", "s3cret")


def test_a_missing_file(tmp_path):
    with pytest.raises(AjaxError, match="No such file"):
        read_login(tmp_path / "missing")


PAIRS = 'sid=a1=; prefs={"tea":"green!"}'


@pytest.mark.parametrize(
    ("content", "host"),
    [
        (f"Cookie: {PAIRS}\r\n", ""),
        (f"\ufeff{PAIRS}\n", ""),
        (f"GET / HTTP/1.1\nHost: a.test\ncookie:\n{PAIRS}\nAccept: */*", ""),
        (f"curl 'https://a.test/x?y=1' \\\n  -H 'accept: */*' \\\n  -b '{PAIRS}' --compressed", "a.test"),
        (r"""curl 'https://a.test/' -H $'Cookie: sid=a1=; prefs={"tea":"green\u0021"}'""", "a.test"),
        ('curl ^"https://a.test/^" ^\r\n  -b ^"sid=a1=; prefs=^{^\\^"tea^\\^":^\\^"green^!^\\^"^}^"', "a.test"),
    ],
    ids=["header", "bare", "all headers", "bash", "bash with escapes", "cmd"],
)
def test_what_is_pasted_from_a_browser(tmp_path, content, host):
    cookies = [(it["name"], it["value"], it["domain"]) for it in read(tmp_path, content).cookies]
    assert cookies == [("sid", "a1=", host), ("prefs", '{"tea":"green!"}', host)]


def test_of_a_curl_commands_headers_only_the_keys_are_kept(tmp_path):
    login = read(tmp_path, "curl https://a.test/api -H 'Authorization: Bearer x' -H 'authority: a.test' -H 'Accept: a'")
    assert login.headers == {"https://a.test": {"authorization": "Bearer x"}}


def test_an_extensions_export(tmp_path):
    exported = {"name": "a", "value": "1", "domain": "a.test", "hostOnly": False, "secure": True, "storeId": None}
    exported |= {"sameSite": "no_restriction", "expirationDate": 4102444800.5}
    [cookie] = map(from_browser, read(tmp_path, json.dumps([exported])).cookies)
    sent = to_browser(cookie, "a.test")
    assert (sent["domain"], sent["sameSite"], sent["expires"]) == (".a.test", "None", 4102444800)


def test_a_cookie_in_place_of_a_files_name_is_not_shown():
    with pytest.raises(AjaxError, match="give the name of a file") as error:
        read_login("sid=s3cret")
    assert "s3cret" not in str(error.value)


@pytest.mark.parametrize("written", ["a.test\tFALSE\t/\tFALSE\t0\tid\t7", "curl 'https://a.test/' -b 'id=7'"])
def test_what_was_copied_from_markdown(written):
    [cookie] = parse_login(f"```text\r\n{written}\r\n```\r\n").cookies
    assert (cookie["name"], cookie["value"]) == ("id", "7")


@pytest.mark.parametrize(("written", "meant"), [(" Lax ", "Lax"), ("no_restriction", "None"), ("unspecified", None)])
def test_spellings_of_same_site(written, meant):
    saved = [{"name": "id", "value": "7", "domain": "a.test", "sameSite": written}]
    assert parse_login(json.dumps(saved)).cookies[0]["sameSite"] == meant


def test_a_cookie_with_a_terminals_codes_is_refused():
    with pytest.raises(ValueError, match="control character"):
        parse_login("Cookie: \x1b[32mid\x1b[0m=7")


@pytest.mark.parametrize("filler", [" ", "\t", " x"])
def test_a_long_line_that_is_no_cookie_does_not_stall_the_reader(filler):
    """A pattern that tried each way to part it would take minutes."""
    with pytest.raises(ValueError, match="line 1 is not"):
        parse_login(f"a.test TRUE /x y{filler * 300_000}z")
