"""The add-on: all the set-up that a Scrapy project needs."""

from scrapy.settings import BaseSettings

DEFAULTS = {
    "AJAX_ENGINE": "chromium",
    "AJAX_MAX_STATES": 1000,
    "AJAX_PAGE_TIMEOUT": 180,
}
COMPONENTS = {
    "EXTENSIONS": {"ajaxspider.crawl.progress.Progress": 0},
    "ITEM_PIPELINES": {"ajaxspider.pipelines.StorePipeline": 900},
}


class Addon:
    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdict(DEFAULTS, priority="addon")
        for setting, components in COMPONENTS.items():
            for path, order in components.items():
                settings[setting].setdefault(path, order)
