"""The program that forking.py copies. For each line of JSON it forks, and prints the copy's id and then its exit code.

The copy goes on as ``python -m scrapy`` would, up to and including the interpreter's own exit.
"""

import gc
import json
import os
import pkgutil
import runpy
import sys
import threading
from importlib import import_module
from pathlib import Path

PACKAGES = [
    *(f"scrapy.{name}" for name in ("commands", "downloadermiddlewares", "spidermiddlewares")),
    *(f"ajaxspider.{name}" for name in ("browser", "commands", "crawl", "export", "records", "spiders", "store")),
]
MODULES = [
    "scrapy.core.downloader.handlers.http11",  # the fewer modules there are, the faster this one loads
    "scrapy.cmdline",
    "scrapy.crawler",
    "sqlalchemy.dialects.postgresql",
    "sqlalchemy.dialects.sqlite",
    "dateparser.date",
    "extruct",
    "ajaxspider.pipelines",
    "ajaxspider.settings",
]


def import_all():
    for name in MODULES:
        import_module(name)
    for name in PACKAGES:
        for module in pkgutil.walk_packages(import_module(name).__path__, f"{name}."):
            import_module(module.name)
    assert "twisted.internet.reactor" not in sys.modules, "each command chooses its own reactor"
    assert threading.active_count() == 1, "a copy would lack the other threads"
    gc.freeze()  # or else collecting garbage would make each copy duplicate all this memory


def serve():
    """Returns only in a copy, with what it is to run."""
    for line in sys.stdin.buffer:
        if not (pid := os.fork()):
            return json.loads(line)
        os.write(1, b"%d\n" % pid)
        os.write(1, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    sys.exit()


def become_scrapy(arguments, environment, folder, out, log):
    for number, (path, mode) in enumerate([(os.devnull, "rb"), (out, "wb"), (log, "wb")]):
        with Path(path).open(mode) as file:
            os.dup2(file.fileno(), number)
    os.environ.update(environment)
    os.chdir(folder)
    sys.path[0], sys.argv[1:] = str(Path.cwd()), arguments
    runpy.run_module("scrapy", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    import_all()
    become_scrapy(*serve())
