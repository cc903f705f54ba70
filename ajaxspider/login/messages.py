"""What the browser that logs in is told, and what it answers."""

from typing import Any

from msgspec import Struct

from ajaxspider.login.state import Login
from ajaxspider.page.options import Step


class Plan(Struct):
    url: str
    steps: tuple[Step, ...] = ()
    seconds: float = 30  # for each step
    launch_options: dict[str, Any] = {}  # Playwright's
    context_options: dict[str, Any] = {}
    headers: dict[str, str] = {}  # for the form's own origin


class Outcome(Struct):
    login: Login | None = None
    error: str = ""
