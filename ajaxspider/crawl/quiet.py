"""A log that is short enough to read, for the bundled project. Other projects keep the log that they have."""

import logging
import sys

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from ajaxspider.terminal import is_terminal

# At INFO these only list the components and settings in use.
ANNOUNCERS = ("scrapy.addons", "scrapy.crawler", "scrapy.middleware")


class QuietLog:
    """An add-on that leaves out Scrapy's announcements, unless the command line chose a log level."""

    def update_settings(self, settings: BaseSettings) -> None:
        if (settings.getpriority("LOG_LEVEL") or 0) >= SETTINGS_PRIORITIES["cmdline"]:
            return
        for name in ANNOUNCERS:
            logging.getLogger(name).setLevel(logging.WARNING)
        # A terminal has the live line and the summary. Tools that read log files need Scrapy's own figures.
        if is_terminal(sys.stderr) and not settings["LOG_FILE"]:
            settings.setdict({"LOGSTATS_INTERVAL": 0, "STATS_DUMP": False}, priority="addon")
