"""Gives each row the choice that it was shown under, such as the year of a select or the name of a tab."""

from collections import defaultdict
from collections.abc import Iterable

from ajaxspider.page.exploration import State
from ajaxspider.page.markup import parsed
from ajaxspider.records.markup import Markup, flat_text
from ajaxspider.records.rows.row import Row

_TABS = "//*[@role='tab'][@aria-selected='true']"


class Choices:
    """Follows the states of one page. A select is known by its options, since a script's choice is in no markup."""

    def __init__(self) -> None:
        self._first = ""  # the HTML of the state in which nothing was chosen yet
        self._shown: list[tuple[list[str], list[str], list[Row]]] = []  # the options, the tabs and the rows

    def add(self, state: State, markup: Markup, rows: Iterable[Row]) -> None:
        self._first = self._first or state.html
        options = [event.label for event in state.events if event.type == "select"]
        tabs = list(map(flat_text, markup.root.xpath(_TABS))) if "aria-selected" in state.html else []
        self._shown.append((options, tabs, list(rows)))

    def note(self) -> None:
        """A choice under which most rows come again only sorts, sizes or narrows one list, and names no row."""
        if len(self._shown) < 2:
            return
        names: defaultdict[Row, list[str]] = defaultdict(list)
        for choices in (*self._by_select(), [" ".join(tabs) for _, tabs, _ in self._shown]):
            under: defaultdict[Row, dict[str, None]] = defaultdict(dict)
            for choice, (*_, rows) in zip(choices, self._shown, strict=True):
                for row in rows:
                    under[row][choice] = None
            every = {choice for own in under.values() for choice in own}
            are_apart = all(2 * _repeated(choice, under.values()) < 1 for choice in every)
            for row, own in under.items() if len(every) > 1 and are_apart else ():
                names[row].append(", ".join(filter(None, own)))
        for row, own_names in names.items():
            row.section = " / ".join(filter(None, (*own_names, row.section)))

    def _by_select(self) -> Iterable[list[str]]:
        """For each select that was used, its option in each state."""
        fired = {label for options, *_ in self._shown for label in options}
        root = parsed(self._first) if fired else None
        for select in () if root is None else root.iter("select"):
            labels = [flat_text(option) for option in select.iter("option")]
            rest = [label for label in labels if label not in fired]
            is_pager = all(str(number) == "".join(filter(str.isdecimal, it)) for number, it in enumerate(labels, 1))
            if len(rest) < len(labels) and not is_pager:
                marked = select.xpath(".//option[@selected]")
                initial = flat_text(marked[0]) if marked else rest[0] if len(rest) == 1 else ""
                yield [next((it for it in options[::-1] if it in labels), initial) for options, *_ in self._shown]


def _repeated(choice: str, under: Iterable[dict[str, None]]) -> float:
    """The share of its rows that another choice shows too."""
    own = [len(choices) > 1 for choices in under if choice in choices]
    return sum(own) / len(own)
