"""A symbol is a place in a font. Of the fonts of pictures, only the bullets, arrows, ticks and boxes have a meaning."""

import re
from functools import lru_cache

UNKNOWN = "\ufffd"
_FONTS = {
    "wingdings2": dict(zip(b"\x2a\xa3\x4f\x50\x51\x52\x53\x54\x97", "☐☐✗✓☒☑☒☒•", strict=True)),
    "wingdings3": dict(zip(b"\x7d\x75\x84", "▸▶▶", strict=True)),
    "wingdings": dict(zip(b"\x6f\x71\x72\xa8\x78\xfd\xfe\xfb\xfc", "☐☐☐☐☒☒☑✗✓", strict=True))
    | dict(zip(b"\x20\x6c\x6e\x75\x76\x9f\xa1\xa7\xb2\xd8\xdf\xe0\xe7\xe8", " ●■◆❖•○▪✧➢←→←→", strict=True))
    | dict(zip(b"\x28\x2a\x4a\x4b\x4c\x70\xab\xe1\xe2\xe9\xea\xef\xf0", "☎✉☺😐☹☐★↑↓↑↓⇦⇨", strict=True))
    | dict(zip(range(0x81, 0x8B), "①②③④⑤⑥⑦⑧⑨⑩", strict=True)),
    "symbol": {place: chr(place) for place in b" !#%&()+,./0123456789:;<=>?[]_{|}"}
    | dict(zip(range(0x41, 0x5B), "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True))
    | dict(zip(range(0x61, 0x7B), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True))
    | dict(zip(b"\x2d\xa3\xa5\xac\xae\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb\xd6", "−≤∞←→°±≥×•÷≠≈√", strict=True))
    | dict(zip(b"\x2a\x7e\xa2\xa8\xad\xaf\xb6\xba\xbe\xce\xd2\xd3\xd4\xd7", "∗∼′♦↑↓∂≡—∈®©™⋅", strict=True))
    | dict(zip(b"\x22\x24\xab\xc7\xc8\xdb\xde\xe2\xe3\xe4\xe5\xf2", "∀∃↔∩∪⇔⇒®©™∑∫", strict=True)),
}


def is_font(font: str) -> bool:
    return bool(_places(font))


def in_font(font: str, code: int) -> str:
    return _places(font).get(code & 0xFF, UNKNOWN)


def in_text(font: str, text: str, is_whole: bool = True) -> str:
    """Such a font draws the private characters from U+F020, and if ``is_whole`` the letters at those places too."""
    if not (places := _places(font)):
        return text

    def shown(letter: str) -> str:
        if "\uf020" <= letter <= "\uf0ff":
            return " " if letter == "\uf020" else places.get(ord(letter) & 0xFF, UNKNOWN)
        is_placed = is_whole and " " < letter <= "\xff" and letter != "\xa0"
        return places.get(ord(letter), UNKNOWN) if is_placed else letter

    return "".join(map(shown, text))


@lru_cache
def _places(font: str) -> dict[int, str]:
    """A PDF has more to a name, as in ``ABCDEF+SymbolMT``."""
    found = re.fullmatch(r"(?:\w+\+)?(wingdings[23]?|symbol)(?:mt)?(?:[-,].*)?", font.lower().replace(" ", ""))
    return _FONTS[found[1]] if found else {}
