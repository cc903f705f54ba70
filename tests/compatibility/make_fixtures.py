"""Has a release write the fixtures: python -m tests.compatibility.make_fixtures COMMIT FOLDER

It needs the git history, a browser and PostgreSQL. The tests need only what it wrote.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.compatibility.blog import CACHED, ONE_BY_ONE, QUEUED, SPIDER, crawl_thread, serve_blog
from tests.support.databases import PostgreSQL
from tests.support.running import ROOT, Project
from tests.support.server import Server

INTERRUPTED = {"CLOSESPIDER_PAGECOUNT": 4, **ONE_BY_ONE}


def released(source, folder):
    folder.mkdir()
    project = Project(folder)
    project.environment["PYTHONPATH"] = str(source)
    return project


def crawl(source, folder, **settings):
    project = released(source, folder)
    with Server() as server:
        serve_blog(server, project)
        run = project.run_spider(SPIDER, **settings)
    assert run.code == 0 and "天涯的第二页" in run.text, run.log
    return folder


def find_posts(source, folder, **settings):
    with Server() as server:
        run = crawl_thread(server, released(source, folder), **settings)
    assert run.code == 0 and any("author" in item for item in run.items), run.log
    return folder


def make(commit, fixtures, scratch):
    source = scratch / "source"
    subprocess.run(["git", "archive", f"--output={scratch}/source.zip", commit, "ajaxspider"], cwd=ROOT, check=True)
    shutil.unpack_archive(scratch / "source.zip", source)
    lister = [sys.executable, Path(__file__).with_name("names.py")]
    (fixtures / "names.json").write_bytes(subprocess.check_output(lister, env={"PYTHONPATH": str(source)}))

    shutil.make_archive(fixtures / "httpcache", "zip", crawl(source, scratch / "cache", **CACHED), ".scrapy/httpcache")
    shutil.make_archive(fixtures / "jobdir", "zip", crawl(source, scratch / "queue", **INTERRUPTED, **QUEUED), "jobdir")
    with PostgreSQL() as server:
        for prefix, fill, settings in (("", crawl, INTERRUPTED), ("posts-", find_posts, {})):
            folder = fill(source, scratch / f"{prefix}sqlite", **settings)
            shutil.make_archive(fixtures / f"{prefix}sqlite", "zip", folder, "store.db")
            url = server.new_database()
            fill(source, scratch / f"{prefix}postgresql", AJAX_STORE=url, **settings)
            dump = subprocess.check_output([server.programs / "pg_dump", "--inserts", "--no-owner", url]).decode()
            # Comments, and commands that only psql knows.
            (fixtures / f"{prefix}postgresql.sql").write_text(re.sub(r"(?m)^(--.*|\\.*|)\n", "", dump), "utf-8")


if __name__ == "__main__":
    commit, folder = sys.argv[1], Path(sys.argv[2]).absolute()
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        make(commit, folder, Path(scratch))
