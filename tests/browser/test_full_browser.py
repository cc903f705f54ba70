"""A Chromium that can open a window does more by itself than the headless shell, and none of it may show."""

import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.running import Project
from tests.support.server import Answer, Server, page

pytestmark = pytest.mark.browser

SPIDER = """
import scrapy

class One(scrapy.Spider):
    name = "one"
    ajax = True

    def __init__(self, url):
        self.start_urls = [url]

    def parse(self, response):
        yield {"text": response.state.text}
"""


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    # The browser keeps a socket there, whose path must be short.
    with Server() as server, tempfile.TemporaryDirectory() as temporary:
        sources = ("/forbidden", "/empty", "/missing", "file:///missing", "/data", "/feed", "/paper", "/words")
        server["/"] = page("<p>page-words</p>" + "".join(f"<iframe src={it}></iframe>" for it in sources))
        server["/robots.txt"] = Answer("User-agent: *\nDisallow: /forbidden", "text/plain")
        server["/empty"], server["/missing"] = Answer("", status=500), Answer("", status=404)
        server["/data"] = Answer('"data-words"', "application/json")
        server["/feed"] = Answer("<a>feed-words</a>", "text/xml")
        server["/paper"] = Answer("%PDF-1.4", "application/pdf")
        server["/words"] = page("<p>frame-words</p>")
        project = Project(tmp_path_factory.mktemp("full"))
        project.environment["TMPDIR"] = temporary
        options = {"executable_path": shutil.which("chromium")}
        run = project.run_spider(SPIDER, "-a", f"url={server.url}", PLAYWRIGHT_LAUNCH_OPTIONS=options)
        return SimpleNamespace(run=run, left=list(Path(temporary).iterdir()))


def test_its_own_pages_are_not_the_sites_text(crawled):
    assert crawled.run.text.split() == ["page-words", '"data-words"', "feed-words", "frame-words"], crawled.run.log


def test_it_leaves_no_temporary_folder(crawled):
    assert crawled.left == []
