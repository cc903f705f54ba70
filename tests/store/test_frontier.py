"""The CleanURLs table, leases and host queues, without Scrapy."""

from contextlib import ExitStack

import pytest

from ajaxspider.crawl.frontier.host_queues import HostQueues
from ajaxspider.errors import AjaxError
from ajaxspider.store.claims import Wish
from ajaxspider.store.crawls import find_crawl
from ajaxspider.store.database import writing
from ajaxspider.store.frontier import LOST, REFUSED, Changes, Frontier, Outcome
from ajaxspider.store.workers import book_turn
from tests.support.databases import opened, query

pytest_plugins = ["tests.support.databases"]

DEATHS = {
    "its process has ended": "process_started = process_started - 100",
    "its lease has run out": "machine = 'elsewhere', lease_ends = 0",
}


class Worker:
    def __init__(self, engine, mode="resume", name="site", unpark=False):
        self.engine = engine
        with writing(engine) as connection:
            self.frontier = Frontier(engine.name, find_crawl(connection, name, ""))
            self.entry = self.frontier.join(connection, mode, unpark)

    def do(self, action, *arguments):
        with writing(self.engine) as connection:
            return getattr(self.frontier, action)(connection, *arguments)

    def add(self, *keys, priority=0):
        """A key's first letter is its host."""
        row = {"priority": priority, "request": "{}", "fate": "waiting", "reason": ""}
        self.do("exchange", Changes([row | {"key": key, "url": key, "host": key[0]} for key in keys]), None)

    def claim(self, quota, hosts=10, **wish):
        return [claim.key for claim in self.do("exchange", Changes(), Wish(hosts, quota, **wish)).claims]

    def settle(self, **fates):
        return self.do(
            "exchange", Changes(settled={key: Outcome(*fate.split(":")) for key, fate in fates.items()}), None
        )


@pytest.fixture
def engine(empty_store):
    with opened(empty_store) as engine:
        yield engine


@pytest.fixture
def shared(postgresql):
    with opened(postgresql.new_database()) as engine:
        yield engine


def test_claims_go_by_host_then_priority_then_age(engine):
    worker = Worker(engine)
    worker.add("a1", "a2", "a3", "b1", "c1", "c2")
    worker.add("a4", "a1", priority=5)
    assert worker.claim(1, hosts=2) == ["b1", "a4"]
    assert worker.claim(1, hosts=2) == ["c1"]
    assert worker.claim(1, budget=4, stocked={"c"}) == ["a1", "a2", "a3"]
    assert worker.claim(5) == ["c2"]
    assert worker.claim(5) == []


@pytest.mark.parametrize("death", DEATHS)
def test_a_dead_workers_urls_are_resumed(engine, empty_store, death):
    first = Worker(engine)
    first.add("a1", "a2", "a3")
    first.claim(2)
    first.settle(a1="done")
    query(empty_store, f"UPDATE workers SET {DEATHS[death]}")
    second = Worker(engine)
    second.add("a1")
    assert (second.entry, second.claim(9)) == ("resumed", ["a2", "a3"])


def test_runs_end_begin_and_retry(engine):
    worker = Worker(engine)
    worker.add("a1", "a2", "a3", "a4")
    worker.claim(9)
    worker.settle(a1="done", a2="failed:HTTP 500", a3="incomplete:timeout", a4="dropped:robots")
    fates = {"waiting": 0, "done": 1, "incomplete": 1, "failed": 1, "dropped": 1, "parked": 0}
    assert worker.do("count_fates") == fates
    worker.do("leave", True)

    retry = Worker(engine, "retry")
    assert (retry.entry, retry.frontier.run, retry.claim(9)) == ("resumed", 1, ["a2", "a3"])
    retry.settle(a2="done", a3="done")
    retry.do("leave", True)

    again = Worker(engine)
    again.add("a1")
    assert (again.entry, again.frontier.run, again.claim(9)) == ("began", 2, ["a1"])
    again.do("leave", False)

    forced = Worker(engine, "new")
    assert (forced.entry, forced.frontier.run, forced.claim(9)) == ("began", 3, [])


