"""Over random histories of a site, with failures and kills, an update loses nothing and reports just what is new."""

import json
import random
import re
from itertools import count

import pytest

from tests.e2e.test_watching import UPDATE, validated
from tests.support.running import wait_until
from tests.support.server import Answer

PER_PAGE = 4
WORD = re.compile(r"w\d+x")


class Blog:
    """Stories, the newest first. The list holds only the latest twelve, and each story has its remarks."""

    def __init__(self, server, seed):
        self.random, self.numbers, self.stories, self.failing = random.Random(seed), count(), {}, set()
        answer = validated(self.page)
        server["/*"] = lambda seen: Answer(status=500) if seen.target in self.failing else answer(seen)
        server["/robots.txt"] = Answer(status=404)
        for _ in range(10):
            self.publish()

    def word(self):
        return f"w{next(self.numbers)}x"

    def publish(self):
        self.stories = {f"/story/{len(self.stories)}": [self.word()]} | self.stories

    def change(self):
        for _ in range(self.random.randrange(3)):
            self.publish()
        for remarks in self.random.sample(list(self.stories.values()), 4):
            place = self.random.randrange(len(remarks) + 1)
            remarks[place : place + self.random.randrange(2)] = [self.word()]

    def page(self, seen):
        if seen.path in self.stories:
            return "<h1>A story</h1>" + "".join(f"<p>Someone said {word} here" for word in self.stories[seen.path])
        number = int(seen.query.get("page", 1))
        paths = list(self.stories)[:12][PER_PAGE * (number - 1) : PER_PAGE * number]
        onward = f"<a href=/?page={number + 1}>Next</a>" * (number < 3)
        return "<h1>Stories</h1>" + "".join(f"<p><a href={path}>Read {path}</a>" for path in paths) + onward

    @property
    def words(self):
        return {word for remarks in self.stories.values() for word in remarks}


@pytest.mark.parametrize("seed", [1, 2])
def test_the_export_equals_the_site_and_the_news_add_up_to_it(project, server, seed):
    def exported(*arguments):
        rows = map(json.loads, project.scrapy("export", *arguments).out.splitlines())
        return {word for row in rows for word in WORD.findall(row["text"])}

    blog, settings = Blog(server, seed), {"RETRY_ENABLED": False, **UPDATE}
    project.crawl(server.url, **settings)
    told = exported("--added")
    for mishap in [*blog.random.sample(["failure", "kill"], 2), None]:
        blog.change()
        blog.failing = {"/?page=2", *blog.random.sample(list(blog.stories), 3)} if mishap == "failure" else set()
        if mishap == "kill":
            server.seen.clear()
            process = project.start("crawl", "site", "-a", f"url={server.url}", DOWNLOAD_DELAY=0.1, **settings)
            wait_until(lambda: len(server.seen) > 6)
            process.kill()
            process.wait()
        project.crawl(server.url, **settings)
        news = exported("--added")
        assert not news & told
        told |= news
    assert exported() == blog.words <= told
