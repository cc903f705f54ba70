"""Tells the user's own machine and network from the public internet."""

import socket
from collections.abc import Awaitable, Callable, Iterable
from functools import lru_cache
from ipaddress import IPv6Address, ip_address


@lru_cache(maxsize=1024)
def is_private_address(address: str) -> bool:
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address):
        parsed = parsed.ipv4_mapped or parsed.sixtofour or parsed
    return not parsed.is_global or parsed.is_multicast


@lru_cache(maxsize=1024)
def literal_address(host: str) -> str | None:
    """The address that a host spells out, in any form that resolvers accept, such as 0x7f.1."""
    try:
        return str(ip_address(host)) if ":" in host else socket.inet_ntoa(socket.inet_aton(host))
    except (OSError, ValueError):
        return None


async def is_private_host(host: str, resolve: Callable[[str], Awaitable[Iterable[str]]] | None) -> bool:
    """Without ``resolve``, as behind a proxy that looks names up by itself, only the spelling is judged."""
    host = host.lower().rstrip(".")
    if address := literal_address(host):
        return is_private_address(address)
    if host == "localhost" or host.endswith(".localhost"):
        return True
    if resolve is None:
        return "." not in host or host.endswith((".local", ".internal"))
    return any(map(is_private_address, await resolve(host)))
