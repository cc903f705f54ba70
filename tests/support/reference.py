"""Holds a crawl against the reference: the same crawl with every shortcut off."""

import re
from collections import defaultdict
from typing import NamedTuple

from ajaxspider.page.exploration import COMPLETE
from ajaxspider.site.lines import stable, wording

NO_SHORTCUTS = {"AJAX_SHORTCUTS": ""}


class Losses(NamedTuple):
    facts: set  # pairs of a URL and a line
    silent: set  # those of them for which neither the page's stop reason nor the summary says that they may be missing


def lines_by_page(run):
    pages = defaultdict(set)
    for item in run.items:
        pages[item["page_url"]].update(item["text"].split("\n"))
    return pages


def losses(run, reference):
    """A page that was visited must have its own lines. Those of one that was not may stand on any other page."""
    ours, theirs = (
        {url: set(map(stable, lines)) for url, lines in lines_by_page(it).items()} for it in (run, reference)
    )
    # A figure that is another at each visit of one page, as a clock's, is no fact.
    noise = set()
    for url in ours.keys() & theirs.keys():
        noise |= set(map(wording, ours[url] - theirs[url])) & set(map(wording, theirs[url] - ours[url]))
    anywhere = set().union(*ours.values())
    lost = {
        (url, it) for url, lines in theirs.items() for it in lines - ours.get(url, anywhere) if wording(it) not in noise
    }
    ends = {item["page_url"]: item["stop_reason"] for item in run.items}
    return Losses(lost, {(url, line) for url, line in lost if not _is_admitted(ends.get(url), run.log)})


def _is_admitted(stop_reason, log):
    if stop_reason not in (None, *COMPLETE):
        return True
    row = {None: r"Not visited|Incomplete .*\d waiting", "served": "Not rendered", "exhausted": "Not fired"}[
        stop_reason
    ]
    return re.search(f"^  ({row})", log, re.MULTILINE) is not None
