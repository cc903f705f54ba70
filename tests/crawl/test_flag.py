import pytest
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK
from scrapy.settings import Settings
from scrapy.utils.request import fingerprint

from ajaxspider import Addon, AjaxError
from ajaxspider.crawl.fingerprints import Fingerprinter
from ajaxspider.crawl.flag import options_for
from ajaxspider.page.options import Options, Rule

URL = "http://a.test/"
STOCK_ROBOTS = "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware"
OUR_ROBOTS = "ajaxspider.crawl.downloadermiddlewares.robots.RobotsMiddleware"


def spider_with(ajax=None, **settings):
    spider = Spider("test", ajax=ajax)
    spider.settings = Settings(settings)
    return spider


@pytest.mark.parametrize(
    ("own", "spiders", "setting", "options"),
    [
        (None, None, None, None),
        (True, None, None, Options()),
        ({}, False, None, Options()),
        (None, True, None, Options()),
        (False, True, "always", None),
        (None, None, "auto", Options(browser="auto")),
        (None, "False", "always", None),
        (None, "off", None, Options(browser="off")),
        ("always", {"browser": "auto", "max_states": 3}, None, Options(max_states=3)),
        ({"accept": "a"}, '{"accept": "b", "media": true}', None, Options(accept=(Rule("a"),), media=True)),
        (Options(accept=(Rule("a"),)), {"max_depth": 1}, None, Options(accept=(Rule("a"),), max_depth=1)),
    ],
)
def test_a_request_overrules_its_spider_which_overrules_the_setting(own, spiders, setting, options):
    assert options_for(Request(URL, meta={"ajax": own}), spider_with(spiders, AJAX=setting)) == options


@pytest.mark.parametrize(
    "request_", [Request(URL, NO_CALLBACK), Request(URL, meta={"playwright": True}), Request("data:,text")]
)
def test_the_spiders_flag_leaves_other_components_requests_alone(request_):
    assert options_for(request_, spider_with(True)) is None


@pytest.mark.parametrize(("written", "message"), [("alway", "'alway'"), ("{oops", "JSON"), ({"acept": 1}, "'accept'")])
def test_bad_options_are_named(written, message):
    with pytest.raises(AjaxError, match=message):
        options_for(Request(URL, meta={"ajax": written}), spider_with())


def settings_with_addon(priority="project", **given):
    settings = Settings()
    settings.setdict(given, priority)
    Addon().update_settings(settings)
    return settings


def fingerprinter(**given):
    return Fingerprinter(Crawler(Spider, settings_with_addon(**given))).fingerprint


def flagged(url, ajax=True, **arguments):
    return Request(URL + url, meta={"ajax": ajax}, **arguments)


def test_fingerprints():
    of = fingerprinter()
    assert of(Request(URL + "?utm_x=1#/a")) == fingerprint(Request(URL + "?utm_x=1"))
    assert len({of(flagged(url)) for url in ("", "#/", "#top", "?utm_source=x", ";jsessionid=1")}) == 1
    assert of(flagged("?a=1&b=2")) == of(flagged("?b=2&a=1", ajax="a bad option"))
    different = [flagged(url) for url in ("", "#/a", "#/b", "#!a", "#a=1", "?sid=1", "?sid=2")]
    assert len({of(request) for request in [*different, Request(URL), flagged("", method="POST")]}) == 9


def test_a_requests_own_options_make_it_another_request():
    of = fingerprinter()
    searches = [flagged("", {"steps": [{"css": "#q", "text": word}]}) for word in ("cats", "dogs")]
    assert len({of(request) for request in [*searches, flagged("")]}) == 3
    assert of(flagged("", {"media": False})) == of(flagged("", "always")) == of(flagged(""))


@pytest.mark.parametrize("change", [{"ajax": {"reject": ".share"}}, {"AJAX_MAX_STATES": 5}])
def test_the_crawls_options_change_the_key_of_the_http_cache_but_not_that_of_the_frontier(change):
    def keys(ajax=True, **settings):
        crawler = Crawler(Spider, settings_with_addon(**settings))
        crawler.spider = spider_with(ajax)
        return Fingerprinter(crawler).fingerprint(Request(URL)), Fingerprinter(crawler).identity(Request(URL))

    assert [before == after for before, after in zip(keys(), keys(**change), strict=True)] == [False, True]


def test_the_ignored_parameters_are_a_setting():
    of = fingerprinter(AJAX_IGNORED_PARAMETERS="ref*")
    assert of(flagged("?referrer=1")) == of(flagged("")) != of(flagged("?utm_source=x"))


class ByLanguage:
    def fingerprint(self, request):
        return fingerprint(request, include_headers=["Accept-Language"])


def test_the_projects_fingerprinter_still_decides():
    of = fingerprinter(priority="cmdline", REQUEST_FINGERPRINTER_CLASS=ByLanguage)
    assert of(flagged("", headers={"Accept-Language": "zh"})) != of(flagged(""))


@pytest.mark.parametrize("priority", ["project", "cmdline"])
def test_the_addon_wraps_what_the_project_has_set(priority):
    settings = settings_with_addon(
        priority,
        DOWNLOAD_HANDLERS={"http": None, "https": "their.Handler"},
        DOWNLOADER_MIDDLEWARES={STOCK_ROBOTS: 123},
        RETRY_EXCEPTIONS=["their.Error"],
    )
    assert dict(settings["DOWNLOAD_HANDLERS"]) == {
        "http": None,
        "https": "ajaxspider.crawl.handler.AjaxHandler",
    }
    assert settings["_AJAX_WRAPPED_HANDLERS"] == {"https": "their.Handler"}
    assert [settings["DOWNLOADER_MIDDLEWARES"][path] for path in (STOCK_ROBOTS, OUR_ROBOTS)] == [None, 123]
    assert settings["RETRY_EXCEPTIONS"] == ["their.Error", "ajaxspider.errors.BrowserCrashed"]


def test_a_robots_middleware_that_is_off_stays_off():
    assert OUR_ROBOTS not in settings_with_addon(DOWNLOADER_MIDDLEWARES={STOCK_ROBOTS: None})["DOWNLOADER_MIDDLEWARES"]
