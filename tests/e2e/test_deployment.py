"""Scrapyd, the wheel and a git install, each from a clean copy of the project."""

import csv
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
import tomllib
import zipfile
from contextlib import suppress
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest

from ajaxspider.demo.netease import Netease
from ajaxspider.demo.server import Replica
from ajaxspider.demo.tianya import Tianya
from ajaxspider.settings import USER_AGENT
from tests.support.running import ROOT
from tests.support.server import page
from tests.support.stored import records, rows

BARE = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "SCRAPY_SETTINGS_MODULE")}
PACKAGED = ["pyproject.toml", "setup.py", "requirements.txt", "scrapy.cfg", "README.md", "LICENSE"]


def environment(folder):
    return BARE | {"XDG_DATA_HOME": str(folder / "data")}


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, env=environment(cwd), capture_output=True, text=True, timeout=200)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def until(condition):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        with suppress(OSError):
            if condition():
                return
        time.sleep(0.1)
    pytest.fail("Gave up waiting")


def missing_from(archive, source):
    wanted = {path.relative_to(source).as_posix() for path in (source / "ajaxspider").rglob("*") if path.is_file()}
    return {name for name in wanted if "__pycache__" not in name} - set(zipfile.ZipFile(archive).namelist())


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    shutil.copytree(ROOT / "ajaxspider", folder / "ajaxspider", ignore=shutil.ignore_patterns("__pycache__"))
    for name in PACKAGED:
        shutil.copy(ROOT / name, folder)
    return folder


class Scrapyd:
    def __init__(self, folder):
        self.folder, self.project = folder, "ajaxspider"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"

    def ask(self, service, **form):
        data = urlencode(form | {"project": self.project}, doseq=True)
        with urlopen(f"{self.url}{service}.json?{data}", data=None if service.startswith("list") else b"") as response:
            return json.load(response)

    def schedule(self, spider, **form):
        return self.ask("schedule", spider=spider, **form)["jobid"]

    def log_when_done(self, job):
        until(lambda: job in [finished["id"] for finished in self.ask("listjobs")["finished"]])
        return next(self.folder.rglob(f"{job}.log")).read_text()


@pytest.fixture
def scrapyd(tmp_path):
    service = Scrapyd(tmp_path / "server")
    service.folder.mkdir()
    (service.folder / "scrapyd.conf").write_text(
        f"[scrapyd]\nhttp_port = {service.port}\npoll_interval = 0.2\nitems_dir = items\n"
    )
    with subprocess.Popen(
        [sys.executable, "-m", "scrapyd"], cwd=service.folder, env=environment(service.folder)
    ) as process:
        try:
            until(lambda: urlopen(service.url).close() is None)
            yield service
        finally:
            process.terminate()


@pytest.mark.services
@pytest.mark.browser
def test_scrapyd_runs_spiders_and_tasks_from_the_egg_and_resumes_after_cancel(source, scrapyd):
    # Under a name that only the egg has, so that an installed copy cannot stand in for it.
    (source / "ajaxspider/tasks/netease_task.toml").rename(source / "ajaxspider/tasks/deployed.toml")
    (source / "scrapy.cfg").write_text((ROOT / "scrapy.cfg").read_text().replace("http://localhost:6800/", scrapyd.url))
    run(sys.executable, "-m", "scrapyd_client.deploy", cwd=source)
    assert missing_from(next(scrapyd.folder.rglob("*.egg")), source) == set()
    assert scrapyd.ask("listspiders")["spiders"] == ["deployed", "netease_comments", "site", "tianya_blog"]

    news = Netease(articles=2)
    with Replica(news) as replica:
        task = scrapyd.schedule("deployed", url=replica.url, setting="DOWNLOAD_DELAY=0")
        slow = scrapyd.schedule("tianya_blog", ajax="off", setting="DOWNLOAD_DELAY=0.2")
        task_log = scrapyd.log_when_done(task)
    store = scrapyd.folder / "data/ajaxspider/ajaxspider.db"
    assert str(store) in task_log
    assert sorted((comment["id"], comment["text"]) for comment in records(store, "comment")) == sorted(
        (key, comment["content"]) for article in news.articles.values() for key, comment in article.comments.items()
    )
    assert (len(records(store, "article")), replica.writes) == (2, [])
    check_the_ways_out(scrapyd, task, task_log)

    until(lambda: records(store, "PostItem"))
    assert scrapyd.ask("cancel", job=slow)["prevstate"] == "running"
    assert "ERROR" not in scrapyd.log_when_done(slow)
    visits = "SELECT pages.id, last_seen FROM pages WHERE url LIKE '%8301/blogger/blog_main%'"
    before = rows(store, visits)
    assert before
    assert len(records(store, "PostItem")) < len(Tianya().posts)
    assert "ERROR" not in scrapyd.log_when_done(scrapyd.schedule("tianya_blog", ajax="off"))
    assert sorted(post["post_id"] for post in records(store, "PostItem")) == sorted(Tianya().posts)
    assert set(before) <= set(rows(store, visits)), "finished pages were crawled again"


