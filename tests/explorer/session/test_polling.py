from itertools import count, product
from string import ascii_lowercase

import pytest

from ajaxspider.explorer.session.polling import MAX_POLLS, Facts, Polling
from ajaxspider.page.http import PageReply, PageRequest

WORDS = ["".join(letters) for letters in product(ascii_lowercase, repeat=2)]


def verdicts(laps, url="/api", answer="nothing", seconds=0.01, grows=False, pauses=False, polling=None, cause="other"):
    """Of a loop whose addresses and answers may hold the lap's {n}, a {word} or a {token}."""
    polling, found = polling or Polling(), []
    for n in range(laps):
        values = {"n": n, "word": WORDS[n], "token": f"kq9x{WORDS[n]}"}
        lap = polling.begin(PageRequest(url.format(**values), "data"))
        found.append(polling.judge(lap, Facts(n * grows, n * pauses, cause) if lap.previous else None))
        polling.end(lap, PageReply(200, (), answer.format(**values).encode()), seconds)
    return found


@pytest.mark.parametrize(
    "loop",
    [
        {"answer": "chapter {word}", "grows": True},
        {"answer": "chapter {n}", "grows": True},
        {"answer": "chapter {word}"},
        {"answer": '"\\u4e{n:02}"'},
        {"url": "/api?id={n}", "answer": "[]"},
        {"url": "/api?cursor={token}", "answer": "chapter {word}"},
        {"url": "/api?page={n}", "answer": "chapter {word}", "seconds": 3},
    ],
)
def test_reads(loop):
    assert set(verdicts(40, **loop)) == {"read"}


@pytest.mark.parametrize(
    ("loop", "verdict"),
    [
        ({}, "poll"),
        ({"answer": "price {n}"}, "poll"),
        ({"answer": "quote {word}", "pauses": True}, "poll"),
        ({"url": "/api?t={token}", "pauses": True}, "poll"),
        ({"seconds": 2}, "long poll"),
        ({"url": "/api?t={token}", "seconds": 2}, "long poll"),
        ({"url": "/api?ack={n}", "seconds": 2}, "long poll"),
        ({"answer": "message {word}", "seconds": 2, "grows": True}, "long poll"),
    ],
)
def test_polls_are_known_and_then_cut_off(loop, verdict):
    found = verdicts(40, **loop)
    reads = found.count("read")
    assert reads <= 10
    assert found[reads:] == [verdict] * MAX_POLLS + ["excess"] * (40 - reads - MAX_POLLS)


def test_an_action_may_read_the_address_of_a_poll():
    polling = Polling()
    verdicts(40, polling=polling)
    polling.action_began()
    assert verdicts(1, polling=polling, cause="background") == ["excess"]
    assert verdicts(1, polling=polling, cause="action") == ["read"]


def test_requests_side_by_side_are_no_loop():
    polling, numbers = Polling(), count()
    laps = [polling.begin(PageRequest(f"/api?id={next(numbers)}", "data")) for _ in range(200)]
    assert {polling.judge(lap, None) for lap in laps} == {"read"}
