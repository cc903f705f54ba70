"""Served text and links do not wait for explorations."""

import signal
import threading

import pytest

from tests.support.databases import query
from tests.support.running import wait_until
from tests.support.server import page

pytestmark = pytest.mark.browser


def test_a_crawl_whose_tabs_are_all_held_has_the_served_text_and_goes_on_with_it_later(project, server):
    over = threading.Event()
    server["/api/*"] = lambda seen: over.wait() and [f"late {seen.path}"]
    show = "fetch('/api' + location.pathname).then(it => it.json()).then(rows => out.textContent = rows)"
    server["/"] = "".join(f"<a href=/slow/{name}>Read</a> " for name in "abcdef")
    server["/slow/*"] = lambda seen: page(
        f"<p>served {seen.path}</p><p id=out>Loading…</p><a href=/plain/{seen.path[-1]}>Notes</a>", show
    )
    server["/plain/*"] = lambda seen: f"<p>served {seen.path}"
    # The reads that hang go to another name of the host, or they would use up its connections.
    show = show.replace("'/api'", f"'http://localhost:{server.server_port}/api'")

    def stored():
        return "\n".join(text for (text,) in query(project.store, "SELECT text FROM states"))

    arguments = ("crawl", "site", "-a", f"url={server.url}", "-O", project.feed)
    process = project.start(*arguments, CONCURRENT_REQUESTS_PER_DOMAIN=2, ROBOTSTXT_OBEY=False)
    try:
        wait_until(lambda: server.requests_to("/plain/") and stored().count("served /") >= 10)
        assert stored().count("served /plain") + stored().count("served /slow") >= 10
        process.send_signal(signal.SIGINT)
        assert project.finish(process).text.count("served /slow") == 6
    finally:
        process.kill()
        over.set()
