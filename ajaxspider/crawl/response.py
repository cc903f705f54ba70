"""The response that a callback gets for each state of a page."""

from typing import Any, Self

import msgspec
from scrapy.http import HtmlResponse

from ajaxspider.page.exploration import Exploration, SharedState, State


class AjaxResponse(HtmlResponse):
    """One state of a page. Its body is that state's DOM."""

    attributes = (*HtmlResponse.attributes, "exploration", "state_index")

    def __init__(self, *args: Any, exploration: Exploration, state_index: int = 0, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.exploration = exploration
        self.state_index = state_index

    @property
    def state(self) -> State:
        return self.exploration.states[self.state_index]

    def to_dict(self) -> dict[str, Any]:
        # Plain values, so that a later version can read an HTTP cache written by this one.
        return super().to_dict() | {"exploration": msgspec.to_builtins(self.exploration)}

    @classmethod
    def from_dict(cls, d: dict[str, Any]) -> Self:
        exploration = msgspec.convert(d["exploration"], Exploration)
        for index, written in enumerate(d["exploration"]["states"]):
            if "pieces" in written:
                exploration.states[index] = msgspec.convert(written, SharedState)
        return super().from_dict(d | {"exploration": exploration})
