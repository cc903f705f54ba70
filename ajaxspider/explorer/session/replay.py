"""Remembers the answers to a page's reads, so that going back to a state costs the site nothing."""

import re
from collections import Counter
from collections.abc import Hashable

from ajaxspider.guard.tokens import cookies_in
from ajaxspider.page.http import Answers, PageReply, PageRequest
from ajaxspider.politeness.secrets import is_csrf_name, looks_random
from ajaxspider.site.constants import ConstantReads

Key = tuple[str, str, bytes]

MAX_BYTES = 64 << 20
_ADDRESS = re.compile(r"/|%2f|https?(?::|%3a)", re.IGNORECASE)
_TIMESTAMP = re.compile(r"[?&]_=\d+$")


def without_timestamp(url: str) -> str:
    """jQuery adds the time to a read, which is still the same read."""
    return _TIMESTAMP.sub("", url)


class Replay:
    """While it is on, the nth request for an address since the page was loaded gets the nth answer again."""

    def __init__(
        self, answers: Answers, constants: ConstantReads | None = None, page: str = "", visitor: Hashable = None
    ) -> None:
        self.is_known_page = False  # it only repeats other pages, so it may have the answers that they all got
        self._constants = ConstantReads() if constants is None else constants
        self._page = page
        self._visitor = visitor
        self.is_on = bool(answers)  # a second engine starts with the answers that the first one got
        self._answers = answers
        self._asked: Counter[Key] = Counter()
        self._replayed: set[Key] = set()
        self._spared: set[Key] | None = None  # during a guess, the reads that were not sent again
        self._bytes = 0

    def page_loaded(self) -> None:
        self._asked.clear()
        self._replayed.clear()

    def action_began(self, is_guess: bool) -> None:
        """A click on a control's icon or caption mostly asks for what a click on the control did."""
        self._spared = set() if is_guess else None

    def answer(self, request: PageRequest) -> PageReply | None:
        """Call this once for each request. None means that the site has to be asked."""
        if (reply := self._own_answer(request)) or not self.is_known_page:
            return reply
        return self._constants.answer(
            self._key_across_pages(request), self._page, is_repeat=self._asked[_key(request)] > 1
        )

    def _own_answer(self, request: PageRequest) -> PageReply | None:
        key = _key(request)
        turn = self._asked[key]
        self._asked[key] += 1
        if not (answers := self._answers.get(key)):
            return None
        if not self.is_on:
            if self._spared is None or key in self._spared or len(answers) < 2 or answers[0] is not answers[-1]:
                return None
            self._spared.add(key)  # only once, as the page may be waiting for the answer to change
            return answers[0]
        # One answer may be a cursor's first, so it is given only once. Two equal ones show that there is no cursor.
        is_constant = answers[0] is answers[-1] and (len(answers) > 1 or key not in self._replayed)
        self._replayed.add(key)
        return answers[turn] if turn < len(answers) else answers[0] if is_constant else None

    def remember(self, request: PageRequest, reply: PageReply) -> None:
        allowed = reply.status == 200 and reply.is_whole and "no-store" not in reply.header("cache-control")
        if not allowed or request.kind == "asset" or self._bytes >= MAX_BYTES:
            return
        answers = self._answers.setdefault(_key(request), [])
        if answers and answers[-1].body == reply.body:
            answers.append(answers[-1])
        else:
            self._bytes += len(reply.body)
            headers = tuple(pair for pair in reply.headers if pair[0].lower() != "set-cookie")
            answers.append(PageReply(reply.status, headers, reply.body))
        if request.method == "GET" and request.kind == "data":
            self._constants.note(self._key_across_pages(request), request.url, self._page, answers[-1])

    def _key_across_pages(self, request: PageRequest) -> Hashable:
        return self._visitor, _key(request), _choices(request)


def _key(request: PageRequest) -> Key:
    return request.method, without_timestamp(request.url), request.body


def _choices(request: PageRequest) -> frozenset[tuple[str, str]]:
    """Its headers and cookies, less the session ids, tokens and return addresses that change from page to page."""
    headers = [pair for pair in request.headers.items() if pair[0].lower() != "cookie"]
    cookies = [pair for pair in cookies_in(request.header("cookie")) if pair[1] and not looks_random(pair[1])]
    return frozenset(it for it in (*headers, *cookies) if not (is_csrf_name(it[0]) or _ADDRESS.match(it[1])))
