"""The signs that the letters which a PDF gives are not those that it shows."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, pairwise

from pypdfium2 import PdfTextPage, raw

from ajaxspider.attachments.pdf_letters import Word
from ajaxspider.attachments.pdf_lines import drawn_lines, phrases
from ajaxspider.attachments.pdf_words import LOOSE
from ajaxspider.attachments.symbols import UNKNOWN

CLEAR_SPACE = 0.16  # sizes of the type
SAMPLE = 200  # letters that are measured on a page

_NO_LETTER = f"[{UNKNOWN}\ue000-\uf8ff]"
_LOST = re.compile(rf"(?<=.){_NO_LETTER}|^{_NO_LETTER}\S")  # and so no bullet
# The scripts of South and South-East Asia join and reorder their signs, which few files undo.
_SHAPED = re.compile("[\u0900-\u0dff\u0f00-\u109f\u1780-\u17ff]{3}")
_NUMBERED_LIGATURE = re.compile(r"(?=.{4})[A-Za-z]+[0-9?@<=>][a-z]+")  # as macOS prints those of Word's fonts
_HAS_LIGATURES = re.compile("Aptos|Calibri|Candara|Carlito|Corbel")
# Fonts that put their signs in the places of letters and brackets.
_OF_SIGNS = re.compile(r"Bats|Pi(?![a-z])|Webdings|[Ii]cons|Awesome")


def has_lost_letters(words: Sequence[Word]) -> bool:
    texts = (" ".join(word.text for word in text) for line in drawn_lines(words) for text in phrases(line))
    has_signs = any(_OF_SIGNS.search(it.font) and it.text.isascii() and it.text not in "+-=<>" for it in words)
    return has_signs or any(_LOST.search(text) or _SHAPED.search(text) for text in texts)


def misnames_ligatures(words: Sequence[Word], characters: PdfTextPage, text: str) -> bool:
    is_numbered = any(
        _HAS_LIGATURES.search(it.font) and _NUMBERED_LIGATURE.fullmatch(it.text.rstrip(".,:;")) for it in words
    )
    return is_numbered or _has_short_ligatures(characters, text)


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


def has_unclear_spaces(words: Sequence[Word]) -> bool:
    """Whether several gaps between small letters are too wide for one word and too narrow for two."""
    has_spaces = 2 * sum(word.follows_true_space for word in words) > sum(word.follows_space for word in words)
    unclear = sum(
        LOOSE < (word.left - before.right) / word.size < CLEAR_SPACE
        for before, word in pairwise(words)
        if before.baseline == word.baseline and before.font == word.font and not word.follows_true_space
        if before.text[-1].islower() and word.text[0].islower() and before.text[-1] != "f" and word.text[0] not in "fj"
    )
    return unclear + (0 if has_spaces else sum(word.is_loose for word in words)) > 1
