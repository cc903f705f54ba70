"""Gives the browser that logs in the crawl's identity and proxy, since a site may tie a session to them."""

from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

from scrapy.settings import BaseSettings
from scrapy.utils.url import add_http_if_no_scheme

from ajaxspider.crawl.download.headers import is_custom
from ajaxspider.login.messages import Plan
from ajaxspider.page.options import Step

STEP_SECONDS = 30


def plan_for(url: str, steps: tuple[Step, ...], settings: BaseSettings, proxy: str | None = None) -> Plan:
    headers = {name.lower(): str(value) for name, value in settings.getdict("DEFAULT_REQUEST_HEADERS").items() if value}
    context: dict[str, Any] = {"ignore_https_errors": not settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")}
    if steps:  # a person's window is an ordinary browser's
        context["user_agent"] = headers.get("user-agent") or settings["USER_AGENT"]
    if proxy := proxy or _proxy_of_environment(url):
        parts = urlsplit(add_http_if_no_scheme(proxy))
        context["proxy"] = {"server": f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"}
        if parts.username:
            context["proxy"] |= {"username": unquote(parts.username), "password": unquote(parts.password or "")}
    seconds = min(STEP_SECONDS, settings.getfloat("AJAX_PAGE_TIMEOUT", STEP_SECONDS))
    own = {name: value for name, value in headers.items() if is_custom(name)}
    return Plan(url, steps, seconds, settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS"), context, own)


def _proxy_of_environment(url: str) -> str | None:
    parts = urlsplit(url)
    return None if proxy_bypass(parts.hostname or "") else getproxies().get(parts.scheme)
