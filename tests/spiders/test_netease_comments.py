import pytest
from scrapy.crawler import Crawler

from ajaxspider.spiders.netease_comments import NeteaseCommentsSpider


@pytest.mark.parametrize(
    ("url", "hosts"),
    [
        ("https://news.163.com/", {"news.163.com", "www.163.com", "comment.tie.163.com"}),
        ("https://not163.com/", {"not163.com"}),
    ],
)
def test_a_channel_of_netease_leads_to_its_articles_and_their_comments(url, hosts):
    spider = NeteaseCommentsSpider.from_crawler(Crawler(NeteaseCommentsSpider), url=url)
    assert spider.scope.hosts == hosts
