"""Settings of the bundled project. Another project needs only the ADDONS line."""

BOT_NAME = "ajaxspider"
SPIDER_MODULES = ["ajaxspider.spiders"]
NEWSPIDER_MODULE = "ajaxspider.spiders"
ADDONS = {"ajaxspider.Addon": 500}

USER_AGENT = "ajaxspider/0.1 (a read-only crawler built on Scrapy)"
ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 1
CONCURRENT_REQUESTS_PER_DOMAIN = 2

FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "INFO"
TELNETCONSOLE_ENABLED = False
