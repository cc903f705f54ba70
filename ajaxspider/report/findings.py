"""Lists of what went wrong or was refused, grouped by cause."""

from msgspec import Struct

MAX_ENTRIES = 2000  # listed in one group; the rest are only counted
MAX_LENGTH = 500


class Entry(Struct):
    subject: str
    detail: str
    page: int | None  # the number in the report of the first page that it was seen on
    count: int = 0


class Group(Struct):
    title: str
    next_step: str = ""
    count: int = 0
    entries: list[Entry] = []


class Findings:
    def __init__(self) -> None:
        self.groups: dict[str, Group] = {}
        self.entries: dict[tuple[str, str, str], Entry] = {}

    def add(
        self, title: str, subject: str, detail: str = "", page: int | None = None, next_step: str = "", times: int = 1
    ) -> None:
        group = self.groups.setdefault(title, Group(title, next_step))
        group.count += times
        key = (title, subject[:MAX_LENGTH], detail[:MAX_LENGTH])
        if key not in self.entries and len(group.entries) < MAX_ENTRIES:
            self.entries[key] = Entry(*key[1:], page)
            group.entries.append(self.entries[key])
        if key in self.entries:
            self.entries[key].count += times

    def largest_first(self) -> list[Group]:
        return sorted(self.groups.values(), key=lambda group: -group.count)
