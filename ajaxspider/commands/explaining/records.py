"""The records that are seen on a page, and a task file that would store them."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from ajaxspider.page.exploration import Exploration
from ajaxspider.politeness.urls import without_login
from ajaxspider.records.finder import find_records
from ajaxspider.records.pages import Lessons, Page, PageReader
from ajaxspider.records.record import FoundRecord
from ajaxspider.records.selectors import Selectors, selectors_for
from ajaxspider.terminal import counted, printable, toml_text

EXAMPLES = 3  # of each kind
MAX_LINE = 110
TYPES = {"post": "comment", "row": "entry"}  # unlike the kinds, so that a store can hold both


def records_and_task(exploration: Exploration) -> tuple[list[FoundRecord], str]:
    """The task is empty if there is nothing that a selector could reach."""
    if not exploration.states:
        return [], ""
    page = Page(exploration.states, datetime.now(), exploration.search)
    entries = selectors_for(map(PageReader(page, Lessons()).read, page.states))
    return find_records(page.states, page.visited, page.search), "\n".join(
        _task(exploration.url, entries)
    ) if entries else ""


def examples(records: list[FoundRecord]) -> Iterator[str]:
    counts = Counter(record.kind for record in records)
    if not counts:
        yield "No records were seen"
        return
    yield f"Records: {' and '.join(counted(n, kind) for kind, n in counts.items())}, which -s AJAX_RECORDS=True stores"
    for kind in counts:
        for record in [record for record in records if record.kind == kind][:EXAMPLES]:
            post = {"author": record.author, "date": record.date, "body": record.body}
            fields = post if kind == "post" else record.fields
            line = printable(" | ".join(f"{name}: {value}" for name, value in fields.items() if value))
            yield f"  {kind}  {line[:MAX_LINE]}{'…' * (len(line) > MAX_LINE)}"


def _task(url: str, entries: list[Selectors]) -> Iterator[str]:
    yield f"start_urls = [{toml_text(without_login(url))}]"
    numbers: Counter[str] = Counter()
    for entry in entries:
        numbers[entry.kind] += 1
        name = TYPES[entry.kind] + (f"_{numbers[entry.kind]}" if numbers[entry.kind] > 1 else "")
        yield from ("", "[[records]]", f"name = {toml_text(name)}", f"css = {toml_text(entry.css)}")
        for field, query in entry.fields.items():
            key = field if re.fullmatch(r"[\w-]+", field, re.ASCII) else toml_text(field)
            value = toml_text(query["css"]) if "css" in query else f"{{ xpath = {toml_text(query['xpath'])} }}"
            yield f"fields.{key} = {value}"
