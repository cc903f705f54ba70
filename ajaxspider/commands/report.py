"""scrapy report: the store as one HTML file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from scrapy.commands import ScrapyCommand

from ajaxspider.commands.base import StoreCommand, refuse_arguments, tell
from ajaxspider.commands.selecting import add_selection, selection_of


class Command(StoreCommand, ScrapyCommand):
    def syntax(self) -> str:
        return "[options]"

    def short_desc(self) -> str:
        return "Write an HTML report of what was crawled"

    def long_desc(self) -> str:
        return (
            "Write one HTML file that opens offline: where the text came from, what was cut off, failed or refused, "
            "and each page's state graph with its text."
        )

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("-o", "--output", metavar="FILE", default="report.html", help="by default report.html")
        add_selection(parser, dates=False)

    def execute(self, args: list[str], opts: Namespace) -> None:
        from ajaxspider.export.files import write
        from ajaxspider.report.document import document

        refuse_arguments(args)
        path = None if opts.output == "-" else Path(opts.output).expanduser()
        if path:
            self.check_output(path)
        with self.reading() as connection:
            write(path, document(connection, selection_of(connection, opts)))
        if path:
            tell(f"Open {path.absolute().as_uri()} in a browser.")
