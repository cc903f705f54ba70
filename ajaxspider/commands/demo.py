"""scrapy demo: serve the replicas."""

import argparse
import sys
import threading
from contextlib import ExitStack, suppress

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from ajaxspider.demo import PORTS, make_site


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[options]"

    def short_desc(self) -> str:
        return "Serve the replicas of Tianya blog and NetEase comments on loopback"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        port_help = "Tianya's port; NetEase takes the next. 0 takes free ones (default: %(default)s)"
        parser.add_argument("--port", type=int, default=PORTS["tianya"], help=port_help)
        parser.add_argument("--latency", type=float, default=0, metavar="SECONDS", help="delay every answer")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from ajaxspider.demo.server import Replica

        if args:
            raise UsageError
        if not (0 <= opts.port < 65535 and 0 <= opts.latency <= 600):
            raise UsageError("--port is from 0 to 65534, and --latency from 0 to 600", print_help=False)
        with ExitStack() as running:
            replicas = {}
            for offset, name in enumerate(PORTS):
                port = opts.port and opts.port + offset
                try:
                    replicas[name] = running.enter_context(Replica(make_site(name), port, opts.latency))
                except OSError as error:
                    print(
                        f"Cannot listen on port {port} ({error.strerror}): choose another with --port", file=sys.stderr
                    )
                    self.exitcode = 1
                    return
            with suppress(KeyboardInterrupt):
                for name, replica in replicas.items():
                    print(f"{name:8} {replica.url}/")
                print("Press Ctrl-C to stop.", flush=True)
                threading.Event().wait()
            for name, replica in replicas.items():
                print(f"{name:8} {replica.requests} requests, {len(replica.writes)} writes")
