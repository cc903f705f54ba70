"""scrapy search: full-text search over the stored states and records."""

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from ajaxspider.commands.base import StoreCommand, refuse_arguments, tell
from ajaxspider.commands.selecting import add_selection, selection_of
from ajaxspider.terminal import counted, printable

if TYPE_CHECKING:
    from ajaxspider.store.search.ranking import Hit, Results

NOTICEABLE_BACKLOG = 1000


class Command(StoreCommand, ScrapyCommand):
    def syntax(self) -> str:
        return "[options] QUERY"

    def short_desc(self) -> str:
        return "Search the crawled pages and records"

    def long_desc(self) -> str:
        return (
            "Search every stored state and record, and show the best matches with the clicks that reveal them. "
            "All terms must occur, in any case. Quotes make a phrase, as in scrapy search 天涯 '\"load more\"'. "
            "Put -- before a query that starts with a hyphen."
        )

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add_selection(parser)
        parser.add_argument("-n", "--limit", type=int, default=10, metavar="N", help="results to show (default 10)")
        parser.add_argument("--json", action="store_true", help="print one JSON object for each result")

    def execute(self, args: list[str], opts: Namespace) -> None:
        from ajaxspider.export.files import write_stdout
        from ajaxspider.export.formats import json_lines
        from ajaxspider.store.reading import require_text
        from ajaxspider.store.search.query import parse_query
        from ajaxspider.store.search.ranking import find

        if opts.limit < 1:
            raise UsageError("--limit must be at least 1", print_help=False)
        terms = parse_query(query_of(args))
        self.update_index()
        with self.reading() as connection:
            require_text(connection, or_records=True)
            results = find(connection, terms, selection_of(connection, opts), opts.limit)
        if opts.json:
            write_stdout(json_lines(map(as_row, results.hits)))
        else:
            show(results)

    def update_index(self) -> None:
        from sqlalchemy.exc import DBAPIError

        from ajaxspider.store.database import cause_of, open_store
        from ajaxspider.store.read_only import is_read_only
        from ajaxspider.store.search.index import backlog
        from ajaxspider.store.search.ranking import catch_up

        if is_read_only(self.store_url):
            return
        engine = open_store(self.store_url)
        try:
            with engine.connect() as connection:
                waiting = backlog(connection)
            if waiting >= NOTICEABLE_BACKLOG:
                tell(f"Indexing {waiting:,} new states and records; later searches will not wait for this.")
            if waiting:
                catch_up(engine)
        except DBAPIError as error:
            tell(f"Cannot update the index ({cause_of(error)}), so what is new is searched the slow way.")
        finally:
            engine.dispose()


def query_of(args: list[str]) -> str:
    options_end = args.index("--") if "--" in args else len(args)
    refuse_arguments([word for word in args[:options_end] if word.startswith("--")])
    if words := args[:options_end] + args[options_end + 1 :]:
        return " ".join(words)
    raise UsageError("give the words to search for", print_help=False)


def as_row(hit: "Hit") -> dict[str, Any]:
    return {name: value for name, value in vars(hit).items() if value is not None} | {
        "first_seen": hit.first_seen.isoformat(timespec="seconds"),
        "score": round(hit.score, 3),
        "snippet": hit.snippet.text,
        "highlights": hit.snippet.highlights,
    }


def show(results: "Results") -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for number, hit in enumerate(results.hits, 1):
        snippet = Text(printable(hit.snippet.text))
        for start, end in hit.snippet.highlights:
            snippet.stylize("bold red", start, end)
        title = f"Record: {hit.type}" if hit.type else hit.title or "Untitled"
        lines = [
            Text(f"{number}. {printable(title)}", "bold"),
            Text(printable(hit.url), "blue"),
            snippet,
        ]
        if hit.events:
            start_page = "" if hit.page_url == hit.url else f"open {hit.page_url} → "
            lines.append(Text(printable(f"To see it: {start_page}{' → '.join(hit.events)}"), "green"))
        # Rich would exit with an error of its own on a closed pipe.
        with console.capture() as captured:
            console.print(Text("\n   ").join(lines))
        print(captured.get())
    sys.stdout.flush()
    if results.more:
        tell(f"The best {len(results.hits):,} of the newest {results.matches:,} matches. Narrow it to see older ones.")
    elif results.hits:
        tell(f"{len(results.hits):,} of {counted(results.matches, 'result')}.")
    else:
        tell("Nothing matches.")
