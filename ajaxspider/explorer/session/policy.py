"""What may become of a page's requests. The gate asks here, and tells what came of them."""

from collections.abc import Awaitable, Callable

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.control_log import ControlLog
from ajaxspider.guard.rules import Rules
from ajaxspider.page.exploration import Refusal
from ajaxspider.page.http import Exchange, PageReply, Refused


class Policy:
    """Applies the user's rules and the read-only guard to the requests of one page."""

    def __init__(self, rules: Rules, log: ControlLog) -> None:
        self._rules = rules
        self._log = log

    def admit_frame(self, exchange: Exchange) -> None:
        """Raises Refused unless the frame may be sent on its WebSocket."""
        request, control = exchange.request, None if exchange.background else exchange.control
        if refusal := self._rules.frame_refusal(request.url, request.body, control):
            raise Refused(*refusal)

    async def admit(self, exchange: Exchange, until_settled: Callable[[], Awaitable[None]] | None = None) -> None:
        """Raises Refused unless the request may be sent."""
        if refusal := self._rules.request_refusal(exchange.request, exchange.control):
            raise Refused(*refusal)

    def refused(self, exchange: Exchange, refused: Refused) -> PageReply | None:
        """Record a refusal, ours or the network's. Returns the page's answer; with None its request fails."""
        request, control = exchange.request, exchange.control
        label = str(control.as_event()) if control else ""
        self._log.refuse(Refusal(refused.guard, str(refused), label, f"{request.method} {request.url}"))
        return None

    def action_ended(self, exchanges: list[Exchange], observation: Observation) -> None:
        """Hear what an action, or loading, asked for and what it did to the page."""
