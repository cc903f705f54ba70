"""The downloader middleware that logs a crawl in, and again when the login has expired."""

import asyncio
import logging
from functools import partial
from typing import NoReturn, Self

import msgspec
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.http import HtmlResponse, Response
from scrapy.utils.httpobj import urlparse_cached

from ajaxspider.crawl import internals
from ajaxspider.crawl.download.cookies import from_browser
from ajaxspider.crawl.download.robots import FOR_ROBOTS
from ajaxspider.crawl.drops import NotDownloaded
from ajaxspider.crawl.login.plans import plan_for
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.services import Services
from ajaxspider.crawl.storing.target import store_url, stores_items
from ajaxspider.errors import AjaxError
from ajaxspider.login.files import read_login
from ajaxspider.login.form import LoginForm, parse_form, typed_by
from ajaxspider.login.messages import Outcome, Plan
from ajaxspider.login.state import Login
from ajaxspider.page.exploration import COMPLETE
from ajaxspider.politeness.credentials import is_password_name, keep_credential
from ajaxspider.politeness.urls import origin
from ajaxspider.processes import Helper

logger = logging.getLogger(__name__)

SENT_WITH = "_ajax_login"  # meta key: the number of the login that a request was sent with
TRIED_AGAIN = "_ajax_login_again"  # meta key: the number of the login with which it looked logged out


