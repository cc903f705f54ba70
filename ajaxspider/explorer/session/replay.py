"""Remembers the answers to a page's reads, so that going back to a state costs the site nothing."""

import re
from collections import Counter

from ajaxspider.page.http import Answers, PageReply, PageRequest

Key = tuple[str, str, bytes]

MAX_BYTES = 64 << 20
_TIMESTAMP = re.compile(r"[?&]_=\d+$")


def without_timestamp(url: str) -> str:
    """jQuery adds the time to a read, which is still the same read."""
    return _TIMESTAMP.sub("", url)


class Replay:
    """While it is on, the nth request for an address since the page was loaded gets the nth answer again."""

    def __init__(self, answers: Answers) -> None:
        self.is_on = bool(answers)  # a second engine starts with the answers that the first one got
        self._answers = answers
        self._assets: dict[Key, PageReply] = {}  # the first answer to each, whether or not a cache may keep it
        self._last_unstored: dict[Key, int] = {}  # hashes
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
        key = _key(request)
        turn = self._asked[key]
        self._asked[key] += 1
        if request.kind == "asset":
            return self._assets.get(key) if self.is_on and not turn else None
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
        if reply.status != 200 or not reply.is_whole or self._bytes >= MAX_BYTES:
            return
        key = _key(request)
        if "no-store" in reply.header("cache-control") and not self._has_repeated(key, reply):
            return
        if request.kind == "asset":
            self._bytes += 0 if key in self._assets else len(reply.body)
            self._assets.setdefault(key, _without_cookies(reply))
            return
        answers = self._answers.setdefault(key, [])
        if answers and answers[-1].body == reply.body:
            answers.append(answers[-1])
        else:
            self._bytes += len(reply.body)
            answers.append(_without_cookies(reply))

    def _has_repeated(self, key: Key, reply: PageReply) -> bool:
        """An answer that must not be stored may be a token for one use. But PHP's sessions say so of all answers."""
        last, now = self._last_unstored.get(key), hash(reply.body)
        self._last_unstored[key] = now
        return last == now or key in self._answers


def _without_cookies(reply: PageReply) -> PageReply:
    return PageReply(reply.status, tuple(pair for pair in reply.headers if pair[0].lower() != "set-cookie"), reply.body)


def _key(request: PageRequest) -> Key:
    return request.method, without_timestamp(request.url), request.body
