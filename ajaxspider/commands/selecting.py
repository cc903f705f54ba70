"""The options that choose a part of the store."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import UTC, date, datetime, timedelta
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from ajaxspider.store.reading import Selection

UNITS = {"m": "minutes", "h": "hours", "d": "days"}
TIME_FORMS = "2026-05-01, '2026-05-01 08:30', or an age such as 30m, 12h or 7d"


def add_selection(parser: ArgumentParser, dates: bool = True) -> None:
    parser.add_argument("--crawl", metavar="NAME", help="only the crawls of this spider, or the crawl with this number")
    parser.add_argument("--host", type=host_name, help="only this host and its subdomains")
    if dates:
        parser.add_argument(
            "--since", metavar="TIME", type=moment, help=f"only what is new since TIME, which is {TIME_FORMS}"
        )
        parser.add_argument("--until", metavar="TIME", type=end, help="only what was new by TIME, or on that day")
    else:
        parser.set_defaults(since=None, until=None)


def selection_of(connection: "Connection", opts: Namespace) -> "Selection":
    from ajaxspider.store.reading import Selection, crawls_called

    crawl_ids = None if opts.crawl is None else crawls_called(connection, opts.crawl)
    return Selection(crawl_ids, opts.host, opts.since, opts.until)


def moment(text: str) -> datetime:
    """A time without a zone is local."""
    try:
        if age := re.fullmatch(r"(\d+)([mhd])", text):
            return datetime.now(UTC) - timedelta(**{UNITS[age[2]]: int(age[1])})
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        raise ArgumentTypeError(f"{text!r} is not a time: write {TIME_FORMS}") from None


def end(text: str) -> datetime:
    try:
        return moment(str(date.fromisoformat(text) + timedelta(days=1)))
    except (ValueError, OverflowError):
        return moment(text)


def host_name(text: str) -> str:
    """People paste whole URLs."""
    try:
        if host := urlsplit(text if "//" in text else f"//{text}").hostname:
            return host.encode("idna").decode()
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a host name")
