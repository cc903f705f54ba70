"""One crawl for all the tests of a module, each of which brings a small site of its own.

    @visits(page("<p>Hello"), ajax={"max_depth": 1})
    def test_hello(visit):
        assert visit.lines == ["Hello"]

Each site has its own port, so nothing that the explorer learns on one carries over to another.
"""

import json
from contextlib import ExitStack
from dataclasses import dataclass

import msgspec
import pytest

from ajaxspider.page.exploration import Exploration
from tests.support.server import Server

SPIDER = """
import json, pathlib
import msgspec, scrapy

class Visitor(scrapy.Spider):
    name = "visitor"

    async def start(self):
        for url, ajax in json.loads(pathlib.Path("visits.json").read_text()):
            yield scrapy.Request(url, meta={"ajax": ajax, "visit": url}, errback=self.failed)

    def parse(self, response):
        if response.state.index == 0:
            yield {"visit": response.meta["visit"], "exploration": msgspec.to_builtins(response.exploration)}

    def failed(self, failure):
        yield {"visit": failure.request.meta["visit"], "failure": failure.type.__name__}
"""


@dataclass(eq=False)
class Plan:
    routes: dict
    ajax: object
    path: str


def visits(answer, routes=None, ajax=True, path="/"):
    """``answer`` is that of the page to explore, and ``routes`` holds the site's other answers."""
    return pytest.mark.visits(Plan({"/": answer, **(routes or {})}, ajax, path))


@dataclass
class Visit:
    server: Server
    url: str
    log: list  # the lines that name this site
    exploration: Exploration | None = None
    failure: str | None = None  # the name of the error that the errback got

    @property
    def states(self):
        assert self.exploration, (self.failure, self.log)
        return self.exploration.states

    @property
    def lines(self):
        return [line for state in self.states for line in state.text.split("\n")]

    @property
    def stop_reason(self):
        return self.states[0].stop_reason

    @property
    def links(self):
        return {link.url.removeprefix(self.server.url) for state in self.states for link in state.links}

    @property
    def warnings(self):
        return [line for line in self.log if "WARNING:" in line]

    def starting(self, prefix):
        """The lines that start so, in the order in which they were found."""
        return [line for line in self.lines if line.startswith(prefix)]

    def asked(self, prefix="/api"):
        return [seen.target for seen in self.server.requests_to(prefix)]

    def outcome(self, label):
        return next(control.outcome for control in self.exploration.controls if control.event.label == label)


def plan_of(test):
    mark = test.get_closest_marker("visits")
    return mark and mark.args[0]


def visit_all(project, plans, settings, prelude):
    with ExitStack() as stack:
        servers = {plan: stack.enter_context(Server()) for plan in plans}
        for plan, server in servers.items():
            server.routes.update(plan.routes)
        requests = [(server.url + plan.path, plan.ajax) for plan, server in servers.items()]
        (project.folder / "visits.json").write_text(json.dumps(requests))
        run = project.run_spider(prelude + SPIDER, **settings)
    assert (run.code, "Traceback" in run.log) == (0, False), run.log
    items = {item["visit"]: item for item in run.items}
    found = {}
    for plan, server in servers.items():
        item = items[server.url + plan.path]
        log = [line for line in run.log.splitlines() if server.url in line]
        exploration = msgspec.convert(item.get("exploration"), Exploration | None)
        found[plan] = Visit(server, item["visit"], log, exploration, item.get("failure"))
    return found
