"""Sorts pages, or lists, into templates by the places that they fill."""

from collections import Counter
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")

MAX_COMPARED = 200  # templates, those last used
LEAST_SHARED = 6
SETTLED = 50  # members, after which a template's features stay as they are


class _Cluster(Generic[T]):
    def __init__(self, value: T) -> None:
        self.value = value
        self.size = 0
        self.counts: Counter[str] = Counter()
        self.shapes: set[str] = set()
        self.features: frozenset[str] = frozenset()

    def add(self, features: frozenset[str], shape: str) -> None:
        if self.size < SETTLED:
            self.size += 1
            self.shapes.add(shape)
            self.counts.update(features)
            self.features = frozenset(name for name, count in self.counts.items() if 2 * count >= self.size)


class Clusters(Generic[T]):
    """``least`` is the share of features that members have in common. Half of it will do where addresses are alike."""

    def __init__(self, make: Callable[[], T], least: float) -> None:
        self._make = make
        self._least = least
        self._recent: list[_Cluster[T]] = []
        self.all: list[T] = []

    def of(self, features: frozenset[str], shape: str = "") -> T:
        def likeness(cluster: _Cluster[T]) -> float:
            shared = len(features & cluster.features)
            share = shared / (len(features) + len(cluster.features) - shared or 1)
            # A heading alone is no template, unless the addresses are alike too.
            return share * (1 if not shape else 2 if shape in cluster.shapes else min(1, shared / LEAST_SHARED))

        best = max(self._recent, key=likeness, default=None)
        if best is None or likeness(best) < self._least:
            best = _Cluster(self._make())
            self.all.append(best.value)
        best.add(features, shape)
        self._recent = [best, *(it for it in self._recent[:MAX_COMPARED] if it is not best)]
        return best.value
