"""A large static manual with default settings, beside the same crawl with no browser.

It needs Debian's package python3.11-doc, or the folder of another manual.
"""

import argparse
import mimetypes
import sys
import time
from functools import partial
from pathlib import Path

from ajaxspider.page.exploration import COMPLETE
from benchmarks.harness import crawling, print_header, print_row, temporary_project
from tests.support.server import Answer, Server


def file_for(folder, seen):
    path = folder / seen.path.lstrip("/")
    if not path.is_file():
        return None
    kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
    return Answer(path.read_bytes(), kind, headers={"Cache-Control": "max-age=3600"})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("/usr/share/doc/python3.11/html"))
    folder = parser.parse_args().folder
    if not (folder / "index.html").is_file():
        sys.exit(f"There is no index.html in {folder}")
    print_header("ajax", "Pages", "Cut short", "Skipped the browser", "Requests", "Seconds", "Ratio")
    first = None
    for flag in ("off", "auto"):
        with Server() as server, temporary_project() as project:
            server["/*"], began = partial(file_for, folder), time.monotonic()
            with crawling(project, "site", f"{server.url}/index.html", "-a", f"ajax={flag}", concurrency=4) as process:
                process.wait()
            seconds = time.monotonic() - began
            first = first or seconds
            ends = list({item["page_url"]: item["stop_reason"] for item in project.finish(process).items}.values())
            counts = len(ends), sum(end not in COMPLETE for end in ends), ends.count("served"), len(server.seen)
            print_row(flag, *counts, f"{seconds:.0f}", f"{seconds / first:.1f}")


if __name__ == "__main__":
    main()
