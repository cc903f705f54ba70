"""The spider for any site."""

from ajaxspider.spiders.base import AjaxSpider


class SiteSpider(AjaxSpider):
    """Crawls the host of ``-a url=`` with no configuration."""

    name = "site"
