from contextlib import closing, contextmanager
from datetime import datetime

from ajaxspider.page.elements import element_text
from ajaxspider.page.exploration import State
from ajaxspider.records.finder import SiteRecords, find_records
from ajaxspider.records.markup import Markup
from ajaxspider.records.pages import Page
from ajaxspider.records.tables.building import Tables

SITE = "http://site.test"
URL = f"{SITE}/t/1"
VISITED = datetime(2026, 3, 5, 12, 0)


def states_of(*pages, url=URL):
    """Each page is HTML, or a dict of a state's fields. As in a crawl, a state's text is the lines that are new."""
    states, seen = [], set()
    for index, page in enumerate(pages):
        fields = {"html": page} if isinstance(page, str) else page
        lines = element_text(Markup(fields["html"], url).root).split("\n")
        states.append(State(index, url, "", "\n".join(line for line in lines if line not in seen), **fields))
        seen.update(lines)
    return states


def found(kind, *pages, url=URL):
    return [record for record in find_records(states_of(*pages, url=url), VISITED) if record.kind == kind]


@contextmanager
def site_of(pages, visited=VISITED):
    """``pages`` has the HTML, or a list of states, for each path."""
    with closing(SiteRecords()) as site:
        for path, page in pages.items():
            states = states_of(*(page if isinstance(page, list) else [page]), url=f"{SITE}{path}")
            site.add(Page(states, visited))
        yield site


def site_records(kind, pages):
    with site_of(pages) as site:
        return [record for record in site.records() if record.kind == kind]


def tables_of(pages, edits=None, as_written=False):
    with site_of(pages) as site:
        return {name: list(it.rows(as_written)) for name, it in Tables(site.sources, site.spool, edits).items()}
