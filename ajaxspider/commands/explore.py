"""scrapy explore: what the explorer does on one page, and why."""

import argparse
import json
import re
import sys
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from typing import Any

import msgspec
from scrapy import Request, Spider
from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError
from scrapy.http import Response
from scrapy.settings import SETTINGS_PRIORITIES, default_settings

from ajaxspider.addon import Addon
from ajaxspider.commands.base import PlainCommand, refuse_arguments
from ajaxspider.crawl.flag import spider_options
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.errors import AjaxError
from ajaxspider.page.exploration import ControlReport, Exploration
from ajaxspider.spiders.arguments import parse_url
from ajaxspider.terminal import UNSAFE, counted, printable

MAX_LABELS = 12  # in one rule; a kind with more, such as the nodes of a tree, is named by its selector alone
# Whatever the project says, looking at a page must not empty a feed or leave a trace in a store or a job.
TOUCH_NOTHING = {
    "FEEDS": {},
    "HTTPCACHE_ENABLED": False,
    "ITEM_PIPELINES": {"ajaxspider.pipelines.StorePipeline": None},
    "JOBDIR": None,
    "SCHEDULER": default_settings.SCHEDULER,
}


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


class Command(PlainCommand, ScrapyCommand):
    requires_crawler_process = True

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

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        settings = self.settings
        assert settings is not None
        settings.set("LOG_LEVEL", "WARNING", SETTINGS_PRIORITIES["cmdline"] - 1)
        settings.setdict(TOUCH_NOTHING, priority="cmdline")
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
        except AjaxError as error:
            raise UsageError(str(error), print_help=False) from None
        assert self.crawler_process
        crawler = self.crawler_process.create_crawler(OnePage)
        self.crawler_process.crawl(crawler, url=url, ajax=options)
        self.crawler_process.start()
        spider = crawler.spider
        if not isinstance(spider, OnePage) or spider.exploration is None:
            why = spider.problem if isinstance(spider, OnePage) else "the crawl did not start"
            raise AjaxError(f"Cannot explore {url}: {why}")
        rules = useful_rules(spider.exploration, options)
        if opts.json:
            print(as_json(spider.exploration, rules))
        else:
            print(*(UNSAFE.sub("\ufffd", line) for line in as_tree(spider.exploration)), sep="\n")
            print("\nRules that repeat the useful actions\n  " + _json(rules))


def _options(opts: argparse.Namespace) -> dict[str, Any]:
    options: dict[str, Any] = msgspec.to_builtins(spider_options(OnePage(ajax=opts.rules)))
    for name in ("accept", "reject"):
        options[name] = [*options.get(name, ()), *getattr(opts, name)]
    spider_options(OnePage(ajax=options))
    return options


def useful_rules(exploration: Exploration, options: dict[str, Any]) -> dict[str, Any]:
    """The user's options, made to fire only the controls that gave text or links and those that revealed them."""
    controls, useful = exploration.controls, set()
    for position, control in enumerate(controls):
        index = position if control.characters or control.outcome.startswith(("gave text", "leads")) else None
        while index is not None and index not in useful:
            useful.add(index)
            index = controls[index].revealed_by
    accept = _rules_for([controls[index] for index in sorted(useful)], MAX_LABELS)
    reject = list(options["reject"])
    # An accept rule overrides the read-only guard, so what that refused must not come in beside a useful control.
    if any("label" not in rule for rule in accept):
        refused = [control for control in controls if control.outcome.startswith("refused")]
        reject += [rule for rule in _rules_for(refused, len(refused)) if rule not in reject]
    accept += [rule for rule in options["accept"] if isinstance(rule, dict) and "url" in rule]
    rules = options | {"mode": "manual", "accept": accept, "reject": reject}
    return {name: value for name, value in rules.items() if value != []}


def _rules_for(controls: list[ControlReport], max_labels: int) -> list[dict[str, str]]:
    labels: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for event in (control.event for control in controls):
        labels[event.selector, event.type].add(re.sub(r"\d+", r"\\d+", re.escape(event.label).replace("\\ ", " ")))
    rules = []
    for (css, event_type), patterns in labels.items():
        label = {"label": f"^({'|'.join(sorted(patterns))})$"} if len(patterns) <= max_labels and all(patterns) else {}
        rules.append({"css": css, "event": event_type} | label)
    return rules


def as_json(exploration: Exploration, rules: dict[str, Any]) -> str:
    whole = msgspec.to_builtins(exploration) | {"rules": rules}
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


def _describe(control: ControlReport) -> Iterator[str]:
    mark = "+" if control.characters else "." if control.event.times else "-"
    cost = f", {control.characters} characters, {control.seconds:.2f} s" if control.event.times else ""
    where = f"  [{control.event.selector}]" if control.event.label else ""
    yield f"{mark} {control.event}: {control.outcome}{cost}{where}"
    if control.sample:
        yield f"    > {printable(control.sample)}"
    yield from (f"    {request}" for request in control.requests)


def _json(value: object) -> str:
    """With the control characters that JSON lets through escaped, since it goes to a terminal."""
    is_unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    return UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=not is_unicode))
