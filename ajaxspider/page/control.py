"""Something on a page that a reader could act on, as the page's script reports it."""

from typing import Literal, NamedTuple

from msgspec import Struct

from ajaxspider.page.exploration import Event, EventType

# What a control's words, classes and ARIA attributes say that it does. Most controls are "other".
Role = Literal[
    "next",  # the following page, slide or month
    "number",  # a page number
    "back",  # previous, first, last, back, collapse, refresh: leads to what was seen or will be
    "more",  # load more, show replies, expand, details
    "tab",  # a tab, an option of a select, a radio button
    "arrange",  # sorting, page size, theme
    "close",  # closes a dialog or notice
    "decline",  # refuses what a notice offers
    "agree",  # OK, yes, accept: confirms whatever was asked
    "other",
]


class Control(Struct):
    """One event that an element may answer. describe.js fills in the fields."""

    node: int
    event: EventType
    kind: str  # the shape of the element and its ancestors, without figures or state classes
    selector: str
    label: str = ""  # its visible text, cut at 120 characters
    name: str = ""  # aria-label, title, alt and value, its icons' too
    hints: str = ""  # id, classes, rel, data-* and on* attributes, its icons' too
    # "tab" (also options and radios), "expander", "popup", "toggle", "arranger" (a column's head, a page size) or ""
    aria: str = ""
    href: str = ""  # the address that it would go to without scripts, if any
    # For a submit button. A form with nothing to type in is "post" or "get"; or "selects" if it posts a select, and
    # "choices" if it is sent by GET and has a select, radio button or checkbox. One with only single lines to type in
    # is "search" if its markup says so, and otherwise "blank" if they are empty. Any other is "typed".
    form: str = ""
    context: str = ""  # the first words of the row, card or comment that it belongs to
    group: str = ""  # shared by the tabs of one bar, the options of one select, the buttons of one pager
    weak: bool = False  # nothing but a listener on an ancestor suggests that it is a control
    overlay: bool = False  # it sits in a dialog or a fixed notice
    landmark: bool = False  # it sits in the site's header, footer, navigation or sidebar
    marked: bool = False  # the site's owner annotated it
    rules: tuple[int, ...] = ()  # the rules whose selectors match it
    choice: bool = False  # an option or a radio button, which may set a value where a true tab only shows a pane
    page_field: bool = False  # a field for a page's number, or its button. Firing it enters the next number.
    widget: str = ""  # "calendar" or "editor", if it is a part of one
    within: int = 0  # the node of a small control around it, whose icon or caption it may be

    def as_event(self, times: int = 1) -> Event:
        return Event(self.event, self.label or self.name, self.selector, times, self.context)


class Kind(NamedTuple):
    """Controls of one kind are taken to behave alike."""

    shape: str
    event: str
    role: Role
