"""scrapy explore: what the explorer does on one page, and why."""

import argparse
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from typing import Any

import msgspec
from scrapy import Request, Spider
from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError
from scrapy.http import Response

from ajaxspider.browser.state import ControlReport, Exploration
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.routing import spider_options
from ajaxspider.errors import AjaxError
from ajaxspider.spiders.arguments import parse_url
from ajaxspider.terminal import counted, printable


class OnePage(Spider):
    name = "explore"
    url: str
    exploration: Exploration | None = None
    problem = "it was not fetched"

    async def start(self) -> AsyncIterator[Request]:
        yield Request(self.url, errback=self.failed, dont_filter=True)

    def parse(self, response: Response) -> None:
        if isinstance(response, AjaxResponse):
            self.exploration = response.exploration
        self.problem = "it is not an HTML page"

    def failed(self, failure: Any) -> None:
        response = getattr(failure.value, "response", None)
        self.problem = f"it answered {response.status}" if response else failure.getErrorMessage()


class Command(ScrapyCommand):
    default_settings = {
        "LOG_LEVEL": "WARNING",
        "ADDONS": {"ajaxspider.Addon": 500},
        "ITEM_PIPELINES": {"ajaxspider.pipelines.StorePipeline": None},
        "EXTENSIONS": {"ajaxspider.crawl.progress.Progress": None},
    }

    def syntax(self) -> str:
        return "[options] <url>"

    def short_desc(self) -> str:
        return "Show which controls of a page fire, which do not, and why"

    def long_desc(self) -> str:
        return "Explore one page as a crawl would, store nothing, and show what became of each control."

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--rules", metavar="JSON", default="{}", help='options as in meta["ajax"]')
        parser.add_argument("--accept", metavar="CSS", action="append", default=[], help="fire these too")
        parser.add_argument("--reject", metavar="CSS", action="append", default=[], help="never fire these")
        parser.add_argument("--json", action="store_true", help="print the whole exploration as JSON")
        parser.add_argument("--show", action="store_true", help="show the browser (needs a screen and a full Chromium)")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1:
            raise UsageError
        assert self.crawler_process and self.settings is not None
        try:
            url, options = parse_url(args[0]), _options(opts)
        except AjaxError as error:
            raise UsageError(str(error), print_help=False) from None
        overrides: dict[str, Any] = {"SCHEDULER": "scrapy.core.scheduler.Scheduler", "HTTPCACHE_ENABLED": False}
        if opts.show:
            launch = self.settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS") | {"headless": False}
            overrides["PLAYWRIGHT_LAUNCH_OPTIONS"] = launch
        self.settings.setdict(overrides, priority="cmdline")
        crawler = self.crawler_process.create_crawler(OnePage)
        self.crawler_process.crawl(crawler, url=url, ajax=options)
        self.crawler_process.start()
        spider = crawler.spider
        if not isinstance(spider, OnePage) or spider.exploration is None:
            why = spider.problem if isinstance(spider, OnePage) else "the crawl did not start"
            raise SystemExit(f"Cannot explore {url}: {printable(why)}")
        print(as_json(spider.exploration) if opts.json else "\n".join(map(printable, as_tree(spider.exploration))))


def _options(opts: argparse.Namespace) -> dict[str, Any]:
    options: dict[str, Any] = msgspec.to_builtins(spider_options(OnePage(ajax=opts.rules)))
    for name in ("accept", "reject"):
        options[name] = [*options.get(name, ()), *getattr(opts, name)]
    spider_options(OnePage(ajax=options))
    return options


def useful_rules(exploration: Exploration) -> dict[str, Any]:
    """The controls that gave text or links, and those that revealed them."""
    controls, useful = exploration.controls, set()
    for position, control in enumerate(controls):
        index = position if control.characters or control.outcome.startswith(("gave text", "leads")) else None
        while index is not None and index not in useful:
            useful.add(index)
            index = controls[index].revealed_by
    labels: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for index in sorted(useful):
        event = controls[index].event
        labels[event.selector, event.type].add(re.sub(r"\d+", r"\\d+", re.escape(event.label)))
    accept = []
    for (css, event_type), patterns in labels.items():
        label = {"label": f"^({'|'.join(sorted(patterns))})$"} if len(patterns) <= 3 and all(patterns) else {}
        accept.append({"css": css, "event": event_type} | label)
    return {"mode": "manual", "accept": accept}


def as_json(exploration: Exploration) -> str:
    whole = msgspec.to_builtins(exploration) | {"rules": useful_rules(exploration)}
    for state in whole["states"]:
        del state["html"]
    return _json(whole)


def as_tree(exploration: Exploration) -> Iterator[str]:
    yield exploration.url
    yield f"Stopped: {exploration.stop_reason}" + (f", {exploration.detail}" if exploration.detail else "")
    counts = ((len(exploration.states), "state"), (exploration.actions, "action"), (exploration.requests, "request"))
    yield ", ".join(counted(*count) for count in counts) + f", {exploration.seconds:.1f} s"
    yield (
        f"Characters: {exploration.served_characters} served, {exploration.script_characters} from scripts, "
        f"{exploration.action_characters} from actions"
    )
    yield from ("", "Controls" if exploration.controls else "No controls were found")
    revealed: defaultdict[int | None, list[int]] = defaultdict(list)
    for index, control in enumerate(exploration.controls):
        revealed[control.revealed_by].append(index)
    stack = [(index, 1) for index in reversed(revealed[None])]
    while stack:
        index, depth = stack.pop()
        yield from ("  " * min(depth, 12) + line for line in _describe(exploration.controls[index]))
        stack += [(inner, depth + 1) for inner in reversed(revealed[index])]
    if refused := [refusal for refusal in exploration.refusals if refusal.request]:
        yield from ("", "Requests refused")
        yield from (f"  {it.request}: {it.reason} ({it.control or 'while loading'})" for it in refused)
    yield from ("", "Rules that repeat the useful actions", "  " + _json(useful_rules(exploration)))


def _describe(control: ControlReport) -> Iterator[str]:
    mark = "+" if control.characters else "." if control.event.times else "-"
    cost = f", {control.characters} characters, {control.seconds:.2f} s" if control.event.times else ""
    where = f"  [{control.event.selector}]" if control.event.label else ""
    yield f"{mark} {control.event}: {control.outcome}{cost}{where}"
    if control.sample:
        yield f"    > {control.sample}"
    yield from (f"    {request}" for request in control.requests)


def _json(value: object) -> str:
    """With the control characters that JSON lets through escaped, since it goes to a terminal."""
    text = msgspec.json.encode(value).decode()
    return re.sub("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda found: f"\\u{ord(found[0]):04x}", text)
