"""A log that is short enough to read, for the bundled project. Other projects keep the log that they have."""

import logging
import sys

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from ajaxspider.terminal import is_terminal

ANNOUNCERS = ("scrapy.addons", "scrapy.crawler", "scrapy.middleware")
ANNOUNCEMENTS = ("Enabled ", "Overridden settings")


class QuietLog:
    """An add-on that leaves Scrapy's lists of components out of an INFO log, unless the command line chose INFO."""

    def update_settings(self, settings: BaseSettings) -> None:
        chosen = (settings.getpriority("LOG_LEVEL") or 0) >= SETTINGS_PRIORITIES["cmdline"]
        if chosen or settings["LOG_LEVEL"] not in ("INFO", logging.INFO):
            return
        for name in ANNOUNCERS:
            logging.getLogger(name).addFilter(is_news)
        # A terminal has the live line and the summary. Tools that read log files need Scrapy's own figures.
        if is_terminal(sys.stderr) and not settings["LOG_FILE"]:
            settings.setdict({"LOGSTATS_INTERVAL": 0, "STATS_DUMP": False}, priority="addon")


def is_news(record: logging.LogRecord) -> bool:
    return not str(record.msg).startswith(ANNOUNCEMENTS)
