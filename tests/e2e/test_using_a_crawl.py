"""The Tianya crawl, through search, every export and the report."""

import csv
import json
from collections import Counter
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from ajaxspider.demo.tianya import Tianya
from tests.support.filling import command, json_rows
from tests.support.tianya import tianya_crawl
from tests.support.viewing import opened

__all__ = ["command", "tianya_crawl"]
pytestmark = pytest.mark.browser

COMMENTS_PER_PAGE = 50


@pytest.fixture(scope="module")
def site():
    return Tianya()


def words_in(text):
    return [word for word in map("".join, pairwise(text)) if word.isalpha() and not word.isascii()]


def everything_in(comments):
    return "\n".join(f"{c.author}\n{c.text}{c.folded}\n{everything_in(c.replies)}" for c in comments)


@pytest.fixture(scope="module")
def buried(site):
    """A post, and the site's rarest two characters that the post has only past its first page."""
    posts = site.posts.values()
    uses = Counter(word for post in posts for word in words_in(everything_in(post.comments)))
    found = []
    for post in posts:
        in_sight = "\n".join([post.title, *post.paragraphs, everything_in(post.comments[:COMMENTS_PER_PAGE])])
        for comment in post.comments[COMMENTS_PER_PAGE:]:
            found += [(post, word) for word in words_in(comment.text) if word not in in_sight]
    return min(found, key=lambda place: uses[place[1]])


@pytest.fixture
def hits(tianya_crawl, command, buried):
    post, word = buried
    found = json_rows(command(tianya_crawl.store, "search", word, "--json", "--limit=1000"))
    return [hit for hit in found if hit["url"].endswith(f"PostID={post.id}") and not hit.get("type")]


def test_search_finds_a_word_on_a_later_page_of_comments(buried, hits):
    _, word = buried
    assert hits
    for hit in hits:
        assert "下一页" in " ".join(hit["events"])
        assert {hit["snippet"][start:end] for start, end in hit["highlights"]} == {word}


def test_the_three_exports_hold_the_comments(tianya_crawl, command, site, buried, tmp_path):
    for arguments in (["-o", "a.jsonl"], ["-o", "a.csv", "--type=PostCommentItem"], ["-o", "md", "--format=markdown"]):
        assert command(tianya_crawl.store, "export", *arguments).code == 0
    pages = [json.loads(line) for line in (tmp_path / "a.jsonl").read_bytes().splitlines()]
    lines = {page["url"].rpartition("PostID=")[2]: Counter(page["text"].split("\n")) for page in pages}
    for post in site.posts.values():
        assert all(lines[str(post.id)][text] == count for text, count in Counter(post.paragraphs).items())
        assert not Counter(comment.text + comment.folded for comment in post.comments) - lines[str(post.id)]

    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        bodies = Counter(row["body"].removeprefix("'") for row in csv.DictReader(file) if not row["reply_to"])
    assert bodies == Counter(comment.text + comment.folded for post in site.posts.values() for comment in post.comments)

    post, word = buried
    assert len(list((tmp_path / "md").iterdir())) == len(pages)
    (file,) = (tmp_path / "md").glob(f"*-PostID-{post.id}-*.md")
    assert word in file.read_text(encoding="utf-8")


def test_the_report_draws_the_way_to_the_word(tianya_crawl, command, buried, hits, tmp_path):
    post, word = buried
    assert command(tianya_crawl.store, "report").code == 0
    with opened(tmp_path / "report.html") as page:
        expect(page.locator("h1")).to_have_text("tianya_blog on 127.0.0.1")
        page.fill("#filter", f"PostID={post.id}")
        page.click(".row")
        expect(page.locator("#page h3")).to_contain_text(post.title)
        expect(page.locator("#graph")).to_contain_text('click "下一页"')
        expect(page.locator("#state .text")).not_to_contain_text(word)
        page.locator(".node b").get_by_text(str(hits[0]["state"]), exact=True).click()
        expect(page.locator("#state .text")).to_contain_text(word)
