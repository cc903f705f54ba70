"""What a task file may ask of a table's columns."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct


class Edit(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(min_length=1)] | None = None
    type: Literal["text", "number", "date"] | None = None
    drop: bool = False


Edits = Mapping[str, Mapping[str, Edit]]  # by table and by column