@pytest.mark.services
@pytest.mark.browser
def test_a_users_own_project_deploys_with_its_tasks_as_the_manual_says(scrapyd, tmp_path, server):
    section = (ROOT / "docs/how-to/deployment.md").read_text().partition("### Your own project")[2]
    settings, setup = re.findall(r"```python\n(.*?)```", section, re.DOTALL)[:2]
    run(sys.executable, "-m", "scrapy", "startproject", "myproject", cwd=tmp_path)
    folder, scrapyd.project = tmp_path / "myproject", "myproject"
    with (folder / "myproject/settings.py").open("a") as file:
        file.write(settings.replace("~", str(tmp_path)))
    (folder / "setup.py").write_text(setup)
    config = (folder / "scrapy.cfg").read_text()
    (folder / "scrapy.cfg").write_text(config.replace("#url = http://localhost:6800/", f"url = {scrapyd.url}"))
    (folder / "tasks").mkdir()
    (folder / "tasks/notes.toml").write_text("start_file = 'urls.txt'")
    (folder / "tasks/urls.txt").write_text(server.url)
    server["/"] = page("<button onclick=\"this.outerHTML = '<p>behind' + ' a click</p>'\">More</button>")
    run(sys.executable, "-m", "scrapyd_client.deploy", cwd=folder)
    shutil.rmtree(folder)
    assert scrapyd.ask("listspiders")["spiders"] == ["notes"]
    assert "ERROR" not in scrapyd.log_when_done(scrapyd.schedule("notes"))
    store = f"AJAX_STORE=sqlite:///{tmp_path}/crawls/myproject.db"
    assert "behind a click" in run(sys.executable, "-m", "ajaxspider", "export", "-s", store, cwd=tmp_path)


def check_the_ways_out(scrapyd, job, log):
    with urlopen(f"{scrapyd.url}items/ajaxspider/deployed/{job}.jl") as items:
        assert any("text" in json.loads(line) for line in items)
    (command,) = re.findall(r"(?m)^  Next +(PYTHONPATH=.*\.egg .*)", log)
    run("sh", "-c", command, cwd=scrapyd.folder)
    assert list(scrapyd.folder.glob("*.html"))
    exported = run("sh", "-c", command.replace(" report", " export --type article"), cwd=scrapyd.folder)
    assert len(exported.splitlines()) == 2


FARES = "<table><tr><th>Pier<th>Fare<tr><td>North<td>1.50<tr><td>South<td>2.50<tr><td>East<td>3.50</table>"


def check_the_tables(*command, cwd):
    run(*command, "export", "--tables", "-o", "tables", cwd=cwd)
    [table] = (cwd / "tables").glob("*.csv")
    with table.open(encoding="utf-8-sig") as lines:
        assert {it["Pier"]: it["Fare"] for it in csv.DictReader(lines)} == {
            "North": "1.5",
            "South": "2.5",
            "East": "3.5",
        }


def install(requirement, folder):
    """A new environment that borrows the dependencies of this one, so that nothing is downloaded."""
    run(sys.executable, "-m", "venv", "--without-pip", folder, cwd=folder.parent)
    (next(folder.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--no-compile")
    run(folder / "bin/python", "-m", "pip", "install", *offline, requirement, cwd=folder)
    return folder / "bin"


@pytest.mark.services
@pytest.mark.browser
def test_the_wheel_works_with_no_project(source, tmp_path, server):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)
    (wheel,) = source.glob("dist/*.whl")
    assert missing_from(wheel, source) == set()
    assert any(name.endswith("/LICENSE") for name in zipfile.ZipFile(wheel).namelist())
    programs = install(wheel, tmp_path / "env")
    server["/"] = page(FARES + "<button onclick=\"this.outerHTML = '<p>behind' + ' a click</p>'\">More</button>")
    run(programs / "ajaxspider", "crawl", "site", "-a", f"url={server.url}", "-O", "out.jsonl", cwd=tmp_path)
    assert "behind a click" in (tmp_path / "out.jsonl").read_text()
    check_the_tables(programs / "ajaxspider", cwd=tmp_path)


@pytest.mark.services
def test_a_git_install_adds_our_commands_to_another_project(source, tmp_path, server):
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for step in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        run(*git, *step, cwd=source)
    scrapy = (install(f"git+{source.as_uri()}", tmp_path / "env") / "python", "-m", "scrapy")
    other = tmp_path / "other"
    run(*scrapy, "startproject", "other", cwd=tmp_path)
    listed = {line.split()[0] for line in run(*scrapy, cwd=other).splitlines() if line.strip()}
    assert {"search", "export", "report", "status", "explore", "demo", "crawlmany"} <= listed
    run(*scrapy, "genspider", "-t", "crawl", "stock", "a.example", cwd=other)
    assert "CrawlSpider" in (other / "other/spiders/stock.py").read_text()
    server["/"] = page(f"<h1>Hello</h1>{FARES}")
    run(*scrapy, "genspider", "-t", "ajax", "mine", server.url, cwd=other)
    run(
        *scrapy,
        "crawl",
        "mine",
        "-a",
        "ajax=off",
        "-s",
        "DOWNLOAD_DELAY=0",
        "-s",
        "AJAX_STORE=sqlite:///a.db",
        cwd=other,
    )
    assert records(other / "a.db", "Heading") == [{"url": f"{server.url}/", "text": "Hello"}]
    ours = (scrapy[0], "-m", "ajaxspider")
    run(*ours, "crawl", "site", "-a", f"url={server.url}", "-a", "ajax=off", "-s", "DOWNLOAD_DELAY=0", cwd=tmp_path)
    check_the_tables(*ours, cwd=tmp_path)


def test_every_command_has_an_entry_point_and_requirements_have_one_home():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    modules = (ROOT / "ajaxspider/commands").glob("*.py")
    commands = {module.stem for module in modules if "\nclass Command(" in module.read_text()}
    assert project["project"]["entry-points"]["scrapy.commands"] == {
        name: f"ajaxspider.commands.{name}:Command" for name in commands
    }
    assert project["tool"]["setuptools"]["dynamic"]["dependencies"] == {"file": ["requirements.txt"]}


def test_the_changelog_and_the_user_agent_name_the_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert re.search(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)[1] == version
    assert USER_AGENT.startswith(f"ajaxspider/{version.rpartition('.')[0]} ")
