"""Finds out whether a page needs the answer to a request, without sending it.

The request waits until the page has settled. Then the page gets a stand-in for the answer, and the agent sees what it
does with that. Nothing that the page shows from then on is kept: it is loaded again, and the guard now knows.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count

import msgspec
from msgspec import Struct

from ajaxspider.browser.cdp import ProtocolError
from ajaxspider.browser.tab import Frame, Tab
from ajaxspider.explorer.session.messenger import Messenger
from ajaxspider.explorer.session.policy import Policy, made_up_reply, settles_in_time
from ajaxspider.explorer.session.recording import Recording
from ajaxspider.explorer.session.transfer import Transfer
from ajaxspider.guard.needs import CODES, GUESSES, UNKNOWN, Handling, Need, Shown, statuses, statuses_in, use_of
from ajaxspider.guard.operations import Operation
from ajaxspider.guard.receipts import is_receipt
from ajaxspider.guard.request_facts import Call
from ajaxspider.page.http import Exchange, PageReply

MARK = "zqxdry"  # dryrun.js has the same
MAX_DRY_RUNS = 8  # for one load or action, since one answer may lead to the next request
BARE_PAGE = 100  # characters
ANSWERS_RECALLED = 50  # for the statuses that the site uses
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
    is_whole: bool = False


class DryRun:
    """One page's dry runs. They are made only inside ``permitted``, whose caller can do the step again."""

    def __init__(self, tab: Tab, policy: Policy, recording: Recording, messenger: Messenger) -> None:
        self.is_answered = False  # the page has had a stand-in, so nothing that it does now is the site's own doing
        self._tab = tab
        self._policy = policy
        self._recording = recording
        self._messenger = messenger
        self._is_permitted = False
        self._tried: list[_Tried] = []
        self._followers: list[Exchange] = []
        self._reactions: dict[Operation, list[tuple[object, ...]]] = {}  # to each status that was guessed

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
        self._tried.append(tried := _Tried(exchange, transfer.frame, operation, f"{MARK}{next(_numbers)}", known))
        if await settles_in_time(until_settled) and exchange.control:
            others = [it for it in self._recording.current if it.is_read and it.reply and it.reply.body]
            has_come = any(not is_receipt(it) and not self._policy.only_tracks(it.request) for it in others)
            tried.is_whole = has_come or await self._policy.came_without(exchange.control)
        await self._messenger.ask(transfer.frame, "beginDryRun")
        self.is_answered = True
        guess = min(len(self._reactions.get(operation, ())), len(GUESSES) - 1)
        body = json.dumps({tried.mark: statuses(known, guess)}).encode()
        return made_up_reply(exchange.request, body, ("Content-Language", tried.mark))

    async def conclude(self) -> bool:
        """Tell the guard what was found. Returns whether a dry run was made, so that the step has to be done again."""
        if not self._tried:
            return False
        findings = {frame: await self._findings(frame) for frame in {it.frame for it in self._tried}}
        for tried in self._tried:
            tried.exchange.background = True  # it was no request of the real page
            found = findings[tried.frame]
            if need := self._need(tried, found) if found else UNKNOWN:
                self._policy.note_need(tried.operation, need)
        self._tried, self._followers, self.is_answered = [], [], False
        return True

    async def _findings(self, frame: Frame) -> Findings | None:
        found = await self._ask(frame)
        if found and not found.shown and any(it.is_kept and not it.used for it in found.answers):
            # What survives a garbage collection has been put aside for later.
            with suppress(ProtocolError, TimeoutError):
                await asyncio.wait_for(self._tab.connection.call("HeapProfiler.collectGarbage", {}, frame.session), 5)
                found = await self._ask(frame)
        return found

    async def _ask(self, frame: Frame) -> Findings | None:
        text = await self._messenger.ask(frame, "dryRunFindings", seconds=10)
        with suppress(msgspec.DecodeError, TypeError):
            return msgspec.json.decode(text, type=Findings)
        return None

    def _need(self, tried: _Tried, found: Findings) -> Need | None:
        """None if the page may have taken the stand-in for an error, and another status is to be tried."""
        handling = next((it for it in found.answers if it.mark == tried.mark), None)
        use = use_of(handling, [it for it in found.shown if it.mark == tried.mark], bool(self._followers))
        # An answer may come on a socket or a stream, and a worker's doings cannot be seen.
        if use in ("ignored", "waits") and ("live" in self._messenger.conditions or self._tab.workers):
            use = "unclear"
        if handling and use not in ("more", "rows", "text") and {*handling.fetched} & {*CODES} - tried.known.keys():
            reactions = self._reactions.setdefault(tried.operation, [])
            reactions.append((use, handling.fetched, found.added, len(self._followers)))
            if reactions[0] == reactions[-1]:
                return None if len(reactions) < len(GUESSES) else Need("unclear", tried.is_whole, _is_bare(found))
            # The page took one of the two for success, and in neither case did it show more than a note.
            use = "unclear" if any(it[0] == "unclear" for it in reactions) else use
        return Need(use, tried.is_whole, _is_bare(found))


def _is_bare(found: Findings) -> bool:
    return found.characters_before < BARE_PAGE


def _carries(exchange: Exchange, mark: str) -> bool:
    request = exchange.request
    return mark.encode() in request.body or any(mark in text for text in (request.url, *request.headers.values()))
