"""What a site gave a browser when it logged in."""

from typing import Any

from msgspec import Struct

from ajaxspider.politeness.secrets import keep_cookie, keep_stored_value

AREAS = ("localStorage", "sessionStorage")


class Login(Struct):
    """A cookie is written as the DevTools protocol writes it. One with no domain is for the start URL's host."""

    cookies: list[dict[str, Any]] = []
    storage: dict[str, dict[str, dict[str, str]]] = {}  # by origin, then by area, then by name
    headers: dict[str, dict[str, str]] = {}  # by origin, then by name

    def __repr__(self) -> str:
        return "Login()"  # it is secret

    def keep_secret(self) -> None:
        """Have its values masked from now on."""
        for cookie in self.cookies:
            keep_cookie(cookie["name"], cookie["value"])
        for name, value in (it for areas in self.storage.values() for area in areas.values() for it in area.items()):
            keep_stored_value(name, value)

    def as_storage_state(self) -> dict[str, Any]:
        """Playwright's format, with sessionStorage beside localStorage."""
        origins = [
            {"origin": origin}
            | {area: [{"name": name, "value": value} for name, value in areas.get(area, {}).items()] for area in AREAS}
            for origin, areas in self.storage.items()
        ]
        return {"cookies": self.cookies, "origins": origins}
