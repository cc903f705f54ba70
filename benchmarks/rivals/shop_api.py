"""Plain Scrapy, by someone who has read the shop's script and calls its API: the limit for any crawler."""

from scrapy import Request, Spider


class ShopApiSpider(Spider):
    name = "shop_api"

    async def start(self):
        yield Request(self.url)

    def parse(self, response):
        yield from response.follow_all(css="a.list")
        yield from response.follow_all(css="a.product", callback=self.parse_product)

    def parse_product(self, response):
        yield {"text": "\n".join(response.css("main ::text").getall())}
        if response.css("#reviews"):
            address = response.url.replace("/product/", "/api/reviews/")
            yield Request(f"{address}?page=1", self.parse_reviews, cb_kwargs={"address": address, "page": 1})

    def parse_reviews(self, response, address, page):
        reply = response.json()
        yield {"text": "\n".join(reply["rows"])}
        if not reply["last"]:
            following = {"address": address, "page": page + 1}
            yield Request(f"{address}?page={page + 1}", self.parse_reviews, cb_kwargs=following)
