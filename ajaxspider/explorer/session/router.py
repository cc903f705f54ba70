"""Follows one page's own router: what each change of its address means for the exploration."""

from typing import Literal
from urllib.parse import urldefrag

from ajaxspider.browser.agent import Report
from ajaxspider.explorer.session.routes import Routes, is_another_page
from ajaxspider.explorer.states.builder import StateBuilder
from ajaxspider.explorer.states.mirror import Mirror
from ajaxspider.page.control import Control
from ajaxspider.page.text import SILENT_TAGS

Move = Literal[
    "stays",  # it is still the same page
    "leaves",  # for a page that the crawl will fetch by its address
    "turns",  # to or from a page that the server cannot serve, and that is explored in place
]


class Router:
    def __init__(self, routes: Routes, mirror: Mirror, builder: StateBuilder) -> None:
        self.route: tuple[str, set[str]] | None = None  # where the last action left for, and the texts shown there
        self.in_place: set[str] = set()
        self.folds: set[str] = set()  # the routes that only name an open fold of this page
        self._routes = routes
        self._mirror = mirror
        self._builder = builder
        self._is_routed = False  # it shows a route that the server cannot serve

    def move(self, report: Report, url_before: str, control: Control | None) -> Move:
        # A form that was posted has brought a new document, which no address would give.
        if report.root is not None:
            was_routed, self._is_routed = self._is_routed, False
            return "turns" if was_routed else "stays"
        if not (control and is_another_page(report.url, url_before, control)):
            return "stays"
        # A fold may write its name into the hash, so that a reader can link to it.
        is_hash_only = urldefrag(report.url).url == urldefrag(url_before).url
        if is_hash_only and self._mirror.is_within_row(control.node, report.edits):
            self.folds.add(report.url)
            return "stays"
        if self._routes.is_served(report.url) is False:
            self.in_place.add(report.url)
            self._is_routed = True
            return "turns"
        self.route = report.url, set()
        self.note_texts(report)
        return "leaves"

    def note_texts(self, report: Report) -> None:
        """The mirror does not follow a router, so its new texts are taken from the report as they are."""
        if self.route:
            changed = [node.children for node in report.nodes if node.tag not in SILENT_TAGS]
            changed += [edit.children for edit in report.edits]
            texts = (child.strip() for children in changed for child in children if isinstance(child, str))
            self.route[1].update(text for text in texts if text and text not in self._builder.lines_seen)
