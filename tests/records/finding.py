from datetime import datetime

from ajaxspider.page.elements import element_text
from ajaxspider.page.exploration import State
from ajaxspider.records.finder import find_records
from ajaxspider.records.markup import Markup

URL = "http://site.test/t/1"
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
