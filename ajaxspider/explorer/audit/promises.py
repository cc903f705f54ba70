"""Finds a page's promises of more rows than were seen: in its data, its text and its pager."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from ajaxspider.explorer.audit.evidence import Evidence
from ajaxspider.explorer.audit.lists import Batch, RowList, Shown, letters, shown_lists
from ajaxspider.guard.parameters import fields_of
from ajaxspider.page.exploration import RowCount
from ajaxspider.politeness.secrets import masked
from ajaxspider.site.tables import digest
from ajaxspider.words.phrases import name_parts
from ajaxspider.words.vocabulary import Words

SLACK = 1.2  # a total may count rows that were deleted, or that only some readers see
MAIN_SHARE = 0.3  # of a page's text; a smaller list that was never paged is a teaser, such as "latest five"
_TOTAL = re.compile(r"total(?:count|rows|items|records|results|elements|num|size)?|records(?:filtered)|totalrecord")
_MORE = re.compile(r"(?:has|is)?(?:more|next)(?:page|data|items|results|cursor|url|link|pagetoken|pageurl)?")
_END = re.compile(r"(?:is)?(?:end|last|lastpage|finished|nomore)")
_CURRENCY = r"(?:[€$£¥￥₩₽₹₺元円]|\b(?:EUR|USD|GBP|CNY|RMB|CHF|kr|zł|Kč)\b)"
_OF_A_BILL = re.compile(r"subtotal|tax|vat")
_TOTAL_IN_TEXT = re.compile(
    r"[共全][计計]? ?(\d[\d,]*) ?[条條件]|\btotal:? (\d[\d,]*) (?:items|rows|records)\b"
    r"|\d ?(?:-|–|to) ?[\d,]+ of (\d[\d,]*)",
    re.IGNORECASE,
)
# The page's own number is missing from the text, since it stands in a field.
_PAGE_FIELD = re.compile(r"第 ?[页頁]\W*共 ?(\d{1,9}) ?[页頁]|\bpage ?(?:of|/) ?(\d{1,9})", re.IGNORECASE)


def broken_promises(evidence: Evidence, lists: list[RowList], shown: Shown, words: Words) -> Iterator[str]:
    """Each as a sentence."""
    if _goes_on_elsewhere(evidence, words):
        return
    has_ended = False
    for row_list in lists:
        for series in () if row_list.is_nested else _series_in(row_list, words):
            if any(_says_more(batch) is False for batch in series):
                has_ended = True
            elif _is_main(row_list, series, shown) and (promise := _promise_in(series, evidence)):
                yield f"{masked(series[-1].exchange.request.url)} {promise}"
    if not has_ended:  # the data knows better than a label
        yield from _visible_promises(evidence, max([evidence.longest_list, *(len(it.rows) for it in lists)]))


def count_rows(evidence: Evidence, words: Words) -> tuple[RowCount, ...]:
    """The main lists of the page's data, with the totals that their replies state."""
    shown, counts = Shown(evidence), []
    lists = [it for it in shown_lists(evidence, shown) if not it.is_nested]
    is_partial = not lists or evidence.is_restricted or _goes_on_elsewhere(evidence, words)
    for row_list in lists:
        for series in (it for it in _series_in(row_list, words) if _is_main(row_list, it, shown)):
            rows = {repr(row): row for batch in series for row in batch.rows}.values()
            seen, total = len(rows), 0 if is_partial else max(map(_total_of, series))
            with_replies = seen + sum(map(_inner_rows, rows))
            if total == with_replies:
                seen = total
            elif total != seen and (total < with_replies or _is_amount(total, series[0], evidence)):
                total = 0  # it counts something else
            request = series[0].exchange.request
            counts.append(RowCount(digest(request.url, request.body), seen, total))
    return tuple(counts)


def _goes_on_elsewhere(evidence: Evidence, words: Words) -> bool:
    """The rest of the list is on other pages, which the crawl will reach by their links."""
    roles = [words.label_role(link.text) for link in evidence.links if link.text]
    hinted = any(not words.has_words(link.text) and "next" in link.hints for link in evidence.links)
    return evidence.leads_on or hinted or "next" in roles or "back" in roles or "number" in roles


def _series_in(row_list: RowList, words: Words) -> list[list[Batch]]:
    """The batches that page through the same rows: their requests differ in a paging parameter alone."""
    requests = [batch.exchange.request for batch in row_list.batches]
    asked = [dict(fields_of(request)) | {"/": urlsplit(request.url).path} for request in requests]
    names = {name for fields in asked for name in fields}
    paging = {name for name in names if _key(name) in words["paging_fields"]}
    # A value that no two requests share is a cursor, a time or a signature.
    filters = [name for name in names - paging if len({fields.get(name) for fields in asked}) < len(asked)]
    series: defaultdict[tuple[str | None, ...], list[Batch]] = defaultdict(list)
    for batch, fields in zip(row_list.batches, asked, strict=True):
        series[tuple(fields.get(name) for name in filters) if paging else ()].append(batch)
    # Sorting and page sizes make series of their own, which are left as soon as they show known rows.
    holders: defaultdict[str, set[int]] = defaultdict(set)
    for number, batches in enumerate(series.values() if len(series) > 1 else ()):
        for row in (row for batch in batches for row in batch.rows):
            holders[repr(row)].add(number)
    overlapping = {number for numbers in holders.values() if len(numbers) > 1 for number in numbers}
    return [row_list.batches] if overlapping else list(series.values())


