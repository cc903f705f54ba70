"""What may become of a page's requests. The gate asks here, and tells what came of them."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any, Protocol

from ajaxspider.browser.agent import call
from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.control_index import ControlIndex
from ajaxspider.explorer.planning.control_log import ControlLog
from ajaxspider.explorer.states.builder import StateBuilder
from ajaxspider.explorer.states.mirror import Change, Mirror
from ajaxspider.guard.link_page import LinkPage
from ajaxspider.guard.needs import Need
from ajaxspider.guard.notices import notice_answers
from ajaxspider.guard.operations import Operation
from ajaxspider.guard.outcomes import Outcome, possible_writes
from ajaxspider.guard.rules import Denial, Rules
from ajaxspider.guard.tokens import PageSecrets, cookies_in
from ajaxspider.page.control import Control
from ajaxspider.page.document import Document
from ajaxspider.page.dom import to_html
from ajaxspider.page.exploration import Refusal
from ajaxspider.page.http import Exchange, PageReply, PageRequest, Refused
from ajaxspider.page.text import SILENT_TAGS
from ajaxspider.site.switches import changes_site

MAX_HOLD_SECONDS = 3  # a page that waits for the request itself never settles without it
LONGEST_MESSAGE = 300  # characters; more text after a refusal is content
LONGEST_STATUS = 15  # characters; as much goes when "Saving…" does
SHORTEST_NOTICE = 40
MAX_NOTICE_LEVELS = 5


class Page(Protocol):
    """What the policy needs of the live page."""

    mirror: Mirror
    builder: StateBuilder
    controls: ControlIndex

    async def peek(self, control: Control, expression: str) -> Any: ...


class _Denied(Refused):
    def __init__(self, denial: Denial, answer: PageReply | None = None) -> None:
        super().__init__(denial.guard, denial.reason)
        self.rule = denial.rule
        self.answer = answer


class Policy:
    """Applies the user's rules and the read-only guard to the requests of one page.

    It also adds what only the live page can tell: what the page makes of a refusal, and whether a request behaved as a
    write does.
    """

    def __init__(self, rules: Rules, log: ControlLog) -> None:
        self._rules = rules
        self._guard = rules.guard
        self._log = log
        self._page: Page | None = None
        self._failed: Control | None = None  # its request has just been failed, and the page has sent no other since
        self._undoing: asyncio.Future[Any] | None = None
        self._cookies = ""  # of the latest request

    def watch(self, page: Page, url: str) -> None:
        self._page = page
        self._rules.evidence.url = lambda: page.builder.url or url
        self._rules.evidence.is_switch = lambda address: changes_site(address, self._url)
        self._forget_secrets()

    async def admit(
        self, exchange: Exchange, until_settled: Callable[[], Awaitable[bool]] | None = None, may_try: bool = False
    ) -> bool:
        """Raises Refused if the request may not be sent. With ``may_try``, False asks for a dry run.

        ``until_settled`` lets the page go on without the request.
        """
        request, control = exchange.request, exchange.control
        self._cookies = request.header("cookie") or self._cookies
        if not (denial := self._rules.request_refusal(request, control, may_try)):
            self._failed = None if exchange.is_read else self._failed
            return True
        if denial.decision == "try":
            return False
        exchange.is_needed = denial.is_needed
        if denial.receipt:
            raise _Denied(denial, made_up_reply(request, denial.receipt))
        is_awaited = request.kind == "data" and not exchange.background and not self.only_tracks(request)
        if until_settled and control and is_awaited and denial.decision != "drop":
            # What the page shows by now is its own. What it shows after the failure is about the failure.
            self._failed = control if await settles_in_time(until_settled) else None
            # After a failure of the network, a page would reconnect or try again.
            raise _Denied(denial, replace(made_up_reply(request, b"{}"), status=400))
        raise _Denied(denial)

    @property
    def has_login(self) -> bool:
        return self._guard.memory.has_login

    def plainly_reads(self, exchange: Exchange) -> bool:
        return self._rules.plainly_reads(exchange.request, exchange.control)

    def note_need(self, operation: Operation, need: Need) -> None:
        self._guard.memory.needs[operation] = need

    def only_tracks(self, request: PageRequest) -> bool:
        return self._guard.only_tracks(request, self._url)

    def admit_frame(self, exchange: Exchange) -> None:
        """Raises Refused unless the frame may be sent on its WebSocket."""
        request, control = exchange.request, None if exchange.background else exchange.control
        if denial := self._rules.frame_refusal(request.url, request.body, control):
            exchange.is_needed = denial.is_needed
            raise _Denied(denial)

    def refused(self, exchange: Exchange, refused: Refused) -> PageReply | None:
        """Record a refusal, ours or the network's. Returns the page's answer; with None its request fails."""
        request, control = exchange.request, exchange.control
        label = str(control.as_event()) if control else ""
        rule, answer = (refused.rule, refused.answer) if isinstance(refused, _Denied) else ("", None)
        self._log.refuse(Refusal(refused.guard, str(refused), label, f"{request.method} {request.url}", rule))
        return answer

    def is_damage(self, change: Change) -> bool:
        """Whether the page has answered a refusal by taking its text away, as an error page does."""
        if self._failed is None:
            return False
        gained, lost = _balance(change)
        if self._guard.controls.reads(self._failed):  # it may replace its text whatever became of the request
            return lost > max(LONGEST_MESSAGE, 4 * gained)
        is_wiped = self._page is not None and 2 * len(change.dropped) > len(self._page.mirror.nodes)
        return is_wiped or lost > max(gained, LONGEST_STATUS)

    def drop_message(self, change: Change) -> None:
        """Leave out of a change the few lines with which the page has answered a refusal."""
        if self._failed and not self._guard.controls.reads(self._failed) and _balance(change)[0] <= LONGEST_MESSAGE:
            earlier = {line.text for delta in change.deltas for line in delta.removed}
            for delta in change.deltas:
                delta.added = [line for line in delta.added if line.text in earlier]

    def action_ended(self, exchanges: list[Exchange], seen: Observation, control: Control | None = None) -> None:
        """Hear what an action asked for and what it did to the page. ``control`` is None after loading."""
        self._failed = None
        if self._page is None:
            return
        if control is None or self._guard.memory.has_login:
            self._forget_secrets()
        if control is None or seen.text.links:
            self._rules.evidence.links = cache(partial(self._link_page, self._page))
        if control is None:
            self._find_notice()
        else:
            self._rules.fired(control, self._url)
            for destination in seen.dom.destinations:
                self._rules.led_to(control, destination, self._page.controls.present.values())
            refused = [it for it in exchanges if it.refused_by == "read_only" and not self.only_tracks(it.request)]
            # A router asks for a link's page by a frame. Without a query, the address is only that page's own.
            if "?" not in control.href:
                refused = [it for it in refused if it.request.method != "SEND"]
            if refused and not seen.yielded and control.href not in seen.dom.destinations:
                self._rules.request_was_refused(control)
            if self._guard.memory.has_login and not seen.text.characters:
                self._undo_cookies(self._page, control)
        sent = [it for it in exchanges if it.is_read and it.reply and self._needs_review(it)]
        outcome = Outcome(
            seen.yielded, seen.text.counted and seen.text.shown == 1, seen.text.lost > 0 == seen.text.shown
        )
        for write in possible_writes(self._guard, sent, outcome, self._url):
            self._guard.memory.note_write(write)

    @property
    def _url(self) -> str:
        return self._rules.evidence.url()

    def _undo_cookies(self, page: Page, control: Control) -> None:
        """A control that gave no text has only set a preference, which the site may copy into the account."""
        if control.node and control.node not in self._rules.evidence.notice_answers:
            self._undoing = asyncio.ensure_future(page.peek(control, call("undoCookies", control.node)))

    def _needs_review(self, exchange: Exchange) -> bool:
        """What the user has accepted, and the answer to a notice, are meant to be sent."""
        control = exchange.control
        is_answer = control is not None and control.node in self._rules.evidence.notice_answers
        return not (is_answer or self._rules.accepts(exchange.request, control))

    async def came_without(self, control: Control) -> bool:
        """Whether a tab or a fold has shown its text, or has closed, while its request was held."""
        seen = await self._page.peek(control, call("switchedText")) if self._page else None
        return bool(seen and (seen["folded"] or self._guard.controls.is_own_text(control, seen["shown"])))

    def _forget_secrets(self) -> None:
        """They are read again, from the page as it then is, when a request has a value that may be one."""
        if page := self._page:
            self._rules.evidence.secrets = PageSecrets(
                self._url, lambda: to_html(page.mirror.root), lambda: cookies_in(self._cookies)
            )

    def _link_page(self, page: Page) -> LinkPage:
        html = to_html(page.mirror.root).encode(errors="replace")
        reply = PageReply(200, (("Content-Type", "text/html; charset=utf-8"),), html)
        return LinkPage.of(Document(self._url, reply))

    def _find_notice(self) -> None:
        if page := self._page:
            links = sum(node.tag == "a" for node in page.mirror.nodes.values())
            controls, has_login = page.controls.present.values(), self._guard.memory.has_login
            answers = notice_answers(controls, links, self._text_around, self._guard.controls, has_login)
            self._rules.evidence.notice_answers = answers

    def _text_around(self, control: Control) -> str:
        """The text of the nearest element around a control that says more than its buttons do."""
        node, text = self._page.mirror.nodes.get(control.node) if self._page else None, ""
        for _ in range(MAX_NOTICE_LEVELS):
            if node is None or len(text) >= SHORTEST_NOTICE:
                break
            pieces = (piece for it in node.descendants() if it.tag not in SILENT_TAGS for piece in it.children)
            text = " ".join(piece.strip() for piece in pieces if isinstance(piece, str) and piece.strip())
            node = node.parent
        return text[:5000]


def _balance(change: Change) -> tuple[int, int]:
    """The characters that a change has added, and those that it has taken away."""
    added = {line.text for delta in change.deltas for line in delta.added if not delta.background}
    removed = {line.text for delta in change.deltas for line in delta.removed if not delta.background}
    return sum(map(len, added - removed)), sum(map(len, removed - added))


async def settles_in_time(until_settled: Callable[[], Awaitable[bool]]) -> bool:
    """Whether the page has settled, and been read, without the request."""
    with suppress(TimeoutError):
        return await asyncio.wait_for(until_settled(), MAX_HOLD_SECONDS)
    return False


def made_up_reply(request: PageRequest, body: bytes, *headers: tuple[str, str]) -> PageReply:
    """JSON that the page may read, whichever origin it has asked."""
    origin = request.header("origin") or "*"
    access = ("Access-Control-Allow-Origin", origin), ("Access-Control-Allow-Credentials", "true")
    return PageReply(
        200, (("Content-Type", "application/json"), ("Cache-Control", "no-store"), *access, *headers), body
    )
