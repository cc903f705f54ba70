"""One pass over a page: load it, then choose, fire and learn until nothing is left or a limit is reached."""

import asyncio
from dataclasses import replace
from functools import partial

import msgspec

from ajaxspider.browser.cdp import ProtocolError
from ajaxspider.browser.tab import ScriptError, Tab
from ajaxspider.errors import BrowserCrashed
from ajaxspider.explorer.audit.evidence import Evidence
from ajaxspider.explorer.audit.promises import count_rows
from ajaxspider.explorer.instalments import Allowance, Instalments
from ajaxspider.explorer.job import PageJob
from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import Action
from ajaxspider.explorer.planning.control_log import ControlLog
from ajaxspider.explorer.planning.learning import SiteStats
from ajaxspider.explorer.planning.planner import Planner
from ajaxspider.explorer.planning.roles import meaning
from ajaxspider.explorer.result import Ending
from ajaxspider.explorer.resuming import Earlier, Position, WayBack, turn_to
from ajaxspider.explorer.session.firing import Firing
from ajaxspider.explorer.session.gate import Gate
from ajaxspider.explorer.session.inspection import inspect
from ajaxspider.explorer.session.live_page import LivePage
from ajaxspider.explorer.session.navigation import Navigation
from ajaxspider.explorer.session.policy import Policy
from ajaxspider.explorer.session.replay import Replay
from ajaxspider.explorer.session.routes import Routes, links_to_folds, shows
from ajaxspider.explorer.session.row_routes import RoutedRows
from ajaxspider.explorer.session.steps import take_steps
from ajaxspider.guard.link_page import LinkPage
from ajaxspider.guard.rules import Rules, link_refusal
from ajaxspider.page.exploration import Exploration, Link, RowCount
from ajaxspider.page.http import Exchange
from ajaxspider.page.limits import MAX_MEMORY, Clock, PageStopped
from ajaxspider.site.tables import digest

FRUITLESS_SECONDS = 15  # for which a page may keep its tab without new content, while others wait for one
UNFOLDING_SHARE = 0.05  # of its time, for which it may likewise unfold what it holds already


