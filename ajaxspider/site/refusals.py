"""Tells when a site's answers may be refusals: many URLs give the same one."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from ajaxspider.page.exploration import Exploration
from ajaxspider.politeness.secrets import masked
from ajaxspider.site.addresses import address_of
from ajaxspider.site.memory import Site
from ajaxspider.site.tables import digest

SHORT_TEXT = 500
ANY_PATH = "/**"
WITNESSES = 3  # kept for each pattern
_LOGIN_URL = re.compile(r"(?:^|[./_-])(?:log[io]n|sign[-_]?in|sso|passport|authorize|authenticate)(?:$|[./_-])", re.I)
_PASSWORD_FIELD = re.compile(r"""type=["']?password""", re.IGNORECASE)
_SERIAL = re.compile(r"\w*\d\w*", re.ASCII)
_FIGURES = re.compile("[0-9]+")


@dataclass(frozen=True)
class Answer:
    """What a URL gave, in a form that is equal for all the URLs that one refusal meets."""

    key: str
    says: str  # completes "the pages ..."
    is_refusal: bool = False  # beyond doubt, without a second URL
    bare_text: str = ""  # its text, if that is short and has no link: no page of a site looks so
    is_rich: bool = False  # exploring it gave more states, so it is no refusal


def page_answer(page: Exploration) -> Answer:
    first = page.states[0]
    if page.stop_reason == "blocked":
        return Answer(digest("blocked", page.detail), f"are blocked ({page.detail})", is_refusal=True)
    is_rich = len(page.states) > 1
    if len(first.text) > SHORT_TEXT:
        return Answer(digest(first.text, is_rich), "all give the same text", is_rich=is_rich)
    # A notice may name the time or the request's id. A number that the URL has too makes the page one of its own.
    own = set(_FIGURES.findall(page.url.split("/", 3)[-1]))
    key = digest(_SERIAL.sub(lambda found: found[0] * (found[0] in own), first.text), is_rich)
    says = f"all say {' '.join(first.text.split())[:60]!r}"
    return Answer(key, says, bare_text="" if first.links else first.text, is_rich=is_rich)


def status_answer(status: int) -> Answer:
    return Answer(digest(status), f"answer HTTP {status}", is_refusal=True)


def redirect_answer(site: Site, source: str, target: str) -> Answer:
    place = _place(target)
    is_named = _LOGIN_URL.search(place) and address_of(target).has_return_address
    is_login = bool(is_named or site.table("login pages", per_run=True).get(digest(place))) and not is_login_url(source)
    says = f"redirect to {'a login at ' if is_login else ''}{place}"
    return Answer(digest("redirect", place), says, is_refusal=is_login)


def is_login_url(url: str) -> bool:
    return _LOGIN_URL.search(urlsplit(url).path) is not None


def note_login_page(site: Site, page: Exploration) -> bool:
    """A password field alone is not enough, as many sites have one in every sidebar."""
    first = page.states[0]
    leads_back = len(first.text) <= SHORT_TEXT and address_of(page.url).has_return_address
    is_likely = page.stop_reason == "blocked" or leads_back or is_login_url(page.url)
    if is_login := is_likely and _PASSWORD_FIELD.search(first.html) is not None:
        site.table("login pages", per_run=True).set(digest(_place(page.url)), True)
    return is_login


def _place(url: str) -> str:
    """Where a URL leads, without the return address and the tokens that differ from one visit to the next."""
    parts = urlsplit(url)
    path = parts.path.partition(";")[0]
    # On some sites one script serves every page, and the parameters say which.
    is_script = path.endswith(("/", "index.php", "index.asp", "index.jsp")) and not address_of(url).has_return_address
    return masked(f"{parts.hostname}{path}" + (f"?{parts.query}" if is_script and parts.query else ""))


class Witnesses:
    """URLs that lately gave an answer of their own. If one of them is refused now, so is the whole crawl."""

    def __init__(self, site: Site) -> None:
        self._table = site.table("witnesses", per_run=True)

    def add(self, url: str, answer: Answer) -> None:
        if masked(url) == url:
            for pattern in (address_of(url).siblings, ANY_PATH):
                others = [pair for pair in self._table.get(pattern, []) if pair[1] != answer.key]
                self._table.set(pattern, [[url, answer.key], *others][:WITNESSES])

    def against(self, url: str, answer: Answer) -> str | None:
        """One like this URL. Only for a plain refusal will any page do."""
        for pattern in (address_of(url).siblings, *[ANY_PATH] * answer.is_refusal):
            for witness, key in self._table.get(pattern, []):
                if key != answer.key:
                    return str(witness)
        return None
