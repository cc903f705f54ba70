"""When an application's shell serves a route without being fetched again."""

import pytest
from scrapy import Request
from scrapy.http import HtmlResponse

from ajaxspider.crawl.download.shells import Shells
from ajaxspider.site.memory import Site

APP = "http://app.test"


def after(site, *answers, address=APP + "/#/item/{}"):
    shells = Shells()
    for number, answer in enumerate(answers):
        url = address.format(number)
        options = {"body": b"<main></main>", "headers": {"Set-Cookie": "visit=1"}} | answer
        shells.note(Request(url), site, HtmlResponse(url, **options))
    return shells


def test_a_shell_that_was_the_same_three_times_serves_other_hash_routes_and_sets_no_cookie():
    document = after(site := Site(), {}, {}, {}).get(Request(f"{APP}/#/other"), site)
    assert (document.url, document.body, dict(document.headers)) == (f"{APP}/#/other", b"<main></main>", {})


@pytest.mark.parametrize("last", [[], [{"body": b"<main>New</main>"}], [{}, {"status": 302}]])
def test_one_that_has_not_proved_constant_is_fetched(last):
    assert after(site := Site(), {}, {}, *last).get(Request(f"{APP}/#/other"), site) is None


@pytest.mark.parametrize(
    "options",
    [
        {"headers": {"Cookie": "session=2"}},
        {"headers": {"If-None-Match": "a"}},
        {"meta": {"retry_times": 1}},
        {"method": "POST"},
    ],
)
def test_another_reader_a_check_and_a_second_try_go_to_the_site(options):
    assert after(site := Site(), {}, {}, {}).get(Request(f"{APP}/#/other", **options), site) is None


def test_of_paths_it_serves_only_those_that_the_router_leads_to():
    site = Site()
    site.routed.update({f"{APP}/item/{number}": True for number in range(4)})
    shells = after(site, {}, {}, {}, address=APP + "/item/{}")
    assert shells.get(Request(f"{APP}/item/3"), site).url == f"{APP}/item/3"
    assert shells.get(Request(f"{APP}/item/4"), site) is None
