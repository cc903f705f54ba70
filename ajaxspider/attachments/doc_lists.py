"""Finds the ways of numbering a .doc's lists that LibreOffice turns into plain ones. See [MS-DOC], 2.9.149."""

import io
from struct import error, unpack_from

import olefile

FLAGS, IN_SECOND_TABLE, LISTS = 0x0B, 2, 0x2E2  # places in the file's header, and a bit of the first
FIGURES, NO_NUMBER = (0, 22), (23, 255)
LOST_WAYS = (5, 6, 7, *range(60, 255))  # 1st, One and First; and those of other programs, such as Greek letters
ALL_IN_FIGURES, OWN_RESTART = 4, 8
RECORD = 28  # bytes, for a list and for a level


def has_rare_numbering(body: bytes) -> bool:
    try:
        with olefile.OleFileIO(io.BytesIO(body)) as container:
            header = container.openstream("WordDocument").read(LISTS + 8)
            start, size = unpack_from("<II", header, LISTS)
            table = container.openstream("1Table" if header[FLAGS] & IN_SECOND_TABLE else "0Table").read()
        return size > 0 and has_rare_level(table[start:], size)
    except (OSError, IndexError, error):  # Word 95 has no such table
        return False


def has_rare_level(table: bytes, at: int) -> bool:
    """The levels of all lists follow the lists, from ``at``."""
    for number in range(unpack_from("<H", table)[0]):
        is_simple, has_letters = table[2 + RECORD * number + 26] & 1, False
        for depth in range(1 if is_simple else 9):
            way, flags, of_letters, of_paragraph, restart = unpack_from("<4xBB18xBBB", table, at)
            if (
                way in LOST_WAYS
                or (flags & ALL_IN_FIGURES and has_letters)
                or (flags & OWN_RESTART and restart < depth)
            ):
                return True
            has_letters |= way not in FIGURES + NO_NUMBER
            at += RECORD + of_letters + of_paragraph
            at += 2 + 2 * unpack_from("<H", table, at)[0]
    return False
