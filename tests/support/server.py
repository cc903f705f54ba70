"""A web server on loopback whose answers a test sets up, and which records what it was asked."""

import json
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Seen:
    method: str
    target: str
    headers: Message
    body: bytes
    at: float = field(default_factory=time.monotonic)

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))


@dataclass
class Answer:
    """A body that is neither text nor bytes is streamed chunk by chunk."""

    body: object = ""
    content_type: str = "text/html; charset=utf-8"
    status: int = 200
    headers: dict = field(default_factory=dict)


def page(body, script="", head=""):
    return f"<!doctype html><meta charset=utf-8><title>Test</title>{head}<body>{body}<script>{script}</script>"


class Server(ThreadingHTTPServer):
    """``server["/path"] = answer``: HTML text, a list or dict for JSON, an Answer, or a function of the request."""

    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.routes = {}
        self.seen = []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __setitem__(self, path, answer):
        """A path that ends in * stands for all that start with it."""
        self.routes[path] = answer

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def requests_to(self, prefix):
        return [seen for seen in self.seen if seen.path.startswith(prefix)]

    def answer(self, seen):
        wildcards = (path for path in self.routes if path.endswith("*") and seen.path.startswith(path[:-1]))
        answer = self.routes.get(seen.path if seen.path in self.routes else max(wildcards, key=len, default=None))
        if callable(answer):
            answer = answer(seen)
        if isinstance(answer, list | dict):
            return Answer(json.dumps(answer), "application/json")
        if answer is None:
            return Answer("Not found", status=404)
        return answer if isinstance(answer, Answer) else Answer(answer)

    def handle_error(self, request, client_address):
        """Clients hang up whenever they like."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        seen = Seen(self.command, self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"] or 0)))
        self.server.seen.append(seen)
        answer = self.server.answer(seen)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        whole = isinstance(body, bytes)
        self.send_response(answer.status)
        self.send_header("Content-Type", answer.content_type)
        self.send_header(*(("Content-Length", len(body)) if whole else ("Connection", "close")))
        for header in answer.headers.items():
            self.send_header(*header)
        self.end_headers()
        for chunk in [body] if whole else body:
            self.wfile.write(chunk)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_GET

    def log_message(self, *args):
        pass
