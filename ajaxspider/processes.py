"""A helper process of our own, for work that must not share the caller's memory or event loop.

The two sides exchange lines of JSON. The helper ends when its input does, so it never outlives its parent.
"""

import os
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, BinaryIO

import msgspec


class Helper:
    """The parent's side. It uses plain pipes, since not every event loop can start a process."""

    def __init__(self, module: str) -> None:
        # The same path, as the package may have come from an egg or from a folder that the program added.
        start = f"import sys; sys.path[:] = sys.argv[1:]; import {module}; {module}.main()"
        self._process = subprocess.Popen(
            [sys.executable, "-c", start, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the parent to handle
        )

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def send(self, message: object) -> None:
        """If the helper has ended, ``receive`` says so."""
        assert self._process.stdin
        with suppress(OSError, ValueError):
            send(self._process.stdin, message)

    def receive(self) -> bytes:
        """Wait for the next message. It is empty once the helper has ended."""
        assert self._process.stdout
        line = self._process.stdout.readline()
        return line if line.endswith(b"\n") else b""

    def close(self, seconds: float = 0) -> None:
        """Give it that long to end by itself, and then kill it."""
        assert self._process.stdin
        if not seconds:
            self._process.kill()  # first, since a full pipe cannot be closed
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        self._process.kill()
        self._process.wait()

    def kill_with_children(self) -> None:
        """For a helper that runs other programs."""
        if sys.platform != "win32" and self.is_running:
            os.killpg(self._process.pid, signal.SIGKILL)  # it leads a session of its own
        self.close()


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(msgspec.json.encode(message) + b"\n")
    pipe.flush()


def pipes_to_parent() -> tuple[BinaryIO, BinaryIO]:
    """The helper's side: its input and its output, which no library's print and no process that it starts can reach."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return incoming, outgoing


def egg_command() -> str | None:
    """The shell command that runs our commands from the egg that Scrapyd is running, where nothing is installed."""
    egg = Path(__file__).absolute().parents[1]
    if not egg.is_file():
        return None
    return f"PYTHONPATH={shlex.quote(str(egg))} {shlex.quote(sys.executable)} -m ajaxspider"
