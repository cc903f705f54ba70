"""Serves one replica on loopback, and counts what it is asked."""

import sys
import threading
import time
from dataclasses import dataclass
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from socketserver import TCPServer
from string import Template
from typing import Any, Protocol, Self
from urllib.parse import parse_qsl

STATIC_TYPES = {"js": "text/javascript; charset=utf-8", "css": "text/css; charset=utf-8"}


@dataclass(frozen=True)
class Reply:
    body: bytes = b""
    content_type: str = "text/html; charset=utf-8"
    status: int = 200
    headers: tuple[tuple[str, str], ...] = ()


class Site(Protocol):
    write_paths: tuple[str, ...]  # a GET whose path holds one of these would change the real site

    def answer(self, path: str, query: dict[str, str]) -> Reply:
        """Raise LookupError or ValueError for a page that does not exist."""


@cache
def read(name: str) -> str:
    return files("ajaxspider.demo").joinpath("files").joinpath(name).read_text("utf-8")


def fill(template: str, **values: object) -> str:
    return Template(read(template)).substitute(values)


def static(name: str) -> Reply:
    return Reply(
        read(name).encode(), STATIC_TYPES[name.rpartition(".")[2]], headers=(("Cache-Control", "max-age=3600"),)
    )


class Replica(ThreadingHTTPServer):
    """``with Replica(Tianya()) as replica:`` serves at ``replica.url``, each answer ``latency`` seconds late."""

    request_queue_size = 128

    def __init__(self, site: Site, port: int = 0, latency: float = 0.0) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.site = site
        self.latency = latency
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.requests = 0
        self.bytes_sent = 0
        self.writes: list[str] = []
        self._counting = threading.Lock()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.shutdown()
        self.server_close()

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own asks DNS for a name that nothing here needs

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def respond(self, method: str, target: str) -> Reply:
        path, _, query = target.partition("?")
        if method != "GET" or any(part in path for part in self.site.write_paths):
            self.writes.append(f"{method} {target}")
            reply = Reply(b'{"ok": true}', "application/json")
        else:
            try:
                reply = self.site.answer(path, dict(parse_qsl(query)))
            except (LookupError, ValueError):
                reply = Reply(b"Not found", status=404)
        with self._counting:
            self.requests += 1
            self.bytes_sent += len(reply.body)
        time.sleep(self.latency)
        return reply


class Handler(BaseHTTPRequestHandler):
    server: Replica
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_GET(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"] or 0))
        reply = self.server.respond(self.command, self.path)
        self.send_response(reply.status)
        for header in (("Content-Type", reply.content_type), ("Content-Length", str(len(reply.body))), *reply.headers):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(reply.body)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass
