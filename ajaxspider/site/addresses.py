"""Takes a URL apart into the patterns that it shares with others."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from urllib.parse import parse_qsl, unquote, urlsplit

MAX_PARAMETERS = 64
MAX_NAME = 40  # characters of a segment or a parameter in a pattern
_IDENTIFIER = re.compile(r"[^/]*\d[^/.]*")
_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"\w+")
_EXTENSION = re.compile(r"\.[a-z]{2,5}$")
_INDEX = re.compile(r"/(?:(?:index|default)\.(?:html?|shtml|php|aspx?|jsp))?$", re.IGNORECASE)
_TOKEN = re.compile(r"\d+|[a-z]+")


@dataclass(frozen=True)
class FollowedLink:
    """A link, with what is known of it before it is followed."""

    url: str
    referrer: str = ""
    is_from_repeat: bool = False  # the page that has it only repeated the wording of others
    is_nofollow: bool = False

    @property
    def is_view(self) -> bool:
        """Whether it leads to its own page under other parameters, as sorting, filters and pagers do."""
        return bool(self.referrer) and address_of(self.url).path == address_of(self.referrer).path

    @property
    def is_series(self) -> bool:
        """Whether only numbers tell it from its own page, as with the pages of a list or the months of a calendar."""
        return address_of(self.url).without_numbers == address_of(self.referrer).without_numbers

    def onward(self, url: str, has_wording: bool, is_known_path: bool) -> "FollowedLink":
        """A link on the page that this one led to. A list's own filters get one try even if its rows were known."""
        link = FollowedLink(url, self.url)
        is_first_try = link.is_view and not (self.is_view or is_known_path)
        return link if has_wording or is_first_try else FollowedLink(url, self.url, True)


class Address:
    """A URL's path and parameters. The route in a fragment, as in ``#/list?page=2``, counts as more of both.

    Patterns are written as the summary shows them: ``*`` stands for one segment or value, ``**`` for several segments,
    and ``?…`` for any parameters.
    """

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        route, _, route_query = ("", "", parts.fragment) if _is_query(parts.fragment) else parts.fragment.partition("?")
        self.path = unquote(parts.path.partition(";")[0] + (f"/#{route}" if route else ""))
        pairs = parse_qsl(f"{parts.query}&{route_query}")
        if parts.query and "=" not in parts.query:
            pairs.append(("", parts.query))
        self.parameters = sorted(set(pairs))[:MAX_PARAMETERS]
        self.segments = [_IDENTIFIER.sub("*", part)[:MAX_NAME] for part in self.path.split("/") if part]

    @cached_property
    def siblings(self) -> str:
        """The paths that differ in their last segment, as posts with names of their own do."""
        extension = "".join(_EXTENSION.findall(self.path))
        return "/" + "/".join([*self.segments[:-1], f"*{extension}"]) if self.segments else "/"

    @cached_property
    def without_numbers(self) -> str:
        return _NUMBER.sub("", f"{self.path}{self.parameters}")

    @cached_property
    def page(self) -> int:
        """The same for URLs that differ only in a last slash, the name of a folder's index, or empty parameters."""
        return hash((_INDEX.sub("", self.path), *self.parameters))

    @cached_property
    def target(self) -> int:
        """The same for URLs that differ only in a last slash, empty parameters, or the way back to some page."""
        kept = (pair for pair in self.parameters if not (_is_address(pair[1]) or "=" in pair[1].rstrip("=")))
        return hash((self.path.rstrip("/"), *kept))

    @property
    def has_return_address(self) -> bool:
        return any(_is_address(value) for _, value in self.parameters)

    def strip_from(self, line: str) -> str:
        """A line in lower case, less what only repeats this address: its terms, its numbers, and their neighbours."""
        tokens, terms = self._echoes
        if not terms and not any(map(line.__contains__, tokens)):
            return line
        rest = reduce(lambda text, term: text.replace(term, ""), terms, line)
        rest = _TOKEN.sub(lambda found: "" if found[0].lstrip("0") in tokens else found[0], rest) if tokens else rest
        return line if rest == line else " ".join(_WORD.findall(rest))

    @cached_property
    def _echoes(self) -> tuple[set[str], list[str]]:
        """Latin words and numbers count only whole. Other scripts may have no spaces to tell by."""
        values = [value.lower() for _, value in self.parameters]
        numbers = (int(it) for it in _NUMBER.findall(" ".join((self.path, *values))) if len(it) < MAX_NAME)
        near = {str(number + step).lstrip("0") for number in numbers for step in (-1, 0, 1)}
        return near.union(*map(_TOKEN.findall, values)), [value for value in values if not value.isascii()]


@lru_cache(maxsize=4096)
def address_of(url: str) -> Address:
    return Address(url)


def _is_address(value: str) -> bool:
    return value.startswith(("/", "http:", "https:"))


def _is_query(fragment: str) -> bool:
    return "=" in fragment and "?" not in fragment and not fragment.startswith(("/", "!"))