def _is_main(row_list: RowList, series: list[Batch], shown: Shown) -> bool:
    if len({repr(batch.rows[:1]) for batch in series}) > 1:
        return True
    size = sum(len(letters(text)) for row in row_list.rows for text in row_list.texts(row))
    return size >= MAIN_SHARE * len(shown.text)


def _promise_in(series: list[Batch], evidence: Evidence) -> str | None:
    sizes = [len(batch.rows) for batch in series]
    rows = len({repr(row) for batch in series for row in batch.rows})
    if not sizes[-1]:
        return None
    if _says_more(series[-1]):
        return f"says that more follow the {rows:,} rows that were seen"
    total = _total_of(series[-1])
    # A total may count the replies inside the rows as well.
    inner = sum(_inner_rows(row) for batch in series for row in batch.rows)
    if sizes[-1] == max(sizes) and total > (rows + inner) * SLACK + 1:
        is_amount = len(series) == 1 and _is_amount(total, series[0], evidence)
        return None if is_amount else f"speaks of {total:,} rows, and {rows:,} were seen"
    return None


def _total_of(batch: Batch) -> int:
    totals = [value for name, value in batch.envelope.items() if _TOTAL.fullmatch(_key(name))]
    return min((int(total) for total in totals if str(total).isdecimal()), default=0)


def _is_amount(total: int, batch: Batch, evidence: Evidence) -> bool:
    """The total is the sum of one of the rows' fields, or the data or the page give it as a sum of money."""
    if any(_OF_A_BILL.fullmatch(_key(name)) for name in batch.envelope):
        return True
    sums: defaultdict[str, float] = defaultdict(float)
    for row in batch.rows:
        for name, value in row.items() if isinstance(row, dict) else ():
            sums[name] += value if isinstance(value, int | float) and not _key(name).endswith("id") else 0
    whole, of_cents = ("[,.  ]?".join(f"{it:,}".split(",")) for it in (total, total // 100))
    figure = rf"(?<![\d.,])(?:{whole}(?:[.,]\d\d)?|{of_cents}[.,]{total % 100:02})(?!\d)"
    money = re.compile(rf"{_CURRENCY} ?{figure}|{figure} ?{_CURRENCY}")
    return total in sums.values() or any(money.search(line) for line in evidence.lines if len(line) < 120)


def _says_more(batch: Batch) -> bool | None:
    """None if it does not say."""
    flags = {_key(name): value for name, value in batch.envelope.items()}
    said = [value for name, value in flags.items() if _MORE.fullmatch(name)]
    said += [not value for name, value in flags.items() if _END.fullmatch(name) and isinstance(value, bool)]
    # A last page may still name a cursor, so one "no" outweighs it.
    return all(value and value not in ("0", "false", -1) for value in said) if said else None


def _inner_rows(row: Any) -> int:
    lists = [value for value in row.values() if isinstance(value, list)] if isinstance(row, dict) else []
    return sum(1 + _inner_rows(inner) for value in lists for inner in value if isinstance(inner, dict))


def _visible_promises(evidence: Evidence, rows: int) -> Iterator[str]:
    found = [match for line in evidence.lines if len(line) < 120 and (match := _TOTAL_IN_TEXT.search(line))]
    totals = {int("".join(match.groups("")).replace(",", "")[:9]): match[0] for match in found}
    # Many different figures are those of a list's rows, and each speaks of another page.
    totals = totals if len(totals) <= 2 else {}
    totals[evidence.declared_rows] = f"aria-rowcount={evidence.declared_rows}"
    if (total := max(totals)) > rows * SLACK + 2:
        yield f'it says "{totals[total]}", and its longest list had {rows:,} rows'
    last = max(evidence.page_numbers, default=0)
    if not (last or evidence.pages_turned):
        fields = (match for line in evidence.lines if len(line) < 120 and (match := _PAGE_FIELD.search(line)))
        last = max((int(match[1] or match[2]) for match in fields), default=0)
    if last > (evidence.pages_turned + 1) * SLACK + 1:
        yield f"its pager goes up to {last:,}, and {evidence.pages_turned + 1:,} of those pages were seen"


def _key(name: str) -> str:
    return "".join(name_parts(name[:40]))
