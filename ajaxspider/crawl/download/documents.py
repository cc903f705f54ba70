"""Makes a Document of Scrapy's response, and tells an application that is served with a 404 from a missing page."""

import re
from urllib.parse import urldefrag

from scrapy import Request
from scrapy.http import Response

from ajaxspider.crawl.download.bodies import TRUNCATED
from ajaxspider.crawl.download.headers import as_text, reply_headers
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import Exploration
from ajaxspider.page.http import PageReply
from ajaxspider.page.options import Options
from ajaxspider.politeness.urls import without_login

SHELL_CHARACTERS = 300  # a document with more text than this is no empty shell
NOTICE_CHARACTERS = 1000  # a page with more text than this is no mere notice
_NOT_FOUND = re.compile(
    r"(?<![\w.])404(?![\d.]\w)|not (be )?found|not exist|n't exist|nothing here|no such page"
    r"|不存在|找不到|未找到|没有找到|見つかりません|찾을 수 없|не найден|nicht gefunden|introuvable|n[oã]o? encontrad",
    re.IGNORECASE,
)


def reply_of(response: Response) -> PageReply:
    return PageReply(response.status, reply_headers(response), response.body, TRUNCATED not in response.flags)


def document_of(request: Request, response: Response, options: Options) -> Document:
    url = without_login(urldefrag(response.url).url)
    url += "#" + fragment if (fragment := urldefrag(request.url).fragment) else ""
    return Document(url, reply_of(response), as_text(request.headers.get("Referer") or b""), options.encoding)


def may_be_application(document: Document) -> bool:
    """Static hosts answer each route of an application with its shell, and with the status 404."""
    if document.reply.status != 404 or "<script" not in document.html.lower():
        return False
    return len(document.text) <= SHELL_CHARACTERS and not _NOT_FOUND.search(document.text)


def is_application(shell: Document, exploration: Exploration) -> bool:
    """Whether the shell's scripts showed a page, and not their own notice that there is none."""
    first = exploration.states[0]
    if set(first.text.split("\n")) <= set(shell.text.split("\n")):
        return False
    title = first.title if first.title != shell.title else ""
    return not _NOT_FOUND.search(f"{title}\n{first.text if len(first.text) <= NOTICE_CHARACTERS else ''}")
