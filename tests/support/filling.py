"""Fill a store as a crawl would, without running one."""

import json
from datetime import UTC, datetime

import pytest
from scrapy.cmdline import execute
from scrapy.settings import Settings
from sqlalchemy import update

from ajaxspider.page.document import Document
from ajaxspider.page.http import PageReply
from ajaxspider.store import schema
from ajaxspider.store.crawls import begin_run, find_crawl
from ajaxspider.store.database import open_store, writing
from ajaxspider.store.pages import CHARACTERS, PageKey, PageState, PageWriter, Visit
from ajaxspider.store.records import Record, RecordWriter
from ajaxspider.store.snapshots import SnapshotWriter, dictionary_for, pack
from tests.support.running import Run

VISIT = {"title": "", "stop_reason": "exhausted", "status": 200, "detail": "", "engine": "chromium", "seconds": 0.5}
VISIT |= dict.fromkeys(("state_count", "actions", "requests", *CHARACTERS), 0)


def edge(source, target, label, times=1):
    return {"source": source, "target": target, "type": "click", "label": label, "selector": "a", "times": times}


class Stored:
    def __init__(self, url):
        self.url = url
        self.engine = open_store(url, create=True)
        self.begin_run()

    def begin_run(self, crawl="site"):
        with writing(self.engine) as connection:
            self.crawl_id = find_crawl(connection, crawl, "")
            begin_run(connection, self.crawl_id)
        self.writer = PageWriter(self.engine.name, self.crawl_id)

    def snapshot(self, url, *states, whole=True):
        """Of a page that is stored already."""
        with writing(self.engine) as connection:
            dictionary = dictionary_for(connection, url.split("/")[2], states[0])
            page = self.writer.find(connection, [PageKey(url)])[PageKey(url)].id
            packed = [(page, pack(states, 0, dictionary, datetime.now(UTC)))]
            SnapshotWriter(self.engine.name, self.crawl_id).write(connection, packed, {page} if whole else set())

    def served(self, url, html):
        """A page with its snapshot."""
        state = Document(url, PageReply(200, (("Content-Type", "text/html; charset=utf-8"),), html.encode())).state()
        self.page(url, state.text, title=state.title)
        self.snapshot(url, state)

    def page(self, url, *texts, edges=None, refusals=(), **columns):
        """A page with a state for each text, and by default a click on "next" between them."""
        if edges is None:
            edges = [edge(index, index + 1, "next") for index in range(len(texts) - 1)]
        visit = Visit(PageKey(url), VISIT | columns, edges, list(refusals), dict(enumerate(texts)), is_whole=True)
        states = [
            PageState(url, index, url, visit.columns["title"], text, [f'click "next" ×{index}'] if index else [])
            for index, text in enumerate(texts)
        ]
        with writing(self.engine) as connection:
            self.writer.write(connection, [visit], states)

    def record(self, type, key, **data):
        with writing(self.engine) as connection:
            RecordWriter(self.engine.name, self.crawl_id).write(connection, [Record(type, key, data)])

    def unvisited(self, url, fate, reason):
        row = {"key": url, "url": url, "host": url.split("/")[2], "fate": fate, "reason": reason, "priority": 0}
        with writing(self.engine) as connection:
            connection.execute(schema.clean_urls.insert().values(crawl_id=self.crawl_id, **row))

    def backdate(self, time):
        """Make everything so far look as if it had been crawled at that time."""
        with writing(self.engine) as connection:
            for table in (schema.pages, schema.states, schema.passages, schema.records):
                times = {name: time for name in ("first_seen", "changed_at", "last_seen") if name in table.c}
                connection.execute(update(table).values(times))


@pytest.fixture
def stored(tmp_path):
    filled = Stored(f"sqlite:///{tmp_path}/store.db")
    yield filled
    filled.engine.dispose()


@pytest.fixture
def each_store(empty_store):
    filled = Stored(empty_store)
    yield filled
    filled.engine.dispose()


@pytest.fixture
def command(capfd, tmp_path, monkeypatch):
    """Run a command that starts no crawler, through Scrapy's command line but in this process."""
    monkeypatch.chdir(tmp_path)

    def run(store, *arguments):
        settings = Settings({"COMMANDS_MODULE": "ajaxspider.commands", "AJAX_STORE": store})
        capfd.readouterr()
        with pytest.raises(SystemExit) as ending:
            execute(["scrapy", *map(str, arguments)], settings)
        return Run(ending.value.code, *capfd.readouterr(), items=[])

    return run


def json_rows(run):
    assert run.code == 0, run.log
    return [json.loads(line) for line in run.out.splitlines()]
