"""What the crawl hands to the explorer for one page."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ajaxspider.guard.readonly import Guard
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import CaughtUp, Exploration
from ajaxspider.page.http import Answers, Network
from ajaxspider.page.options import Options
from ajaxspider.site.memory import Site

if TYPE_CHECKING:
    from playwright.async_api import Page


@dataclass
class PageJob:
    """All that one exploration needs but a tab."""

    document: Document
    options: Options
    max_states: int
    timeout: float
    network: Network
    guard: Guard
    stopping: Callable[[], bool]
    prepare: "Callable[[Page], Awaitable[None]] | None" = None  # runs before the exploration
    patient: bool = False  # the real clock and real input, and no learned shortcuts
    # The page's reads, for replays and for a second engine.
    memory: Answers = field(default_factory=dict)
    site: Site = field(default_factory=Site)
    shares_lessons: bool = True  # controls may be skipped for what they did on the site's other pages
    is_test: bool = False  # the page has been read, and is only asked for again to learn something of its site
    others_wait: Callable[[], bool] = bool  # whether fresh pages are waiting for a tab
    caught_up: CaughtUp | None = None
    # For a long page: where an earlier visit stopped, the texts of the states stored so far, and who takes the
    # states of this visit while it lasts.
    way_back: Any = None
    stored: Sequence[str] = ()
    progress: Callable[[Exploration], None] | None = None
    # A list that keeps giving rows goes on past the limits that the user has not set. It then gives up its turn.
    renews_time: bool = False
    renews_states: bool = False
    give_way: Callable[[], object] = bool
