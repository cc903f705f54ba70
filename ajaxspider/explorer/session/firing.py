"""Carries out the planner's actions on the live page, and leads the page back to one that was left behind."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial, reduce
from itertools import count

from ajaxspider.browser.agent import call
from ajaxspider.explorer.observation import Observation, TextChange
from ajaxspider.explorer.planning import budgets
from ajaxspider.explorer.planning.action import Action
from ajaxspider.explorer.planning.learning import SiteStats
from ajaxspider.explorer.planning.planner import Planner
from ajaxspider.explorer.planning.roles import meaning
from ajaxspider.explorer.session.live_page import LivePage
from ajaxspider.explorer.session.replay import Replay
from ajaxspider.page.control import Control
from ajaxspider.page.exploration import Event, extended

REAL_SCROLLS = 10  # in a row that move the page and give no text


class Firing:
    """Knows how to fire a control so that the page reacts, and how to get to a control that is not there now."""

    def __init__(
        self, page: LivePage, planner: Planner, site: SiteStats, replay: Replay, reload: Callable[[], Awaitable[None]]
    ) -> None:
        self.count = 0  # of actions fired
        self.opening: tuple[Event, ...] = ()  # the user's own steps, which come before every action
        self.unreachable: list[Event] = []  # controls of a kind that gives text, which it could not get back to
        self._page = page
        self._planner = planner
        self._site = site
        self._replay = replay
        self._reload = reload

    async def perform(self, action: Action) -> Observation | None:
        """None if its control is not on the page. After a dry run, the page is led back and it is fired again."""
        dry_run, was_on, earlier = self._page.dry_run, self._replay.is_on, TextChange()
        try:
            for runs in count():
                with dry_run.permitted(runs):
                    seen = await self._perform(action)
                if not await dry_run.conclude():
                    return seen and replace(seen, text=earlier.then(seen.text))
                earlier = earlier.then(seen.text) if seen else earlier
                self._replay.is_on = True
                if not await self.go_back(action):
                    break
        finally:
            self._replay.is_on = was_on
        return None

    async def _perform(self, action: Action) -> Observation | None:
        # A row's select may edit the row. The page then shows our choice as its value, though the site never got it.
        if may_edit := action.kind.event == "select" and bool(action.control.context):
            self._page.builder.hand_over()
        seen = await self._fire(action)
        if seen is None or seen.dom.missing:
            return None
        self._page.has_strayed |= may_edit and seen.network.refused and seen.dom.changed
        if action.kind.event == "scroll":
            return await self._scroll_for_real(action, seen) if self._planner.patient else seen
        return await self._insist(action, seen) if seen.silent else seen

    async def go_back(self, action: Action) -> bool:
        """By the cheapest way: its causes are still there; or else reload, and replay them from memory."""
        chain, history = action.chain(), action.chain(thorough=True)
        was_on, self._replay.is_on = self._replay.is_on, True
        try:
            ways = [(False, chain)] if chain and not self._page.has_strayed and self._is_absolute(chain[0]) else []
            ways += [(True, chain), *([(True, history)] if history != chain else [])]
            for reload, steps in ways:
                if reload:
                    await self._reload()
                if await self._repeat(steps, reload) and await self._is_there(action):
                    self._planner.arrived(action)
                    return True
        finally:
            self._replay.is_on = was_on
        self._planner.unreachable(action)
        is_typed = any(
            step.control.widget == "editor" for step in (action, *chain)
        )  # so it holds no text of the site's
        if self._site.is_fruitful(action.kind) and not (action.is_guess or is_typed):
            self.unreachable.append(action.control.as_event())
        return False

    async def _insist(self, action: Action, seen: Observation) -> Observation:
        """Nothing happened at all, perhaps because the page ignores hasty or synthetic clicks."""
        control, way = self._page.controls.present.get(action.key), partial(self._events, action)
        if control is None or control.weak or control.href or control.event == "select":
            return seen
        if action.streak:
            return await self._page.act(control, way, f"{call('pause')}, {call('act', control.node, control.event)}")
        if not self._needs_real_input(action) and not budgets.REAL_INPUT.is_spent(self._site.tally, action.kind):
            seen = await self._page.act_for_real(control, way)
            self._site.tally.add(action.kind, "real" if seen.yielded or seen.dom.destinations else "real in vain")
        return seen

    async def _scroll_for_real(self, action: Action, seen: Observation) -> Observation:
        """A box that seems to be at its end may still answer the browser's own wheel and keys."""
        control = self._page.controls.present.get(action.key)
        if control is None or seen.dom.moved or seen.text.shown or seen.network.requests:
            return seen
        seen = await self._page.act_for_real(control, partial(self._events, action))
        has_moved = seen.yielded or (seen.dom.changed and action.misses < REAL_SCROLLS)
        return replace(seen, dom=replace(seen.dom, moved=has_moved))

    def _needs_real_input(self, action: Action) -> bool:
        if action.kind.event not in ("click", "hover"):
            return False
        return self._planner.patient or self._site.tally.count(action.kind, "real") > 0

    async def _fire(self, action: Action) -> Observation | None:
        present = self._page.controls.present
        if action.key in present and (way_out := self._planner.exit_before(action)):
            await self._send(way_out, way_out.control)
            self._planner.passed(None)
        return await self._send(action, present[action.key]) if action.key in present else None

    async def _send(self, action: Action, control: Control) -> Observation:
        self.count += 1
        self._replay.action_began(action.is_guess and not action.streak)
        way = partial(self._events, action)
        if action.companions:
            return await self._send_together(action, control)
        if self._needs_real_input(action) and not (seen := await self._page.act_for_real(control, way)).silent:
            return seen
        return await self._page.act(control, way, call("act", control.node, control.event, action.restart))

    async def _send_together(self, action: Action, control: Control) -> Observation:
        present = self._page.controls.present
        others = {present[it.key].node: it for it in action.companions if it.key in present}
        seen = await self._page.act(control, partial(self._events, action), call("actOnAll", [*others, control.node]))
        opened = await self._page.peek(control, call("opened")) or ()
        for companion in action.companions:
            companion.goes_alone = True
        for node in others.keys() & opened:
            others[node].goes_alone = False
        return seen

    def _events(self, action: Action) -> tuple[Event, ...]:
        if action.events is None:
            before = action.cause.events if action.cause else self.opening
            if before is None:
                before = reduce(extended, (step.control.as_event() for step in action.chain()), self.opening)
            action.events = extended(before, action.control.as_event())
        return action.events

    async def _is_there(self, action: Action) -> bool:
        """A component that has just been loaded or opened may draw its controls a moment later."""
        if action.key not in self._page.controls.present and action.kind.event != "scroll":
            await self._page.catch_up(f"{call('pause')}, {call('settle', True)}")
            self._planner.passed(None)
        return action.key in self._page.controls.present

    def _is_absolute(self, step: Action) -> bool:
        """Whether it leads to the same place from anywhere, as a tab does and "next" does not."""
        repeats = meaning(step.kind).relative or step.kind.event == "scroll"
        return step.key in self._page.controls.present and not repeats and not step.repeated

    async def _repeat(self, steps: list[Action], reloaded: bool) -> bool:
        for step in steps:
            seen = await self._fire(step) if await self._is_there(step) else None
            if seen and not reloaded and step.showed and seen.text.lost and not seen.text.shown:
                seen = await self._fire(step)  # a menu that was still open has closed
            if seen is None and step.kind.event != "scroll":
                return False
            if seen and not reloaded and (seen.silent or (step.showed and not seen.text.shown)):
                return False  # a tab that is open already leaves its pane as it is, and not as it was
            self._planner.passed(step)
        return not self._page.has_strayed
