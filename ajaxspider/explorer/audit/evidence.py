"""What a page showed and fetched: all that the audit goes by."""

from collections.abc import Callable, Collection, Container, Sequence
from dataclasses import dataclass

from ajaxspider.page.control import Control
from ajaxspider.page.exploration import Event, Link
from ajaxspider.page.http import Exchange


@dataclass(frozen=True)
class Evidence:
    url: str
    lines: Collection[str] = ()  # every line that it showed
    served: str = ""  # the text of its document, before any script ran
    exchanges: Sequence[Exchange] = ()
    fruitful_steps: Container[int] = ()  # the steps of ``exchanges`` that gave new text
    has_fed: Callable[[str], bool] = lambda endpoint: False  # whether it has fed text on the site's other pages
    links: Sequence[Link] = ()
    leads_on: bool = False  # a paging control led to another page
    longest_list: int = 0  # the most lines that blocks of one shape have shown
    declared_rows: int = 0  # the largest aria-rowcount
    page_numbers: Collection[int] = ()  # those that its pagers offered while they were turned in place
    pages_turned: int = 0
    rows_open: bool = False  # a control inside a row gave text
    left: Sequence[Control] = ()  # enabled controls that ask for more, and were not fired
    unreachable: Sequence[Event] = ()  # controls of a kind that gives text, to which the page could not be led back
    placeholders: Sequence[str] = ()  # lines such as "Loading…" that a reader would still see
    errors: Sequence[str] = ()  # that its scripts did not catch
    undefined: Sequence[str] = ()  # custom elements that no script has defined
    is_bare: bool = False  # it has shown next to no text beside its menus and headings
    has_canvas: bool = False  # a large one
    empty_mounts: Sequence[str] = ()  # the names of empty elements that are there for an application or for comments
    unanswered: Sequence[Control] = ()  # those that asked on a socket or stream, after which no message came in time
    has_service_worker: bool = False  # it registered one, which did not run
    is_restricted: bool = False  # the user's options leave some controls alone, so text is expected to be missing
