"""scrapy extract: makes records from the pages that a crawl stored, with no request."""

import argparse

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from ajaxspider.commands.base import StoreCommand, refuse_arguments, tell
from ajaxspider.commands.tabling import task_called
from ajaxspider.errors import AjaxError
from ajaxspider.terminal import counted, printable


class Command(StoreCommand, ScrapyCommand):
    default_settings = {"LOG_ENABLED": False}

    def syntax(self) -> str:
        return "[options] <task>"

    def short_desc(self) -> str:
        return "Apply a task's records to the stored pages, with no request"

    def long_desc(self) -> str:
        return (
            "Make a task's records again from the pages that its crawl stored. With -s AJAX_RECORDS=True, also find "
            "items, posts and rows with no selectors, in the crawl of a task or of any other spider."
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--crawl", metavar="NAME", help="use another spider's crawls, or the crawl with this number"
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from ajaxspider.commands.extracting import Extraction  # SQLAlchemy takes a while to import
        from ajaxspider.store.reading import crawls_called

        refuse_arguments([arg for arg in args if arg.startswith("-")] or args[1:])
        if not args:
            raise UsageError
        name, finds = args[0], self._finds_records()
        assert self.settings is not None
        entries = task.records if (task := task_called(self.settings, name)) else ()
        if not entries and not finds:
            raise AjaxError(f"{name!r} is no task with [[records]]. To find records without, add -s AJAX_RECORDS=True")
        with self.reading() as connection:
            try:
                crawl_ids = crawls_called(connection, opts.crawl or name)
            except AjaxError as error:
                raise AjaxError(f"{error}. Choose one with --crawl") from None
        extraction = Extraction(entries, finds)
        extraction.run(self.store_url, crawl_ids)
        for warning in extraction.warnings():
            tell(f"warning: {warning}")
        made = ", ".join(f"{count:,} of type {kind}" for kind, count in extraction.counts.items()) or "none"
        print(
            printable(
                f"Records from {counted(extraction.pages, 'page')}: {made}. {extraction.changed:,} new or changed."
            )
        )

    def _finds_records(self) -> bool:
        assert self.settings is not None
        try:
            return self.settings.getbool("AJAX_RECORDS")
        except ValueError:
            raise AjaxError("AJAX_RECORDS must be True or False") from None
