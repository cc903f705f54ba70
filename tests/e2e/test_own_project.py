"""The add-on in a project made by scrapy startproject."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.running import ROOT
from tests.support.server import page

SPIDER = """
import sys
import scrapy

class Comments(scrapy.Spider):
    name = "comments"

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        for text in response.css(".comment::text").getall():
            yield {"comment": text}

    def closed(self, reason):
        print("playwright" in sys.modules)
"""
PAGER = """
let number = 0;
const turn = next.onclick = async () => {
  const comments = await (await fetch('/comments?page=' + ++number)).json();
  list.innerHTML = comments.map(text => `<p class=comment>${text}</p>`).join('');
  next.disabled = number == 3;
};
turn();
"""


@pytest.mark.browser
def test_one_line_of_settings_and_a_flag_give_an_unchanged_spider_the_comments(tmp_path, server):
    server["/"] = page("<p class=comment>Served</p><div id=list></div><button id=next>Next</button>", PAGER)
    server["/comments"] = lambda seen: [f"Comment {seen.query['page']}{letter}" for letter in "ab"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SCRAPY")}

    def scrapy(*arguments):
        command = [sys.executable, "-m", "scrapy", *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=environment | {"PYTHONPATH": str(ROOT)}, capture_output=True)
        assert (done.returncode, b"ERROR" in done.stderr) == (0, False), done.stderr.decode()
        return done.stdout.decode()

    def crawl(*arguments):
        printed = scrapy("crawl", "comments", "-a", f"url={server.url}", "-O", "items.json", *arguments)
        return {item["comment"] for item in json.loads((tmp_path / "items.json").read_text())}, printed

    scrapy("startproject", "shop", ".")
    (tmp_path / "shop/spiders/comments.py").write_text(SPIDER)
    with (tmp_path / "shop/settings.py").open("a") as settings:
        settings.write('ADDONS = {"ajaxspider.Addon": 500}\nDOWNLOAD_DELAY = 0\n')

    comments, printed = crawl()
    assert (comments, printed.split()[0]) == ({"Served"}, "False")
    comments, _ = crawl("-a", "ajax=true")
    assert comments == {"Served", *(f"Comment {number}{letter}" for number in "123" for letter in "ab")}
