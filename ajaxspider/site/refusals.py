"""Tells when a site's answers may be refusals: many URLs give the same one."""

import re
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from ajaxspider.page.exploration import Exploration
from ajaxspider.politeness.secrets import masked
from ajaxspider.site.addresses import address_of
from ajaxspider.site.lines import stable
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
    asks_for_login: bool = False  # if it is a refusal, a login is the likely cure


def page_answer(page: Exploration) -> Answer:
    first = page.states[0]
    if page.stop_reason == "blocked":
        says = f"are blocked ({page.detail})"
        return Answer(
            digest("blocked", page.detail),
            says,
            is_refusal=True,
            asks_for_login=_has_password(page) or page.status == 401,
        )
    is_rich = len(page.states) > 1
    if len(first.text) > SHORT_TEXT:
        return Answer(digest(first.text, is_rich), "all give the same text", is_rich=is_rich)
    # A notice may name the time or the request's id. A number that the URL has too makes the page one of its own.
    own = set(_FIGURES.findall(page.url.split("/", 3)[-1]))
    key = digest(_SERIAL.sub(lambda found: found[0] * (found[0] in own), first.text), is_rich)
    says = f"all say {' '.join(first.text.split())[:60]!r}"
    return Answer(key, says, bare_text="" if first.links else first.text, is_rich=is_rich)


def status_answer(status: int) -> Answer:
    return Answer(digest(status), f"answer HTTP {status}", is_refusal=True, asks_for_login=status == 401)


def redirect_answer(site: Site, source: str, target: str) -> Answer:
    place = _place(target)
    is_named = _LOGIN_URL.search(place) and address_of(target).has_return_address
    is_login = bool(is_named or site.login_pages.get(digest(place))) and not is_login_url(source)
    says = f"redirect to {'a login at ' if is_login else ''}{place}"
    return Answer(digest("redirect", place), says, is_refusal=is_login, asks_for_login=True)


def is_login_url(url: str) -> bool:
    return _LOGIN_URL.search(urlsplit(url).path) is not None


def note_login_page(site: Site, page: Exploration) -> bool:
    """A password field alone is not enough, as many sites have one in every sidebar."""
    first = page.states[0]
    leads_back = len(first.text) <= SHORT_TEXT and address_of(page.url).has_return_address
    is_likely = page.stop_reason == "blocked" or leads_back or is_login_url(page.url)
    if is_login := is_likely and _has_password(page):
        site.login_pages.set(digest(_place(page.url)), True)
    return is_login


def _has_password(page: Exploration) -> bool:
    return _PASSWORD_FIELD.search(page.states[0].html) is not None


def _place(url: str) -> str:
    """Where a URL leads, without the return address and the tokens that differ from one visit to the next."""
    parts = urlsplit(url)
    path = parts.path.partition(";")[0]
    # On some sites one script serves every page, and the parameters say which.
    is_script = path.endswith(("/", "index.php", "index.asp", "index.jsp")) and not address_of(url).has_return_address
    return masked(f"{parts.hostname}{path}" + (f"?{parts.query}" if is_script and parts.query else ""))


class Witness(NamedTuple):
    """A URL that lately gave text of its own. If it is refused now, so is the whole crawl."""

    url: str
    answer: str  # its key
    own_line: str  # a digest of the longest line that no page before it had

    def is_still_in(self, page: Exploration) -> bool:
        """A refusal takes the place of a page's text. A page that has merely changed keeps it."""
        return self.own_line in map(_mark, page.states[0].text.split("\n"))


def note_witness(site: Site, url: str, page: Exploration, answer: Answer) -> None:
    """Call this before the page is among those seen."""
    own = site.seen.unseen(page.states[0].text.split("\n"))
    if own and masked(url) == url:
        for pattern in (address_of(url).siblings, ANY_PATH):
            others = [it for it in site.witnesses.get(pattern) or () if Witness(*it).answer != answer.key]
            site.witnesses.set(pattern, [[url, answer.key, _mark(max(own, key=len))], *others][:WITNESSES])


def witness_against(site: Site, url: str, answer: Answer) -> Witness | None:
    """One like this URL. Only for a plain refusal will any page do."""
    patterns = address_of(url).siblings, *[ANY_PATH] * answer.is_refusal
    witnesses = (Witness(*it) for pattern in patterns for it in site.witnesses.get(pattern) or ())
    return next((witness for witness in witnesses if witness.answer != answer.key), None)


def _mark(line: str) -> str:
    """A line whose figures changed is still there: a refusal has other words."""
    return digest(_SERIAL.sub("", stable(line)))
