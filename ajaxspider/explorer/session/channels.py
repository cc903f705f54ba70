"""A page's sockets, streams and long polls stay open, so the page waits for their answers and not for their end."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from cachetools import LRUCache

from ajaxspider.browser.cdp import Params
from ajaxspider.browser.tab import Frame
from ajaxspider.explorer.session.messenger import Messenger, result_of
from ajaxspider.explorer.session.polling import gist
from ajaxspider.explorer.session.recording import Recording
from ajaxspider.page.control import Control
from ajaxspider.page.data import data_in_message
from ajaxspider.page.http import Exchange
from ajaxspider.page.limits import MAX_CHANNEL_BYTES, MAX_MESSAGES, Clock, PageStopped

# In seconds. A patient page waits PATIENCE times as long.
FIRST_ANSWER = 3.0
SLOW_ANSWER = 8.0  # for an action's question, where the last one was answered
UNSHOWN_QUIET = 1.5  # after a message that has not changed the page's text, and so may only acknowledge
QUIET = 0.4
LONGEST_ANSWER = 10.0
PATIENCE = 3
LOOK_INTERVAL = 0.1
LONG_POLLS = "long polls"  # they are one channel, which stays open, since each is followed by the next
MAX_REPEATS = 2  # of one message during one answer; further ones are a ticker's
MAX_UNANSWERED = 2  # questions in a row, after which the page is taken to expect no answers


@dataclass
class _Answer:
    """The messages that follow a question. Times are those of the page's clock."""

    asked_at: float
    patience: float  # for its first message
    first_at: float | None = None
    last_at: float = 0.0  # of the last news
    longest_gap: float = 0.0
    source: Exchange | None = None
    frame: Frame | None = None
    before: asyncio.Future[Params] | None = None  # how the frame looked before the first message
    size: int | None = None
    is_shown: bool = False
    has_repeats: bool = False  # since the last look
    repeats: Counter[int] = field(default_factory=Counter)


class Channels:
    """Hears of every message to and from the page, tells news from heartbeats and tickers, and keeps the limits."""

    def __init__(self, messenger: Messenger, recording: Recording, clock: Clock, patient: bool) -> None:
        self.open: set[object] = set()
        self.unanswered: dict[int, Control] = {}  # by step: the actions after whose question no message came
        self._messenger = messenger
        self._recording = recording
        self._clock = clock
        self._scale = PATIENCE if patient else 1
        self._answer: _Answer | None = None
        self._routine: LRUCache[int, None] = LRUCache(1024)  # the gists of messages that come unasked
        self._unanswered: int | None = None  # questions in a row; None before the first
        self._is_endless = False  # an answer has gone on past its limit
        self._busy = 0
        self._messages = 0
        self._bytes = 0

    def opened(self, channel: object) -> None:
        self.open.add(channel)
        self._messenger.announce("live")

    @contextmanager
    def busy(self) -> Iterator[None]:
        """Work on a channel that the page has to wait for, such as a handshake."""
        self._busy += 1
        try:
            yield
        finally:
            self._busy -= 1

    @property
    def is_expecting(self) -> bool:
        return self._busy > 0 or self._answer is not None

    @property
    def is_unanswered(self) -> bool:
        return self._answer is not None and self._answer.first_at is None

    def expect(self) -> None:
        """The page has asked something, or has opened a channel."""
        if self._unanswered == 0 and self._recording.control:
            patience = SLOW_ANSWER
        else:
            patience = FIRST_ANSWER if (self._unanswered or 0) < MAX_UNANSWERED else QUIET
        self._answer = _Answer(self._clock.elapsed(), patience)

    def count(self, message: bytes) -> bool:
        """Returns whether a message, in either direction, is within the limits. If not, the page is stopped."""
        self._messages += 1
        self._bytes += len(message)
        if self._messages > MAX_MESSAGES:
            self._clock.stop(PageStopped("max_messages", f"it passed the limit of {MAX_MESSAGES} messages"))
        elif self._bytes > MAX_CHANNEL_BYTES:
            limit = f"{MAX_CHANNEL_BYTES >> 20} MiB"
            self._clock.stop(PageStopped("max_bytes", f"its sockets and streams passed the limit of {limit}"))
        return self._messages <= MAX_MESSAGES and self._bytes <= MAX_CHANNEL_BYTES

    def received(self, source: Exchange, frame: Frame, message: bytes) -> bool:
        """Call this before the page gets the message. Returns whether it is news, and so the page's foreground."""
        now, digest, answer = self._clock.elapsed(), gist(message), self._answer
        is_news = digest not in self._routine
        if answer:
            answer.repeats[digest] += 1
            is_news &= answer.repeats[digest] <= MAX_REPEATS
            answer.has_repeats |= not is_news
        else:
            self._routine[digest] = None
            is_news &= not self._is_endless
        if is_news:
            answer = self._answer = answer or _Answer(now, 0)
            if answer.first_at is None:
                answer.first_at, answer.frame, answer.before = now, frame, self._messenger.send(frame, "looks")
                self._unanswered = 0 if answer.patience else self._unanswered
            else:
                answer.longest_gap = max(answer.longest_gap, now - answer.last_at)
            answer.last_at, answer.source = now, source
        if answer and (data := data_in_message(message)) is not None:
            self._recording.add_message(source.request.url, data)
        return is_news

    async def wait_a_moment(self) -> bool:
        """Returns whether anything was to be waited for. The page needs settling in between, to show what came."""
        if not self.is_expecting:
            return False
        await asyncio.sleep(LOOK_INTERVAL if self.open or self._busy else 0)
        if (answer := self._answer) and not self._busy:
            await self._look(answer)
            if answer is self._answer and self._is_over(answer):
                self._answer = None
                self._routine.update((digest, None) for digest, times in answer.repeats.items() if times > 20)
        return True

    async def _look(self, answer: _Answer) -> None:
        if answer.frame is None or answer.first_at is None:
            return
        now, before = await self._messenger.ask(answer.frame, "looks"), result_of(answer.before)
        if not now or not before:
            return
        answer.is_shown |= now["text"] != before["text"] or now["size"] > before["size"]
        has_grown = now["size"] > (before["size"] if answer.size is None else answer.size)
        if has_grown and answer.has_repeats:  # messages that differ only in figures are no ticker if each adds a row
            answer.last_at = self._clock.elapsed()
        answer.size, answer.has_repeats = now["size"], False

    def _is_over(self, answer: _Answer) -> bool:
        now = self._clock.elapsed()
        if not self.open:  # nothing more can come
            return True
        if answer.first_at is None:
            if is_over := now - answer.asked_at > answer.patience * self._scale:
                self._unanswered = (self._unanswered or 0) + 1
                if self._recording.control and not answer.repeats:
                    self.unanswered[self._recording.step] = self._recording.control
            return is_over
        quiet = min(max(QUIET, 2 * answer.longest_gap), UNSHOWN_QUIET) if answer.is_shown else UNSHOWN_QUIET
        if now - answer.last_at > quiet * self._scale:
            return True
        longest = UNSHOWN_QUIET if self._is_endless else LONGEST_ANSWER * self._scale
        if now - answer.first_at <= longest:
            return False
        before = result_of(answer.before)
        if answer.source and before and (answer.size or 0) > before["size"] and not self._is_endless:
            self._recording.add_failure(answer.source.request, f"it still brought text after {longest:g} s")
        self._is_endless = True
        return True
