"""The caller's side of ``read``. It keeps a helper, and with it a browser, warm between calls.

A process of its own leaves the caller's event loop, logging and signals alone, and Twisted cannot start twice in one.
"""

import atexit
import os
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from itertools import count
from typing import Any

import msgspec

from ajaxspider.api.messages import Answer, Question
from ajaxspider.errors import AjaxError
from ajaxspider.page.options import Options
from ajaxspider.processes import Helper

IDLE_SECONDS = 300.0
CLOSING_SECONDS = 20.0

_lock = threading.RLock()
_clients: dict[bytes, "Client"] = {}  # by their settings


class Client:
    """One helper, and the calls that wait for it."""

    def __init__(self, settings: bytes) -> None:
        self.is_open = True
        self._helper = Helper("ajaxspider.api.server")
        self._helper.send(msgspec.Raw(settings))
        self._numbers = count()
        self._waiting: dict[int, tuple[str, Future[msgspec.Raw]]] = {}
        self._idle: threading.Timer | None = None
        threading.Thread(target=self._listen, daemon=True).start()

    def ask(self, url: str, options: Options) -> Future[msgspec.Raw]:
        future: Future[msgspec.Raw] = Future()
        self._waiting[number := next(self._numbers)] = url, future
        self._helper.send(Question(number, url, options))
        return future

    def close_if_idle(self) -> None:
        with _lock:
            if self._waiting or not self.is_open:
                return
            self.is_open = False
        self.close()

    def close(self) -> None:
        self._helper.close(CLOSING_SECONDS)

    def _listen(self) -> None:
        error = "the helper process ended"
        while line := self._helper.receive():
            answer = msgspec.json.decode(line, type=Answer)
            if answer.number is None:
                error = answer.error
                break
            self._settle(answer)
            self._restart_timer()
        with _lock:
            self.is_open = False
            unanswered = list(self._waiting)
        for number in unanswered:
            self._settle(Answer(number, error=error))
        self.close()

    def _settle(self, answer: Answer) -> None:
        assert answer.number is not None
        with _lock:
            url, future = self._waiting.pop(answer.number)
        if not future.set_running_or_notify_cancel():
            return
        if answer.error:
            future.set_exception(AjaxError(f"Cannot read {url}: {answer.error}"))
        else:
            future.set_result(answer.exploration)

    def _restart_timer(self) -> None:
        if self._idle:
            self._idle.cancel()
        self._idle = threading.Timer(IDLE_SECONDS, self.close_if_idle)
        self._idle.daemon = True
        self._idle.start()


def encoded_settings(settings: Mapping[str, Any]) -> bytes:
    try:
        return msgspec.json.encode(dict(settings), enc_hook=os.fspath, order="sorted")
    except (TypeError, ValueError):
        raise AjaxError("The settings must be a dict of plain values: name a class by its import path") from None


def submit(url: str, options: Options, settings: Mapping[str, Any]) -> Future[msgspec.Raw]:
    key = encoded_settings(settings)
    with _lock:
        if key not in _clients or not _clients[key].is_open:
            # A loop over settings must not leave a browser open for each.
            for other in _clients.values():
                threading.Thread(target=other.close_if_idle).start()
            _clients[key] = Client(key)
        return _clients[key].ask(url, options)


@atexit.register
def _close_all() -> None:
    for client in _clients.values():
        client.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_clients.clear)  # the child has no thread that listens to them
