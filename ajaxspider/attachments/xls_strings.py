"""Keeps the raised and lowered figures of an .xls, which anydoc would read as plain ones. See [MS-XLS], 2.5.293.

The file cannot grow, and may have one byte for a character, so each is swapped for a letter that it does not use.
"""

from collections.abc import Sequence
from itertools import pairwise
from struct import unpack_from

from ajaxspider.page.characters import shifted

FIGURES = "0123456789+-"
RAISED, LOWERED = 1, 2  # as a font's record has it


def swap_figures(records: Sequence[memoryview], fonts: Sequence[int], text: str) -> dict[int, str]:
    """``records`` are the table of strings and its continuations. Returns what each stand-in stands for."""
    table, stand_ins = _Table(records), dict[str, int]()
    free = [code for code in range(0xAE, 0x100) if chr(code) not in text]
    while head := table.take(3):
        length, flags = unpack_from("<HB", head.ljust(3, b"\0"))
        runs = int.from_bytes(table.take(2 * bool(flags & 8)), "little")
        extra = int.from_bytes(table.take(4 * bool(flags & 4)), "little")
        pieces = table.characters(length, flags & 1)
        formats = table.take(4 * runs)
        starts = [unpack_from("<HH", formats, at) for at in range(0, len(formats) - 3, 4)]
        table.take(extra)
        places = [piece[at : at + size] for piece, size in pieces if starts for at in range(0, len(piece), size)]
        for (start, font), (end, _) in pairwise([*starts, (length, 0)]):
            number = font - (font > 4)  # no font has the number 4
            for place in places[start:end] if number < len(fonts) and fonts[number] in (RAISED, LOWERED) else ():
                if (figure := chr(int.from_bytes(place, "little"))) in FIGURES:
                    if (shown := shifted(figure, fonts[number] == RAISED)) not in stand_ins and free:
                        stand_ins[shown] = free.pop()
                    place[0] = stand_ins.get(shown, place[0])
    return {code: shown for shown, code in stand_ins.items()}


class _Table:
    def __init__(self, records: Sequence[memoryview]) -> None:
        self._rest, self._records = records[0][8:], iter(records[1:])

    def take(self, count: int) -> bytes:
        taken = b""
        while len(taken) < count and (self._rest or self._go_on()):
            taken, self._rest = taken + self._rest[: count - len(taken)], self._rest[count - len(taken) :]
        return taken

    def characters(self, count: int, is_wide: int) -> list[tuple[memoryview, int]]:
        """Each piece with the size of its characters, which the first byte of a continuation gives anew."""
        pieces = []
        while True:
            size = 1 + is_wide
            piece, self._rest = self._rest[: count * size], self._rest[count * size :]
            pieces.append((piece, size))
            if (count := count - len(piece) // size) <= 0 or not self._go_on():
                return pieces
            is_wide = self.take(1)[0] & 1

    def _go_on(self) -> bool:
        self._rest = next(self._records, memoryview(b""))
        return bool(self._rest)
