"""Spares a list's rows their clicks, once a few have shown how their addresses are made.

A click that a router takes costs a reload of the list, and a replay of all its pages up to that row.
"""

from collections.abc import Sequence

from ajaxspider.explorer.job import PageJob
from ajaxspider.explorer.planning.action import Action
from ajaxspider.explorer.planning.planner import Planner
from ajaxspider.explorer.planning.roles import meaning
from ajaxspider.explorer.session.live_page import LivePage
from ajaxspider.explorer.session.routes import Routes
from ajaxspider.explorer.session.row_addresses import RowAddresses
from ajaxspider.explorer.session.row_facts import RowFacts
from ajaxspider.page.dom import Node
from ajaxspider.page.exploration import Link
from ajaxspider.page.http import Exchange


class RoutedRows:
    def __init__(self, page: LivePage, planner: Planner, job: PageJob, exchanges: Sequence[Exchange]) -> None:
        self._page = page
        self._planner = planner
        self._job = job
        self._facts = RowFacts(job.document, exchanges)
        self._addresses = RowAddresses(self._facts.has_few_values)
        self._states: dict[Action, int] = {}  # that showed each spared row

    def node_of(self, action: Action) -> Node | None:
        """None for a control that is not on the page, or is no row. A link has its address already."""
        control = self._page.controls.present.get(action.key)
        if control is None or control.event != "click" or control.href or meaning(action.kind).relative:
            return None
        return self._page.mirror.nodes.get(control.node)

    def spares(self, action: Action) -> bool:
        if not self._addresses.knows(action.kind) or (node := self.node_of(action)) is None:
            return False
        if self._addresses.make(action, self._facts.of(node)) is None:
            return False
        self._states[action] = self._page.builder.current
        self._planner.addressed(action)
        return True

    def clicked(self, action: Action, node: Node | None, route: str | None) -> None:
        """``node`` is the control's from before the click, and ``route`` the page that the router left for."""
        if route:
            self._job.site.routed[route] = True
        if not (self._job.shares_lessons and route and Routes(self._job.site).is_served(route)):
            route = None
        if node is not None and (route or self._addresses.knows(action.kind)):
            self._planner.click_after_all(self._addresses.learn(action.kind, self._facts.of(node), route))

    def add_links(self) -> None:
        """At the end, since until then a probe may show that the addresses were wrong."""
        for action, url in self._addresses.made():
            self._page.builder.link(Link(url), self._states[action])
            self._job.site.routed[url] = True
