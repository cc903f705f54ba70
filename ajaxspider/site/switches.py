"""Recognises the links and cookies that switch a whole site's language, skin or layout."""

import re
from urllib.parse import urljoin, urlsplit

from ajaxspider.site.addresses import address_of

_SETTING = "lang(?:uage|code|id)?|locale|lng|i18n|culture|googtrans|skin|theme|mobile|desktop|layout|useformat"
_NAME = re.compile(rf"(?:^|[\W_]|use|set|site|user|ui)(?:{_SETTING})(?:$|[\W_]|action|pref|redirect)|^hl$", re.I)
_ENDPOINT = re.compile(rf"(?:set|switch|change|toggle|choose)[-_/]?(?:{_SETTING})|(?:{_SETTING})[-_/]?switch", re.I)
# Only the codes that are no common word or abbreviation, unless a region follows.
_LANGUAGE = re.compile(r"[a-z]{2}[-_](?:[A-Z]{2}|Han[st])|(?i:(?:en|fr|de|es|zh|ja|ko|ru|pt|nl|pl)(?:[-_]\w\w)?|big5)")
_LANGUAGE_NAME = re.compile(r"[a-z]+(?:ish|ese|ian|man|nch|tch|ean|bic)|deutsch|eng|ch[st]|big5|[^\x00-\x7f]+", re.I)
_LAYOUT = re.compile(r"(?:\w*[-_])?(?:mode|view|style|display)=(?:list|grid|tiles|compact|excerpt|split|unified)", re.I)
# These may as well filter a list, of toys by their theme or of projects by their language. The value tells.
_SUBJECT = re.compile(r"theme|lang(?:uage)?", re.I)
_CHOICE = re.compile(r"(?!go$)[a-z]{2}(?:[-_]\w+)?|\d*|.*(?:dark|light|night|auto|default|classic|contrast).*", re.I)
_WORD = re.compile(r"[^\W\d_][^\W\d]{1,19}(?:-[^\W\d]{2,10})?")
_ANSWERS = frozenset({"yes", "true", "ok", "on", "agree", "agreed", "accept", "accepted"})  # these open a gate


def switch_in(url: str, page_url: str) -> str | None:
    """The parameter or path by which a link or request seems to change a setting of the site.

    A switch leads back to its page or to the front page, or has an address of its own. A parameter that any other
    link carries merely keeps a setting, as one does whose value the page's URL has already.
    """
    if urlsplit(url := urljoin(page_url, url)).netloc != urlsplit(page_url).netloc:
        return None
    address, page = address_of(url), address_of(page_url)
    if _ENDPOINT.search(address.path) and (address.parameters or _LANGUAGE.fullmatch(address.path.rpartition("/")[2])):
        return address.siblings
    folder, _, last = address.path.rstrip("/").rpartition("/")
    if _NAME.search(folder.rpartition("/")[2]) and _LANGUAGE.fullmatch(last):
        return address.siblings
    if address.path in ("/", page.path):
        for name, value in address.parameters:
            if (name, value) not in page.parameters and is_setting(name, value) and not _filters(name, value):
                return f"?{name}=*"
    return None


def changes_site(url: str, page_url: str) -> bool:
    return switch_in(url, page_url) is not None


def is_setting(name: str, value: str) -> bool:
    """Whether a parameter or a cookie holds a language, a skin or a layout."""
    return len(value) <= 40 and bool(
        _NAME.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name))
        or _LANGUAGE.fullmatch(value)
        or _LAYOUT.fullmatch(f"{name}={value}")
    )


def _filters(name: str, value: str) -> bool:
    return bool(_SUBJECT.fullmatch(name)) and not (_CHOICE.fullmatch(value) or _LANGUAGE_NAME.fullmatch(value))


def is_set_by(url: str, name: str, value: str) -> bool:
    """Whether a cookie that came with a URL's answer is a setting that the URL chose, whatever it is called."""
    address = address_of(url)
    said = {*address.path.split("/"), *(value for _, value in address.parameters)}
    return value in said and (
        is_setting(name, value) or (_WORD.fullmatch(value) is not None and value.lower() not in _ANSWERS)
    )
