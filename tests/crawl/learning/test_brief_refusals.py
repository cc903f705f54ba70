"""A notice that too few URLs get for a test of the site."""

from tests.crawl.learning.test_refusals import ALL, site, stored


def test_pages_that_met_a_brief_notice_are_asked_for_again(project, server):
    site(server, lambda number, count: 10 < count <= 13, lambda seen: "<p>Slow down")
    project.crawl(server.url, CONCURRENT_REQUESTS=1)
    assert stored(project) >= ALL
