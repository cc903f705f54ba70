"""The user's hook into the requests that pages make themselves: the classes in AJAX_PAGE_MIDDLEWARES."""

import inspect
import logging
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import Response
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.misc import build_from_crawler, load_object

from ajaxspider.errors import AjaxError
from ajaxspider.page.http import Refused, Unanswered

logger = logging.getLogger(__name__)

SETTING = "AJAX_PAGE_MIDDLEWARES"


class PageMiddlewares:
    """Calls ``process_request`` in the order of the setting's numbers, and ``process_response`` in reverse."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._middlewares: list[Any] = []
        self._reported: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._middlewares)

    def load(self) -> None:
        """One that is a downloader middleware too is shared, so that it keeps one state."""
        try:
            numbers = {path: at for path, at in self._crawler.settings.getdict(SETTING).items() if at is not None}
            classes = [load_object(path) for path in sorted(numbers, key=lambda path: float(numbers[path]))]
        except (ImportError, NameError, TypeError, ValueError) as error:
            raise AjaxError(f"{SETTING} must map the paths of classes to numbers: {error}") from None
        for cls in classes:
            if not inspect.isclass(cls) or not (hasattr(cls, "process_request") or hasattr(cls, "process_response")):
                raise AjaxError(f"{SETTING}: {cls!r} is no class with process_request or process_response")
            try:
                shared = self._crawler.get_downloader_middleware(cls)
                self._middlewares.append(shared or build_from_crawler(cls, self._crawler))
            except NotConfigured:
                continue

    async def process_request(self, request: Request) -> Request | Response:
        """The request to send, or the answer that stands in for the site's."""
        for middleware in self._middlewares:
            result = await self._call(middleware, "process_request", (Request, Response, type(None)), request)
            if isinstance(result, Response):
                return result
            request = result or request
        return request

    async def process_response(self, request: Request, response: Response) -> Response:
        for middleware in reversed(self._middlewares):
            response = await self._call(middleware, "process_response", (Response,), request, response) or response
        return response

    async def _call(self, middleware: Any, name: str, results: tuple[type, ...], *arguments: object) -> Any:
        if (method := getattr(middleware, name, None)) is None:
            return None
        title = f"{type(middleware).__name__}.{name}"
        extra = {"spider": self._crawler.spider} if "spider" in inspect.signature(method).parameters else {}
        try:
            result = await ensure_awaitable(method(*arguments, **extra))
            if not isinstance(result, results):
                raise TypeError(f"it returned {type(result).__name__}")
        except IgnoreRequest as ignored:
            raise Refused("middleware", str(ignored) or f"{title} ignored it") from None
        except Exception as error:
            if title not in self._reported:  # a page may make hundreds of requests
                self._reported.add(title)
                logger.exception("%s failed on a page's request", title)
            raise Unanswered(f"{title} raised {type(error).__name__}: {error}") from error
        return result
