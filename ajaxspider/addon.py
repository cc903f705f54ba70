"""The add-on: all the set-up that a Scrapy project needs."""

from scrapy.settings import BaseSettings

DEFAULTS = {
    "AJAX_ENGINE": "chromium",
    "AJAX_MAX_STATES": 1000,
    "AJAX_PAGE_TIMEOUT": 180,
}


class Addon:
    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdict(DEFAULTS, priority="addon")
