"""A task's ``[login]``, or a spider's ``login``: where the form is, and the steps that fill and send it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from cssselect import SelectorError
from msgspec import Struct
from parsel import Selector

from ajaxspider.errors import AjaxError
from ajaxspider.page.options import Step, parse_options
from ajaxspider.politeness.urls import canonical


class LoginForm(Struct, frozen=True):
    url: str
    steps: tuple[Step, ...]

    def is_in(self, html: str) -> bool:
        """Whether a page has every field that the steps type into."""
        fields, page = [step.css for step in self.steps if typed_by(step)], Selector(html or "<p>", type="html")
        with suppress(SelectorError):  # a selector that only a browser knows
            return bool(fields) and all(map(page.css, fields))
        return False


def parse_form(written: Any) -> LoginForm:
    """Check what a user wrote, and name the first mistake."""
    if not isinstance(written, Mapping) or written.keys() != {"url", "steps"} or not written["steps"]:
        raise AjaxError("login: give url and steps, and nothing else")
    try:
        options = parse_options({"steps": written["steps"]})
        if not (url := canonical(str(written["url"]).strip())).startswith(("http://", "https://")):
            raise ValueError
    except AjaxError as error:
        raise AjaxError(f"login: {error}") from None
    except ValueError:
        raise AjaxError("login: its url must start with http:// or https://") from None
    if options.has_searches:
        raise AjaxError("login: a step types one text, and not several")
    return LoginForm(str(written["url"]).strip() if "#" in str(written["url"]) else url, options.steps)


def typed_by(step: Step) -> str | None:
    return os.environ[step.env] if step.env else step.text
