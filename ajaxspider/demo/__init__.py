"""Replicas of two sites, made from a seed and served on loopback. Everything in them is invented."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ajaxspider.demo.server import Site

PORTS = {"tianya": 8301, "netease": 8302}


def make_site(name: str) -> "Site":
    from ajaxspider.demo.netease import Netease
    from ajaxspider.demo.tianya import Tianya

    return Tianya() if name == "tianya" else Netease()
