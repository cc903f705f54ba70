"""scrapy explore: what the explorer does on one page, and why."""

import argparse
import json
import shlex
import sys
import textwrap
from collections.abc import AsyncIterator, Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from scrapy import Request, Spider
from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError
from scrapy.http import Response
from scrapy.settings import SETTINGS_PRIORITIES

from ajaxspider.addon import TOUCH_NOTHING, Addon
from ajaxspider.commands.base import PlainCommand, refuse_arguments
from ajaxspider.commands.explaining.controls import control_tree, doubts, outline, refused_requests
from ajaxspider.commands.explaining.records import examples, records_and_task
from ajaxspider.commands.explaining.rules import useful_rules
from ajaxspider.crawl.flag import SEARCH, spider_options
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.errors import AjaxError
from ajaxspider.inputs.searches import searches
from ajaxspider.page import forms
from ajaxspider.page.exploration import Exploration
from ajaxspider.spiders.arguments import parse_url
from ajaxspider.terminal import UNSAFE


class OnePage(Spider):
    name = "explore"
    url: str
    meta: dict[str, Any]
    exploration: Exploration | None = None
    problem = "it was not fetched"

    async def start(self) -> AsyncIterator[Request]:
        yield Request(self.url, errback=self.failed, meta=self.meta, dont_filter=True)

    def parse(self, response: Response) -> None:
        if isinstance(response, AjaxResponse):
            self.exploration = response.exploration
        self.problem = "it is not an HTML page"

    def failed(self, failure: Any) -> None:
        response = getattr(failure.value, "response", None)
        self.problem = f"it answered {response.status}" if response else failure.getErrorMessage()


class Command(PlainCommand, ScrapyCommand):
    requires_crawler_process = True

    def syntax(self) -> str:
        return "[options] <url>"

    def short_desc(self) -> str:
        return "Show which controls of a page fire and why, and the records on it"

    def long_desc(self) -> str:
        return "Explore one page as a crawl would, store nothing, and show its controls and its records."

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--rules", metavar="JSON", default="{}", help='options as in meta["ajax"]')
        parser.add_argument("--accept", metavar="CSS", action="append", default=[], help="fire these too")
        parser.add_argument("--reject", metavar="CSS", action="append", default=[], help="never fire these")
        parser.add_argument("--json", action="store_true", help="print the whole exploration as JSON")
        parser.add_argument("--show", action="store_true", help="show the browser (needs a screen and a full Chromium)")

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        settings = self.settings
        assert settings is not None
        settings.set("LOG_LEVEL", "WARNING", SETTINGS_PRIORITIES["cmdline"] - 1)
        settings.setdict(TOUCH_NOTHING | {"AJAX_RECORDS": False}, priority="cmdline")
        # A single page still gets Chromium, and the API engine tells what it makes of its requests.
        settings.set("AJAX_ENGINE", "api", SETTINGS_PRIORITIES["addon"] + 1)
        settings.setdefault_in_component_priority_dict("ADDONS", Addon, 500)
        settings["EXTENSIONS"]["ajaxspider.crawl.extensions.progress.Progress"] = None
        if opts.show:
            launch = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS") | {"headless": False}
            settings.set("PLAYWRIGHT_LAUNCH_OPTIONS", launch, priority="cmdline")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        refuse_arguments([arg for arg in args if arg.startswith("-")] or args[1:])
        if not args:
            raise UsageError
        try:
            url, options = parse_url(args[0]), _options(opts)
            meta = _first_search(options)
        except AjaxError as error:
            raise UsageError(str(error), print_help=False) from None
        from ajaxspider.crawl.rendering.api import api_described  # listing the commands need not import the explorer

        assert self.crawler_process
        crawler = self.crawler_process.create_crawler(OnePage)
        api: list[str] = []

        def hear(lines: list[str]) -> None:
            api.extend(lines)

        crawler.signals.connect(hear, api_described)
        self.crawler_process.crawl(crawler, url=url, ajax=options, meta=meta)
        self.crawler_process.start()
        spider = crawler.spider
        if not isinstance(spider, OnePage) or spider.exploration is None:
            why = spider.problem if isinstance(spider, OnePage) else "the crawl did not start"
            raise AjaxError(f"Cannot explore {url}: {why}")
        rules = useful_rules(spider.exploration, options)
        if opts.json:
            print(as_json(spider.exploration, rules))
        else:
            parts = sections(spider.exploration, rules, api)
            texts = ("\n".join(UNSAFE.sub("\ufffd", line) for line in it) for it in parts)
            print(*filter(None, texts), sep="\n\n")


def _options(opts: argparse.Namespace) -> dict[str, Any]:
    options: dict[str, Any] = msgspec.to_builtins(spider_options(OnePage(ajax=opts.rules)))
    for name in ("accept", "reject"):
        options[name] = [*options.get(name, ()), *getattr(opts, name)]
    spider_options(OnePage(ajax=options))
    return options


def _first_search(options: dict[str, Any]) -> dict[str, Any]:
    """The request's meta. Of steps with many values, one is enough to show what the page does."""
    parsed = spider_options(OnePage(ajax=options))
    if parsed is None or not parsed.has_searches:
        return {}
    steps, values = next(searches(parsed.steps, lambda name: Path(name).expanduser()))
    return {"ajax": {"steps": msgspec.to_builtins(list(steps))}, SEARCH: values}


def as_json(exploration: Exploration, rules: dict[str, Any]) -> str:
    records, task = records_and_task(exploration)
    extras = {"rules": rules, "records": records, "task": task, "steps": forms.search_steps(exploration)}
    whole = msgspec.to_builtins(exploration) | msgspec.to_builtins(extras)
    for state in whole["states"]:
        del state["html"]
    return _json(whole)


def sections(exploration: Exploration, rules: dict[str, Any], api: list[str]) -> Iterator[Iterable[str]]:
    yield outline(exploration)
    yield control_tree(exploration.controls)
    yield refused_requests(exploration)
    yield api and ["Its API, as far as one page shows (AJAX_ENGINE=api)", *(f"  {line}" for line in api)]
    yield doubts(exploration)
    if steps := forms.search_steps(exploration):
        yield "This page seems to need typed input. Write:", f"  -a ajax={shlex.quote(forms.as_option(steps))}"
    records, task = records_and_task(exploration)
    yield examples(records)
    if task:
        yield "A task file for them, to save as tasks/NAME.toml", *textwrap.indent(task, "  ").split("\n")
    yield "Rules that repeat the useful actions", f"  {_json(rules)}"


def _json(value: object) -> str:
    """With the control characters that JSON lets through escaped, since it goes to a terminal."""
    is_unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    return UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=not is_unicode))
