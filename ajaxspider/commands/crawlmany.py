"""scrapy crawlmany: run several spiders and tasks at once."""

import argparse

from scrapy.commands import BaseRunSpiderCommand
from scrapy.exceptions import UsageError


class Command(BaseRunSpiderCommand):
    def syntax(self) -> str:
        return "[options] <spider> <spider> ..."

    def short_desc(self) -> str:
        return "Run several spiders or tasks at once, each with its own limits"

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.crawler_process
        assert self.settings is not None
        names = list(dict.fromkeys(args))
        if not names:
            raise UsageError
        known = self.crawler_process.spider_loader.list()
        for name in names:
            if name not in known:
                raise UsageError(f"No spider or task is named {name!r}: see scrapy list", print_help=False)
        for feed in self.settings.getdict("FEEDS"):
            if len(names) > 1 and "%(name)s" not in str(feed):
                raise UsageError(f"The spiders would overwrite {feed}: put %(name)s in its name", print_help=False)
        for name in names:
            self.crawler_process.crawl(name, **opts.spargs)
        self.crawler_process.start()
        if self.crawler_process.bootstrap_failed:
            self.exitcode = 1
