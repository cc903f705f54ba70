"""One application, whose answers come on a socket, a stream or a long poll, directly, over TLS and through a proxy."""

import json
import queue
import time
from contextlib import ExitStack
from itertools import product

import pytest

from tests.support.live import LiveServer, Proxy, Site, explore, self_signed
from tests.support.server import Answer, page

pytestmark = pytest.mark.browser

ROWS = ["The river rose.", "桥不见了。", "By noon it fell."]
APP = """let next = 0;
function show({row, more}) {
  list.append(Object.assign(document.createElement("li"), {textContent: row}));
  next++; if (!more) older.remove();
}
const post = (message) => fetch("/ask", {method: "POST", body: JSON.stringify(message)});
older.onclick = () => ask({type: "history", from: next});
like.onclick = () => ask({type: "like"});
"""
CLIENTS = {
    "websocket": """const socket = new WebSocket("/socket"), ask = (message) => socket.send(JSON.stringify(message));
        socket.onmessage = (event) => show(JSON.parse(event.data))""",
    "event source": """const ask = post;
        new EventSource("/events").addEventListener("row", (event) => show(JSON.parse(event.data)))""",
    "fetched stream": """const ask = post;
        fetch("/lines").then(async (reply) => {
          for await (const line of reply.body.pipeThrough(new TextDecoderStream())) show(JSON.parse(line));
        })""",
    "long poll": """const ask = post;
        (async () => { for (let n = 1e9; ; n++) show(await (await fetch("/ask?t=" + n.toString(36))).json()) })()""",
}
WAYS = ["direct", "tls", "proxy", "tls and proxy"]


def serve(server, client):
    outbox = queue.Queue()

    def row(index):
        return json.dumps({"row": ROWS[index], "more": index + 1 < len(ROWS)}, ensure_ascii=False)

    def answer(message):
        asked = json.loads(message)
        time.sleep(0.2)
        return row(asked["from"]) if asked["type"] == "history" else None

    def talk(peer):
        peer.send(row(0))
        for message in peer:
            peer.send(answer(message) or "{}")

    def ask(seen):
        if seen.method == "GET":
            return Answer(outbox.get(timeout=200), "application/json")
        server.heard.append(seen.body.decode())
        outbox.put(answer(seen.body))
        return {"queued": True}

    def stream(pattern, content_type):
        return lambda seen: Answer(((pattern % it).encode() for it in iter(outbox.get, None)), content_type)

    outbox.put(row(0))
    body = "<ul id=list></ul><button id=older>Load more</button> <button id=like>Like</button>"
    server["/"], server["/ask"], server.sockets["/socket"] = page(body, APP + client), ask, talk
    server["/events"] = stream(": beat\n\nevent: row\ndata: %s\n\n", "text/event-stream")
    server["/lines"] = stream("%s\n", "application/x-ndjson")


@pytest.fixture(scope="module")
def visits(module_project):
    tls, sites = self_signed(module_project.folder), {}
    with ExitStack() as stack:
        for transport, way in product(CLIENTS, WAYS):
            server = stack.enter_context(LiveServer(tls if "tls" in way else None))
            serve(server, CLIENTS[transport])
            sites[transport, way] = Site(server, stack.enter_context(Proxy(server)) if "proxy" in way else None)
        # All the sites are on one host. Channels that kept its slots would starve the other pages.
        return explore(module_project, sites, CONCURRENT_REQUESTS_PER_DOMAIN=4)


@pytest.mark.parametrize(("transport", "way"), list(product(CLIENTS, WAYS)))
def test_answers_become_text_and_data_and_nothing_is_written(visits, transport, way):
    visit = visits[transport, way]
    assert ([line for line in visit.lines if line in ROWS], visit.stop_reason) == (ROWS, "exhausted"), (
        visit.exploration.detail
    )
    assert [data["row"] for state in visit.states for data in state.data if "row" in data] == ROWS
    assert [json.loads(message)["type"] for message in visit.server.heard] == ["history", "history"]
