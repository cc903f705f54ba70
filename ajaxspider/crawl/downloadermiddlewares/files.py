"""With AJAX_FILES, turns each downloaded file into a page of one state."""

import asyncio
import hashlib
import logging
import re
from pathlib import Path, PurePath
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from ajaxspider.attachments.contents import Contents
from ajaxspider.attachments.reader import FileReader, check_libraries
from ajaxspider.crawl import internals
from ajaxspider.crawl.download.bodies import TRUNCATED
from ajaxspider.crawl.download.files import FILE, MAX_FILE_BYTES, announced_size, name_of
from ajaxspider.crawl.flag import FILE_OUTCOME, reads_files
from ajaxspider.crawl.response import AjaxResponse
from ajaxspider.crawl.signals import page_explored
from ajaxspider.errors import AjaxError
from ajaxspider.page.exploration import Exploration, Link, State, StopReason
from ajaxspider.politeness.urls import without_login
from ajaxspider.terminal import printable

logger = logging.getLogger(__name__)

MAX_NAME_BYTES = 150


class FilesMiddleware:
    """Reads a file, and with AJAX_FILES_DIR keeps it. One that cannot be read becomes a page that says why."""

    def __init__(self, crawler: Crawler, folder: Path | None) -> None:
        self._crawler = crawler
        self._folder = folder
        self._reader = FileReader()
        crawler.signals.connect(self._reader.close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        try:
            _check_switch(crawler)
            if not reads_files(crawler.settings):
                raise NotConfigured
            check_libraries()
            return cls(crawler, _made_folder(crawler.settings["AJAX_FILES_DIR"]))
        except AjaxError as error:
            internals.fail(crawler, error)
            raise NotConfigured from None

    async def process_response(self, request: Request, response: Response) -> Response:
        if FILE not in response.flags or response.status != 200:
            return response
        url = without_login(response.url)
        name = name_of(url, response.headers)
        path = None
        if TRUNCATED in response.flags:
            contents = _cut_short(response)
        else:
            path = await self._keep(url, name, response.body)
            contents = await self._reader.read(response.body)
        request.meta[FILE_OUTCOME] = {"name": name, "path": path, "problem": contents.problem}
        exploration = _exploration(url, _title(name, request), contents)
        self._account(request, exploration, contents)
        html = exploration.states[0].html
        headers = {"Content-Type": "text/html; charset=utf-8"}
        return AjaxResponse(url, headers=headers, body=html, encoding="utf-8", exploration=exploration)

    async def _keep(self, url: str, name: str, body: bytes) -> str | None:
        if self._folder is None:
            return None
        path = self._folder / _safe_name(name, body)
        try:
            await asyncio.to_thread(_write, path, body)
        except OSError as error:
            internals.fail(self._crawler, AjaxError(f"Cannot keep {url} in {self._folder}: {error.strerror}"))
            return None
        return str(path)

    def _account(self, request: Request, exploration: Exploration, contents: Contents) -> None:
        for name in ("pages", "states", "engine/file", f"stop/{exploration.stop_reason}"):
            self._crawler.stats.inc_value(f"ajax/{name}")
        self._crawler.stats.inc_value(f"ajax/files/{contents.problem or 'read'}")
        if contents.problem:
            logger.warning("%s stopped (%s): %s", exploration.url, exploration.stop_reason, printable(contents.detail))
        self._crawler.signals.send_catch_log(page_explored, request=request, exploration=exploration)


def _check_switch(crawler: Crawler) -> None:
    try:
        crawler.settings.getbool("AJAX_FILES")
    except ValueError:
        raise AjaxError("AJAX_FILES must be True or False") from None


def _made_folder(name: str | None) -> Path | None:
    if not name:
        return None
    folder = Path(name).expanduser().absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AjaxError(f"Cannot make AJAX_FILES_DIR, {folder}: {error.strerror}") from None
    return folder


def _cut_short(response: Response) -> Contents:
    if max(announced_size(response.headers), len(response.body)) > MAX_FILE_BYTES:
        return Contents(problem="too_large", detail=f"it is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    return Contents(problem="too_slow", detail="its download did not end in time (AJAX_PAGE_TIMEOUT)")


def _title(name: str, request: Request) -> str:
    """A link's label tells more than a name such as W0202603.pdf."""
    link = request.meta.get("ajax_link")
    label = link.text if isinstance(link, Link) else ""
    return label if name in label else f"{label} ({name})" if label else name


def _exploration(url: str, title: str, contents: Contents) -> Exploration:
    reason: StopReason = "unreadable" if contents.problem else "served"
    state = State(0, url, title, contents.text, contents.html, stop_reason=reason, hidden_text=contents.hidden_text)
    return Exploration(url, 200, [state], reason, "file", detail=contents.detail, served_characters=len(contents.text))


def _safe_name(name: str, body: bytes) -> str:
    """The site chose the name, so it may hold anything. The digest keeps two files of one name apart."""
    plain = PurePath(re.sub(r"[^\w.()-]+", "_", name).strip("."))
    stem = plain.stem.encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    return f"{stem or 'file'}-{hashlib.sha256(body).hexdigest()[:12]}{plain.suffix[:6]}"


def _write(path: Path, body: bytes) -> None:
    partial = path.with_name(f".{path.name}.{id(body)}")
    try:
        partial.write_bytes(body)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
