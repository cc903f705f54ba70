"""Links and cookies that switch a site's language, skin or layout."""

import pytest

from ajaxspider.site.switches import changes_site, is_set_by

PAGE = "http://a.test/post/1?lang=en"


@pytest.mark.parametrize(
    "link",
    ["?lang=fr", "/?taal=zh-TW", "?useskin=old", "?mobileaction=toggle", "/language/de", "/user/setLocale.do?l=2"],
)
def test_a_switch_is_known_by_its_name_or_its_value(link):
    assert changes_site(link, PAGE)


@pytest.mark.parametrize(
    "link",
    ["?lang=en&page=2", "/post/2?lang=fr", "?page=2", "/themes/blue", "/language/python", "http://b.test/?lang=fr"],
)
def test_other_links_are_no_switches(link):
    assert not changes_site(link, PAGE)


@pytest.mark.parametrize(
    ("path", "cookie", "is_switch"),
    [
        ("/?ansicht=mobil", "a=mobil", True),
        ("/?mobile=1", "mobile=1", True),
        ("/enter?adult=yes", "adult=yes", False),
        ("/post/17", "last_read=17", False),
        ("/?ansicht=mobil", "session=abcdef", False),
    ],
)
def test_a_cookie_that_repeats_the_links_choice_is_a_setting(path, cookie, is_switch):
    assert is_set_by(f"http://a.test{path}", *cookie.split("=")) is is_switch


def test_a_link_that_chooses_a_lists_layout_is_a_switch():
    assert changes_site("/media?mode=grid", "https://example.org/media")
    assert not changes_site("/media?mode=archived", "https://example.org/media")


@pytest.mark.parametrize(
    ("query", "is_switch"),
    [("theme=dark", True), ("theme=2", True), ("language=german", True), ("theme=castle", False), ("lang=rust", False)],
)
def test_a_theme_or_a_language_may_be_the_subject_of_a_list(query, is_switch):
    assert changes_site(f"?{query}", PAGE) is is_switch
