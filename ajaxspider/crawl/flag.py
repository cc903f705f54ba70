"""Reads the ajax flag, wherever it is written: in meta, on a spider, after ``-a``, in a setting or in a task.

The dupe filter and the downloader both ask here, so they agree on which requests are flagged.
"""

import json
from collections.abc import Mapping
from typing import Any

import msgspec
from cachetools import LRUCache
from msgspec.structs import replace
from scrapy import Request, Spider
from scrapy.http.request import NO_CALLBACK
from scrapy.settings import BaseSettings

from ajaxspider.errors import AjaxError
from ajaxspider.page.options import Options, parse_options

Flag = bool | str | Mapping[str, Any]

SEARCH = "ajax_search"  # meta key: the values that a request searches for, by name
DEPTH_UNKNOWN = "_ajax_depth_unknown"  # meta key: the page is asked for because it is stored, and no link led to it
KNOWN = "_ajax_known"  # meta key: an update asks for a page that the store has
WANTED_FILE = "_ajax_file"  # meta key: the link leads to a file, which is to be read
FILE_OUTCOME = "_ajax_file_outcome"  # meta key: the name, path and problem of the file that was read

MODES = ("auto", "always", "off")
# Spider arguments and settings from the command line are text.
SWITCHES = {"true": True, "1": True, "false": False, "0": False, "": False}
MAX_CACHED = 256

_cache: LRUCache[str, Options] = LRUCache(MAX_CACHED)


def is_flagged(request: Request, spider: Spider | None) -> bool:
    """Never raises: a request with bad options is flagged, and fails when it is downloaded."""
    if not request.url.startswith(("http:", "https:")):
        return False
    own = request.meta.get("ajax")
    if own is not None:
        return is_on(own)
    # Neither a pipeline's download nor a request meant for scrapy-playwright follows the spider's flag.
    return request.callback is not NO_CALLBACK and not request.meta.get("playwright") and is_on(_default(spider))


def options_for(request: Request, spider: Spider | None) -> Options | None:
    """None for a request that is not flagged. Raises AjaxError for bad options."""
    options = written_options(request, spider)
    return options and without_searches(options)


def written_options(request: Request, spider: Spider | None) -> Options | None:
    """Like ``options_for``, with the steps that stand for many searches."""
    return _options(_default(spider), request.meta.get("ajax")) if is_flagged(request, spider) else None


def without_searches(options: Options) -> Options:
    """Each search is a request with steps of its own. The pages that its results link to have no form to fill."""
    return replace(options, steps=()) if options.has_searches else options


def spider_options(spider: Spider | None) -> Options:
    """The options of a flagged request that adds none of its own. Raises AjaxError."""
    return _options(_default(spider), None)


def reads_files(settings: BaseSettings) -> bool:
    """Never raises: the middleware that reads files reports a mistake."""
    return bool(_switch(settings["AJAX_FILES"]) or settings["AJAX_FILES_DIR"])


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


def _default(spider: Spider | None) -> object:
    written = getattr(spider, "ajax", None)
    if written is None and (settings := getattr(spider, "settings", None)) is not None:
        return settings.get("AJAX")
    return written


def _options(default: object, own: object) -> Options:
    key = repr((default, own))
    if (options := _cache.get(key)) is None:
        options = _cache[key] = parse_options(options_in(default) | options_in(own))
    return options
