"""A tab's window. Drawing is a quarter of what a page costs, so it stays minimised until a page needs frames."""

from ajaxspider.browser.cdp import Connection


class Window:
    """Without an id it is always drawn, or never."""

    def __init__(self, connection: Connection, id: int | None = None) -> None:
        self._connection = connection
        self._id = id
        self._is_drawn = self._is_needed = False

    def draw(self) -> None:
        self._is_needed = True
        self._set(drawn=True)

    def turn_page(self) -> None:
        """The next page is most likely of the same kind."""
        self._set(drawn=self._is_needed)
        self._is_needed = False

    def _set(self, drawn: bool) -> None:
        if drawn != self._is_drawn and self._id is not None:
            bounds = {"windowState": "normal" if drawn else "minimized"}
            self._connection.send("Browser.setWindowBounds", {"windowId": self._id, "bounds": bounds})
        self._is_drawn = drawn
