"""What a search query means: its terms, the index tokens that they need, and where they occur in a text.

Text is a series of units: a word, or one character of a script that is written without spaces. The index holds each
unit and each pair of neighbours, so Chinese words of any length and English phrases are found the same way, with no
dictionary. Tokens only narrow the search down: a term's pattern has the last word.
"""

import re
import unicodedata
from dataclasses import dataclass
from operator import add

from ajaxspider.errors import AjaxError

MAX_QUERY = 500
MAX_WORD = 40  # longer words are cut up, since PostgreSQL refuses long index entries

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff"
    "\uff66-\uff9f\U00020000-\U0003ffff"
)
LETTER = rf"[^\W_{UNSPACED}]"
UNIT = re.compile(rf"[{UNSPACED}]|{LETTER}{{1,{MAX_WORD}}}")
TERM = re.compile(r'["“”「]([^"“”」]*)["“”」]|\S+')
WIDE = re.compile("[！-～]")
WIDE_OFFSET = ord("！") - ord("!")


def narrow(text: str) -> str:
    """Chinese keyboards type Latin letters, figures and punctuation at full width."""
    return WIDE.sub(lambda match: chr(ord(match[0]) - WIDE_OFFSET), text)


def composed(text: str) -> str:
    """An accent may be a character of its own. Queries and texts are compared in one form."""
    return unicodedata.normalize("NFC", text)


def units_of(text: str) -> list[str]:
    return UNIT.findall(narrow(composed(text)).replace("İ", "i").casefold())


def tokens_of(text: str) -> set[str]:
    """What the index holds for a text. Stores keep these, so changing them takes a migration."""
    units = units_of(text)
    return {*units, *map(add, units, units[1:])}


@dataclass(frozen=True)
class Term:
    """A word or phrase. Every text that ``pattern`` occurs in has all of ``tokens``."""

    text: str
    tokens: frozenset[str]
    pattern: re.Pattern[str]


def parse_query(query: str) -> list[Term]:
    """Spaces separate terms and quotes make a phrase. Every other character stands for itself."""
    if len(query) > MAX_QUERY:
        raise AjaxError(f"The query has {len(query):,} characters; the limit is {MAX_QUERY}")
    if re.search("[\x00\ud800-\udfff]", query):
        raise AjaxError("The query is not valid text; check that the terminal uses UTF-8")
    written = (match[0] if match[1] is None else match[1] for match in TERM.finditer(query))
    texts = dict.fromkeys(" ".join(composed(text).split()) for text in written)
    terms = [term_of(text) for text in texts if text]
    if not terms:
        raise AjaxError("The query is empty")
    return terms


def term_of(text: str) -> Term:
    units = units_of(text)
    tokens = map(add, units, units[1:]) if len(units) > 1 else units
    first, *rest = (gap(text, at) if letter == " " else spellings(letter) for at, letter in enumerate(narrow(text)))
    # The look-behind follows the first character, because a pattern that starts with one is many times slower.
    start = f"(?<!{LETTER}.)" if re.match(LETTER, text[0]) else ""
    end = f"(?!{LETTER})" if re.match(LETTER, text[-1]) else ""
    return Term(text, frozenset(tokens), re.compile(first + start + "".join(rest) + end))


def gap(phrase: str, index: int) -> str:
    """Between words a space stands for any punctuation. Beside punctuation that would backtrack for minutes."""
    return r"[\W_]+" if phrase[index - 1].isalnum() and phrase[index + 1].isalnum() else r"\s+"


def spellings(character: str) -> str:
    """A pattern for the character in any case and width."""
    forms = {form for form in (character, character.lower(), character.upper()) if len(form) == 1}
    for alike in ("σςΣ", "iIİ", "'’"):
        if character in alike:
            forms.update(alike)
    forms |= {chr(ord(form) + WIDE_OFFSET) for form in forms if "!" <= form <= "~"}
    return f"[{re.escape(''.join(sorted(forms)))}]"
