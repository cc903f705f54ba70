"""Decides where the main frame may go, and what the browser gets for a document."""

from urllib.parse import urldefrag

from ajaxspider.page.content_types import is_page
from ajaxspider.page.control import Control
from ajaxspider.page.document import Document
from ajaxspider.page.http import PageReply, PageRequest
from ajaxspider.page.limits import MAX_DOCUMENTS_WHILE_LOADING
from ajaxspider.page.options import Options
from ajaxspider.politeness.urls import same_host

NO_CONTENT = PageReply(204, (), b"")  # which leaves the current document in place
# Cheaper than refusing each of them in the gate.
NO_MEDIA = ("Content-Security-Policy", "img-src data: blob:; media-src data: blob:; font-src data: blob:")


class Navigation:
    """A page stays on its host. While it loads it may move on a few times; after that, only reload or post back."""

    def __init__(self, document: Document, options: Options) -> None:
        self.document = document  # the last one that loading led to
        self.url = document.url  # the address that the main frame shows
        self.media = options.media
        self._encoding = options.encoding
        self.was_stopped = False  # a navigation that the page announced will not happen
        self._expected: PageReply | None = None
        self._documents = 0

    @property
    def is_expecting(self) -> bool:
        return self._expected is not None

    def expect(self, first: bool) -> None:
        """The next navigation gets the document, which has been fetched already."""
        self.url, self._expected, self._documents = self.document.url, self._for_browser(self.document, first), 0

    def take_expected(self) -> PageReply | None:
        expected, self._expected = self._expected, None
        return expected

    def allows(self, request: PageRequest, control: Control | None, redirected: bool) -> bool:
        """The agent stops links itself, so this is mostly about reloads, postbacks and redirects while loading."""
        if not same_host(request.url, self.url):
            return False
        if control is not None and (request.method == "POST" or redirected):
            return True
        if control is not None:
            return request.url == urldefrag(self.url).url
        self._documents += not redirected
        return self._documents <= MAX_DOCUMENTS_WHILE_LOADING

    def for_main_frame(self, request: PageRequest, reply: PageReply | None, control: Control | None) -> PageReply:
        if reply and reply.status in (301, 302, 303, 307, 308):
            return reply
        if not reply or not is_page(reply):
            self.was_stopped = True
            return NO_CONTENT
        document = Document(request.url, reply, encoding=self._encoding)
        if control is None:
            self.document = document
        return self._for_browser(document, first=True)

    def for_subframe(self, request: PageRequest, reply: PageReply) -> PageReply:
        return (
            self._for_browser(Document(request.url, reply, encoding=self._encoding), first=True)
            if is_page(reply)
            else reply
        )

    def _for_browser(self, document: Document, first: bool) -> PageReply:
        reply = document.for_browser(first)
        return reply if self.media else PageReply(reply.status, (*reply.headers, NO_MEDIA), reply.body)
