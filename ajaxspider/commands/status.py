"""scrapy status: how each crawl in the store stands."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import msgspec
from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from ajaxspider.commands.base import StoreCommand, refuse_arguments
from ajaxspider.terminal import counted, printable

if TYPE_CHECKING:
    from ajaxspider.store.status import Status

KEY_LENGTH = 100
MAX_REASONS = 10


class Command(StoreCommand, ScrapyCommand):
    def syntax(self) -> str:
        return "[options]"

    def short_desc(self) -> str:
        return "Show how each crawl in the store stands"

    def long_desc(self) -> str:
        return (
            "For the latest run of each crawl, show its URLs by fate, its pages by stop reason, its rate and its "
            "failures. It may be used while crawls are running."
        )

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--crawl", metavar="NAME", help="only this spider's crawls, or the crawl with this number")
        parser.add_argument("-n", "--limit", type=int, default=10, metavar="N", help="failures to list (default 10)")
        parser.add_argument("--json", action="store_true", help="print one JSON object for each crawl")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from ajaxspider.store.reading import crawls_called
        from ajaxspider.store.status import statuses

        refuse_arguments(args)
        if not 0 <= opts.limit < 2**31:
            raise UsageError("--limit is out of range", print_help=False)
        with self.reading() as connection:
            found = statuses(connection, crawls_called(connection, opts.crawl) if opts.crawl else None, opts.limit)
        if opts.json:
            print(*(json.dumps(msgspec.to_builtins(status)) for status in found), sep="\n")
        else:
            print(*("\n".join(describe(status)) for status in found), sep="\n\n")


def describe(status: "Status") -> Iterator[str]:
    key = status.key if len(status.key) <= KEY_LENGTH else status.key[:KEY_LENGTH] + "…"
    yield printable(f"Crawl {status.id}: {status.name} {key}".strip())
    state = f"running on {counted(status.workers, 'worker')}" if status.workers else status.state
    rows = {
        "Complete": status.completeness,
        "Next": status.next_step(),
        f"Run {status.run}": f"{state}, started {status.started_at.astimezone():%Y-%m-%d %H:%M:%S}",
        "URLs": any(status.fates.values())
        and listed({fate: n for fate, n in status.fates.items() if n or fate != "parked"}),
        "Pages": listed(status.stop_reasons),
        "Dropped": listed(status.drop_reasons),
        "Changes": "; ".join(f"{kind}: {listed(counts)}" for kind, counts in status.changes.items()),
        "Rate": status.per_minute and f"{status.per_minute:,.1f} a minute",
    }
    yield from (f"  {label:<9}{printable(value)}" for label, value in rows.items() if value)
    yield from (f"  {label:<9}{printable(text)}" for label, text in warnings_of(status))
    for failure in status.failures:
        yield f"  Failed   {printable(failure.url)}  {printable(failure.reason)}"
    if unlisted := status.fates["failed"] - len(status.failures):
        yield f"  Failed   {unlisted:,} more; list them with --limit"


def warnings_of(status: "Status") -> Iterator[tuple[str, str]]:
    for write in status.possible_writes:
        cause = f" after {write.control}" if write.control else ""
        yield (
            "Wrote?",
            f"{write.request}, sent {counted(write.times, 'time')}{cause} on {write.page_url}: {write.reason}",
        )
    for group in status.doubts:
        yield "Doubt", f"{counted(group.pages, 'page')} ({group.cause}), such as {group.url}: {group.evidence}"
        yield "", f"Next: {group.next_step}"
    for group_of_urls in status.parked[:MAX_REASONS]:
        yield (
            "Parked",
            f"{group_of_urls.urls:,} not visited of {group_of_urls.pattern}, such as {group_of_urls.example}",
        )
    if status.parked:
        yield "", "Next: add -s AJAX_PARK=False to crawl them"


def listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in islice(counts.items(), MAX_REASONS))
