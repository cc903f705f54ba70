"""The format of a recorded exploration: what the planner chose, and what it was told in return."""

import gzip
from pathlib import Path

import msgspec
from msgspec import Struct

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import ControlKey
from ajaxspider.page.control import Control
from ajaxspider.page.dom import Place

FOLDER = Path(__file__).with_name("traces")


class Event(Struct, omit_defaults=True):
    """A call of one of the planner's methods, and what had changed on the page before it."""

    call: str
    updates: list[tuple[list[Control], list[tuple[int, str]]]]  # the controls that came, and those that went
    places: dict[int, Place]  # of the controls that are new or have moved
    step: ControlKey | None = None  # for "passed"
    seen: Observation | None = None  # for "fired"


class Step(Struct):
    key: ControlKey | None  # of the action chosen; None while the page loads
    events: list[Event] = []


def path_of(library):
    return FOLDER / f"{library}.json.gz"


def save(steps, path):
    path.write_bytes(gzip.compress(msgspec.json.encode(steps), mtime=0))


def load(path):
    return msgspec.json.decode(gzip.decompress(path.read_bytes()), type=list[Step])
