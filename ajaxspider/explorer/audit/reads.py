"""Finds the reads of a page that failed, and would have brought text."""

from collections.abc import Iterator
from typing import Any

from ajaxspider.explorer.audit.evidence import Evidence
from ajaxspider.explorer.audit.lists import Shown, endpoint_of, strings_in
from ajaxspider.page.control import Control
from ajaxspider.page.http import Exchange
from ajaxspider.politeness.secrets import masked_request
from ajaxspider.politeness.urls import same_host
from ajaxspider.words.phrases import name_parts
from ajaxspider.words.vocabulary import Words

DENIALS = frozenset({401, 403, 407, 408, 429, *range(500, 600)})
CODE_NAMES = ("code", "status", "statusCode", "status_code", "errno", "errcode", "errorCode", "error_code", "ret")
ASKS_FOR_ROWS = ("next", "number", "more", "tab")
SAMPLE = 20  # texts of a reply


def feeding_endpoints(evidence: Evidence, shown: Shown) -> set[str]:
    """Those whose replies became text: a value of theirs was shown, or they alone were asked when text came."""
    found: set[str] = set()
    steps: dict[int, set[str]] = {}
    for exchange in evidence.exchanges:
        endpoint = endpoint_of(exchange.request.url)
        if exchange.is_read and exchange.request.kind == "data" and endpoint not in found:
            if exchange.control and exchange.step in evidence.fruitful_steps:
                steps.setdefault(exchange.step, set()).add(endpoint)
            texts = [text for _, text in strings_in(exchange.data)][:SAMPLE] if not _error_in(exchange.data) else []
            if any(len(text) > 20 and shown.came_from_data(text) for text in texts):
                found.add(endpoint)
    return found | {endpoint for asked in steps.values() if len(asked) == 1 for endpoint in asked}


def failed_reads(evidence: Evidence, feeding: set[str], words: Words) -> Iterator[str]:
    """Each as a sentence."""
    faults: dict[tuple[str, bytes], tuple[Exchange, str | None]] = {}
    for exchange in evidence.exchanges:
        if not exchange.background and exchange.request.kind in ("data", "document", "asset", "stream"):
            key, fault = (exchange.request.url, exchange.request.body), _fault(exchange, words)
            # The page may have asked again, as it does once it has renewed its token.
            # A socket, though, fails after its handshake has gone well.
            is_first = key not in faults or ((earlier := faults[key][0].reply) is not None and earlier.status == 101)
            if (fault and is_first) or (exchange.reply and not fault):
                faults[key] = exchange, fault
    for exchange, fault in faults.values():
        if fault and _costs_text(exchange, evidence, feeding, words):
            yield f"{masked_request(exchange.request.url)} {fault}"


def _fault(exchange: Exchange, words: Words) -> str | None:
    if exchange.failure:
        return f"failed: {exchange.failure}"
    if exchange.refused_by in ("read_only", "robots"):
        return "was not sent, " + ("as it might write" if exchange.refused_by == "read_only" else "for robots.txt")
    if exchange.reply and exchange.reply.status in DENIALS:
        return f"answered {exchange.reply.status}"
    if error := _error_in(exchange.data):
        return f"answered with {error}"
    texts = [text for _, text in strings_in(exchange.data)][:SAMPLE] if _has_no_rows(exchange.data) else []
    wall = words.wall("", " ".join(texts), 200, False) if texts else None
    return f"gave no rows: {wall}" if wall else None


def _costs_text(exchange: Exchange, evidence: Evidence, feeding: set[str], words: Words) -> bool:
    request, control = exchange.request, exchange.control
    is_ours = same_host(request.url, evidence.url)
    if exchange.failure:  # advertisers' and counters' scripts fail all the time, and cost no text
        return request.kind == "data" or is_ours
    if request.kind == "asset":
        return False
    is_asking = control is not None and asks_for_text(control, words)
    if exchange.refused_by and exchange.is_needed is not None:
        return exchange.is_needed
    if exchange.refused_by:
        # One address may serve both reads and writes, so only the control tells.
        return is_asking and is_ours and exchange.step not in evidence.fruitful_steps
    endpoint = endpoint_of(request.url)
    # A page that gave its text anyway did not need the read. It may have shown an error, though, which is text too.
    is_paging = control is not None and words.role(control) in ("next", "number")
    is_needed = is_asking and (is_paging or exchange.step not in evidence.fruitful_steps)
    return is_needed or endpoint in feeding or evidence.has_fed(endpoint)


def asks_for_text(control: Control, words: Words) -> bool:
    """A class such as "tab" is too little for the guard to let a request through, but enough to miss its answer."""
    if words["download"].within(words.plain(control.label or control.name)):
        return True
    return control.event == "scroll" or words.role(control) in ASKS_FOR_ROWS or "tab" in name_parts(control.hints)


def _error_in(data: Any) -> str | None:
    """An error that a reply of status 200 holds in place of its rows. A code such as 1 may only mean "no more"."""
    if not isinstance(data, dict) or not _has_no_rows({name: data[name] for name in data.keys() - {"errors"}}):
        return None
    for holder in (data, data["error"] if isinstance(data.get("error"), dict) else {}):
        for name in CODE_NAMES:
            if (code := str(holder.get(name)).lstrip("-")).isdecimal() and int(code[:3]) in DENIALS:
                return f"the error {holder[name]}"
    return "an error" if data.get("errors") or data.get("error") else None


def _has_no_rows(value: Any, depth: int = 0) -> bool:
    if isinstance(value, dict):
        return depth < 4 and len(value) < 10 and all(_has_no_rows(inner, depth + 1) for inner in value.values())
    return not (isinstance(value, list) and value)
