"""The base of the spiders that come with a replica of their site."""

from ajaxspider.demo import PORTS
from ajaxspider.spiders.base import AjaxSpider

UNTHROTTLED = {"DOWNLOAD_DELAY": 0, "CONCURRENT_REQUESTS_PER_DOMAIN": 8, "AUTOTHROTTLE_ENABLED": False}


class ReplicaSpider(AjaxSpider):
    """Without ``-a url=`` it crawls its bundled replica, and only then at full speed."""

    replica: str

    def _configure(self) -> None:
        if self.url is None:
            self.url = f"http://127.0.0.1:{PORTS[self.replica]}/"
            self.settings.setdict(UNTHROTTLED, priority="spider")
            self.settings["DOWNLOAD_HANDLERS"].set("http", "ajaxspider.demo.handler.ReplicaHandler", "spider")
            self.logger.info(
                "Crawling the bundled replica on loopback, not the real site. "
                "`scrapy demo` serves it at %s, and -a url=URL crawls a live copy.",
                self.url,
            )
        super()._configure()
