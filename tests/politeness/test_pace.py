"""The loop's clock is virtual, so these tests measure no real time."""

import asyncio
from contextlib import contextmanager

import pytest

from ajaxspider.politeness import pace
from ajaxspider.politeness.pace import Pacer, Stopping, retry_after


@pytest.fixture
def run(monkeypatch):
    loop = asyncio.SelectorEventLoop()
    now = 0.0

    def skip_ahead(seconds):
        nonlocal now
        assert seconds is not None, "deadlock"
        now += seconds
        return []

    monkeypatch.setattr(loop, "time", lambda: now)
    monkeypatch.setattr(loop._selector, "select", skip_ahead)
    monkeypatch.setattr(pace, "monotonic", loop.time)

    async def together(coroutines):
        return await asyncio.gather(*coroutines, return_exceptions=True)

    yield lambda *coroutines: loop.run_until_complete(together(coroutines))
    loop.close()


async def request(pacer, *, at=0, delay=None, concurrency=8, connecting=0, lasting=0, host="a", **options):
    """Returns the moment at which it left."""
    await asyncio.sleep(at)
    with await pacer.turn(host, concurrency, None if delay is None else lambda: delay, **options) as turn:
        await asyncio.sleep(connecting)
        turn.left()
        left = pace.monotonic()
        await asyncio.sleep(lasting)
    return left


def test_requests_leave_in_order_a_delay_apart_and_hosts_do_not_wait_for_each_other(run):
    pacer = Pacer()
    assert run(*(request(pacer, delay=2, host=host, lasting=9) for host in "aaab")) == [0, 2, 4, 0]


def test_the_delay_runs_from_the_moment_a_request_really_left(run):
    pacer = Pacer()
    assert run(request(pacer, delay=1, connecting=3), request(pacer, delay=1)) == [3, 4]


def test_a_request_that_cannot_connect_holds_the_next_up_for_a_while_only(run):
    pacer = Pacer()
    assert run(request(pacer, delay=1, connecting=180), request(pacer, delay=1))[1] == pace.MAX_CONNECT_WAIT + 1


def test_assets_skip_the_delay_but_count_for_concurrency(run):
    pacer = Pacer()
    page = request(pacer, delay=10, concurrency=2, lasting=5)
    assert run(page, *(request(pacer, concurrency=2, lasting=2) for _ in range(3))) == [0, 0, 2, 4]


def test_requests_that_scrapy_has_spaced_are_not_delayed_again(run):
    pacer = Pacer()
    plain = [request(pacer, at=at, delay=1.5, spaced=0.5) for at in (0, 0.5, 1)]
    late = request(pacer, at=2, delay=1.5, spaced=0.5)
    assert run(*plain, request(pacer, at=1.25, delay=1.5), late) == [0, 0.5, 1, 2.5, 4]


def test_a_pause_holds_every_request_even_one_that_was_already_waiting(run):
    pacer = Pacer()

    async def pause():
        await asyncio.sleep(1)
        pacer.pause("a", 7)

    requests = request(pacer, concurrency=1, lasting=2), request(pacer, concurrency=1), request(pacer, at=3, delay=0)
    assert run(pause(), *requests)[1:] == [0, 8, 8]


@pytest.mark.parametrize("delay", [None, 1])
@pytest.mark.parametrize("patience", [0.5, 2, 3])
def test_a_cancelled_request_gives_its_place_back(run, delay, patience):
    pacer = Pacer()
    first = request(pacer, delay=delay, concurrency=1, lasting=3)
    impatient = asyncio.wait_for(request(pacer, at=0.25, delay=delay, concurrency=1, lasting=50), patience)
    _, error, last = run(first, impatient, request(pacer, at=0.75, delay=delay, concurrency=1))
    assert isinstance(error, TimeoutError)
    assert 3 <= last <= 4


def test_only_real_waits_stop_the_clock_of_a_page(run):
    pacer, waits = Pacer(), []

    @contextmanager
    def waiting():
        began = pace.monotonic()
        yield
        waits.append(pace.monotonic() - began)

    run(*(request(pacer, delay=0, concurrency=1, lasting=2, waiting=waiting) for _ in range(2)))
    assert waits == [2]


def test_other_workers_are_asked(run):
    pacer, asked = Pacer(), []

    async def book(host, delay):
        asked.append((host, delay))
        return 5

    pacer.shared = book
    assert run(request(pacer, delay=2), request(pacer)) == [5, 0]
    assert asked == [("a", 2)]


def test_stopping_ends_long_waits(run):
    pacer = Pacer()
    pacer.pause("a", 600)

    async def stop():
        await asyncio.sleep(1)
        pacer.stop()

    assert [type(result) for result in run(request(pacer), request(pacer, delay=1), stop())[:2]] == [Stopping] * 2
    assert pace.monotonic() == 1


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("5", 5), ("-1", 0), ("soon", 0), ("nan", 0), ("9" * 400, 3600), ("Wed, 21 Oct 2015 07:28:30 GMT", 30)],
)
def test_retry_after(value, seconds):
    assert retry_after(value, "Wed, 21 Oct 2015 07:28:00 GMT") == seconds
