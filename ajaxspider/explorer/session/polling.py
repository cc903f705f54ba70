"""Tells a page's polling from its reads. Polls are not waited for, and are cut off after a while."""

import re
from collections import Counter
from time import time
from typing import Literal

from ajaxspider.page.http import PageRequest

POLLING_AFTER = 3  # times that one address is asked for during one action
MAX_POLLS = 25
# requests.js has the same two.
_RANDOM = re.compile(r"0\.\d{6,}|\b(?:_|r|rnd|rand|random|nocache)=\d{6,}")
_TIME = re.compile(r"(?<!\d)(\d{10})(?:\d{3})?(?:\.\d+)?(?!\d)")


class Polling:
    def __init__(self) -> None:
        self._asked: Counter[int] = Counter()

    def action_began(self) -> None:
        self._asked.clear()

    def judge(self, request: PageRequest) -> Literal["read", "poll", "excess"]:
        address = hash(_without_cache_busters(f"{request.url} {request.body.decode('latin-1')}"))
        self._asked[address] += 1
        if self._asked[address] > MAX_POLLS:
            return "excess"
        return "poll" if self._asked[address] > POLLING_AFTER else "read"


def _without_cache_busters(address: str) -> str:
    """Random figures and the present time go. Any other long figure may be an id."""
    return _TIME.sub(lambda found: "" if abs(int(found[1]) - time()) < 3600 else found[0], _RANDOM.sub("", address))
