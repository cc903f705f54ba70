"""The signs that the letters which a PDF gives are not those that it shows."""

import ctypes
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from itertools import groupby, islice, pairwise

from pypdfium2 import PdfDocument, PdfTextPage, raw

from ajaxspider.attachments.pdf_letters import MAX_OBJECTS, Word, is_of_drawings, origin_of
from ajaxspider.attachments.pdf_lines import gap
from ajaxspider.attachments.pdf_words import LOOSE
from ajaxspider.attachments.symbols import UNKNOWN

# Lengths are in sizes of the type.
CLEAR_SPACE = 0.16
ODD = 0.3  # no design of a sign differs so much from the usual ones
USUAL_FONTS = (b"Helvetica", b"Helvetica-Bold", b"Times-Roman", b"Times-BoldItalic", b"Courier")
SAMPLE = 200  # letters that are measured on a page

_NO_LETTER = re.compile(f"[{UNKNOWN}\ue000-\uf8ff]")
_SIGN = re.compile(r"(?![A-Za-z]|-\xad)[!-~]")
_KEYS = frozenset("↵⇠⇡⇢⇣⇤⇥⇧⌃⌘⌦⌧⌫✏✓◆")  # as macOS names the first glyphs of TeX's fonts
# Arabic and the scripts of South and South-East Asia join and reorder their signs, which few files undo.
_SHAPED = re.compile("[\u0600-\u06ff\ufb50-\ufdff\ufe70-\ufefc\u0900-\u0dff\u0f00-\u109f\u1780-\u17ff]{3}")
_NUMBERED_LIGATURE = re.compile(r"(?=.{4})[A-Za-z]+[0-9?@<=>][a-z]+")  # as macOS prints those of Word's fonts
_HAS_LIGATURES = re.compile("Aptos|Calibri|Candara|Carlito|Corbel")
_OF_TEX = re.compile(r"CM[A-Z]+\d")
# Fonts that put their signs in the places of letters and brackets.
_OF_SIGNS = re.compile(r"[Bb]ats|Pi(?![a-z])|Webdings|[Ii]cons|Awesome")


def has_lost_letters(words: Sequence[Word]) -> bool:
    """A sign without a name that looks like a bullet counts too, as it may be a tick."""
    has_signs = any(_OF_SIGNS.search(it.font) and it.text.isascii() and it.text not in "+-=<>" for it in words)
    has_keys = any(not _KEYS.isdisjoint(it.text) and _OF_TEX.search(it.font) for it in words)
    return has_signs or has_keys or _is_shaped(words) or any(_NO_LETTER.search(it.text) for it in words)


def _is_shaped(words: Sequence[Word]) -> bool:
    return any(_SHAPED.search(it.text) for it in words)


def misnames_glyphs(words: Sequence[Word], characters: PdfTextPage, text: str) -> bool:
    is_numbered = any(
        _HAS_LIGATURES.search(it.font) and _NUMBERED_LIGATURE.fullmatch(it.text.rstrip(".,:;")) for it in words
    )
    return is_numbered or _has_short_ligatures(characters, text) or _has_odd_signs(characters, text)


def _has_odd_signs(characters: PdfTextPage, text: str) -> bool:
    """Whether a sign or figure is far wider, higher or lower than any usual font draws the one that it is named as."""
    matrix, seen = raw.FS_MATRIX(), set()
    for found in islice(_SIGN.finditer(text), MAX_OBJECTS):
        font = raw.FPDFTextObj_GetFont(raw.FPDFText_GetTextObject(characters, at := found.start()))
        left, bottom, right, top = characters.get_charbox(at)
        if (key := (found[0], bytes(font), round(right - left, 0))) in seen or raw.FPDFFont_GetIsEmbedded(font) != 1:
            continue
        seen.add(key)
        raw.FPDFText_GetMatrix(characters, at, matrix)
        size, (_, baseline) = raw.FPDFText_GetFontSize(characters, at), origin_of(characters, at)
        # A font of drawings has no true size.
        if not is_of_drawings(font) and min(size * matrix.a, size * matrix.d, right - left) > 0 and not matrix.b:
            widths, bottoms, tops = _usual_boxes(found[0])
            bottom, top = ((it - baseline) / size / matrix.d for it in (bottom, top))
            beyond = (max(min(its) - it, it - max(its)) for it, its in ((bottom, bottoms), (top, tops)))
            if max((right - left) / size / matrix.a - max(widths), *beyond) > ODD:
                return True
    return False


@cache
def _usual_boxes(sign: str) -> list[tuple[float, ...]]:
    """The widths, bottoms and tops of its ink in the standard fonts."""
    boxes = []
    with closing(PdfDocument.new()) as document:
        for font in USUAL_FONTS:
            drawn, sides = raw.FPDFPageObj_NewTextObj(document, font, 1), [ctypes.c_float() for _ in "lbrt"]
            raw.FPDFText_SetText(drawn, (ctypes.c_ushort * 2)(ord(sign), 0))
            raw.FPDFPageObj_GetBounds(drawn, *sides)
            raw.FPDFPageObj_Destroy(drawn)
            boxes.append((sides[2].value - sides[0].value, sides[1].value, sides[3].value))
    return list(zip(*boxes, strict=True))


def _has_short_ligatures(characters: PdfTextPage, text: str) -> bool:
    """A font may name a ligature by its first letter alone, which then has two widths."""
    widths: defaultdict[tuple[str, bytes], list[float]] = defaultdict(list)
    for found in islice(re.finditer("(?<=.)[ft](?=[a-z])", text), SAMPLE):
        before, box, after = (characters.get_charbox(found.start() + step, loose=True) for step in (-1, 0, 1))
        is_next = box[0] + (box[2] - box[0]) / 2 < after[0] < box[2] + (box[2] - box[0]) / 4
        if box not in (before, after) and box[3] > box[1] and abs(box[1] - after[1]) < 0.01 and is_next:
            font = raw.FPDFTextObj_GetFont(raw.FPDFText_GetTextObject(characters, found.start()))
            widths[found[0], bytes(font)].append((after[0] - box[0]) / (box[3] - box[1]))
    return any(max(it) > 1.6 * min(it) for it in widths.values())


def _has_spaced_letters(words: Sequence[Word]) -> bool:
    """Whether single letters stand in a row with no more than a space between them, and so may be one word."""
    close = (
        len(before.text + word.text) == 2
        and (before.text + word.text).isascii()
        and word.text.isalpha()
        and 0 < gap(before, word) < 0.7
        for before, word in pairwise(words)
    )
    return any(is_close and len(list(run)) > 3 for is_close, run in groupby(close))


def has_unclear_spaces(words: Sequence[Word]) -> bool:
    """Whether gaps between small letters are too wide for one word and too narrow for two."""
    if _is_shaped(words) or _has_spaced_letters(words) or any(it.is_loose and it.text.isdigit() for it in words):
        return True
    has_spaces = 2 * sum(word.follows_true_space for word in words) > sum(word.follows_space for word in words)
    unclear = sum(
        LOOSE < (word.left - before.right) / word.size < CLEAR_SPACE
        for before, word in pairwise(words)
        if before.baseline == word.baseline and before.font == word.font and not word.follows_true_space
        if before.text[-1].islower() and word.text[0].islower() and before.text[-1] != "f" and word.text[0] not in "fj"
    )
    return unclear > 1 if has_spaces else bool(unclear) or any(word.is_loose for word in words)
