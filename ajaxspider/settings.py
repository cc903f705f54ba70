"""Settings of the bundled project. Another project needs only ajaxspider.Addon in its ADDONS."""

import atexit
import gc

from scrapy.settings import default_settings

BOT_NAME = "ajaxspider"
SPIDER_MODULES = ["ajaxspider.spiders"]
NEWSPIDER_MODULE = "ajaxspider.spiders"
ADDONS = {"ajaxspider.Addon": 500, "ajaxspider.QuietLog": 510}
SPIDER_LOADER_CLASS = "ajaxspider.TaskLoader"
COMMANDS_MODULE = "ajaxspider.commands"
SCHEDULER = "ajaxspider.FrontierScheduler"

USER_AGENT = "ajaxspider/0.2 (a read-only crawler built on Scrapy)"
ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 1
CONCURRENT_REQUESTS_PER_DOMAIN = 2
# Scrapy starts this many tasks for every response, which at its default of 100 is a third of a fast crawl's work.
CONCURRENT_ITEMS = 2

FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "INFO"
LOG_VERSIONS: list[str] = []

# Nobody asked for these two listeners. Scrapy imports the second even when it is disabled, which takes 0.15 s.
TELNETCONSOLE_ENABLED = False
EXTENSIONS_BASE = {
    path: order for path, order in default_settings.EXTENSIONS_BASE.items() if "remote_control" not in path
}

# Collecting garbage, as the crawl runs and again at its exit, would take a tenth of a fast crawl's time.
gc.set_threshold(10_000)
atexit.register(gc.freeze)
