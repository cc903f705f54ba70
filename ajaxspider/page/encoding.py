"""Turns the bytes of pages and of users' files into text. chardet decides, among the encodings that are plausible."""

import codecs
from collections.abc import Iterable

import turbohtml.detect  # noqa: F401 - registers the Encoding standard's decoders, as "whatwg-" and a label
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, resolve_encoding

# These may overrule a label, since old Chinese sites often carry a wrong one.
COMMON = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs")
IN_FILES = (*COMMON, "utf-16-le", "utf-16-be", "utf-32")
# What a browser considers for a page with no label.
UNLABELLED = (
    *(*COMMON, "cp932", "euc-jp", "iso-2022-jp", "cp949", "cp874", "koi8-r", "iso8859-2"),
    *(f"cp125{digit}" for digit in range(9)),
)
_CHARDET_NAMES = {"gbk": "gb18030", "euc_jp": "euc-jp", "iso2022_jp": "iso-2022-jp"}
_NO_CODEC = ("replacement", "x-user-defined")
MOST_BROKEN = 0.05  # of the characters outside ASCII, under a label that is right
LEAST_EVIDENCE = 10  # such characters
_WEB_LABELS = {"big5hkscs": "big5", "cp932": "shift_jis", "cp949": "euc-kr", "cp874": "windows-874"}
_WEB_LABELS |= {"euc_jis_2004": "euc-jp", "iso2022_jp_2": "iso-2022-jp", "mac-roman": "macintosh"}


def detect_encoding(body: bytes, content_type: str) -> str:
    """The Python codec of a response."""
    sent, written = http_content_type_encoding(content_type), html_body_declared_encoding(body)
    if sent == written == "utf-8":  # wrong labels come from a server's default or an old template, not from both
        return "utf-8"
    if (label := sent or written) is None or label in _NO_CODEC or not _is_on_the_web(label):
        return _detect(body, UNLABELLED, "utf-8")
    label = _CHARDET_NAMES.get(label, label)
    return _detect(_evidence_against(body, label), (label, *COMMON), label)


def decode(body: bytes, encoding: str) -> str:
    """As a browser does, whose encodings have characters that Python's lack."""
    name = "utf-8" if encoding == "utf-8-sig" else encoding
    codec = name if name.startswith("utf") else f"whatwg-{web_label(name)}"
    return body.decode(codec, "replace").removeprefix("\ufeff")


def decode_file(content: bytes) -> str:
    """The text of a file that a user saved. Raises UnicodeError unless it is in UTF-8, UTF-16, UTF-32, GBK or Big5."""
    return content.decode(_detect(content, IN_FILES, "utf-8"))


def web_label(encoding: str) -> str:
    """What a browser calls a Python codec."""
    name = resolve_encoding(encoding) or encoding
    return _WEB_LABELS.get(name, name.replace("_", "-").replace("16-", "16").replace("iso2022", "iso-2022"))


def _is_on_the_web(encoding: str) -> bool:
    try:
        codecs.lookup(f"whatwg-{web_label(encoding)}")
    except LookupError:
        return False
    return True


def _is_utf_8(body: bytes) -> bool:
    return len(body.decode("utf-8", "ignore").encode()) == len(body)


def _evidence_against(body: bytes, label: str) -> bytes:
    """What chardet is shown. It would overrule a right label for one broken character, or on a guess from a few."""
    if _is_utf_8(body) or body.startswith((codecs.BOM_LE, codecs.BOM_BE)):
        return body
    text = decode(body, label)
    wide = len(text) - len(text.encode("ascii", "ignore"))
    if text.count("\ufffd") > max(1, MOST_BROKEN * wide):
        return body
    return text.replace("\ufffd", "").encode(label, "ignore") if wide >= LEAST_EVIDENCE else b"ASCII"


def _detect(data: bytes, candidates: Iterable[str], default: str) -> str:
    import chardet  # its models take a while to load, and commands that only read the store need none

    found = chardet.detect(
        data,
        include_encodings=("ascii", *candidates),
        no_match_encoding=default,
        max_bytes=len(data) + 1,
        compat_names=False,
    )["encoding"]
    return default if found in (None, "ascii") else str(found)
