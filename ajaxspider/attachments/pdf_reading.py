"""The result for a PDF's page, arranged so that it can be compared with the places of its words."""

from collections.abc import Iterator, Sequence

from ajaxspider.attachments.pdf_lines import Line, in_lines, main_word, phrases
from ajaxspider.attachments.pdf_pieces import Piece
from ajaxspider.attachments.pdf_tables import APART


class Reading:
    """A page's pieces in the order of the result, and the texts in them from the top down."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        self._places = {piece: at for at, piece in enumerate(pieces)}
        self.tables = [it for it in pieces if it.cells]
        self.unruled = [it for it in self.tables if not it.is_ruled]
        self.paragraphs = [it for it in pieces if not it.html]
        self.cells = [(table, it, in_lines(it.words)) for table in self.tables for it in table.cells if it.words]
        self.piece_of = {word: piece for piece in pieces for word in piece.words}
        self.cell_of = {word: cell for _, cell, _ in self.cells for word in cell.words}
        self.passages = [it.lines for it in self.paragraphs] + [lines for _, _, lines in self.cells]
        lines = (line for lines in self.passages for line in lines if not line[0].is_turned)
        texts = {main_word(text): text for line in lines for text in phrases(line, APART)}
        self._mains = sorted(texts, key=lambda it: it.y)
        self.texts = [texts[main] for main in self._mains]

    def steps_between(self, one: Piece, other: Piece) -> int:
        """In the result, where neighbours are one step apart."""
        return abs(self._places[one] - self._places[other])

    def near(self, at: int, reach: float) -> Iterator[Line]:
        """The texts that follow this one, for so many sizes of its type."""
        bottom = self._mains[at].y + reach * self._mains[at].size
        while (at := at + 1) < len(self.texts) and self._mains[at].y <= bottom:
            yield self.texts[at]

    def neighbours(self) -> Iterator[tuple[Line, Line]]:
        """The pairs of texts that are less than a line apart in height."""
        return ((text, other) for at, text in enumerate(self.texts) for other in self.near(at, 1))
