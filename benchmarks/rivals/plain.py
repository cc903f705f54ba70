"""Plain Scrapy that knows nothing of the site: it follows links and keeps the text as served."""

from urllib.parse import urlsplit

from scrapy import Request, Spider
from scrapy.linkextractors import LinkExtractor


class PlainSpider(Spider):
    name = "plain"

    async def start(self):
        self.links = LinkExtractor(allow_domains=[urlsplit(self.url).netloc])
        yield Request(self.url)

    def parse(self, response):
        text = response.xpath("//body//text()[not(parent::script or parent::style)]").getall()
        yield {"url": response.url, "text": "\n".join(text)}
        yield from response.follow_all(self.links.extract_links(response))
