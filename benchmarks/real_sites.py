"""Real applications on loopback, filled with marked text.

Their commands must be on PATH. In any environment:
pip install datasette mercurial roundup mkdocs "django<5" django-machina django-oscar sorl-thumbnail whoosh
"""

import os
import random
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.running import wait_until
from tests.support.server import Answer, Server

HEADERS = ("Location", "Cache-Control", "ETag", "Content-Encoding")  # of a reply, that are passed on


def new_marks(count):
    draw = random.Random(count)
    return ["".join(draw.choices("ghjkmnpqrstvwxz", k=12)) for _ in range(count)]


def datasette(folder, port, url):
    """A table of 200 rows, in pages of 20, with columns to sort and facet by."""
    marks = new_marks(200)
    rows = [(mark, "ABCDE"[number % 5], "XY"[number % 2]) for number, mark in enumerate(marks)]
    with closing(sqlite3.connect(folder / "notes.db")) as database, database:
        database.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, note TEXT, shelf TEXT, room TEXT)")
        database.executemany("INSERT INTO notes VALUES (NULL, ?, ?, ?)", rows)
    return marks, ["datasette", "notes.db", "--port", str(port), "--setting", "default_page_size", "20"]


def mercurial(folder, port, url):
    """Twelve commits to four files. Each has a mark in its message, and one in a line that a later commit replaces."""
    marks = new_marks(24)
    subprocess.run(["hg", "init"], cwd=folder, check=True)
    for number in range(12):
        (folder / f"part{number % 4}.txt").write_text(f"A heading\n{marks[2 * number]}\n")
        message = f"Revise a part\n\n{marks[2 * number + 1]}"
        subprocess.run(["hg", "commit", "-qA", "-u", "author", "-m", message], cwd=folder, check=True)
    return marks, ["hg", "serve", "--address", "127.0.0.1", "--port", str(port)]


def roundup(folder, port, url):
    """A tracker of twelve issues. Each has a mark in its title, and one in a message."""
    marks, admin = new_marks(24), ["roundup-admin", "-i", "home"]
    settings = f"tracker_web={url}/bugs/,mail_domain=example.org,mail_host=localhost,mail_debug={folder}/mail.txt"
    run(folder, *admin, "install", "classic", "sqlite", settings)
    run(folder, *admin, "initialise", "secret")
    script = "".join(
        f"create msg content={marks[2 * number]} author=1\n"
        f"create issue title={marks[2 * number + 1]} messages={number + 1} priority={number % 3 + 1}\n"
        for number in range(12)
    )
    run(folder, *admin, input=f"{script}commit\nexit\n".encode())
    command = ["roundup-server", "-n", "127.0.0.1", "-p", str(port)]
    if os.getuid() == 0:  # it serves only as another user than root
        run(folder, "chown", "-R", "nobody", ".")
        command += ["-u", "nobody"]
    return marks, [*command, "bugs=home"]


def machina(folder, port, url):
    """A forum of four topics with five posts each, two to a page."""
    marks = new_marks(20)
    return marks, django(folder, port, "machina", marks)


def oscar(folder, port, url):
    """A shop of twelve products in three categories, each with a mark in its title and one in its description."""
    marks = new_marks(24)
    return marks, django(folder, port, "oscar", marks)


def mkdocs(folder, port, url):
    """A manual of twenty chapters."""
    marks = new_marks(20)
    (folder / "docs").mkdir()
    (folder / "mkdocs.yml").write_text("site_name: Manual\ntheme: {name: mkdocs, highlightjs: false}\n")
    for number, mark in enumerate(marks):
        (folder / f"docs/{f'part{number}' if number else 'index'}.md").write_text(f"# Part {number}\n\n{mark}\n")
    run(folder, "mkdocs", "build", "--quiet")
    return marks, [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "--directory", "site", str(port)]


def django(folder, port, name, marks):
    """Each module of django_sites/ is a site's settings, its URLs and the script that fills it."""
    options = [f"--settings={name}_site", f"--pythonpath={Path(__file__).with_name('django_sites')}"]
    run(folder, "django-admin", "migrate", *options)
    run(folder, "django-admin", "shell", *options, "-c", f"import {name}_site as site; site.fill({marks})")
    return ["django-admin", "runserver", "--noreload", "--insecure", f"127.0.0.1:{port}", *options]


def run(folder, *command, **options):
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL, **options)


APPLICATIONS = {it.__name__: it for it in (datasette, mercurial, roundup, machina, oscar, mkdocs)}


@contextmanager
def running(application):
    """Gives its marks, and a server that passes requests on to it and so keeps their log."""
    with TemporaryDirectory() as folder, Server() as server:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        marks, command = application(Path(folder), port, server.url)
        server["/*"] = lambda seen: forward(seen, port)
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                wait_until(lambda: is_listening(port))
                yield marks, server
            finally:
                process.terminate()


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


def forward(seen, port):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request(seen.method, seen.target, seen.body or None, dict(seen.headers))
        reply = connection.getresponse()
        headers = {name: value for name in HEADERS if (value := reply.getheader(name))}
        return Answer(reply.read(), reply.getheader("Content-Type", "text/plain"), reply.status, headers)
