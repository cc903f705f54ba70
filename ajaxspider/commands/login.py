"""scrapy login: let a person log in, and save the login for AJAX_LOGIN."""

import json
import os
import shlex
import sys
import threading
from argparse import ArgumentParser, Namespace
from pathlib import Path

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from ajaxspider.commands.base import PlainCommand, tell
from ajaxspider.errors import AjaxError
from ajaxspider.spiders.arguments import parse_url

WITHOUT_A_WINDOW = (
    "Run this on a computer with a screen and Chrome, and copy the file here. Or log in with your own browser, choose "
    "'Copy as cURL' on a request in its developer tools, paste that into a file, and name the file in AJAX_LOGIN"
)


class Command(PlainCommand, ScrapyCommand):
    def syntax(self) -> str:
        return "[options] <url>"

    def short_desc(self) -> str:
        return "Open a window to log in by hand, and save the login for AJAX_LOGIN"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-o", "--output", type=Path, default=Path("login.json"), metavar="FILE", help="(default: %(default)s)"
        )

    def execute(self, args: list[str], opts: Namespace) -> None:
        from ajaxspider.crawl.login.plans import plan_for
        from ajaxspider.login.browser import by_hand

        if len(args) != 1:
            raise UsageError
        assert self.settings is not None
        url, entered = parse_url(args[0]), threading.Event()
        if not opts.output.absolute().parent.is_dir():
            raise AjaxError(f"Cannot write {opts.output}: its folder does not exist")
        threading.Thread(target=_wait_for_enter, args=(entered,), daemon=True).start()
        tell("Log in in the window. Then close it, or press Enter here.")
        try:
            login = by_hand(plan_for(url, (), self.settings), entered.is_set)
        except AjaxError as error:
            raise AjaxError(f"Cannot open {url} in a window: {error}. {WITHOUT_A_WINDOW}") from None
        if not (login.cookies or login.storage):
            raise AjaxError("The site gave the browser no cookie and no token, so nothing was saved")
        try:
            opts.output.touch(mode=0o600)
            opts.output.chmod(0o600)
            opts.output.write_text(json.dumps(login.as_storage_state(), indent=1), "utf-8")
        except OSError as error:
            raise AjaxError(f"Cannot write {opts.output}: {error.strerror}") from None
        tell(f"Saved. Add this to a crawl: -s AJAX_LOGIN={shlex.quote(str(opts.output))}")


def _wait_for_enter(entered: threading.Event) -> None:
    if os.read(sys.stdin.fileno(), 99):  # not through sys.stdin, whose lock this thread would hold as Python exits
        entered.set()
