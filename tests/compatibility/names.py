"""Prints, as JSON, the names that users' programs may rely on in whichever ajaxspider is imported."""

import argparse
import dataclasses
import inspect
import json
import pkgutil
import re
import tomllib
from importlib import import_module
from pathlib import Path
from typing import get_args, get_type_hints

from scrapy.settings import Settings

import ajaxspider
from ajaxspider import commands, items
from ajaxspider.browser.options import Options
from ajaxspider.tasks.format import Field, Record, Task

PACKAGE = Path(ajaxspider.__file__).parent
# Settings, entry points, caches and queues name these by their paths.
PATHS = (
    "ajaxspider.browser.options:Options",
    "ajaxspider.browser.state:Link",
    "ajaxspider.cli:main",
    "ajaxspider.crawl.response:AjaxResponse",
    "ajaxspider.errors:BrowserCrashed",
    "ajaxspider.pipelines:StorePipeline",
    "ajaxspider.settings:ADDONS",
)


def in_source(pattern):
    return {found for path in PACKAGE.rglob("*.py") for found in re.findall(pattern, path.read_text("utf-8"))}


def fields_of(kind):
    """Each with its position, since a caller may pass them in order."""
    if dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind)]
    else:
        names = getattr(kind, "__struct_fields__", ())
    return {f"{kind.__name__}[{position}].{name}" for position, name in enumerate(names)}


def public_api():
    for name in ajaxspider.__all__:
        yield name
        if isinstance(kind := getattr(ajaxspider, name), type):
            yield from fields_of(kind)
            ours = (base for base in kind.__mro__ if base.__module__.startswith("ajaxspider"))
            yield from (f"{name}.{member}" for base in ours for member in vars(base) if not member.startswith("_"))


def options():
    hints = get_type_hints(Options)
    for kind in (Options, get_args(hints["accept"])[0], get_args(hints["steps"])[0]):
        yield from fields_of(kind)
    yield from (f"{name}={value}" for name in ("browser", "mode") for value in get_args(hints[name]))


def flags():
    for module in pkgutil.iter_modules(commands.__path__):
        if kind := getattr(import_module(f"{commands.__name__}.{module.name}"), "Command", None):
            command, parser = kind(), argparse.ArgumentParser(conflict_handler="resolve")
            command.settings = Settings()
            command.add_options(parser)
            for action in parser._actions:
                for flag in action.option_strings:
                    yield f"{module.name} {flag}"
                    yield from (f"{module.name} {flag} {choice}" for choice in action.choices or ())


def names():
    words = tomllib.loads(next(PACKAGE.rglob("words.toml")).read_text("utf-8"))
    found = {
        "api": public_api(),
        "paths": (path for path in PATHS if pkgutil.resolve_name(path)),
        "settings": in_source(r"""["'](AJAX(?:_[A-Z]+)*)["']""") - {"AJAX_SOCKET_FOLDER"},  # not a setting
        "meta keys": in_source(r'"(ajax(?:_link)?)"'),
        "options": options(),
        "task keys": (f"{kind.__name__}.{key}" for kind in (Task, Record, Field) for key in kind.__struct_fields__),
        "item fields": (
            name for _, kind in inspect.getmembers(items, dataclasses.is_dataclass) for name in fields_of(kind)
        ),
        "stats": in_source(r'"(ajax/[a-z_/]+)'),
        "stop reasons": get_args(get_type_hints(ajaxspider.Exploration)["stop_reason"]),
        "flags": flags(),
        "word lists": (f"{table}.{name}" for table in words for name in words[table]),
    }
    return {group: sorted(set(members)) for group, members in found.items()}


if __name__ == "__main__":
    print(json.dumps(names(), indent=1))
