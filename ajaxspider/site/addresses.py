"""Takes a URL apart into the patterns that it shares with others."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from urllib.parse import parse_qsl, unquote, urlsplit

from ajaxspider.politeness.secrets import masked

MAX_PARAMETERS = 16
MAX_PREFIX = 4  # segments
_IDENTIFIER = re.compile(r"[^/]*\d[^/.]*")
_CHOICE = re.compile(r"[\w.,+-]{1,24}")
_DATA_FORMAT = re.compile(r"\.(?:json|jsonl|csv|tsv|rss|atom|ics|diff|patch)$", re.IGNORECASE)
_FIGURES = re.compile(r"\d+")
_TOKEN = re.compile(r"\d+|[^\W\d_]+")


def tokens(text: str) -> list[str]:
    """Words in lower case, and numbers without their leading zeros."""
    return [token.lstrip("0") or "0" for token in _TOKEN.findall(text.lower())]


@dataclass(frozen=True)
class Lead:
    """A link, with what is known of it before it is followed."""

    url: str
    referrer: str = ""
    is_from_barren: bool = False  # the page that has it brought nothing new
    is_nofollow: bool = False

    @property
    def target(self) -> int:
        """The same for links that differ only in a last slash, empty parameters, or the way back to their own page."""
        address = address_of(self.url)
        kept = (pair for pair in address.parameters if not address_of(self.referrer).is_named_by(pair[1]))
        return hash((address.path.rstrip("/"), *kept) if len(address.parameters) < MAX_PARAMETERS else self.url)


class Address:
    """A URL's path and parameters. The route in a fragment, as in ``#/list?page=2``, counts as more of both.

    Patterns are written as the summary shows them: ``*`` stands for one segment or value, and ``**`` for several.
    """

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        route, _, route_query = ("", "", parts.fragment) if _is_query(parts.fragment) else parts.fragment.partition("?")
        self.path = unquote(parts.path.partition(";")[0] + (f"/#{route}" if route else ""))
        pairs = parse_qsl(f"{parts.query}&{route_query}")
        if parts.query and "=" not in parts.query:
            pairs.append(("", parts.query))
        self.parameters = sorted(set(pairs))[:MAX_PARAMETERS]
        self.segments = [_IDENTIFIER.sub("*", part)[:40] for part in self.path.split("/") if part]
        self.shape = "/" + "/".join(self.segments)

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(_FIGURES.sub("*", name)[:40] for name, _ in self.parameters))

    @cached_property
    def choices(self) -> list[tuple[str, str]]:
        """The parameters whose values may be among a few that the site offers, and are no secrets."""
        return [
            (_FIGURES.sub("*", name)[:40], value)
            for name, value in self.parameters
            if _CHOICE.fullmatch(value) and "***" not in masked(f"?{name}={value}")
        ]

    @cached_property
    def pattern(self) -> str:
        """The shape of the path, with this very combination of parameters."""
        return self.shape + ("?" if self.names else "") + "&".join(f"{name}=*" for name in self.names)

    @cached_property
    def siblings(self) -> str:
        """The paths that differ in their last segment, as posts with names of their own do."""
        return "/" + "/".join([*self.segments[:-1], "*"]) if self.segments else "/"

    @cached_property
    def shapes(self) -> list[str]:
        """Its own shape, then the wider ones."""
        same_end = [f"/**/{self.segments[-1]}"] if len(self.segments) > 1 and self.segments[-1] != "*" else []
        return list(dict.fromkeys([self.shape, self.siblings, *same_end]))

    @cached_property
    def folders(self) -> list[str]:
        depths = range(1, min(len(self.segments), MAX_PREFIX + 1))
        return ["/" + "/".join([*self.segments[:depth], "**"]) for depth in depths]

    @cached_property
    def echoes(self) -> frozenset[str]:
        """The tokens that a page may print only because its URL has them, with the numbers before and after."""
        words = tokens(" ".join(f"{name} {value}" for name, value in self.parameters))
        numbers = [int(token) for token in (*words, *tokens(self.path)) if token.isdecimal() and len(token) < 20]
        values = tokens(" ".join(value for _, value in self.parameters))
        return frozenset([*values, *(str(number + step) for number in numbers for step in (-1, 0, 1))])

    @cached_property
    def format(self) -> str:
        """The extension of a format for programs, in which sites offer their pages once more."""
        found = _DATA_FORMAT.search(self.path)
        return found[0].lower() if found else ""

    @property
    def is_table(self) -> bool:
        return self.format in (".csv", ".tsv")

    @property
    def page(self) -> str:
        """The path of the page that it may be an export of."""
        return self.path[: len(self.path) - len(self.format)]

    @property
    def has_return_address(self) -> bool:
        return any(value.startswith(("/", "http:", "https:")) for _, value in self.parameters)

    def is_named_by(self, value: str) -> bool:
        """Whether a parameter's value is this address, or its query."""
        if not (value.startswith(("/", "http:", "https:")) or "=" in value):
            return False
        with suppress(ValueError):
            named = address_of(value if "/" in value.partition("=")[0] else f"?{value}")
            is_here = named.path == self.path if named.path else bool(named.parameters)
            return is_here and set(named.parameters) <= set(self.parameters)
        return False

    def continues(self, other: "Address") -> bool:
        """Whether only numbers tell the two apart, as with the pages of a pager or the months of a calendar."""
        return self._without_figures == other._without_figures

    def is_view(self, referrer: "Address") -> bool:
        """Whether its parameters may only sort or filter its path's page.

        A number or an id names a page of its own, as in ?p=12, even if other pages say the same.
        """
        if self.continues(referrer) or all(value.isdecimal() for _, value in self.parameters):
            return False
        return all(pair in referrer.parameters for pair in self.parameters if pair[0].lower().endswith("id"))

    @cached_property
    def _without_figures(self) -> str:
        return _FIGURES.sub("", f"{self.path}{self.parameters}")


@lru_cache(maxsize=4096)
def address_of(url: str) -> Address:
    return Address(url)


def _is_query(fragment: str) -> bool:
    return "=" in fragment and "?" not in fragment and not fragment.startswith(("/", "!"))
