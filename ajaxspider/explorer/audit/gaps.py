"""Explains a gap in a page by something that could have filled it. Without a gap, such a thing costs no text."""

import re
from collections.abc import Iterator

from ajaxspider.explorer.audit.evidence import Evidence
from ajaxspider.page.http import Exchange
from ajaxspider.politeness.secrets import masked
from ajaxspider.politeness.urls import same_host
from ajaxspider.words.phrases import name_parts

_ABSENT_FEATURE = re.compile(r"\b(SharedWorker|WebTransport) is not (?:defined|a constructor)")
SHORTEST_NAME = 5  # letters; "app" and "root" are in too many addresses


def explained_gaps(evidence: Evidence) -> Iterator[str]:
    """Each as a sentence."""
    for found in filter(None, map(_ABSENT_FEATURE.search, evidence.errors)):
        yield f"its scripts need {found[1]}, which does not run"
    if evidence.is_bare and evidence.has_canvas:
        yield "it shows little but a canvas, which is not read"
    arrived = {it.request.url for it in evidence.exchanges if it.reply and it.reply.status < 400}
    for exchange in evidence.exchanges:
        url = exchange.request.url
        if url not in arrived and not exchange.background and _is_missed(exchange, evidence):
            yield f"a part of it stayed empty, and {masked(url)} did not load"


def _is_missed(exchange: Exchange, evidence: Evidence) -> bool:
    """A counter's script fails on full pages all the time, so a script takes two signs."""
    request = exchange.request
    if not (exchange.failure or exchange.reply or exchange.refused_by == "robots"):
        return False
    if exchange.failure and same_host(request.url, evidence.url):  # a failed read, whatever the page shows
        return False
    if request.kind == "document":
        return evidence.is_bare and exchange.control is None and not same_host(request.url, evidence.url)
    if request.destination != "script":
        return False
    names = (part for name in evidence.empty_mounts for part in name_parts(name) if len(part) >= SHORTEST_NAME)
    is_implicated = bool(evidence.errors) or any(name in request.url.lower() for name in names)
    return evidence.is_bare + bool(evidence.empty_mounts) + is_implicated >= 2
