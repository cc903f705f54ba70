"""What the commands have in common.

These are mixins, as in ``class Command(PlainCommand, ScrapyCommand)``, because Scrapy would list any command class
defined here as ``scrapy base``.
"""

import io
import os
import sys
from abc import ABC, abstractmethod
from argparse import Namespace

from scrapy.exceptions import UsageError

from ajaxspider.errors import AjaxError
from ajaxspider.terminal import printable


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


def tell(message: str) -> None:
    """Say something to the user without mixing it into the command's output."""
    print(printable(message), file=sys.stderr)


def refuse_arguments(args: list[str]) -> None:
    """Scrapy hands a command whatever its parser did not recognise, mistyped options included."""
    if args:
        raise UsageError(f"unrecognized arguments: {printable(' '.join(args))}", print_help=False)
