"""Starts ``scrapy`` as a copy of a process that has done its imports, which take longer than most tests' crawls."""

import json
import os
import select
import signal
import subprocess
import sys
from collections import deque
from contextlib import suppress

# Copies of one process hash strings alike. Taking turns keeps a crawl and its sequel as different as real ones are.
TEMPLATES = 3
# The variables that may differ in a copy, since no import reads them.
READ_LATE = {"PYTEST_CURRENT_TEST", "http_proxy", "https_proxy", "no_proxy"}


class Template:
    """The process that is copied. It has one copy at a time, and ends when its input does."""

    def __init__(self, environment):
        command = [sys.executable, "-m", "tests.support.template"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        self.process = subprocess.Popen(command, env=environment, **pipes)

    def send(self, message):
        self.process.stdin.write(json.dumps(message).encode() + b"\n")

    def receive(self, timeout=None):
        if not select.select([self.process.stdout], [], [], timeout)[0]:
            raise subprocess.TimeoutExpired("scrapy", timeout)
        line = self.process.stdout.readline()
        assert line, "the process to be copied has ended; see what it wrote to stderr"
        return int(line)

    def close(self):
        self.process.kill()
        self.process.communicate()


class Forks:
    """Runs commands in one environment, which is fixed because Python and libraries read it as they start."""

    def __init__(self, environment):
        self._environment = _fixed(environment)
        self._idle = deque([None] * TEMPLATES)  # each is started at its first turn

    def can_run(self, environment):
        return bool(self._idle) and _fixed(environment) == self._environment

    def run(self, arguments, environment, folder, out, log, timeout):
        """Returns the exit code."""
        template, pid = self._idle.popleft() or Template(self._environment), None
        try:
            template.send([arguments, environment, str(folder), str(out), str(log)])
            pid = template.receive()
            code = template.receive(timeout)
        except BaseException:
            if pid:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            template.close()
            self._idle.append(None)
            raise
        self._idle.append(template)
        return code

    def close(self):
        for template in filter(None, self._idle):
            template.close()


def _fixed(environment):
    return {name: value for name, value in environment.items() if name not in READ_LATE}
