"""One value of a page or of a list's entry, with its place in the markup."""

import re
from typing import Literal

from msgspec import Struct

# A leaf in running text, in an entry of a list, in a list that looks like labels and values, in a row's dialog, or in a
# sidebar.
Within = Literal["", "prose", "list", "sheet", "details", "sidebar"]
Role = Literal["text", "heading", "h1", "struck", "image", "prose", "declared"]


class Leaf(Struct, array_like=True):
    """One value, or what may be the label of the next."""

    path: str
    text: str = ""
    role: Role = "text"
    link: str = ""  # where it leads, or an image's address
    label: str = ""  # a column's header
    key: str = ""  # its name in the page's JSON or microdata
    hints: str = ""  # the classes of its element and of those around it
    home: str = ""  # the path of the nearest element that has a class
    exact: str = ""  # a date as it is written for programs
    span: int = 0  # how many of the next leaves are its value, if it is a label
    is_term: bool = False  # the markup or a colon says that it is a label
    within: Within = ""  # then it is a field only if it has a label

    @property
    def kind(self) -> str:
        """Equal for the leaves of alike siblings."""
        return kind_of(self.path)


def kind_of(path: str) -> str:
    return re.sub(r"\[\d+\]|~\d+", "", path)