def test_a_request_that_was_lost_is_taken_up_when_it_is_offered_again(engine):
    worker = Worker(engine)
    worker.add("a1", "a2", "a3")
    worker.claim(2)
    worker.settle(a1=f"failed:{LOST}", a2="done")
    assert worker.do("exchange", Changes(wanted=["a1", "a2", "a3"]), None).granted == {"a1", "a3"}


def test_a_file_takes_one_worker_for_each_crawl(tmp_path):
    with opened(f"sqlite:///{tmp_path}/store.db") as engine:
        Worker(engine)
        assert Worker(engine, name="another").entry == "began"
        with pytest.raises(AjaxError, match="already running"):
            Worker(engine)


@pytest.mark.services
def test_workers_skip_each_others_claims_and_the_last_one_ends_the_run(shared):
    first, second = Worker(shared), Worker(shared, "new")
    assert second.entry == "joined"
    first.add("a1", "a2")
    with ExitStack() as uncommitted:
        first.frontier.exchange(uncommitted.enter_context(writing(shared)), Changes(), Wish(9, 1))
        assert second.claim(9) == ["a2"]
    assert second.settle(a2="done").others_busy
    assert not first.settle(a1="done").others_busy
    first.do("leave", True)
    third = Worker(shared)
    assert third.entry == "joined"
    second.do("leave", True)
    third.do("leave", True)
    assert Worker(shared).entry == "began"


@pytest.mark.services
def test_a_renewed_lease_holds_and_one_that_ran_out_is_taken_over(shared):
    def age_leases():
        with shared.begin() as connection:
            connection.exec_driver_sql("UPDATE workers SET lease_ends = 0")

    slow, other = Worker(shared), Worker(shared)
    slow.add("a1")
    slow.claim(1)
    with shared.begin() as connection:
        connection.exec_driver_sql(f"UPDATE workers SET lease_ends = 0 WHERE id = {slow.frontier.worker.id}")
    slow.do("keep_alive")
    other.do("keep_alive")
    assert other.claim(1) == []
    age_leases()
    other.do("keep_alive")
    assert other.claim(1) == ["a1"]
    slow.do("keep_alive")
    assert slow.settle(a1="done").others_busy


@pytest.mark.services
def test_turns_at_a_host_are_a_delay_apart(shared):
    waits = [book_turn(shared, host, 1000) for host in ("a", "a", "b", "a")]
    assert [round(wait, -3) for wait in waits] == [0, 1000, 0, 2000]


def test_a_busy_host_leaves_room_for_the_others():
    queues = HostQueues(lambda host: 2)
    for number in range(4):
        queues.push("slow", number, f"slow{number}")
    assert [queues.pop() for _ in range(3)] == ["slow3", "slow2", None]
    queues.push("fast", -9, "fast")
    queues.release("slow")
    assert [queues.pop() for _ in range(3)] == ["fast", "slow1", None]


def test_rows_with_one_tag_are_revised_together(engine):
    worker = Worker(engine)
    worker.add("a1", "a2", "a3", "a4")
    worker.claim(9)
    worker.settle(a1="done::shortcut", a2="done::shortcut", a3="done::text", a4="done")
    revised = [("shortcut", Outcome("waiting")), ("text", Outcome("incomplete", "blocked"))]
    answer = worker.do("exchange", Changes(revised=revised), Wish(9, 9))
    assert [(claim.key, claim.tag) for claim in answer.claims] == [("a1", "shortcut"), ("a2", "shortcut")]
    assert worker.do("count_fates")["incomplete"] == 1


def test_a_run_that_was_shut_out_is_resumed_and_parked_urls_wait_for_the_switch(engine):
    worker = Worker(engine)
    worker.add("a1", "a2", "a3")
    worker.claim(9)
    worker.settle(a1=f"incomplete:blocked:{REFUSED}", a2="parked:/*?sort", a3="parked:/*?sort")
    assert worker.do("count_parked") == [("/*?sort", 2, "a2")]
    worker.do("leave", True)

    worker = Worker(engine)
    assert (worker.entry, worker.claim(9)) == ("resumed", ["a1"])
    worker.settle(a1="done")
    worker.do("leave", True)

    worker = Worker(engine, unpark=True)
    assert (worker.entry, worker.claim(9)) == ("resumed", ["a2", "a3"])
