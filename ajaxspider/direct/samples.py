"""A page that the browser has read, as the API engine learns from it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ajaxspider.direct.answers import Answer, PageFacts
from ajaxspider.direct.parameters import Parameters, parameters_of
from ajaxspider.direct.recipe import Name
from ajaxspider.direct.sources import changing_source
from ajaxspider.page.control import Control
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import Exploration
from ajaxspider.page.http import Exchange

LEAST_BYTES = 6  # of a text that is not on a page by chance, in UTF-8: two Chinese characters

_TOKEN = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|[^\W\d_]+")
_NOT_LETTERS = re.compile(r"[\W_]+")
_CALLBACK = re.compile(rb"\s*(?:/\*\*/\s*)?(?:typeof [^&]{1,200}&&\s*)?(?:try\s*\{)?([\w$.]+)\s*\(")


def tokens(text: str) -> list[str]:
    """Words in lower case, and figures without their formatting."""
    found = _TOKEN.findall(text.casefold())
    return [_plain_figure(token) if token[0].isdecimal() else token for token in found]


def letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text.casefold())


def _plain_figure(figure: str) -> str:
    figure = figure.replace(",", "")
    return figure.rstrip("0").rstrip(".") if "." in figure else figure


class Text:
    """Tells whether a value stands in some lines, whatever their spacing and punctuation."""

    def __init__(self, lines: Iterable[str]) -> None:
        text = "\n".join(lines)
        self.tokens = set(tokens(text))
        self.letters = letters(text)

    def has(self, value: Any) -> bool:
        plain = letters(str(value))
        if isinstance(value, str) and len(plain.encode(errors="replace")) >= LEAST_BYTES:
            return plain in self.letters
        return bool(plain) and self.tokens.issuperset(tokens(str(value)))


@dataclass(eq=False)
class Read:
    """A request that was answered."""

    method: str
    parameters: Parameters
    answer: Answer
    control: Control | None
    callback: Name | None  # the parameter that names a JSONP reply's function

    @cached_property
    def steady(self) -> Parameters:
        """Without those that differ every time and mean nothing."""
        return {
            name: value
            for name, value in self.parameters.items()
            if name != self.callback and not (changing_source(value) and self._may_be_noise(name))
        }

    def _may_be_noise(self, name: Name) -> bool:
        return name[0] != "path" and not re.search(r"before|after|since|until|cursor|max|last", str(name), re.I)


class Sample:
    """A page's document, its reads in order and each once, and all that it showed."""

    def __init__(
        self, document: Document, exploration: Exploration, exchanges: Sequence[Exchange], cookies: str
    ) -> None:
        self.document = document
        self.facts = PageFacts(document, cookies)
        self.lines = [line for state in exploration.states for line in state.text.split("\n")]
        self.text = Text(self.lines)
        served = {link.url for link in document.links}
        self.links = {it.url: it for state in exploration.states for it in state.links if it.url not in served}
        self.labels = {token for control in exploration.controls for token in tokens(control.event.label[:40])}
        self.size = len(document.html) + len(self.text.letters)
        reads: dict[str, Read] = {}
        for exchange in filter(_was_answered, exchanges):
            read = _read_of(exchange)
            self.size += len(exchange.reply.body) if exchange.reply else 0
            reads.setdefault(repr((read.method, read.steady)), read)
        self.reads = list(reads.values())


def _was_answered(exchange: Exchange) -> bool:
    request, reply = exchange.request, exchange.reply
    is_plain = exchange.is_read and request.kind in ("data", "document") and request.method in ("GET", "POST")
    return is_plain and reply is not None and reply.status == 200 and not (exchange.refused_by or exchange.leads_away)


def _read_of(exchange: Exchange) -> Read:
    assert exchange.reply
    parameters = parameters_of(exchange.request)
    function = (
        found[1].decode() if exchange.data is not None and (found := _CALLBACK.match(exchange.reply.body)) else None
    )
    callback = next((name for name, value in parameters.items() if function and value == function), None)
    return Read(exchange.request.method, parameters, Answer(exchange.reply, exchange.data), exchange.control, callback)
