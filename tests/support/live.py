"""A server that also speaks WebSocket, a proxy that passes anything on, and one crawl for several such sites."""

import datetime
import json
import select
import socket
import ssl
import threading
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

import msgspec
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from websockets.frames import Opcode
from websockets.protocol import OPEN, SERVER, Protocol
from websockets.utils import accept_key

from ajaxspider.page.exploration import Exploration
from tests.support.server import Handler, Seen, Server
from tests.support.visiting import Visit

SPIDER = """
import json, pathlib
import msgspec, scrapy

class Live(scrapy.Spider):
    name = "live"

    async def start(self):
        for url, meta in json.loads(pathlib.Path("sites.json").read_text()):
            yield scrapy.Request(url, meta={"ajax": True, "site": url, **meta})

    def parse(self, response):
        if response.state.index == 0:
            yield {"site": response.meta["site"], "exploration": msgspec.to_builtins(response.exploration)}
"""


class Peer:
    """The server's end of a WebSocket. Iterating gives the page's messages."""

    def __init__(self, connection, heard):
        self._connection, self._heard = connection, heard
        self._protocol = Protocol(SERVER, state=OPEN)
        self._sending = threading.Lock()

    def send(self, message):
        with self._sending:
            if isinstance(message, bytes):
                self._protocol.send_binary(message)
            else:
                self._protocol.send_text((message if isinstance(message, str) else json.dumps(message)).encode())
            self._connection.sendall(b"".join(self._protocol.data_to_send()))

    def close(self):
        with self._sending:
            self._protocol.send_close(1000)
            self._connection.sendall(b"".join(self._protocol.data_to_send()))

    def __iter__(self):
        while data := self._connection.recv(65536):
            self._protocol.receive_data(data)
            for frame in self._protocol.events_received():
                if frame.opcode is Opcode.CLOSE:
                    self._connection.sendall(b"".join(self._protocol.data_to_send()))
                    return
                message = bytes(frame.data).decode() if frame.opcode is Opcode.TEXT else bytes(frame.data)
                self._heard.append(message)
                yield message


class LiveServer(Server):
    """``server.sockets["/path"]`` is a function of a Peer. ``heard`` holds all that pages have sent on sockets."""

    def __init__(self, tls=None):
        self.sockets, self.heard = {}, []
        super().__init__(tls)
        self.RequestHandlerClass = _SocketHandler


class _SocketHandler(Handler):
    def do_GET(self):
        seen = Seen(self.command, self.path, self.headers, b"")
        if self.headers["Upgrade"] != "websocket" or seen.path not in self.server.sockets:
            super().do_GET()
            return
        self.server.seen.append(seen)
        self.close_connection = True
        self.send_response(101)
        accept = accept_key(self.headers["Sec-WebSocket-Key"])
        headers = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Accept": accept}
        if offered := self.headers["Sec-WebSocket-Protocol"]:
            headers["Sec-WebSocket-Protocol"] = offered.split(", ")[-1]
        for header in (*headers.items(), ("Set-Cookie", f"shaken{self.server.server_port}=1; Path=/")):
            self.send_header(*header)
        self.end_headers()
        self.server.sockets[seen.path](Peer(self.connection, self.server.heard))


def self_signed(folder):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + datetime.timedelta(days=1))
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / "tls.pem").write_bytes(secret + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "tls.pem")
    return context


class Proxy(ThreadingTCPServer):
    """It asks for a login, and reaches only the one server that it is made for."""

    daemon_threads = True

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _ProxyHandler)
        self.port = server.server_port
        self._unused = socket.socket()
        self._unused.bind(("127.0.0.1", 0))
        self.closed_port = self._unused.getsockname()[1]
        self.url = f"http://reader:p%40ss@127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()
        self._unused.close()


class _ProxyHandler(BaseRequestHandler):
    def handle(self):
        head = self.request.recv(65536)
        if b64encode(b"reader:p@ss") not in head:
            self.request.sendall(b"HTTP/1.1 407 Log in\r\nContent-Length: 0\r\n\r\n")
            return
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.port)) as site:
            if head.startswith(b"CONNECT"):
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                site.sendall(head)
            across = {site: self.request, self.request: site}
            while data := (ready := select.select(list(across), [], [])[0][0]).recv(65536):
                across[ready].sendall(data)


@dataclass
class Site:
    server: LiveServer
    proxy: Proxy | None = None

    @property
    def url(self):
        """Behind a proxy it has a port on which nothing listens, so that no request can have gone round."""
        parts = urlsplit(self.server.url)
        return f"{parts.scheme}://127.0.0.1:{self.proxy.closed_port}/" if self.proxy else self.server.url + "/"


def explore(project, sites, prelude="", **settings):
    """Crawl a dict of Sites at once. Returns a Visit for each key."""
    requests = [(site.url, {"proxy": site.proxy.url} if site.proxy else {}) for site in sites.values()]
    (project.folder / "sites.json").write_text(json.dumps(requests))
    run = project.run_spider(prelude + SPIDER, **settings)
    assert (run.code, "Traceback" in run.log) == (0, False), run.log
    found = {item["site"]: msgspec.convert(item["exploration"], Exploration) for item in run.items}
    return {key: Visit(site.server, site.url, run.log.splitlines(), found.get(site.url)) for key, site in sites.items()}
