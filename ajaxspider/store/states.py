"""Write the text of pages' states, without letting a visit that saw only a part take away the rest."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cachetools import LRUCache
from sqlalchemy import Connection, select

from ajaxspider.store import bulk
from ajaxspider.store.bulk import NOW, Row
from ajaxspider.store.passages import PassageWriter
from ajaxspider.store.schema import states
from ajaxspider.store.volatile import is_same_text, stable

COLUMNS = ("url", "title", "text", "hidden_text", "digest", "stop_reason", "events")
# A visit that ended otherwise met a mishap, which says nothing of what the page holds.
AS_PLANNED = frozenset({"exhausted", "served", "max_states", "max_depth"})
RECORD_REACH = 2  # lines before and after a comment's text that belong to it, such as its author
MAX_PARTIAL_VISITS = 64


class Shown(NamedTuple):
    """What a visit saw of its page."""

    texts: dict[int, str]  # by state index
    is_whole: bool


class StateWriter:
    """Holds the statements, which take longer to build than to run."""

    def __init__(self, dialect: str) -> None:
        place = (states.c.page_id, states.c.state_index)
        chosen = bulk.among(dialect, states.c.id)
        of_pages = bulk.among(dialect, states.c.page_id)
        self.find = bulk.gathered(dialect, select(*place, states.c.id, states.c.digest).where(of_pages))
        self.find_texts = bulk.gathered(dialect, select(*place, states.c.text, states.c.stop_reason).where(chosen))
        add = bulk.insert_given(dialect, states, ("page_id", "state_index", *COLUMNS), first_seen=NOW, last_seen=NOW)
        latest = {name: add.excluded[name] for name in (*COLUMNS, "last_seen")}
        self.put = add.on_conflict_do_update(index_elements=["page_id", "state_index"], set_=latest)
        self.renew = states.update().where(chosen).values(first_seen=NOW)
        self.delete = states.delete().where(chosen)
        self.passages = PassageWriter(dialect)
        # By page. A visit's states may come in later batches than the visit.
        self._partial_visits: LRUCache[int, Shown] = LRUCache(MAX_PARTIAL_VISITS)

    def write(self, connection: Connection, rows: Sequence[Row], visits: dict[int, Shown], partial: set[int]) -> int:
        """Store a batch, and count the states that are new or changed. ``visits`` and ``partial`` are by page id."""
        self._partial_visits.update({page: shown for page, shown in visits.items() if page in partial})
        current = {(row["page_id"], row["state_index"]): row for row in rows}
        wanted = [{"page_id": page} for page in {*visits, *(page for page, _ in current)}]
        stored = {(page, index): found for page, index, *found in bulk.read(connection, self.find, wanted)}
        whole = {page: shown.texts for page, shown in visits.items() if shown.is_whole and page not in partial}
        gone = [
            {"id": state_id}
            for (page, index), (state_id, _) in stored.items()
            if page in whole and not whole[page].get(index) and (page, index) not in current
        ]
        differing = [
            {"id": state_id}
            for place, (state_id, digest) in stored.items()
            if place in current and current[place]["digest"] != digest
        ]
        changed, counted = [], len(current.keys() - stored.keys())
        lines_shown: dict[int, Counter[str]] = {}
        for page, index, earlier, earlier_stop in bulk.read(connection, self.find_texts, differing):
            row = current[page, index]
            if page in partial or row["stop_reason"] not in AS_PLANNED:
                if page in partial and page in self._partial_visits and page not in lines_shown:
                    lines_shown[page] = count_lines(*self._partial_visits[page].texts.values())
                shown = lines_shown.get(page) or count_lines(row["text"])
                text = "\n".join([row["text"], *lines_owed(earlier.split("\n"), shown)])
                row = current[page, index] = row | {"text": text, "digest": bulk.digest(text)}
            if not is_same_text(earlier, row["text"]):
                changed.append({"id": stored[page, index][0]})
                counted += earlier_stop != "shutdown"  # an instalment was counted when it came
        bulk.run(connection, self.delete, gone)
        bulk.run(connection, self.put, list(current.values()))
        bulk.run(connection, self.renew, changed)
        # An instalment's lines come again with the whole visit, less its placeholders.
        final = [row for row in rows if not row["is_instalment"]]
        self.passages.write(
            connection, final, revisited={page for page, _ in stored} & {row["page_id"] for row in final}
        )
        return counted


def count_lines(*texts: str) -> Counter[str]:
    return Counter(stable(line) for text in texts for line in text.split("\n"))


def lines_owed(earlier: list[str], shown: Counter[str]) -> list[str]:
    """The earlier lines that the visit did not show, with the much-repeated ones beside them, such as authors."""
    keys = [stable(line) for line in earlier]
    copies: Counter[str] = Counter()
    missing = []
    for position, key in enumerate(keys):
        copies[key] += 1
        if copies[key] > shown[key]:
            missing.append(position)
    needed = set(missing)
    for position in missing:
        for direction in (-1, 1):
            for near in range(position + direction, position + direction * (RECORD_REACH + 1), direction):
                if not 0 <= near < len(keys) or shown[keys[near]] < 2:
                    break
                needed.add(near)
    return [earlier[position] for position in sorted(needed)]