class Attempt:
    """The planner chooses each action, Firing carries it out, and LivePage observes what it did."""

    def __init__(self, tab: Tab, job: PageJob, engine: str) -> None:
        self.evidence: Evidence | None = None  # for the audit, if it came to its end
        self.stop: PageStopped | None = None
        self.navigation = Navigation(job.document, job.options)
        self._tab = tab
        self._job = job
        self._engine = engine
        self._clock = Clock(job.timeout, job.stopping)
        self._log = ControlLog()
        self._rules = rules = Rules(job.options, job.guard.words, job.guard)
        self._routes = Routes(job.site)
        self._earlier = Earlier(job.way_back, job.stored)
        self._position = Position()
        replay = Replay(job.memory)
        site = SiteStats(job.site, engine)
        self.gate = Gate(tab, job.network, Policy(rules, self._log), self.navigation, replay, self._clock, job.patient)
        self.page = page = LivePage(tab, self.gate, self._clock, rules, self._log, job, self._routes)
        page.builder.delivered = self._earlier.delivered.copy()
        self._planner = Planner(
            page.controls,
            rules,
            site,
            self._log,
            page.locate,
            max(2, job.max_states // 2),
            page=digest(job.document.url, job.options.steps),
            patient=job.patient,
            must_click=self._routes.must_click,
            shares_lessons=job.shares_lessons,
        )
        self._firing = Firing(page, self._planner, site, replay, partial(self._load, first=False))
        self._way = self._earlier.way
        self._allowance = Allowance(job, self._clock, self._count_rows)
        self._rows = RoutedRows(page, self._planner, job, self.gate.recording.exchanges)
        self._needless_links: set[str] = set()  # those of a pager that was turned in place
        self._of_routes: set[Exchange] = set()  # the failed reads of other pages
        self._caught_up = self._leads_on = False
        self._last_gain = self._unfolding_seconds = 0.0
        self._instalments = Instalments(job, page.builder, self._count_rows, engine, self._earlier.way)

    async def run(self) -> None:
        try:
            await self._explore()
            if self._planner.approval.has_left_folds:
                raise PageStopped("timeout", "it had more to unfold than there was time for, while other pages waited")
            self.evidence = await self._gather_evidence()
        except PageStopped as stop:
            self.stop = stop
            if stop.reason in ("timeout", "unresponsive", "shutdown") and not self.page.has_strayed:
                await self.page.salvage()
        except (ScriptError, ProtocolError) as error:
            self._tab.spoiled = True
            self.stop = PageStopped(
                "incomplete", f"it cannot be read in the browser: {str(error).splitlines()[0][:200]}"
            )
        except BrowserCrashed:
            if not self._tab.over_memory():
                raise
            self.stop = PageStopped("max_memory", f"it passed the limit of {MAX_MEMORY >> 20} MiB of memory")
        finally:
            self.gate.close()

    def exploration(self) -> Exploration:
        """What it found, for result.py to complete."""
        leftovers = self._planner.leftovers() if self.stop else []
        for action in leftovers:
            self._log.skipped(action, f"the page stopped first ({self.stop and self.stop.reason})")
        document, builder, first_state = self.navigation.document, self.page.builder, self._earlier.way.delivered
        self._rows.add_links()
        folds = links_to_folds(builder.links_seen, self.page.router.folds)
        tried_all = self.evidence is not None and not self.evidence.is_restricted
        states = builder.finish(self._needless_links | self.page.router.in_place | folds, tried_all)
        way_back = self._position.way_back(first_state + len(states), leftovers) if self.stop else None
        return Exploration(
            document.url,
            document.reply.status,
            states,
            "exhausted",
            self._engine,
            tuple(builder.edges),
            tuple(self._log.refusals),
            tuple(self._log.controls),
            actions=self._firing.count,
            requests=self.gate.recording.sent,
            seconds=self._clock.elapsed(),
            action_characters=sum(control.characters for control in self._log.controls),
            row_counts=self._count_rows(),
            first_state=first_state,
            way_back=msgspec.to_builtins(way_back) if self._firing.count or first_state else None,
            caught_up=self._caught_up,
        )

    def ending(self) -> Ending:
        return Ending(
            self.stop,
            self.page.builder.lines_seen,
            has_hung=self.page.settler.hangs > 0,
            skipped_frames=self.page.skipped_frames,
            cut_at_depth=self._job.options.max_depth if self._log.cut_by_depth else None,
            has_password_field=self.page.has_password_field,
        )

    async def _explore(self) -> None:
        page = self.page
        await self._load(first=True)
        if self.navigation.document.reply.status >= 400:
            return
        self._last_gain = self._clock.elapsed()
        opening = [page.builder.title, *page.builder.lines_seen]
        self._planner.repeated_page.opened(self.navigation.url, opening, self._job.is_test)
        while True:
            while choice := self._planner.choose():
                action, elsewhere = choice
                try:
                    self._check_limits()
                    await self._take(action, elsewhere)
                except PageStopped as stop:
                    self._log.skipped(action, f"the page stopped first ({stop.reason})")
                    self._position.interrupted(action)
                    raise
                self._instalments.hand_over(self.navigation.document)
            if page.has_strayed or not (await page.catch_up()).yielded or self._allowance.is_spent():
                return
            self._allowance.changes += 1
            self._planner.passed(None)

    def _check_limits(self) -> None:
        if self._allowance.is_spent():
            limit = self._allowance.limit
            raise PageStopped("max_states", f"it reached the limit of {limit} changes (AJAX_MAX_STATES)")
        if self._clock.elapsed() - self._last_gain > FRUITLESS_SECONDS and self._job.others_wait():
            raise PageStopped("timeout", f"it gave no new text for {FRUITLESS_SECONDS} s while other pages waited")

    async def _take(self, action: Action, elsewhere: bool) -> None:
        """A page that has strayed still has its rows in the mirror, so their addresses cost no reload."""
        if elsewhere and not await self._go_back(action):
            return
        if self._rows.spares(action):
            self._last_gain = self._clock.elapsed()
        elif not self.page.has_strayed or await self._go_back(action):
            await self._perform(action)

    async def _go_back(self, action: Action) -> bool:
        if arrived := await self._firing.go_back(action):
            self._position.went_back(action)
        return arrived

    async def _perform(self, action: Action) -> None:
        began, row = self._clock.elapsed(), self._rows.node_of(action)
        exchanges = self.gate.recording.exchanges
        first = len(exchanges)
        seen = await self._firing.perform(action)
        route = self.page.router.route
        if seen and action.control.href:
            self._routes.link_clicked(action.control.href, bool(seen.dom.destinations) and not route)
        if seen and route and not await self._is_served(*route):
            seen = await self._firing.perform(action) if await self._go_back(action) else None
        elif seen and route:  # the route is a page of its own, and its visit tells what it lacks
            self._of_routes.update(
                it for it in exchanges[first:] if it.failure or (it.reply and it.reply.status >= 400)
            )
        if seen is None:
            self._planner.passed(None)
            self._log.skipped(action, "it went before it could be fired")
            return
        self._rows.clicked(action, row, route[0] if route and seen.dom.strayed else None)
        is_turning = meaning(action.kind).advances
        if not seen.network.requests and self._planner.stats.only_unfolds(action):
            self._unfolding_seconds += self._clock.elapsed() - began
            if self._unfolding_seconds > UNFOLDING_SHARE * self._job.timeout and self._job.others_wait():
                self._planner.approval.is_hurried = True
        self._position.fired(action, seen)
        if self._earlier.has_most_of(seen.text.lines):
            self._clock.refund(self._clock.elapsed() - began)
            # A pager that was turned to its page must not be turned all the way back.
            if (is_turning and self._position.is_before_start) or (self._way.pager and action.kind.role == "back"):
                seen = replace(seen, text=replace(seen.text, characters=0, links=0, lines=()))
        else:
            self._allowance.changes += bool(seen.text.characters or seen.text.shown)
        self._allowance.note(action, seen, self._planner.stats.asks_anew(seen))
        if seen.dom.found_page or seen.text.links or self._job.site.seen.content(seen.text.lines):
            self._last_gain = self._clock.elapsed()
        if action.control.href and (is_turning or action.kind.role == "back") and seen.text.characters:
            self._needless_links.add(action.control.href)
        self._leads_on |= is_turning and bool(seen.dom.destinations)
        self._planner.fired(action, seen)
        self._stop_at_known_rows(action, seen)

    def _stop_at_known_rows(self, action: Action, seen: Observation) -> None:
        goes_on = meaning(action.kind).promises or action.kind.event == "scroll"
        if self._job.caught_up and goes_on and seen.text.lines:
            events = action.events or (action.control.as_event(),)
            data = [it.data for it in self.gate.recording.exchanges if it.data is not None]
            if self._job.caught_up(events, "\n".join(seen.text.lines), self.page.builder.lines_seen, data):
                self._caught_up = True
                self._planner.drop_pager(action)

    async def _is_served(self, url: str, texts: set[str]) -> bool:
        """Whether the crawl will get a route's text by its address. The first of each shape is loaded, to see."""
        job, document = self._job, self.navigation.document
        is_open = self._routes.is_served(url) is None and texts
        if is_open and not link_refusal(Link(url), LinkPage.of(document), [job.options], job.guard):
            blank = LivePage(self._tab, self.gate, self._clock, self._rules, self._log, self._job, self._routes)
            await blank.visit(url)
            if not any(it.refused_by and it.request.url == url for it in self.gate.recording.current):
                self._routes.note(url, shows(blank.builder.lines_seen, texts))
        return self._routes.is_served(url) is not False

    async def _load(self, first: bool) -> None:
        await self.page.load(first)
        if self._job.prepare and self._tab.page:
            preparing = asyncio.ensure_future(self._job.prepare(self._tab.page))
            await self.page.settler.wait_patiently(preparing)
            await self.page.catch_up()
        await take_steps(self._job.options, self.page, self._firing)
        if self._way.pager:
            turned = await turn_to(self._way, self.page, self._clock, self._job.guard.words, self._firing.opening)
            if first and not self._earlier.has_most_of(turned.lines or ()):  # the page has changed
                self._way = WayBack()
                self.page.builder.start_again(self._earlier.delivered.copy())
                await self._load(first=False)
                return
            self._firing.opening = turned.events
            self._planner.roles.numbered.add(self._way.pager)
        self._position.loaded(self._way)
        self._planner.loaded()

    async def _gather_evidence(self) -> Evidence:
        unanswered = self.gate.channels.unanswered
        return replace(
            await inspect(self.page, self.navigation.document, self._job.guard.words),
            exchanges=[it for it in self.gate.recording.exchanges if it not in self._of_routes],
            leads_on=self._leads_on,
            pages_turned=self._position.turns,
            rows_open=any(report.characters and report.event.context for report in self._log.controls),
            unreachable=self._firing.unreachable,
            unanswered=[it for step, it in unanswered.items() if step not in self.page.fruitful_steps],
            left=self._planner.left_undone(),
            is_restricted=self._is_restricted(),
        )

    def _is_restricted(self) -> bool:
        is_ruled = self._job.options.mode != "automatic" or any(it.guard == "rule" for it in self._log.refusals)
        is_partial = self._caught_up or bool(self._way.pager) or self._log.cut_by_depth or not self._job.max_states
        return is_ruled or is_partial or self.navigation.document.reply.status >= 400

    def _count_rows(self) -> tuple[RowCount, ...]:
        document, builder = self.navigation.document, self.page.builder
        evidence = Evidence(
            document.url,
            builder.lines_seen,
            document.text,
            self.gate.recording.exchanges,
            links=builder.links_seen,
            leads_on=self._leads_on,
            is_restricted=self._is_restricted(),
        )
        return count_rows(evidence, self._job.guard.words)
