"""A memory of bounded size."""

from collections.abc import Hashable


class Recent:
    """Remembers at least the last ``size`` keys, as hashes, and at most twice as many."""

    def __init__(self, size: int = 100_000) -> None:
        self.size = size
        self.young: dict[int, int] = {}
        self.old: dict[int, int] = {}

    def is_new(self, key: Hashable, rank: int = 0) -> bool:
        """Note the key. It counts as new again when it comes with a lower rank."""
        digest = hash(key)
        known = self.young.get(digest)
        if known is not None and known <= rank:
            return False
        if known is None:
            known = self.old.get(digest)
        if len(self.young) >= self.size:
            self.old, self.young = self.young, {}
        self.young[digest] = rank if known is None else min(known, rank)
        return known is None or rank < known
