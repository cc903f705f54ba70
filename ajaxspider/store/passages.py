"""Keep each page's history by line, so that text which only moved to another state is not taken for new."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from sqlalchemy import Connection, select

from ajaxspider.store import bulk
from ajaxspider.store.bulk import NOW, Row
from ajaxspider.store.schema import crawls, pages, passages
from ajaxspider.store.volatile import KnownLines


class PassageWriter:
    def __init__(self, dialect: str) -> None:
        add = bulk.insert_given(dialect, passages, ("page_id", "text", "digest"), first_seen=NOW, last_seen=NOW)
        self.put = add.on_conflict_do_update(index_elements=["page_id", "digest"], set_={"last_seen": NOW})

        self.find_earlier = bulk.gathered(
            dialect,
            select(*passages.c["page_id", "id", "text"], (passages.c.first_seen < crawls.c.started_at).label("is_old"))
            .select_from(passages.join(pages).join(crawls))
            .where(bulk.among(dialect, passages.c.page_id), passages.c.first_seen < pages.c.last_seen),
        )
        part = bulk.given(dialect, passages, "id", "text", "digest")
        parts = select(passages.c.page_id, part.c.text, part.c.digest, passages.c.first_seen, passages.c.last_seen)
        self.copy = (
            bulk.insert(dialect, passages)
            .from_select(passages.c.keys()[1:], parts.where(passages.c.id == part.c.id))
            .on_conflict_do_nothing()
        )
        self.delete = passages.delete().where(bulk.among(dialect, passages.c.id))

    def write(self, connection: Connection, states: Sequence[Row], revisited: set[int]) -> None:
        """Add the lines that no earlier visit saw on their page, and mark the others as seen now."""
        earlier: dict[int, dict[str, int]] = defaultdict(dict)
        old_lines: dict[int, list[str]] = defaultdict(list)  # of earlier runs, whose dates and counts may have moved
        wanted = [{"page_id": page} for page in revisited]
        for page, passage, text, is_old in bulk.read(connection, self.find_earlier, wanted):
            earlier[page][text] = passage
            if is_old:
                old_lines[page] += text.split("\n")
        known = {page: KnownLines(lines) for page, lines in old_lines.items()}
        texts: dict[int, list[str]] = defaultdict(list)
        for state in states:
            page, text = state["page_id"], state["text"]
            texts[page].append(known[page].as_before(text) if page in known else text)

        seen: list[Row] = []
        for page, shown in texts.items():
            current = self.compare(connection, shown, earlier[page]) if page in earlier else shown
            seen += (passage_row(text, page_id=page) for text in dict.fromkeys(current) if text.strip())
        bulk.run(connection, self.put, seen)

    def compare(self, connection: Connection, shown: list[str], earlier: dict[str, int]) -> list[str]:
        """The passages that make up the shown texts. An earlier one that is shown only in part is split."""
        current = [text for text in shown if text in earlier]
        changed = [text for text in shown if text not in earlier]
        if not changed:
            return current
        known_lines, shown_lines = lines_of(list(earlier)), lines_of(shown)
        changed_lines = lines_of(changed)
        parts: list[Row] = []
        for text, passage in earlier.items():
            if changed_lines.isdisjoint(text.split("\n")):
                continue
            runs = split(text, shown_lines)
            current += (run for run, is_shown in runs if is_shown)
            if len(runs) > 1:
                parts += (passage_row(run, id=passage) for run, _ in runs)
        bulk.run(connection, self.copy, parts)
        bulk.run(connection, self.delete, parts)
        return current + [run for text in changed for run, is_known in split(text, known_lines) if not is_known]


def lines_of(texts: list[str]) -> set[str]:
    return {line for text in texts for line in text.split("\n") if line.strip()}


def split(text: str, lines: set[str]) -> list[tuple[str, bool]]:
    """The runs of the text's lines that are among ``lines``, and those that are not. A blank line ends no run."""
    marked: list[tuple[str, bool]] = []
    for line in text.split("\n"):
        if marked or line.strip():
            marked.append((line, line in lines if line.strip() else marked[-1][1]))
    runs = [("\n".join(line for line, _ in run), among) for among, run in groupby(marked, key=lambda pair: pair[1])]
    return [(text, runs[0][1])] if len(runs) == 1 else runs


def passage_row(text: str, **columns: int) -> Row:
    return {"text": text, "digest": bulk.digest(text), **columns}
