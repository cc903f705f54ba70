"""Starting Chromium on other people's machines. Snap and Windows are simulated."""

from contextlib import suppress

import psutil
import pytest

from ajaxspider.browser.executables import candidates
from tests.browser.test_recovery import is_alive
from tests.support.server import page

SPIDER = """
import scrapy
from scrapy_playwright.page import PageMethod

class One(scrapy.Spider):
    name = "one"
    ajax = True

    async def start(self):
        methods = [PageMethod("evaluate", "document.body.append('method-words')")] if hasattr(self, "methods") else []
        yield scrapy.Request(self.url, meta={"playwright_page_methods": methods})

    def parse(self, response):
        yield {"text": response.state.text}
"""
# Scrapy's event loop there cannot start a process.
WINDOWS = """
import asyncio, platform

async def refuse(*args, **kwargs):
    raise NotImplementedError

platform.system = lambda: "Windows"
asyncio.get_event_loop().subprocess_exec = refuse
"""
NO_CONNECTION = """
from ajaxspider.browser.cdp import SocketConnection
from ajaxspider.errors import BrowserCrashed

async def fail(*args):
    raise BrowserCrashed("cannot connect to the browser")

SocketConnection.open = fail
"""
PAGE = page("<p id=out></p>", "fetch('/api').then(reply => reply.text()).then(text => out.textContent = text)")


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)


@pytest.fixture
def chromium():
    return candidates(None, headless=True)[0]


@pytest.fixture
def crawl(project, server):
    server["/"], server["/api"] = PAGE, "script-words"

    def run(*arguments, prelude="", **settings):
        return project.run_spider(prelude + SPIDER, "-a", f"url={server.url}", *arguments, **settings)

    return run


def test_programs_are_tried_from_the_best_to_the_worst(tmp_path, monkeypatch):
    names = ["bin/chromium-headless-shell", "bin/google-chrome", "downloads/chromium-1200/linux/chrome"]
    programs = [program(tmp_path / name, "") for name in (*names, "snap/bin/chromium")]
    monkeypatch.setenv("PATH", f"{tmp_path}/snap/bin:{tmp_path}/bin")
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", f"{tmp_path}/downloads")

    def found(channel, headless):
        return [path for path in candidates(channel, headless) if path in programs]

    assert (found(None, True), found(None, False), found("chrome", True)) == (programs, programs[1:], programs[1:2])


@pytest.mark.browser
def test_a_stub_is_passed_over_for_a_snap_with_a_private_tmp(project, crawl, chromium, tmp_path):
    program(tmp_path / "bin/chromium-headless-shell", "echo 'This command requires the snap' >&2; exit 1")
    program(tmp_path / "snap/bin/chromium", f'exec {chromium} "$@" --user-data-dir={tmp_path}/private')
    project.environment |= {"PATH": f"{tmp_path}/bin:{tmp_path}/snap/bin", "HOME": str(tmp_path)}
    run = crawl()
    assert (run.code, run.text, (tmp_path / "private").exists()) == (0, "script-words", True), run.log


@pytest.mark.parametrize(
    ("script", "cause"),
    [("echo 'libnss3.so is missing' >&2; exit 127", "libnss3.so is missing"), ("exec sleep 600", "within 1 s")],
)
def test_a_browser_that_never_starts_is_one_line_and_is_not_left_behind(crawl, tmp_path, script, cause):
    path = program(tmp_path / "browser", f"echo $$ >> {tmp_path}/pids; {script}")
    run = crawl(PLAYWRIGHT_LAUNCH_OPTIONS={"executable_path": path, "timeout": 1000})
    (error,) = [line for line in run.log.splitlines() if "ERROR:" in line]
    (pid,) = (tmp_path / "pids").read_text().split()
    assert (run.code, cause in error, "Traceback" in run.log, psutil.pid_exists(int(pid))) == (1, True, False, False)


@pytest.mark.browser
def test_a_browser_that_cannot_be_connected_to_is_ended(project, chromium, server, tmp_path):
    server["/"] = PAGE
    path = program(tmp_path / "browser", f'echo $$ > {tmp_path}/pid; exec {chromium} "$@"')
    watching = f"""
    def closed(self, reason):
        import pathlib, psutil
        pid = int(pathlib.Path("{tmp_path}/pid").read_text())
        print("running" if psutil.pid_exists(pid) and psutil.Process(pid).status() != "zombie" else "ended")
"""
    run = project.run_spider(
        WINDOWS + NO_CONNECTION + SPIDER + watching,
        *("-a", f"url={server.url}"),
        PLAYWRIGHT_LAUNCH_OPTIONS={"executable_path": path},
    )
    assert (run.code, run.out.strip(), "cannot connect" in run.log) == (1, "ended", True), run.log


@pytest.mark.browser
def test_where_the_sandbox_cannot_run_pages_run_without_it(crawl, chromium, tmp_path):
    script = f'case "$*" in *--no-sandbox*) exec {chromium} "$@";; esac; echo "No usable sandbox!" >&2'
    options = {"executable_path": program(tmp_path / "browser", script), "chromium_sandbox": True}
    run = crawl(PLAYWRIGHT_LAUNCH_OPTIONS=options)
    assert (run.text, "sandbox cannot run" in run.log) == ("script-words", True)


@pytest.mark.browser
def test_on_windows_pages_and_page_methods_run(project, crawl):
    project.forks = None  # so that what a crawl imports sees Windows too
    run = crawl("-a", "methods=1", prelude=WINDOWS)
    assert (run.code, run.text.split(), "Traceback" in run.log) == (0, ["script-words", "method-words"], False), run.log


@pytest.mark.browser
@pytest.mark.parametrize("arguments", [(), ("-a", "methods=1")], ids=["plain", "page methods"])
def test_no_process_of_a_crawl_listens_on_a_port(project, server, arguments):
    ports, family = [], []

    def answer(seen):
        family.extend([psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)])
        for member in family:
            with suppress(psutil.NoSuchProcess):
                ports.extend(it.laddr for it in member.net_connections() if it.status == psutil.CONN_LISTEN)
        return "script-words"

    server["/"], server["/api"] = PAGE, answer
    process = project.start_spider(SPIDER, "-a", f"url={server.url}", *arguments, TELNETCONSOLE_ENABLED=False)
    run = project.finish(process)
    assert ("script-words" in run.text, len(family) > 2, ports) == (True, True, []), run.log
    assert not [member for member in family if is_alive(member)]
