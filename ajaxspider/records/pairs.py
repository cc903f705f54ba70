"""Notes which leaves stand where a label would, and how far their values reach. labels.py decides which are labels."""

from itertools import pairwise
from typing import NamedTuple

from ajaxspider.page.text import BLOCK_TAGS
from ajaxspider.records.amounts import amount_in
from ajaxspider.records.dates import find_date
from ajaxspider.records.leaves import Leaf
from ajaxspider.records.lines import LABELLED
from ajaxspider.records.markup import width

MAX_LABEL = 48  # in letters


class Piece(NamedTuple):
    """The leaves of one child, or of one run of text between children."""

    start: int
    end: int
    tag: str


def note_labels(leaves: list[Leaf], pieces: list[Piece]) -> None:
    """Notes which of an element's children could be the label of the next."""
    is_row = bool(pieces) and all(piece.tag in ("td", "th") for piece in pieces)
    if not is_row:  # where an empty cell is an empty value
        pieces = [it for it in pieces if it.tag == "br" or any(leaf.text for leaf in _of(leaves, it))]
    for number, (piece, following) in enumerate(pairwise(pieces)):
        texts = [position for position in range(piece.start, piece.end) if leaves[position].text]
        texts = texts[-1:] if not piece.tag and texts and leaves[texts[-1]].text[-1] in ":：" else texts
        if len(texts) != 1 or not _may_be_label(leaf := leaves[texts[0]]):
            continue
        is_term = piece.tag in ("th", "dt", "label") or leaf.text.endswith((":", "："))
        if following.tag == "br" and number + 2 < len(pieces) and is_term:
            following = pieces[number + 2]
        if following.tag == "dt" and is_term:
            continue
        if is_term and following.tag != "th":
            end = _end_of_value(leaves, following, pieces[number + 2 : number + 40])
        elif (is_row and not len(pieces) % 2 and not number % 2) or (_is_line(pieces, number) and not leaf.link):
            end = following.end
        else:
            continue
        value = [it for it in leaves[following.start : end] if it.text and it.within != "prose"]
        is_labelled = any(it.span or it.role == "h1" or it.text.endswith((":", "：")) for it in value)
        is_labelled |= any(LABELLED.match(it.text) and it.role == "text" for it in value[: 1 if is_term else None])
        if is_labelled and not (is_row and is_term):
            continue
        if is_term or len({it.kind for it in value}) <= 1 + is_row:
            leaf.span, leaf.is_term = end - texts[0] - 1, is_term


def _is_line(pieces: list[Piece], number: int) -> bool:
    """Whether this piece and the next are all of their element, or bare words and an element alone on their line."""
    if len(pieces) == 2:
        return True
    first, second, *after = pieces[number : number + 3]
    is_apart = all(it.tag == "br" or it.tag in BLOCK_TAGS for it in (*after, *pieces[max(0, number - 1) : number]))
    return is_apart and not first.tag and second.tag not in ("", "br") and second.tag not in BLOCK_TAGS


def _end_of_value(every: list[Leaf], first: Piece, others: list[Piece]) -> int:
    """A value goes on through alike siblings, as several authors do, and past a price that is struck out."""
    last = first
    for piece in others:
        leaves = _of(every, piece)
        if piece is first:
            continue
        is_alike = piece.tag == first.tag in ("a", "dd") or (not piece.tag and first.tag not in BLOCK_TAGS)
        follows_struck = all(leaf.role == "struck" for leaf in _of(every, last))
        if any(it.text.endswith((":", "：")) or LABELLED.match(it.text) or it.path[-1] == "|" for it in leaves):
            break
        if not leaves or not (is_alike or follows_struck):
            break
        last = piece
    parts = [n for n in range(first.start, last.end) if every[n].path[-1] == "|"]
    return parts[0] if parts and not first.tag else last.end


def _of(leaves: list[Leaf], piece: Piece) -> list[Leaf]:
    return leaves[piece.start : piece.end]


def _may_be_label(leaf: Leaf) -> bool:
    text = leaf.text
    if leaf.role not in ("text", "heading") or width(text) > MAX_LABEL or LABELLED.match(text):
        return False
    return any(map(str.isalpha, text)) and not (find_date(text) or ((it := amount_in(text)) and it.unit))
