"""Reads files in a helper process, so that one that takes too long or too much memory costs only itself."""

import asyncio
import os
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from ajaxspider.attachments.contents import Contents
from ajaxspider.errors import AjaxError
from ajaxspider.processes import Helper, pipes_to_parent, send

MAX_SECONDS = 30.0
MAX_MEMORY = 1 << 30  # bytes
LIBRARIES = ("anydoc", "liteparse", "olefile", "pypdfium2")
OUT_OF_MEMORY = Contents(problem="too_large", detail="reading it takes more than 1 GiB of memory, or stops the reader")


def check_libraries() -> None:
    if not all(map(find_spec, LIBRARIES)):
        raise AjaxError("AJAX_FILES needs the libraries that read files: pip install 'ajaxspider[files]'")


class FileReader:
    """Reads one file at a time. Its helper starts with the first file, and again after a file that ended it."""

    def __init__(self, max_seconds: float = MAX_SECONDS) -> None:
        self._max_seconds = max_seconds
        self._helper: Helper | None = None
        self._scratch: TemporaryDirectory[str] | None = None  # ours, since the helper is killed and cannot tidy up
        self._turn = asyncio.Lock()

    async def read(self, body: bytes) -> Contents:
        async with self._turn:
            answer = b""
            try:
                if self._helper is None:
                    self._helper = Helper(__name__)
                    self._scratch = TemporaryDirectory(prefix="ajaxspider-", ignore_cleanup_errors=True)
                    self._helper.send(self._scratch.name)
                    await asyncio.to_thread(self._helper.receive)  # its start is not the file's time
                async with asyncio.timeout(self._max_seconds):
                    answer = await asyncio.to_thread(_ask, self._helper, body)
            except TimeoutError:
                return Contents(problem="too_slow", detail=f"reading it takes more than {self._max_seconds:g} s")
            finally:
                if not answer:
                    self.close()
            return msgspec.json.decode(answer, type=Contents) if answer else OUT_OF_MEMORY

    def close(self) -> None:
        if self._helper:
            self._helper.kill_with_children()
            self._helper = None
        if self._scratch:
            self._scratch.cleanup()


def _ask(helper: Helper, body: bytes) -> bytes:
    helper.send(body)
    return helper.receive()


def main() -> None:
    """The helper."""
    from ajaxspider.attachments.formats import read

    incoming, outgoing = pipes_to_parent()
    os.dup2(1, 2)  # the libraries' warnings and last words are not for the crawl's log
    _limit_resources()
    scratch = Path(msgspec.json.decode(incoming.readline()))
    send(outgoing, "ready")
    for line in incoming:
        try:
            contents = read(msgspec.json.decode(line, type=bytes), scratch)
        except MemoryError:
            contents = OUT_OF_MEMORY
        send(outgoing, contents)


def _limit_resources() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # a lower limit is in force, or the system has none
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
