"""The order in which a file draws its texts, as a sign of which belong together."""

from collections.abc import Sequence
from itertools import accumulate


def drawn_together(orders: Sequence[Sequence[int]]) -> list[int]:
    """The places at which all that is above is drawn before all that is below, with the start and the end."""
    latest = list(accumulate(map(max, orders), max))
    earliest = list(accumulate(map(min, reversed(orders)), min))[::-1]
    return [at for at in range(len(orders)) if not at or latest[at - 1] < earliest[at]] + [len(orders)]
