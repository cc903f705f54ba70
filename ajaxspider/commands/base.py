"""What the commands have in common.

These are mixins, as in ``class Command(PlainCommand, ScrapyCommand)``, because Scrapy would list any command class
defined here as ``scrapy base``.
"""

import io
import os
import sys
from abc import ABC, abstractmethod
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from ajaxspider.errors import AjaxError
from ajaxspider.terminal import printable

if TYPE_CHECKING:
    from sqlalchemy import Connection


class PlainCommand(ABC):
    """Runs no crawler. An AjaxError becomes one line and exit code 1; a closed pipe ends the command quietly."""

    requires_crawler_process = False
    exitcode = 0

    @abstractmethod
    def execute(self, args: list[str], opts: Namespace) -> None: ...

    def run(self, args: list[str], opts: Namespace) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # not every console can show every page's text
        try:
            self.execute(args, opts)
            sys.stdout.flush()
        except AjaxError as error:
            tell(f"error: {error}")
            self.exitcode = 1
        except BrokenPipeError:
            # Python flushes stdout once more when it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            self.exitcode = 130


class StoreCommand(PlainCommand):
    """Reads the store that AJAX_STORE names."""

    settings: Settings | None

    @property
    def store_url(self) -> str:
        from ajaxspider.crawl.storing.target import store_url

        assert self.settings is not None
        return store_url(self.settings)

    @contextmanager
    def reading(self) -> Iterator["Connection"]:
        """A connection that cannot write. A store that is missing, empty or broken is an AjaxError."""
        from ajaxspider.store.reading import reading  # SQLAlchemy takes a while to import

        with reading(self.store_url) as connection:
            yield connection

    def check_output(self, path: Path) -> None:
        from ajaxspider.store.database import parse_url

        address = parse_url(self.store_url)
        if address.drivername == "sqlite" and path.resolve() == Path(str(address.database)).resolve():
            raise AjaxError(f"Cannot write {path}: it is the store itself")


def tell(message: str) -> None:
    """Say something to the user without mixing it into the command's output."""
    print(printable(message), file=sys.stderr)


def refuse_arguments(args: list[str]) -> None:
    """Scrapy hands a command whatever its parser did not recognise, mistyped options included."""
    if args:
        raise UsageError(f"unrecognized arguments: {printable(' '.join(args))}", print_help=False)
