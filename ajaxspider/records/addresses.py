"""What addresses say of pages: which are one page, which are pages of one list, and which are of one kind."""

import re
from functools import lru_cache
from urllib.parse import unquote

from ajaxspider.politeness.urls import without_anchor

PROFILE = re.compile(r"user|memb|mitglied|profil|people|author|space|uid|/u/|/@|/home/", re.IGNORECASE)

_TRACKING = re.compile(r"utm_\w+|spm|gclid|fbclid")
_VIEW = re.compile(
    r"(?:cur|current|per)?_?page_?(?:no|num|number|index|size)?|pn|paged|offset|limit|start|skip|cursor|size"
    r"|(?:sort|order)(?:ing|_?by|_?dir|_?order)?|tab",
    re.IGNORECASE,
)
_PAGE_IN_PATH = re.compile(r"/page[/-]\d+(?:\.html?)?$|/index(?:_\d+)?\.\w{3,5}$")
_VAGUE = frozenset("index html htm shtml php jsp asp aspx detail details view show list page info content".split())


def _split(url: str) -> tuple[str, list[str]]:
    """The host with the path and a hash route, and the parameters of both."""
    address, _, route = unquote(without_anchor(url)).partition("://")[2].partition("#")
    (path, _, query), (view, _, inner) = address.partition("?"), route.lstrip("!").partition("?")
    if "=" in view:
        view, inner = "", view
    pairs = [it for it in f"{query}&{inner}".split("&") if it and not _TRACKING.fullmatch(it.partition("=")[0])]
    return path.rstrip("/") + (f"#{view.rstrip('/')}" if view.strip("/") else ""), sorted(pairs)


@lru_cache(maxsize=4096)
def page_key(url: str) -> str:
    """Equal for the ways to write one address."""
    path, pairs = _split(url)
    return f"{path}?{'&'.join(pairs)}"


@lru_cache(maxsize=4096)
def series_key(url: str) -> str:
    """Equal for the pages and the orders of one list. A large figure is an id, as in ``?order=70412``."""
    path, pairs = _split(url)
    own = [it for it in pairs if not _VIEW.fullmatch(it.partition("=")[0]) or re.fullmatch(r"order=\d\d+", it)]
    return f"{_PAGE_IN_PATH.sub('', path)}?{'&'.join(own)}"


def is_same_page(url: str, other: str) -> bool:
    return series_key(url) == series_key(other)


def shorter_keys(url: str) -> list[str]:
    """The keys of the address without its parameters, and without each one of them."""
    path, pairs = _split(url)
    kept = [[], *([it for it in pairs if it != pair] for pair in pairs[:8])] if pairs else []
    return [f"{path}?{'&'.join(own)}" for own in kept]


def is_under(url: str, other: str) -> bool:
    """Whether the address is the other one with more folders or parameters."""
    (path, pairs), (outer, outer_pairs) = _split(url), _split(other)
    return f"{path}/".startswith(f"{outer}/") and set(outer_pairs) <= set(pairs)


def address_shape(url: str) -> str:
    """/goods/7 is like /goods/kettle, and /2026/03/a.html like /2025/11/b.html.

    Where one script serves all pages, the names of its ids tell them apart: ?task=7 is not like ?project=7.
    """
    path, pairs = _split(url)
    host, *steps = path.replace("#", "").split("/")
    shapes = ["*" if re.search(r"\d", step) else step for step in steps[:-1]]
    if not pairs or re.search(r"\d", "".join(steps[-1:])):
        return "/".join([host, *shapes, *["*"] * bool(steps)])
    ids = [name for name, _, value in (it.partition("=") for it in pairs) if value.isdecimal()]
    return "/".join([host, *shapes, *steps[-1:], *(name for name in ids if not _VIEW.fullmatch(name))])


def words_in(url: str) -> list[str]:
    """Those of its path that may name what is there, the likeliest last."""
    steps = re.split("[/#]", _split(url)[0].lower())[1:]
    plain = [step for step in steps if not re.search(r"\d", step)]
    named = [re.findall(r"[^\W\d_]{2,}", step) for step in (*steps[-1:], *plain)]
    words = [*named[0][:1], *("_".join(it) for it in named[1:] if _VAGUE.isdisjoint(it))] if named else []
    return [word for word in words if word and word not in _VAGUE]


def ids_in(url: str) -> set[str]:
    """The parts of it that may be the site's id of what is there."""
    path, pairs = _split(url)
    last = path.rpartition("/")[2] if "/" in path else ""
    return {*re.findall(r"\d+", last), last.partition(".")[0], *(pair.partition("=")[2] for pair in pairs)} - {""}


def has_figure(url: str) -> bool:
    """Anywhere after its host."""
    return re.search(r"[/?].*\d", page_key(url)) is not None


def is_profile(address: str) -> bool:
    """By the words that profiles have in common, and not by a page's own name, such as /wiki/Member_state."""
    folder, _, name = re.sub("^(?:https?:)?//[^/]*", "", address).rpartition("/")
    return PROFILE.search(f"{folder}/{name if re.search('[?=.@]|[0-9]$', name) else ''}") is not None
