"""Run Scrapy as a user does: in a process of its own."""

import json
import os
import re
import subprocess
import sys
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
UNTHROTTLED = {"DOWNLOAD_DELAY": 0, "CONCURRENT_REQUESTS_PER_DOMAIN": 4, "AUTOTHROTTLE_ENABLED": False}
OUT, LOG = "out.txt", "log.txt"
TIMEOUT = 240
IMPORTS_INTERNALS = re.compile(r"(from|import) ajaxspider\.")


def wait_until(condition, timeout=90):
    """Returns what the condition gave."""
    deadline = time.monotonic() + timeout
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


@dataclass
class Run:
    code: int
    out: str
    log: str
    items: list

    @property
    def text(self):
        return "\n".join(item.get("text") or "" for item in self.items)


def project_environment():
    return os.environ | {"PYTHONPATH": str(ROOT), "SCRAPY_SETTINGS_MODULE": "ajaxspider.settings"}


class Project:
    """A folder to run commands in, with our settings, a store of its own and no delay.

    ``start`` always starts a new interpreter. So do the methods that wait, unless ``forks`` can run the command.
    """

    forks = None  # conftest.py sets it. Benchmarks have none, since they measure the start-up too.

    def __init__(self, folder):
        self.folder = folder
        self.store = f"sqlite:///{folder}/store.db"
        self.feed = folder / "items.jsonl"
        self.environment = project_environment()

    def start(self, *arguments, **settings):
        command = [sys.executable, "-m", "scrapy", *self._arguments(arguments, settings)]
        self.feed.unlink(missing_ok=True)
        with (self.folder / OUT).open("w") as out, (self.folder / LOG).open("w") as log:
            return subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=out, stderr=log)

    def finish(self, process, timeout=TIMEOUT):
        try:
            process.wait(timeout)
        finally:
            process.kill()
        return self._result(process.returncode)

    def scrapy(self, *arguments, **settings):
        if not (self.forks and self.forks.can_run(self.environment)):
            return self.finish(self.start(*arguments, **settings))
        self.feed.unlink(missing_ok=True)
        streams = self.folder / OUT, self.folder / LOG
        code = self.forks.run(self._arguments(arguments, settings), self.environment, self.folder, *streams, TIMEOUT)
        return self._result(code)

    def crawl(self, url, *arguments, **settings):
        return self.scrapy("crawl", "site", "-a", f"url={url}", "-O", self.feed, *arguments, **settings)

    def start_spider(self, source, *arguments, **settings):
        return self.start(*self._runspider(source), *arguments, **settings)

    def run_spider(self, source, *arguments, **settings):
        # It may patch those modules, and in a fork the others would already have read what was there before.
        if IMPORTS_INTERNALS.search(source):
            return self.finish(self.start_spider(source, *arguments, **settings))
        return self.scrapy(*self._runspider(source), *arguments, **settings)

    def _runspider(self, source):
        (self.folder / "spider.py").write_text(textwrap.dedent(source))
        return "runspider", "spider.py", "-O", self.feed

    def _arguments(self, arguments, settings):
        pairs = {"AJAX_STORE": self.store, **UNTHROTTLED, **settings}.items()
        flags = [f"--set={name}={json.dumps(value) if isinstance(value, dict) else value}" for name, value in pairs]
        return [*map(str, arguments), *flags]

    def _result(self, code):
        lines = self.feed.read_bytes().splitlines() if self.feed.exists() else []
        out, log = ((self.folder / name).read_text(errors="replace") for name in (OUT, LOG))
        return Run(code, out, log, [json.loads(line) for line in lines])
