"""URL purification: one spelling for each address, and the reasons not to follow one."""

import re
import string
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import translate
from urllib.parse import urlsplit

DEFAULT_PORTS = {"http": 80, "https": 443}
# Only extensions that a page hardly ever has. Any other file is recognised by its Content-Type.
BINARY_FILE = re.compile(
    r"\.(7z|apk|avi|bmp|bz2|caj|deb|dmg|docx?|epub|exe|flac|flv|gif|gz|ico|iso|jar|jpe?g|m4a|m4v|mkv|mov|mp3|mp4|mpe?g"
    r"|msi|odp|ods|odt|ogg|otf|pdf|png|pptx?|psd|rar|rmvb|rpm|svg|swf|tar|tgz|tiff?|ttf|wav|webm|webp|whl|wma|wmv"
    r"|woff2?|wps|xlsx?|xz|zip)$",
    re.IGNORECASE,
)
MAX_REPEATS = 3
MAX_NUMBER_REPEATS = 8  # dates, tiles and filters repeat figures honestly

ESCAPE = re.compile(r"%([0-9a-fA-F]{2})?")
UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
EDGES = "".join(map(chr, range(0x21)))
LOGIN = re.compile(r"^((?:[a-z][a-z0-9+.-]*://)?)[^/?#]*@", re.IGNORECASE)
PATH_PARAMETER = re.compile(r";([^/;=]+)=[^/;]*")


@dataclass(frozen=True)
class Scope:
    """Where a crawl may go. A host may name its port; the patterns are regular expressions. Empty allows all."""

    hosts: frozenset[str] = frozenset()
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()

    def refusal(self, url: str) -> str | None:
        parts = urlsplit(url)
        if self.hosts and parts.hostname not in self.hosts and parts.netloc not in self.hosts:
            return "offsite"
        if any(re.search(pattern, url) for pattern in self.deny):
            return "denied"
        if self.allow and not any(re.search(pattern, url) for pattern in self.allow):
            return "not_allowed"
        return None


def canonical(url: str) -> str:
    """The spelling to request. The query stays as written, since a server may care. Raises ValueError."""
    parts = urlsplit(url.strip(EDGES))
    if parts.scheme not in DEFAULT_PORTS:
        return url
    if not parts.hostname:
        raise ValueError(f"{url!r} names no host")
    credentials, at, host = parts.netloc.rpartition("@")
    if parts.port in (None, DEFAULT_PORTS[parts.scheme]):
        host = re.sub(r":\d*$", "", host)
    path = _without_dot_segments(ESCAPE.sub(_shortest_escape, parts.path))
    address = f"{parts.scheme}://{credentials}{at}{host.lower()}{path}"
    return _joined(address, parts.query, route(parts.fragment)).replace(" ", "%20")


def route(fragment: str) -> str:
    """The fragment if it selects a view of a single-page application, and nothing if it is a plain anchor."""
    fragment = fragment.partition(":~:")[0]
    return fragment if (fragment.startswith(("/", "!")) or "=" in fragment) and fragment.strip("!/") else ""


def without_anchor(url: str) -> str:
    address, _, fragment = url.partition("#")
    return url if fragment and route(fragment) else address


def same_host(url: str, other: str) -> bool:
    with suppress(ValueError):
        one, two = ((urlsplit(it).hostname or "").removeprefix("www.") for it in (url, other))
        return one == two
    return False


def origin(url: str) -> str:
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2].lower().removesuffix(f":{DEFAULT_PORTS.get(parts.scheme)}")
    return f"{parts.scheme}://{host}"


def without_login(url: str) -> str:
    return LOGIN.sub(r"\1", url) if "@" in url else url


def without_logins(text: str) -> str:
    """For a message that may quote URLs."""
    return re.sub(r"://[^/?#\s]*@", "://", text)


class Identity:
    """Gives the same text for URLs that are the same page. ``ignored`` names parameters, with wildcards."""

    def __init__(self, ignored: Iterable[str]) -> None:
        self._is_ignored = re.compile("|".join(map(translate, ignored)) or "(?!)", re.IGNORECASE).match

    def __call__(self, url: str) -> str:
        url, _, fragment = canonical(url).partition("#")
        address, _, query = url.partition("?")
        address = PATH_PARAMETER.sub(lambda found: "" if self._is_ignored(found[1]) else found[0], address)
        view, mark, view_query = fragment.partition("?")
        fragment = _joined(view, self._kept(view_query), "") if mark else self._kept(view)
        return canonical(_joined(address, self._kept(query), fragment))

    def _kept(self, query: str) -> str:
        pairs = [pair for pair in query.split("&") if pair and not self._is_ignored(pair.partition("=")[0])]
        # A filter's link may add what is chosen already. Figures that repeat may be the items of a list.
        return "&".join(
            pair for pair, before in zip(pairs, ["", *pairs], strict=False) if not _repeats_word(pair, before)
        )


def flaw(url: str, max_length: int) -> str | None:
    """Why a canonical URL is not worth a request, whatever the crawl's scope."""
    parts = urlsplit(url)
    if parts.scheme not in DEFAULT_PORTS:
        return "scheme"
    if 0 < max_length < len(url):
        return "too_long"
    if BINARY_FILE.search(parts.path.partition(";")[0]):
        return "binary"
    if _repeats(parts.path.split("/")) or _repeats(parts.query.split("&")) or _repeats(parts.fragment.split("/")):
        return "trap"
    return None


def _repeats(pieces: list[str]) -> bool:
    return len(pieces) > MAX_REPEATS and any(
        count > (MAX_REPEATS if len(piece) > 1 and not piece.isdigit() else MAX_NUMBER_REPEATS)
        for piece, count in Counter(pieces).items()
    )


def _repeats_word(pair: str, before: str) -> bool:
    return pair == before and any(map(str.isalpha, pair.partition("=")[2]))


def _joined(address: str, query: str, fragment: str) -> str:
    return address + (f"?{query}" if query else "") + (f"#{fragment}" if fragment else "")


def _shortest_escape(found: re.Match[str]) -> str:
    if not found[1]:
        return "%25"
    character = chr(int(found[1], 16))
    return character if character in UNRESERVED else found[0].upper()


def _without_dot_segments(path: str) -> str:
    if "/." not in path:
        return path or "/"
    kept: list[str] = []
    segments = path.split("/")[1:]
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments[-1] in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)
