"""The items of the bundled spiders."""

from dataclasses import dataclass, field


@dataclass
class PageItem:
    """The text that is new in one state of a page."""

    url: str
    title: str
    text: str
    page_url: str  # the page whose exploration found the state; an action may have changed ``url`` since
    state: int = 0
    events: list[str] = field(default_factory=list)
    stop_reason: str = "served"
