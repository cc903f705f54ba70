"""Finds out whether a page needs the answer to a request, without sending it.

The request waits until the page has settled. Then the page gets a stand-in for the answer, and the agent sees what it
does with that. Nothing that the page shows from then on is kept: it is loaded again, and the guard now knows.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import msgspec
from msgspec import Struct

from ajaxspider.browser.cdp import ProtocolError
from ajaxspider.browser.tab import Frame, Tab
from ajaxspider.explorer.session.messenger import Messenger
from ajaxspider.explorer.session.policy import Policy, made_up_reply, settles_in_time
from ajaxspider.explorer.session.recording import Recording
from ajaxspider.explorer.session.transfer import Transfer
from ajaxspider.guard.calls import Call
from ajaxspider.guard.needs import (
    CODES,
    GUESSES,
    SHOWN,
    UNKNOWN,
    UNSHOWN,
    Handling,
    Need,
    Shown,
    Use,
    statuses,
    statuses_in,
    use_of,
)
from ajaxspider.guard.operations import Operation
from ajaxspider.guard.receipts import is_receipt
from ajaxspider.page.http import Exchange, PageReply

MARK = "zqxdry"  # dryrun.js has the same
MAX_DRY_RUNS = 8  # for one load or action, since one answer may lead to the next request
BARE_PAGE = 100  # characters
ANSWERS_RECALLED = 50  # for the statuses that the site uses
LONGEST_WAIT = 10  # seconds
_numbers = count(1)


class Findings(Struct):
    """What one frame has done with its stand-ins."""

    answers: list[Handling]
    shown: list[Shown]
    added: list[str]  # the texts that have appeared since the first stand-in
    characters_before: int


@dataclass
class _Tried:
    exchange: Exchange
    frame: Frame
    operation: Operation
    mark: str
    known: dict[str, object]
    statuses: dict[str, object]
    answered: asyncio.Event = field(default_factory=asyncio.Event)
    is_whole: bool = False


class _Reaction(NamedTuple):
    """What a page made of a stand-in with one set of statuses."""

    use: Use
    fetched: list[str]
    added: list[str]
    followers: int


class DryRun:
    """One page's dry runs. They are made only inside ``permitted``, whose caller can do the step again."""

    def __init__(
        self, tab: Tab, policy: Policy, recording: Recording, messenger: Messenger, release: Callable[[], object]
    ) -> None:
        """``release`` ends the wait of the requests that are held until the page has settled."""
        self._release = release
        self.is_answered = False  # the page has had a stand-in, so nothing that it does now is the site's own doing
        self._tab = tab
        self._policy = policy
        self._recording = recording
        self._messenger = messenger
        self._is_permitted = False
        self._tried: list[_Tried] = []
        self._followers: list[Exchange] = []
        self._reactions: dict[Operation, list[tuple[_Reaction, _Tried]]] = {}  # to each status that was guessed

    @property
    def has_begun(self) -> bool:
        return bool(self._tried)

    @contextmanager
    def permitted(self, earlier_runs: int) -> Iterator[None]:
        self._is_permitted = earlier_runs < MAX_DRY_RUNS
        try:
            yield
        finally:
            self._is_permitted = False

    def can_try(self, transfer: Transfer) -> bool:
        exchange = transfer.exchange
        # Loading a page again loses what has come on its channels, where the answer may come too.
        if not self._is_permitted or ("live" in self._messenger.conditions and not self._policy.has_login):
            return False
        return transfer.is_counted and exchange.request.kind == "data" and not exchange.background

    def lets_pass(self, transfer: Transfer) -> bool:
        """Once the page has had a stand-in, it may only read what it would have read anyway."""
        exchange, request = transfer.exchange, transfer.exchange.request
        if request.kind != "asset" and not exchange.background and not self._policy.only_tracks(request):
            self._followers.append(exchange)
        return not (transfer.is_main or _carries(exchange, MARK)) and self._policy.plainly_reads(exchange)

    async def stand_in(self, transfer: Transfer, until_settled: Callable[[], Awaitable[bool]]) -> PageReply:
        exchange, operation = transfer.exchange, Call.of(transfer.exchange.request).operation
        real = (it.data for it in self._recording.exchanges[-ANSWERS_RECALLED:] if it.reply and it.reply.status == 200)
        known = {name: value for data in real for name, value in statuses_in(data).items()}
        guess = min(len(self._reactions.get(operation, ())), len(GUESSES) - 1)
        tried = _Tried(exchange, transfer.frame, operation, f"{MARK}{next(_numbers)}", known, statuses(known, guess))
        self._tried.append(tried)
        if await settles_in_time(until_settled) and exchange.control:
            others = [it for it in self._recording.current if it.is_read and it.reply and it.reply.body]
            has_come = any(not is_receipt(it) and not self._policy.only_tracks(it.request) for it in others)
            tried.is_whole = has_come or await self._policy.came_without(exchange.control)
        await self._messenger.ask(transfer.frame, "beginDryRun")
        self.is_answered = True
        tried.answered.set()
        body = json.dumps({tried.mark: tried.statuses}).encode()
        return made_up_reply(exchange.request, body, ("Content-Language", tried.mark))

    async def conclude(self) -> bool:
        """Tell the guard what was found. Returns whether a dry run was made, so that the step has to be done again."""
        if not self._tried:
            return False
        for tried in self._tried:  # one of a subframe may be waiting still
            self._release()
            with suppress(TimeoutError):
                await asyncio.wait_for(tried.answered.wait(), LONGEST_WAIT)
        findings = {frame: await self._findings(frame) for frame in {it.frame for it in self._tried}}
        needs = [(it, self._need(it, findings[it.frame])) for it in self._tried]
        has_text = any(need and need.use in SHOWN for _, need in needs)
        for tried, need in needs:
            tried.exchange.background = True  # it was no request of the real page
            if need:
                is_whole = need.is_whole or bool(has_text and tried.exchange.control and need.use not in SHOWN)
                self._policy.note_need(tried.operation, need._replace(is_whole=is_whole))
        self._tried, self._followers, self.is_answered = [], [], False
        return True

    async def _findings(self, frame: Frame) -> Findings | None:
        found = await self._ask(frame)
        shown = {it.mark for it in found.shown} if found else ()
        if found and any(it.is_kept and not it.used and it.mark not in shown for it in found.answers):
            # What survives a garbage collection has been put aside for later.
            with suppress(ProtocolError, TimeoutError):
                await asyncio.wait_for(
                    self._tab.connection.call("HeapProfiler.collectGarbage", {}, frame.session), LONGEST_WAIT
                )
                found = await self._ask(frame)
        return found

    async def _ask(self, frame: Frame) -> Findings | None:
        text = await self._messenger.ask(frame, "dryRunFindings", seconds=LONGEST_WAIT)
        with suppress(msgspec.DecodeError, TypeError):
            return msgspec.json.decode(text, type=Findings)
        return None

    def _need(self, tried: _Tried, found: Findings | None) -> Need | None:
        """None if the page may have taken the stand-in for an error, and another status is to be tried."""
        if found is None or not tried.answered.is_set():
            return UNKNOWN
        handling = next((it for it in found.answers if it.mark == tried.mark), None)
        shown = [it for it in found.shown if it.mark == tried.mark]
        use = use_of(handling, shown, bool(self._followers))
        if use in ("ignored", "waits") and self._may_work_unseen():
            use = "unclear"
        accepted = tried
        if handling and use not in SHOWN and {*handling.fetched} & {*CODES} - tried.known.keys():
            reactions = self._reactions.setdefault(tried.operation, [])
            reactions.append((_Reaction(use, handling.fetched, found.added, len(self._followers)), tried))
            if reactions[0][0] != reactions[-1][0]:  # it took one of the two for success: that of which it made more
                reaction, accepted = min(reactions[0], reactions[-1], key=lambda it: UNSHOWN.index(it[0].use))
                use = reaction.use
            elif len(reactions) < len(GUESSES):
                return None
            else:
                use = "unclear"
        return Need(
            use,
            tried.is_whole,
            is_bare=found.characters_before < BARE_PAGE,
            receipt=json.dumps(accepted.statuses).encode(),
            fields=len({it.name for it in shown}),
            is_placed=not all(it.is_note for it in shown),
        )

    def _may_work_unseen(self) -> bool:
        """An answer may come on a channel, go to a worker, or set the cookie for want of which a read was denied."""
        is_denied = any(it.reply and it.reply.status in (401, 403) for it in self._recording.current)
        return is_denied or "live" in self._messenger.conditions or bool(self._tab.workers)


def _carries(exchange: Exchange, mark: str) -> bool:
    request = exchange.request
    return mark.encode() in request.body or any(mark in text for text in (request.url, *request.headers.values()))
