"""Found posts against all that the replicas hold."""

from collections import Counter
from contextlib import closing
from datetime import datetime
from itertools import pairwise

import pytest

from ajaxspider.crawl.storing.found import page_of
from ajaxspider.demo.netease import Netease
from ajaxspider.demo.server import Replica
from ajaxspider.demo.tianya import Tianya
from ajaxspider.records.finder import SiteRecords
from ajaxspider.store.reading import Selection, reading
from ajaxspider.store.snapshots import stored_pages
from tests.support.tianya import tianya_crawl  # noqa: F401

pytestmark = pytest.mark.browser


def iso(written):
    return datetime.fromisoformat(written).isoformat()


def assert_found(wanted, posts):
    """Each is an author, a date, a body, and the body that it replies to."""
    bodies = {post["id"]: post["body"] for post in posts}
    found = Counter((it["author"], it["date"], it["body"], bodies.get(it["reply_to"])) for it in posts)
    right = (found & Counter(wanted)).total()
    print(f"{right} of {len(wanted)} comments, among {len(posts)} posts")
    assert right >= 0.98 * max(len(wanted), len(posts))


def test_tianyas_comments_are_found_in_its_stored_pages(tianya_crawl):  # noqa: F811
    wanted = []
    for comment in (comment for post in Tianya().posts.values() for comment in post.comments):
        wanted.append((comment.author, iso(comment.date), comment.text + comment.folded, None))
        wanted += [(reply.author, iso(reply.date), reply.text, comment.text) for reply in comment.replies]
    with reading(tianya_crawl.store) as connection, closing(SiteRecords()) as site:
        for page in stored_pages(connection, Selection()):
            site.add(page_of(connection, page))
        records = list(site.records())
    assert_found(wanted, [vars(record) for record in records if record.kind == "post"])


def test_neteases_comments_are_found_in_a_crawl(project):
    site = Netease()
    with Replica(site) as replica:
        run = project.crawl(replica.url, AJAX_RECORDS=True)
    wanted = []
    for article in site.articles.values():
        quoted = {later: earlier for chain in article.chains for earlier, later in pairwise(chain)}
        for number, comment in article.comments.items():
            parent = article.comments[quoted[number]]["content"] if number in quoted else None
            wanted.append((comment["user"]["nickname"], iso(comment["createTime"]), comment["content"], parent))
    assert_found(wanted, [item for item in run.items if item.get("kind") == "post"])
