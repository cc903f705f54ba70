"""With AJAX_FILES, the download of a file goes on where it would have been cut."""

from scrapy import Request
from scrapy.http import Headers
from scrapy.settings import BaseSettings
from w3lib.encoding import html_to_unicode

from ajaxspider.attachments.kinds import file_name, may_be_attachment
from ajaxspider.crawl.download.bodies import NOT_A_PAGE, TRUNCATED, DocumentBody, media_type
from ajaxspider.crawl.flag import reads_files
from ajaxspider.page.content_types import is_attachment

FILE = "file"  # response flag
MAX_FILE_BYTES = 50 << 20


class FileBody(DocumentBody):
    """The answer to a flagged request. A document or an archive is taken, within a page's time and its own size."""

    def __init__(self, url: str, seconds: float, *, from_link: bool) -> None:
        super().__init__(seconds, from_link=from_link)
        self._url = url

    def _found_file(self) -> None:
        is_offered = is_attachment((self._headers.get("Content-Disposition") or b"").decode("latin-1"))
        if not (is_offered or may_be_attachment(media_type(self._headers), name_of(self._url, self._headers))):
            super()._found_file()
            return
        self.flags += [NOT_A_PAGE, FILE]
        self.max_bytes = MAX_FILE_BYTES
        if announced_size(self._headers) > MAX_FILE_BYTES:
            self._cut(TRUNCATED)


def document_body(request: Request, seconds: float, settings: BaseSettings) -> DocumentBody:
    from_link = "ajax_link" in request.meta
    if reads_files(settings):
        return FileBody(request.url, seconds, from_link=from_link)
    return DocumentBody(seconds, from_link=from_link)


def name_of(url: str, headers: Headers) -> str:
    disposition = headers.get("Content-Disposition") or b""
    return file_name(url, html_to_unicode(None, disposition, url=url)[1])


def announced_size(headers: Headers) -> int:
    length = headers.get("Content-Length") or b""
    return int(length[:20]) if length.isdigit() else 0
