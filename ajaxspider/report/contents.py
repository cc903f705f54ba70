"""What the report shows, read from the store. js/types.d.ts describes the result."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, Select, func, select

from ajaxspider.errors import AjaxError
from ajaxspider.page.exploration import COMPLETE, NEXT_STEPS
from ajaxspider.politeness.secrets import masked
from ajaxspider.report.findings import Findings
from ajaxspider.report.page_view import Rows, View, engine_of, facts_of, graph_of
from ajaxspider.report.record_tables import record_tables
from ajaxspider.store.reading import Selection, require_text
from ajaxspider.store.schema import clean_urls, crawls, edges, pages, refusals, states, writes
from ajaxspider.store.status import possible_writes, statuses

PAGES_PER_CHUNK = 50
MAX_TEXT = 20_000  # characters of one state
TIMELINE_POINTS = 200
CHECK_THE_SITE = "look at the site for a change; a reject rule keeps the control from being fired"

STOP_REASONS = {
    "max_states": "Reached the limit on states",
    "max_depth": "Reached the limit on depth",
    "timeout": "Ran out of time",
    "incomplete": "Some content could not be loaded",
    "unresponsive": "A script never returned",
    "blocked": "A bot check or a login wall",
    "max_memory": "Used too much memory",
    "max_nodes": "Too many elements",
    "max_bytes": "Too much data",
    "max_frames": "Too many frames",
    "unreadable": "A file could not be read",
    "shutdown": "The crawl was stopped",
}
DOUBTS = {
    "unshown": "Data was fetched and not shown",
    "promised": "The page spoke of more rows",
    "read_failed": "A read was refused or failed",
    "work_left": "Something was left to open",
    "unlike_itself": "Unlike its usual self",
}
GUARDS = {
    "read_only": "Writes refused",
    "accepted": "Accepted on your behalf",
    "robots": "Blocked by robots.txt",
    "robots_unreachable": "Blocked because robots.txt could not be read",
    "offsite": "Links to other sites",
    "private": "Requests to private addresses refused",
    "rule": "Rejected by a rule",
    "scheme": "Unsupported schemes refused",
}


class Contents:
    """Read ``chunks()`` to its end first: the overview is added up on the way."""

    def __init__(self, connection: Connection, selection: Selection) -> None:
        self.connection = connection
        self.selection = selection
        self.pages: list[View] = []
        self.times: list[tuple[float, int]] = []
        self.actions = 0
        self.origins = Counter(served=0, scripts=0, actions=0)
        self.hosts, self.engines, self.endings = Counter[str](), Counter[str](), Counter[str]()
        self.problems, self.refusals = Findings(), Findings()
        self.doubts = Findings()
        self.refused_links: set[str] = set()

    def chunks(self) -> Iterator[list[View]]:
        query = select(pages).where(self.selection.of_pages()).order_by(pages.c.id)
        text = func.substr(states.c.text, 1, MAX_TEXT).label("text"), func.length(states.c.text).label("characters")
        parts = (
            select(*states.c["page_id", "state_index", "url", "events"], *text),
            select(edges).order_by(edges.c.id),
            select(refusals).order_by(refusals.c.id),
        )
        for batch in self.connection.execute(query.execution_options(yield_per=PAGES_PER_CHUNK)).partitions():
            found = [self.by_page(part, batch) for part in parts]
            yield [self.add_page(page, *(part[page.id] for part in found)) for page in batch]

    def by_page(self, query: Select[Any], batch: Rows) -> dict[int, list[Row[Any]]]:
        rows = defaultdict(list)
        for row in self.connection.execute(query.where(query.selected_columns.page_id.in_(page.id for page in batch))):
            rows[row.page_id].append(row)
        return rows

    def add_page(self, page: Row[Any], states: Rows, edges: Rows, refusals: Rows) -> View:
        number, characters = len(self.pages), sum(state.characters for state in states)
        cut_off = "" if page.stop_reason in COMPLETE else page.stop_reason
        url = masked(page.url)
        listed = {"url": url, "title": page.title, "states": len(states), "characters": characters}
        self.pages.append({"number": number, "cut_off": cut_off, **listed})
        self.times.append((page.first_seen.timestamp(), len(states)))
        self.actions += page.actions
        self.hosts[page.host] += 1
        self.engines[engine_of(page)] += 1
        self.endings[page.stop_reason] += 1
        hidden = page.script_characters + page.action_characters
        # A page that was never explored has no measures, and all its text was served.
        served = page.served_characters if page.served_characters or hidden else characters
        self.origins.update(served=served, scripts=page.script_characters, actions=page.action_characters)
        if cut_off:
            self.problems.add(f"{STOP_REASONS.get(cut_off, 'Cut off')} ({cut_off})", url, masked(page.detail), number)
        for doubt in page.doubts or ():
            title = f"{DOUBTS.get(doubt['cause'], 'Doubt')} ({doubt['cause']})"
            self.doubts.add(title, url, doubt["evidence"], number, NEXT_STEPS.get(doubt["cause"], ""))
        for refusal in refusals:
            title = GUARDS.get(refusal.guard, f"Refused: {refusal.guard}")
            subject = " → ".join(filter(None, (refusal.control, refusal.request)))
            reason = f"{refusal.reason}; to allow it, accept {refusal.rule}" if refusal.rule else refusal.reason
            self.refusals.add(title, masked(subject or url), reason, number)
            if refusal.control.startswith("link"):
                self.refused_links.add(masked(refusal.request))
        return {
            "facts": facts_of(page, sum(refusal.guard != "accepted" for refusal in refusals)),
            **graph_of(page, states, edges),
        }

    def overview(self) -> View:
        failed = self.add_unvisited()
        tables = record_tables(self.connection, self.selection)
        if not (self.pages or self.problems.groups or self.refusals.groups or tables):
            require_text(self.connection)
            raise AjaxError("There are no pages to report on: check --crawl and --host")
        totals = {
            "pages": len(self.pages),
            "states": sum(page["states"] for page in self.pages),
            "actions": self.actions,
            **({"records": sum(table["count"] for table in tables)} if tables else {}),
            "cut off": sum(bool(page["cut_off"]) for page in self.pages),
            "failed": failed,
        }
        return {
            "crawls": self.crawl_names(),
            "sites": [host for host, _ in self.hosts.most_common()],
            "answers": list(self.answers()),
            "footer": f"Written by scrapy report on {datetime.now().astimezone():%Y-%m-%d at %H:%M %Z}.",
            "totals": totals,
            "origins": self.origins,
            "engines": self.engines,
            "endings": self.endings,
            "timeline": timeline_of(self.times),
            "problems": self.problems.largest_first(),
            "refusals": self.refusals.largest_first(),
            "doubts": self.doubts.largest_first(),
            "writes": self.possible_writes().largest_first(),
            "records": tables,
            "pages": self.pages,
            "pages_per_chunk": PAGES_PER_CHUNK,
        }

    def answers(self) -> Iterator[str]:
        """Whether each crawl got everything, and what to do if not."""
        names = self.crawl_names()
        found = [it for it in statuses(self.connection, self.selection.crawl_ids, 0) if it.name in names]
        for status in found:
            subject = f"Is crawl {status.id} ({status.name}) complete?" if len(found) > 1 else "Complete?"
            step = status.next_step()
            yield f"{subject} {status.completeness}." + f" Next: {step}." * bool(step)

    def add_unvisited(self) -> int:
        """Add the URLs that failed or were dropped, and count those that failed."""
        query = select(*clean_urls.c["url", "host", "fate", "reason"]).where(
            clean_urls.c.fate.in_(("failed", "dropped", "parked")),
            self.selection.in_crawls(clean_urls.c.crawl_id),
            self.selection.on_host(clean_urls.c.host),
        )
        for written, host, fate, reason in self.connection.execute(query.execution_options(yield_per=1000)):
            url = masked(written)
            if fate == "parked":
                self.refusals.add("Not visited: parked on a guess", reason, next_step="add -s AJAX_PARK=False")
            elif fate == "failed":
                self.problems.add("Failed", url, masked(reason))
                self.endings["failed"] += 1
                self.hosts[host] += 1
            elif f"GET {url}" not in self.refused_links:  # or it is listed already, with its page
                self.refusals.add(GUARDS.get(reason, f"Links not followed: {reason}"), url, "a link, not followed")
        return self.endings["failed"]

    def crawl_names(self) -> list[str]:
        query = select(crawls.c.name).where(self.selection.in_crawls(crawls.c.id))
        if self.selection.host:
            query = query.where(crawls.c.id.in_(select(pages.c.crawl_id).where(self.selection.of_pages())))
        return sorted(self.connection.scalars(query.distinct()))

    def possible_writes(self) -> Findings:
        found = Findings()
        for write in possible_writes(self.connection, self.selection.in_crawls(writes.c.crawl_id)):
            if self.selection.has_record({"url": write.page_url}):
                detail = " · ".join(filter(None, (write.control, write.reason)))
                found.add(write.request, write.page_url, detail, next_step=CHECK_THE_SITE, times=write.times)
        return found


def timeline_of(times: list[tuple[float, int]]) -> list[tuple[float, int, int]]:
    """Running totals of pages and states, at the end of each short stretch of time."""
    times = sorted(times)
    stretch = (times[-1][0] - times[0][0]) / TIMELINE_POINTS if times else 0
    points, states = {}, 0
    for count, (time, more_states) in enumerate(times, 1):
        states += more_states
        points[(time - times[0][0]) // (stretch or 1)] = (time, count, states)
    return list(points.values())
