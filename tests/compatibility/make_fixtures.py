"""Has a release write the fixtures: python -m tests.compatibility.make_fixtures COMMIT FOLDER

It needs the git history, a browser and PostgreSQL. The tests need only what it wrote.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.compatibility.blog import CACHED, ONE_BY_ONE, QUEUED, SPIDER, serve_blog
from tests.support.databases import PostgreSQL
from tests.support.running import ROOT, Project
from tests.support.server import Server

INTERRUPTED = {"CLOSESPIDER_PAGECOUNT": 4, **ONE_BY_ONE}


def crawl(source, folder, **settings):
    folder.mkdir()
    project = Project(folder)
    project.environment["PYTHONPATH"] = str(source)
    with Server() as server:
        serve_blog(server, project)
        run = project.run_spider(SPIDER, **settings)
    assert run.code == 0 and "天涯的第二页" in run.text, run.log
    return folder


def make(commit, fixtures, scratch):
    source = scratch / "source"
    subprocess.run(["git", "archive", f"--output={scratch}/source.zip", commit, "ajaxspider"], cwd=ROOT, check=True)
    shutil.unpack_archive(scratch / "source.zip", source)
    lister = [sys.executable, Path(__file__).with_name("names.py")]
    (fixtures / "names.json").write_bytes(subprocess.check_output(lister, env={"PYTHONPATH": str(source)}))

    shutil.make_archive(fixtures / "sqlite", "zip", crawl(source, scratch / "sqlite", **INTERRUPTED), "store.db")
    shutil.make_archive(fixtures / "httpcache", "zip", crawl(source, scratch / "cache", **CACHED), ".scrapy/httpcache")
    shutil.make_archive(fixtures / "jobdir", "zip", crawl(source, scratch / "queue", **INTERRUPTED, **QUEUED), "jobdir")
    with PostgreSQL() as server:
        url = server.new_database()
        crawl(source, scratch / "postgresql", AJAX_STORE=url, **INTERRUPTED)
        dump = subprocess.check_output([server.programs / "pg_dump", "--inserts", "--no-owner", url], encoding="utf-8")
    # Comments, and commands that only psql knows.
    (fixtures / "postgresql.sql").write_text(re.sub(r"(?m)^(--.*|\\.*|)\n", "", dump), "utf-8")


if __name__ == "__main__":
    commit, folder = sys.argv[1], Path(sys.argv[2]).absolute()
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        make(commit, folder, Path(scratch))
