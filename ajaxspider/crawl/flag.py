"""Reads the ajax flag, wherever it is written: in meta, on a spider, after ``-a``, in a setting or in a task."""

import json
from collections.abc import Mapping
from typing import Any

import msgspec

from ajaxspider.browser.options import Options, parse_options
from ajaxspider.errors import AjaxError

Flag = bool | str | Mapping[str, Any]

MODES = ("auto", "always", "off")
# Spider arguments and settings from the command line are text.
SWITCHES = {"true": True, "1": True, "false": False, "0": False, "": False}


def is_on(flag: object) -> bool:
    """Never raises: a flag with a mistake in it is on."""
    return flag is not None and _switch(flag) is not False


def options_in(flag: object) -> dict[str, Any]:
    """The options that a flag names, unchecked. A plain yes or no names none."""
    if flag is None or _switch(flag) is not None:
        return {}
    if isinstance(flag, Options):
        return dict(msgspec.to_builtins(flag))
    if isinstance(flag, Mapping):
        return dict(flag)
    word = flag.strip() if isinstance(flag, str) else ""
    if word.lower() in MODES:
        return {"browser": word.lower()}
    if not word.startswith("{"):
        raise AjaxError(f"Bad ajax flag {flag!r}: give auto, always, off, true, false or an object of options")
    try:
        return dict(json.loads(word))
    except (ValueError, RecursionError) as error:
        raise AjaxError(f"Bad ajax flag: it starts as JSON does, but is not JSON ({error})") from None


def overlay(flag: Flag | None, base: Flag) -> Flag:
    """One flag laid over another and checked, for a spider that needs states: there, "no" means "no browser"."""
    if flag is None and isinstance(base, bool):
        return base
    options = _with_mode(base) | _with_mode(flag)
    parse_options(options)
    return options["browser"] if options.keys() == {"browser"} else options


def _with_mode(flag: Flag | None) -> dict[str, Any]:
    switch = _switch(flag)
    return options_in(flag) if switch is None else {"browser": "always" if switch else "off"}


def _switch(flag: object) -> bool | None:
    return SWITCHES.get(str(flag).strip().lower()) if isinstance(flag, str | int) else None
