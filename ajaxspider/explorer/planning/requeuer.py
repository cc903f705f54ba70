"""Queues a control again when another has given it new content: a pager under a tab, a filter beside a filter."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning import budgets
from ajaxspider.explorer.planning.action import Action, ControlKey
from ajaxspider.explorer.planning.control_index import ControlIndex
from ajaxspider.explorer.planning.learning import PageStats
from ajaxspider.explorer.planning.nesting import Nesting
from ajaxspider.explorer.planning.queue import ActionQueue
from ajaxspider.explorer.planning.roles import both_page, is_first_move, meaning
from ajaxspider.page.control import Kind
from ajaxspider.site import thresholds

LONG_LIST = 30  # controls of one kind; with more, an action that cannot affect them does not look at each


class Requeuer:
    """Keeps the page's controls by kind, so that finding those an action affects does not cost a look at all."""

    def __init__(
        self,
        controls: ControlIndex,
        queue: ActionQueue,
        nesting: Nesting,
        stats: PageStats,
        make_action: Callable[[ControlKey, Action], Action],
    ) -> None:
        self.kinds: dict[ControlKey, Kind] = {}
        self._controls = controls
        self._queue = queue
        self._nesting = nesting
        self._stats = stats
        self._make_action = make_action
        self._by_kind: defaultdict[tuple[Kind, bool], dict[ControlKey, None]] = defaultdict(dict)  # True if in rows
        self._revealers: dict[ControlKey, ControlKey] = {}  # the fold or tab that first showed each control
        self._scrollers: dict[ControlKey, None] = {}
        self._still: set[ControlKey] = set()  # the scrollers that had nowhere to go
        self._lookups: set[ControlKey] = set()
        self._idle_choices: dict[ControlKey, None] = {}

    def add(self, key: ControlKey, kind: Kind, looks_up: bool) -> None:
        self.kinds[key] = kind
        self._by_kind[kind, bool(key.context)][key] = None
        if kind.event == "scroll":
            self._scrollers[key] = None
        if looks_up:
            self._lookups.add(key)

    def remove(self, key: ControlKey) -> None:
        self._by_kind[self.kinds[key], bool(key.context)].pop(key, None)
        self._scrollers.pop(key, None)
        self._still.discard(key)
        self._lookups.discard(key)

    def numbers_in(self, group: str) -> list[ControlKey]:
        keys = (key for (kind, _), keys in self._by_kind.items() if kind.role == "number" for key in keys)
        return [key for key in keys if self._controls.present[key].group == group]

    def revealed(self, key: ControlKey, cause: Action) -> None:
        if not meaning(cause.kind).pages:
            self._revealers[key] = cause.key
        elif cause.key in self._revealers:
            self._revealers[key] = self._revealers[cause.key]

    def after(self, action: Action, seen: Observation, appeared: Set[ControlKey], asked_anew: bool) -> bool:
        """Queue what an action has given new content. Returns whether it is a choice that waits for a button."""
        control, choice = action.control, action.cause
        # A choice may show no rows until a second one is made.
        is_filter = self._nesting.has_shown_text(control) or (control.choice and asked_anew)
        has_chosen = meaning(action.kind).chooses and is_filter and not (seen.silent or seen.dom.destinations)
        if (seen.replaced or has_chosen) and not seen.network.refused:
            self._requeue(action, seen, appeared, has_chosen)
        if choice and choice.control.choice and action.key in self._lookups and not action.streak:
            differs = seen.yielded or asked_anew or seen.dom.found_page
            self._stats.tally.add((action.key, choice.control.group), "differs" if differs else "same")
            self._requeue_form(choice, action, seen, asked_anew)
        if control.choice:
            self._retry_choices(action, seen)
        if control.event != "scroll":
            self._requeue_scrollers(action, seen)
        elif seen.silent and not (seen.dom.moved or action.streak):
            self._still.add(action.key)
        is_idle = not (seen.text.shown or seen.network.refused or seen.dom.destinations)
        return control.choice and is_idle and self._queue_lookup(action)

    def came_with_content(self, key: ControlKey, outer: Action, seen: Observation) -> bool:
        """A new element among new text is a new control, though it looks like one that was there."""
        present = self._controls.present
        if not (seen.yielded and key in self._controls.rebuilt and outer.key in present):
            return False
        # A record's words tell its controls apart, unless the outer control is in that record too.
        return key.context in ("", outer.key.context) and self._nesting.is_shown_by(present[key], outer.control, seen)

    def note_displacement(self, outer: Kind, inner: Kind) -> None:
        if outer != inner and inner.event != "scroll" and not both_page(outer, inner):
            self._stats.site.note_displacement(outer, inner)

    def _requeue(self, outer: Action, seen: Observation, appeared: Set[ControlKey], has_chosen: bool) -> None:
        """Controls that depend on replaced content start afresh. Their pending clicks on the old are postponed."""
        fresh = []
        for key in dict.fromkeys(self._candidates(outer)):
            control, kind = self._controls.present[key], self.kinds[key]
            is_fresh = seen.yielded or (has_chosen and meaning(kind).chooses)
            if key in appeared or key == outer.key or kind.event == "scroll" or is_first_move(kind):
                continue
            if not (is_fresh or seen.replaced) or (control.weak and not self._stats.site.is_fruitful(kind)):
                continue
            if self.came_with_content(key, outer, seen) or self._depends_on(key, outer):
                self._displace(key, outer)
                fresh += [key] if is_fresh else []
        self._queue_afresh(fresh, outer, outer)

    def _requeue_form(self, choice: Action, lookup: Action, seen: Observation, asked_anew: bool) -> None:
        """The button has shown what one select chose, so the later selects start afresh."""
        addresses = self._stats.tally.count(lookup.kind, "link")
        is_new_address = seen.dom.found_page and addresses < thresholds.FORM_ADDRESSES
        if seen.network.refused or not (seen.yielded or asked_anew or is_new_address):
            return
        present = self._controls.present
        later = [
            key
            for (kind, _), keys in self._by_kind.items()
            if meaning(kind).chooses
            for key in keys
            if choice.control.node < present[key].node < lookup.control.node
            and present[key].choice
            and not self._stats.tally.count(kind, "link")  # each has an address of its own, whatever the others are
            and present[key].group != choice.control.group
        ]
        for key in later:
            self._displace(key, choice)
        self._queue_afresh(later, choice, lookup)

    def _displace(self, key: ControlKey, outer: Action) -> None:
        self.note_displacement(outer.kind, self.kinds[key])
        if pending := self._queue.ready.get(key):
            pending.displaced_by = outer
            self._queue.park(pending)

    def _queue_afresh(self, keys: Iterable[ControlKey], outer: Action, cause: Action) -> None:
        actions = [self._make_action(key, cause) for key in keys]
        for action in actions:
            action.requeued_by = (outer.kind, action.kind)
        self._queue.add(actions)

    def _candidates(self, outer: Action) -> Iterator[ControlKey]:
        """The controls that ``outer`` may have affected. A row or a pager affects only the rows that it redraws."""
        is_local = bool(outer.control.context) or meaning(outer.kind).pages
        for (kind, in_rows), keys in self._by_kind.items():
            if len(keys) <= LONG_LIST or not ((in_rows and is_local) or self._is_unaffected(kind, outer)):
                yield from keys
        yield from sorted(self._controls.rebuilt, key=lambda key: self._controls.present[key].node)

    def _is_unaffected(self, kind: Kind, outer: Action) -> bool:
        is_scrolled = outer.kind.event == "scroll"
        return is_scrolled or self._stats.independent((outer.kind, kind)) or self._stats.is_inert(kind)

    def _depends_on(self, key: ControlKey, outer: Action) -> bool:
        kind, present = self.kinds[key], self._controls.present
        if self._is_unaffected(kind, outer):
            return False
        if not self._nesting.is_inner(present[key], kind, outer, is_gone=outer.key not in present):
            return False
        # The fold that revealed the outer control would only close again.
        revealer = self._revealers.get(outer.key)
        while revealer is not None and revealer != key:
            revealer = self._revealers.get(revealer)
        return revealer is None

    def _retry_choices(self, choice: Action, seen: Observation) -> None:
        """Options that showed nothing may have been waiting for this one, in another select."""
        has_shown_text, present = self._nesting.has_shown_text, self._controls.present
        if not has_shown_text(choice.control):
            if self._stats.tally.count(choice.key, "fired") == 1:
                self._idle_choices[choice.key] = None
        elif seen.yielded:
            idle, self._idle_choices = self._idle_choices, {}
            keys = [key for key in idle if key in present and key not in self._queue.ready]
            self._queue.add([self._make_action(key, choice) for key in keys if not has_shown_text(present[key])])

    def _queue_lookup(self, choice: Action) -> bool:
        """A choice that shows nothing by itself may be waiting for the button after it."""
        present = self._controls.present
        buttons = [key for key in self._lookups if present[key].node > choice.control.node]
        button = min(buttons, key=lambda key: present[key].node, default=None)
        if button is None or budgets.LOOKUPS.is_spent(self._stats.tally, (button, choice.control.group)):
            return False
        lookup = self._make_action(button, choice)
        lookup.previous, lookup.is_urgent = choice, True
        self._queue.add([lookup])
        return True

    def _requeue_scrollers(self, cause: Action, seen: Observation) -> None:
        """New text may be scrolled through. If it took the place of a list that was being scrolled, that is parked."""
        is_list = seen.yielded and (seen.text.shown > 2 or bool(seen.network.requests)) and cause.kind.event != "hover"
        for key in self._scrollers:
            scroller, pending = self._controls.present[key], self._queue.ready.get(key)
            if pending and pending.streak and seen.replaced and self._nesting.is_inner_list(scroller, cause.control):
                self._queue.park(pending)
            is_still = key in self._still and key not in self._controls.rebuilt
            if is_list and self._nesting.may_scroll(scroller, seen, is_still):
                self._still.discard(key)
                if key not in self._queue.ready:
                    self._queue.add([self._make_action(key, cause)])
                self._queue.ready[key].restart |= seen.replaced
