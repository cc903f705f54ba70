"""Run Scrapy as a user does: in a process of its own."""

import json
import os
import subprocess
import sys
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
UNTHROTTLED = {"DOWNLOAD_DELAY": 0, "CONCURRENT_REQUESTS_PER_DOMAIN": 4, "AUTOTHROTTLE_ENABLED": False}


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


class Project:
    """A folder to run commands in, with our settings, a store of its own and no delay."""

    def __init__(self, folder):
        self.folder = folder
        self.store = f"sqlite:///{folder}/store.db"
        self.feed = folder / "items.jsonl"
        self.environment = os.environ | {"PYTHONPATH": str(ROOT), "SCRAPY_SETTINGS_MODULE": "ajaxspider.settings"}

    def start(self, *arguments, **settings):
        pairs = {"AJAX_STORE": self.store, **UNTHROTTLED, **settings}.items()
        flags = [f"--set={name}={json.dumps(value) if isinstance(value, dict) else value}" for name, value in pairs]
        command = [sys.executable, "-m", "scrapy", *map(str, arguments), *flags]
        self.feed.unlink(missing_ok=True)
        with (self.folder / "out.txt").open("w") as out, (self.folder / "log.txt").open("w") as log:
            return subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=out, stderr=log)

    def finish(self, process, timeout=240):
        try:
            process.wait(timeout)
        finally:
            process.kill()
        lines = self.feed.read_bytes().splitlines() if self.feed.exists() else []
        out, log = ((self.folder / name).read_text(errors="replace") for name in ("out.txt", "log.txt"))
        return Run(process.returncode, out, log, [json.loads(line) for line in lines])

    def scrapy(self, *arguments, **settings):
        return self.finish(self.start(*arguments, **settings))

    def crawl(self, url, *arguments, **settings):
        return self.scrapy("crawl", "site", "-a", f"url={url}", "-O", self.feed, *arguments, **settings)

    def start_spider(self, source, *arguments, **settings):
        (self.folder / "spider.py").write_text(textwrap.dedent(source))
        return self.start("runspider", "spider.py", "-O", self.feed, *arguments, **settings)

    def run_spider(self, source, *arguments, **settings):
        return self.finish(self.start_spider(source, *arguments, **settings))
