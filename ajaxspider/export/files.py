"""Where output goes."""

import hashlib
import os
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote

from ajaxspider.errors import AjaxError
from ajaxspider.export.formats import Row
from ajaxspider.export.front_matter import document
from ajaxspider.terminal import is_terminal, printable

MAX_STEM_BYTES = 120
IDENTITY = ("crawl_id", "page_url", "state", "_crawl_id", "_type", "_key")


def write(path: Path | None, pieces: Iterable[str]) -> None:
    if path:
        write_file(path, pieces)
    else:
        write_stdout(pieces)


def write_folder(folder: Path, rows: Iterable[Row], period: str = "") -> None:
    """A Markdown file for each row. A row keeps its name from one export of the same period to the next."""
    copies: Counter[str] = Counter()
    for row in rows:
        identity = " ".join(str(row.get(name)) for name in IDENTITY) + period
        identity += f" {row['chunk']}" if "headings" in row and "chunk" in row else ""
        name = file_name(str(row.get("url") or row.get("_type")), identity)
        # Explorations of one URL are told apart by their order.
        copies[name] += 1
        write_file(folder / (name if copies[name] == 1 else f"{name[:-3]}-{copies[name]}.md"), [document(row)])


def file_name(url: str, identity: str) -> str:
    """A name that any system allows and that holds no path. The digest keeps different rows' names apart."""
    words = re.sub(r"[\W_]+", "-", unquote(url.partition("://")[2] or url))
    stem = words.encode()[:MAX_STEM_BYTES].decode(errors="ignore").strip("-") or "page"
    digest = hashlib.sha256(f"{url} {identity}".encode(errors="replace")).hexdigest()[:12]
    return f"{stem}-{digest}.md"


def write_file(path: Path, pieces: Iterable[str]) -> None:
    with replacing(path) as file:
        file.writelines(piece.encode(errors="backslashreplace") for piece in pieces)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """An earlier file of that name stays as it was unless the new one is written in full."""
    try:
        if path.is_dir():
            raise AjaxError(f"Cannot write {path}: it is a folder")
        if path.is_symlink() or (path.exists() and not path.is_file()):  # a link, a pipe or a device
            with path.open("wb") as file:
                yield file
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".ajaxspider-{os.getpid()}.part")
        try:
            with draft.open("wb") as file:
                yield file
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise AjaxError(f"Cannot write {path}: {error.strerror or error}") from None


def write_stdout(pieces: Iterable[str]) -> None:
    """UTF-8 whatever the locale, unless a terminal is reading."""
    if is_terminal(sys.stdout):
        sys.stdout.writelines("\n".join(map(printable, re.split(r"\r?\n", piece))) for piece in pieces)
        return
    try:
        # Not sys.stdout, which would try a failed write again when Python exits.
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            stream.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise AjaxError(f"Cannot write the output: {error.strerror}") from None
