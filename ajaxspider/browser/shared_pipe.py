"""Shares Chromium's one pipe between us and Playwright, so that the browser needs no DevTools port.

Anyone on the machine could use such a port to drive the browser and read its cookies.
"""

import asyncio
import json
import os
import shlex
import shutil
import socket
import sys
import tempfile
from functools import partial
from importlib.resources import files
from pathlib import Path

from ajaxspider.browser.cdp import Params, PipeConnection

PID_BYTES = 20
MAX_FOLDER_LENGTH = 70  # a Unix socket's whole path has about 100
MAX_COMMAND_BYTES = 1 << 30


class SharedPipe:
    """Playwright starts ``stand_in`` (see handover.py). It then talks to us, and gets a session on our connection."""

    def __init__(self, program: str) -> None:
        self.connection = PipeConnection()
        self.pid: int | None = None  # the browser's
        parent = tempfile.gettempdir()
        self._folder = Path(tempfile.mkdtemp("", "ajaxspider-", parent if len(parent) < MAX_FOLDER_LENGTH else "/tmp"))
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(address := str(self._folder / "pipe"))
        self._listener.listen()
        self._listener.setblocking(False)
        source = files("ajaxspider.browser").joinpath("handover.py").read_text(encoding="utf-8")
        command = shlex.join([sys.executable, "-I", "-S", "-c", source, address, program])
        self.stand_in = self._folder / "chromium"
        self.stand_in.write_text(f'#!/bin/sh\nexec {command} "$@"\n', encoding="utf-8")
        self.stand_in.chmod(0o700)
        self._root = ""  # the session that Playwright takes for the browser's own
        self._to_playwright: asyncio.WriteTransport | None = None
        self._relaying = asyncio.create_task(self._relay())
        self._relaying.add_done_callback(self._on_end)

    @property
    def can_run(self) -> bool:
        """False where the temporary folder is mounted without the right to execute."""
        return os.access(self.stand_in, os.X_OK)

    def close(self) -> None:
        self._relaying.cancel()
        self._remove_files()

    async def _relay(self) -> None:
        loop = asyncio.get_running_loop()
        browser, _ = await loop.sock_accept(self._listener)
        browser.settimeout(5)
        pid, (reading, writing), _, _ = await asyncio.to_thread(socket.recv_fds, browser, PID_BYTES, 2)
        self.pid = int(pid)
        self._remove_files()
        await loop.create_connection(lambda: self.connection, sock=browser)
        commands = asyncio.StreamReader(MAX_COMMAND_BYTES)
        protocol = asyncio.StreamReaderProtocol(commands)
        from_playwright, _ = await loop.connect_read_pipe(lambda: protocol, os.fdopen(reading, "rb", 0))
        self._to_playwright, _ = await loop.connect_write_pipe(asyncio.Protocol, os.fdopen(writing, "wb", 0))
        try:
            self._root = (await self.connection.call("Target.attachToBrowserTarget"))["sessionId"]
            self.connection.listeners[self._root] = self._on_event
            while True:
                command = json.loads((await commands.readuntil(b"\0"))[:-1])
                session = command.get("sessionId") or self._root
                answer = self.connection.call(command["method"], command.get("params"), session)
                answer.add_done_callback(partial(self._on_answer, command["id"], session))
        finally:
            from_playwright.close()
            self._to_playwright.close()

    def _on_end(self, relaying: "asyncio.Task[None]") -> None:
        """Neither side is of use without the other. The browser exits when its pipe closes."""
        if not relaying.cancelled():
            relaying.exception()
        self.connection.close()

    def _remove_files(self) -> None:
        self._listener.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _on_answer(self, number: int, session: str, answer: "asyncio.Future[Params]") -> None:
        if error := answer.exception():
            self._post({"id": number, "error": {"code": -32000, "message": str(error)}}, session)
        else:
            self._post({"id": number, "result": answer.result()}, session)

    def _on_event(self, event: str, params: Params, session: str) -> None:
        if self.connection.closed:
            self._relaying.cancel()
            return
        if event == "Target.attachedToTarget":
            self.connection.listeners[params["sessionId"]] = self._on_event
        elif event == "Target.detachedFromTarget":
            self.connection.listeners.pop(params["sessionId"], None)
        # An answer's callback runs on the loop's next turn. An event must not overtake it.
        asyncio.get_running_loop().call_soon(self._post, {"method": event, "params": params}, session)

    def _post(self, message: Params, session: str) -> None:
        if self._to_playwright and not self._to_playwright.is_closing():
            addressed = message if session == self._root else message | {"sessionId": session}
            self._to_playwright.write(json.dumps(addressed).encode() + b"\0")