class LoginMiddleware:
    """The login is the default cookie jar's. It comes from AJAX_LOGIN, or from the steps in the spider's ``login``."""

    def __init__(self, crawler: Crawler) -> None:
        self.login = Login()
        self.number = 0  # of logins so far
        self._crawler = crawler
        self._form: LoginForm | None = None
        self._unplaced: Login | None = None  # from a file, until the first request tells whose host it is for
        self._turn = asyncio.Lock()
        self._helper: Helper | None = None
        self._has_worked = False
        self._has_helped = True  # whether a page that looked logged out has worked with the latest login
        self._put_off: list[Request] = []  # pages that looked logged out, and wait for the next login
        self._patience = 0  # so many of them may wait
        crawler.signals.connect(self._open, signals.spider_opened)
        crawler.signals.connect(self._idle, signals.spider_idle)
        crawler.signals.connect(self._close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _open(self, spider: Spider) -> None:
        path, written = self._crawler.settings["AJAX_LOGIN"], getattr(spider, "login", None)
        try:
            # A spider's own method may have that name.
            self._form = parse_form(written) if written is not None and not callable(written) else None
            if (path or self._form) and internals.cookie_jar(self._crawler, None) is None:
                raise AjaxError("AJAX_LOGIN needs cookies, but COOKIES_ENABLED or the cookies middleware is off")
            if path:
                self._unplaced = read_login(path)
                self._unplaced.keep_secret()
        except AjaxError as error:
            internals.fail(self._crawler, error)
        for step in self._form.steps if self._form else ():
            if step.env or is_password_name(step.css):
                keep_credential((typed_by(step) or "").removesuffix("\n"))

    def _close(self) -> None:
        if self._helper:
            self._helper.kill_with_children()

    async def process_request(self, request: Request) -> None:
        if FOR_ROBOTS in request.meta or request.meta.get("cookiejar") is not None:
            return
        if self._unplaced:
            self._take(self._unplaced, urlparse_cached(request).hostname or "")
        if self._form:
            await self._log_in_after(min(request.meta.get(TRIED_AGAIN, 0), self.number), request)
            request.meta[SENT_WITH] = self.number
        for site, headers in self.login.headers.items():
            for name, value in headers.items():
                if site == origin(request.url):
                    request.headers.setdefault(name, value)
                elif request.headers.get(name) == value.encode():  # a redirect has brought it along
                    del request.headers[name]

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if not self._form or SENT_WITH not in request.meta:
            return response
        url = request.meta.get("redirect_urls", [request.url])[0]
        if url == self._form.url or not _looks_logged_out(response, self._form):
            self._has_worked |= url != self._form.url and response.status == 200
            self._has_helped |= TRIED_AGAIN in request.meta
            return response
        if TRIED_AGAIN in request.meta:
            if not self._has_worked and not _has_content(response):
                self._fail(f"{url} still asks for a login after the steps")
            return response
        meta = {key: value for key, value in request.meta.items() if not key.startswith("redirect_")}
        meta |= {TRIED_AGAIN: request.meta[SENT_WITH], "dont_cache": True}
        again = request.replace(url=url, meta=meta, dont_filter=True)
        # Some pages ask everyone to log in. So after each login that did not help, more pages wait for the next.
        if request.meta[SENT_WITH] == self.number and not self._has_helped and len(self._put_off) < self._patience:
            self._put_off.append(again)
            return response
        return again

    def _idle(self) -> None:
        if self._put_off and not internals.has_failed(self._crawler):
            self._release()
            raise DontCloseSpider

    def _release(self) -> None:
        self._patience = 4 * max(1, len(self._put_off))
        while self._put_off:
            self._crawler.engine.crawl(self._put_off.pop())

    async def _log_in_after(self, number: int, request: Request) -> None:
        """Log in unless that has happened since the login with this number. Other requests wait meanwhile."""
        assert self._form
        async with self._turn:
            if internals.has_failed(self._crawler):
                raise NotDownloaded("the crawl could not log in")
            if self.number > number:
                return
            settings = self._crawler.settings
            log_in = partial(
                self._by_steps, plan_for(self._form.url, self._form.steps, settings, request.meta.get("proxy"))
            )
            if stores_items(settings) and store_url(settings).startswith("postgres"):
                from ajaxspider.store.logins import shared_login  # SQLAlchemy takes a while to import

                typed = [self._form.url, *(typed_by(step) or step.css for step in self._form.steps)]
                log_in = partial(shared_login, store_url(settings), typed, msgspec.json.encode(self.login), log_in)
            try:
                login = msgspec.json.decode(await asyncio.to_thread(log_in), type=Login)
            except AjaxError as error:
                self._fail(str(error))
            login.keep_secret()
            Services.of(self._crawler).guard.memory.note_login("the steps of its login")
            self._take(login, "")
            self._has_helped = TRIED_AGAIN not in request.meta
            self._release()

    def _by_steps(self, plan: Plan) -> bytes:
        self._helper = helper = Helper("ajaxspider.login.browser")
        try:
            helper.send(plan)
            outcome = msgspec.json.decode(helper.receive() or b'{"error": "its browser ended"}', type=Outcome)
        finally:
            helper.close(5)
        if not outcome.login:
            raise AjaxError(outcome.error)
        logger.info("Logged in at %s", plan.url)
        self._crawler.stats.inc_value("ajax/logins")
        return msgspec.json.encode(outcome.login)

    def _take(self, login: Login, host: str) -> None:
        jar = internals.cookie_jar(self._crawler, None)
        assert jar is not None
        cookies = [from_browser(cookie | {"domain": cookie["domain"] or host}) for cookie in login.cookies]
        for cookie in cookies:
            jar.set_cookie(cookie)
        if expired := sum(cookie.is_expired() for cookie in cookies):
            path = self._crawler.settings["AJAX_LOGIN"]
            logger.warning("AJAX_LOGIN: %d of the %d cookies in %s have expired", expired, len(cookies), path)
        self.login, self.number, self._unplaced = login, self.number + 1, None

    def _fail(self, why: str) -> NoReturn:
        internals.fail(self._crawler, AjaxError(f"Cannot log in: {why}"))
        raise NotDownloaded("the crawl could not log in")


def _looks_logged_out(response: Response, form: LoginForm) -> bool:
    if response.status == 401:
        return True
    if not isinstance(response, AjaxResponse):
        return isinstance(response, HtmlResponse) and form.is_in(response.text)
    states = response.exploration.states
    # A script that is refused its data may only try to go to the form, which the explorer keeps as a link.
    leads_there = any(form.url in (state.url, *(link.url for link in state.links)) for state in states)
    return form.is_in(states[-1].html) or (leads_there and response.exploration.stop_reason not in COMPLETE)


def _has_content(response: Response) -> bool:
    """Whether it was explored before the login ended, as a long page may be."""
    return isinstance(response, AjaxResponse) and response.exploration.action_characters > 0
