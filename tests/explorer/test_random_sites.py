"""Random sites of nested pagers, tabs, menus, filters and folds must give all of their text, once.

The layouts are not made by Hypothesis, whose seeded examples change with its version and with our constants.
"""

import json
import os
from collections import Counter
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path
from random import Random

import pytest

from tests.support.running import Project
from tests.support.server import Server, page

pytestmark = pytest.mark.browser

SEEDS = range(int(os.environ.get("RANDOM_SITES", "20")))
PAGES = 3  # of each site, so that the later ones meet the lessons of the first
WIDGETS = Path(__file__).with_name("random_widgets.js").read_text()
STYLE = """<style>i {display: inline-block; width: 16px; height: 16px; cursor: pointer}
p {height: 20px; margin: 0}</style>"""
KINDS = ["pager", "tabs", "fold", "numbers", "more", "select", "menu", "filters"]
ROWS = ["{}", "Row {} has a few more words than a button would", "{} 查看", "Show {}", "{} more", "Next {}"]
SPIDER = """
import json, pathlib, scrapy

class Reader(scrapy.Spider):
    name = "reader"

    async def start(self):
        for url in json.loads(pathlib.Path("urls.json").read_text()):
            yield scrapy.Request(url, meta={"ajax": True})

    def parse(self, response):
        yield {"url": response.url, "index": response.state.index, "text": response.state.text}
"""


def widget(random, depth):
    kind = random.choice(KINDS)
    size = {"fold": 1, "filters": random.choice([4, 6])}.get(kind) or random.randint(2, 3)
    panes = [pane(random, depth if kind != "filters" else 0) for _ in range(size)]
    if kind == "pager" and random.random() < 0.3:
        panes[-1:-1] = [None] * random.randint(1, 2)
    if kind == "filters":
        panes = [each if random.random() < 0.7 else None for each in panes]
    looks = {"kind": kind, "wordless": random.random() < 0.5, "redrawn": random.random() < 0.5}
    return looks | {"size": len(panes), "panes": panes}


def pane(random, depth):
    """A pane has a few rows or a virtual list, and perhaps one more widget. None stands for an empty pane."""
    rows = 12 if random.random() < 0.05 else random.randint(1, 2)
    widgets = [widget(random, depth - 1)] if depth and random.random() < 0.4 else []
    return {"row": random.choice(ROWS), "rows": rows, "widgets": widgets}


def serve_pane(server, path, layout):
    """Return the words of the pane and of all those inside it."""
    if layout is None:
        server[f"/part/{path}"] = {"rows": ["Nothing here"], "widgets": []}
        return []
    words = ["w" + sha256(f"{path} {number}".encode()).hexdigest()[:7] for number in range(layout["rows"])]
    server[f"/part/{path}"] = {
        "rows": [layout["row"].format(word) for word in words],
        "long": len(words) > 2,
        "widgets": [each | {"panes": None} for each in layout["widgets"]],
    }
    for index, each in enumerate(layout["widgets"]):
        for number, inner in enumerate(each["panes"]):
            words = words + serve_pane(server, f"{path}/{index}-{number}", inner)
    return words


def serve_site(server, seed):
    """Return each page's address, layout and words."""
    random = Random(seed)
    server["/page/*"] = page("<main></main>", WIDGETS, STYLE)
    pages = []
    for number in range(PAGES):
        layout = pane(random, 0) | {"widgets": [widget(random, depth=2) for _ in range(random.randint(1, 2))]}
        pages.append((f"{server.url}/page/{number}", layout, serve_pane(server, str(number), layout)))
    return pages


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("random"))
    with ExitStack() as stack:
        sites = {seed: serve_site(stack.enter_context(Server()), seed) for seed in SEEDS}
        (project.folder / "urls.json").write_text(json.dumps([url for pages in sites.values() for url, *_ in pages]))
        # One at a time, so that each page meets the same lessons from those before it.
        run = project.run_spider(SPIDER, CONCURRENT_REQUESTS=1)
    assert run.code == 0, run.log
    texts = {(item["url"], item["index"]): item["text"] for item in run.items}  # a page may have been done again
    return sites, texts


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_site_gives_all_its_text_once(crawl, seed):
    sites, texts = crawl
    for url, layout, words in sites[seed]:
        counts = Counter(word for (own, _), text in texts.items() if own == url for word in text.split())
        assert [counts[word] for word in words] == [1] * len(words), layout
