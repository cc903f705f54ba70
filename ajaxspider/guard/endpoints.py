"""What an address and its parameters say that a request does."""

import re
from functools import cached_property, lru_cache
from typing import Literal
from urllib.parse import unquote, urlsplit

from ajaxspider.guard.operations import IDENTITY, LONGEST_NAME, verbs_in
from ajaxspider.guard.parameters import Fields
from ajaxspider.words.phrases import name_parts
from ajaxspider.words.vocabulary import CACHE_SIZE, Words

Meaning = Literal["change", "reaction", "doubtful", "counter", "read", "noun", ""]
WRITES: tuple[Meaning, ...] = ("change", "reaction")
VERBS: tuple[Meaning, ...] = (*WRITES, "doubtful", "counter")
READING_LISTS = ("read_endpoints", "show_endpoints", "view_endpoints", "read_nouns")

SWITCH_VALUES = frozenset({"on", "off", "true", "false", "yes", "no", "1", "0"})

EXTENSION = re.compile(r"\.(?:php|aspx?|as[hm]x|jspx?|do|action|cgi|json|s?html?|gif)$", re.I)
STATIC_FILE = re.compile(r"\.(?:m?js|css|md|txt|svg|png|jpe?g|webp|woff2?|wasm|pdf)$", re.I)
VIEWER = re.compile(r"/(\w*view\.)", re.I)
CODE_NAME = re.compile(r"[a-z]+(?:[A-Z][a-z]+|_[a-z]+){1,2}")
ITEM_NUMBER = re.compile(r"/(?!(?:19|20)\d\d\b)\d+(?:/[a-z]+)?/?$")
YEAR = re.compile(r"/(?:19|20)\d\d\b")
# Programmers of every language write it so, and one such request costs the crawl its login.
LOGOUT = re.compile(r"(?:user|do|account)?[_-]?(?:log|sign)[_-]?(?:out|off)", re.IGNORECASE)
ITEM_ID = re.compile(r"\d+|(?=.*\d)[\w-]{8,36}")  # a longer one is a digest, and names a version of a file
ID_NAME = re.compile(r"id$|(?:^|[_-])ids$|(?-i:Ids)$", re.IGNORECASE)
NOUN = re.compile(r"[a-z]{2,30}(?:[^\Wsui]s|[ts]ion|ment|ity|[ae]nce|[ao]ry)", re.IGNORECASE)


def is_static_file(url: str) -> bool:
    parts = urlsplit(url)
    return not parts.query and bool(STATIC_FILE.search(parts.path))


def segments(url: str) -> list[str]:
    return [EXTENSION.sub("", unquote(part).partition(";")[0]) for part in urlsplit(url).path.split("/") if part]


def _names_a_thing(value: str) -> bool:
    return any(map(str.isalpha, value)) and value.lower() not in SWITCH_VALUES


class Endpoints:
    """Reads the words in a request's path and parameters, by the word lists."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self.meaning = lru_cache(CACHE_SIZE)(self._meaning)
        self._key = lru_cache(CACHE_SIZE)(lambda name: "".join(name_parts(name)))

    def values(self, fields: Fields, names: str) -> list[str]:
        """The values of the fields that one of the word lists names."""
        return [value for name, value in fields if value and self._key(name[:LONGEST_NAME]) in self.words[names]]

    def without(self, fields: Fields, names: str) -> Fields:
        return [field for field in fields if self._key(field[0][:LONGEST_NAME]) not in self.words[names]]

    def saying(self, meanings: tuple[Meaning, ...], names: list[str], loosely: bool) -> str | None:
        """The first of the names that has one of the meanings, unless a later one takes it back: /like/count."""
        said = [self.meaning(name[:LONGEST_NAME], loosely) for name in names]
        for index, meaning in enumerate(said):
            if meaning in meanings and (meaning == "change" or not {"read", "noun"} & set(said[index + 1 :])):
                return names[index][:LONGEST_NAME]
        return None

    def write_word(self, url: str, fields: Fields, posted: bool) -> str | None:
        """The part of a path, or the action parameter, that says that a request writes."""
        path = [] if not posted and is_static_file(url) else segments(url)
        if not posted or EXTENSION.search(urlsplit(url).path) or self.says_read(url, fields):
            path = [part for part in path[:-1] if not self._is_folder(part)] + path[-1:]
            if not posted and path and self._is_folder(path[-1]) and not self.names_an_item("", fields):
                path.pop()
        # A POST's path is a programmer's name. A GET's may be the slug of a title, so it must match more closely.
        return self.saying(WRITES, path, posted) or self.saying(WRITES, [verb for _, verb in self.verbs(fields)], True)

    def write_field(self, fields: Fields) -> str | None:
        """A parameter such as type=like, like=7 or delete=notes, which in a request for a list would be a filter."""
        switches = [name for name, value in fields if value in ("", "True", "true") or value.lstrip("0").isdigit()]
        switches += [name for name, value in fields if name in self.words["change_endpoints"] and _names_a_thing(value)]
        names = (name for name in self.values(fields, "kind_fields") + switches if not self._is_folder(name))
        # Joined up, a name matches only as a whole: addTime is a date.
        return next((name for name in names if self.saying(WRITES, [self._key(name[:LONGEST_NAME])], False)), None)

    def doubtful_word(self, url: str, fields: Fields, posted: bool) -> str | None:
        """A name that writes in some requests and reads in others: archive, report, views."""
        for name in self.names(url, fields):
            meaning = self.meaning(name[:LONGEST_NAME], False)
            if posted:
                # Scripts such as view.php show an item, where /api/view counts one.
                found = meaning == "doubtful" or (meaning == "counter" and f"{name}." not in VIEWER.findall(url))
            else:
                found = meaning in (*WRITES, "doubtful") and not name.endswith("s")  # /likes?id=7 is a list
            if found:
                return name
        return None

    def names(self, url: str, fields: Fields) -> list[str]:
        """What a request is called: its action parameters, or else the last word of its path."""
        path = [part for part in segments(url) if not IDENTITY.fullmatch(part)]
        return [verb for _, verb in self.verbs(fields)] or path[-1:]

    def says_read(self, url: str, fields: Fields) -> bool:
        names = self.names(url, fields)
        return bool(names) and all(self.meaning(name[:LONGEST_NAME], True) == "read" for name in names)

    def action_word(self, url: str) -> str | None:
        """The word that follows an item's id at the end of a path, as in /loans/7/renew, unless it names a part."""
        path = segments(url)
        if len(path) < 2 or not ITEM_ID.fullmatch(path[-2]) or YEAR.search(urlsplit(url).path):
            return None
        word = path[-1]
        is_part = IDENTITY.fullmatch(word) or "." in word or self.is_reading_word(word) or self.is_noun(word)
        return None if is_part else word

    def is_doubtful(self, name: str) -> bool:
        """Whether a name is or begins with a verb that may write, such as renew or acceptInvitation."""
        parts = name_parts(name[:LONGEST_NAME])
        if not parts or self.is_noun(name) or self.meaning(name[:LONGEST_NAME], True) in ("read", "noun"):
            return False
        return parts[0] in self.words["doubtful_endpoints"] or self.meaning(name[:LONGEST_NAME], False) == "doubtful"

    def is_noun(self, name: str) -> bool:
        """By its ending. Programmers name the parts of an item by nouns, mostly plurals, and its actions by verbs."""
        return bool(NOUN.fullmatch(name)) and self.meaning(name, False) not in WRITES

    def is_paged(self, fields: Fields) -> bool:
        # To a view counter "page" is an address, and to a preference it is the name of a screen.
        paging = (field for field in fields if self.values([field], "paging_fields"))
        return any(value.isdigit() or self._key(name) in ("cursor", "after") for name, value in paging)

    def names_an_item(self, url: str, fields: Fields) -> bool:
        path = urlsplit(url).path
        numbered = ITEM_NUMBER.search(path) and not YEAR.search(path)
        return bool(numbered) or any(ID_NAME.search(name) for name, _ in fields)

    def verbs(self, fields: Fields) -> Fields:
        """The parameters whose value says what a request does."""
        found = verbs_in(fields)
        listed = (field for field in fields if field not in found and self.values([field], "action_fields"))
        # Names such as "a" and "task" have other uses, in which their value is seldom a word.
        return found + [(name, value) for name, value in listed if not IDENTITY.fullmatch(value)]

    def is_reading_word(self, name: str) -> bool:
        """Whether a verb or a part of a path says that it shows something, and nothing else."""
        parts = name_parts(name[:LONGEST_NAME])
        if self.meaning(name[:LONGEST_NAME], True) in (*WRITES, "doubtful") or self.is_editor(name):
            return False
        if any(part in self.words["change_endpoints"] for part in parts):
            return False
        verbs = self.words["read_endpoints"]
        if any(part in verbs for part in parts) or (parts and parts[0] in self.words["show_endpoints"]):
            return True
        return bool(parts and self._viewing.fullmatch("".join(parts)))

    def is_editor(self, name: str) -> bool:
        parts = name_parts(name[:LONGEST_NAME])
        return "edit" in parts or (bool(parts) and parts[-1] in self.words["editor_endpoints"])

    @cached_property
    def _viewing(self) -> re.Pattern[str]:
        words = (self.words[name].pattern for name in READING_LISTS)
        word, beside = f"(?:{'|'.join(words)})", self.words["endpoint_parts"].pattern
        return re.compile(f"(?:ajax|api|user|my|all)?{word}(?:{word}|{beside}){{0,2}}")

    def _is_folder(self, name: str) -> bool:
        return name.lower() in self.words["folder_names"]

    @cached_property
    def _compounds(self) -> dict[Meaning, re.Pattern[str]]:
        beside = f"(?:{self.words['endpoint_parts'].pattern}|{self.words['counter_endpoints'].pattern})"
        verbs = {meaning: self.words[f"{meaning}_endpoints"].pattern for meaning in VERBS}
        return {meaning: re.compile(f"{beside}{{0,2}}{verb}{beside}{{0,3}}") for meaning, verb in verbs.items()}

    def _meaning(self, name: str, loosely: bool) -> Meaning:
        parts = name_parts(name)
        if not parts:
            return ""
        words, whole, first, last = self.words, "".join(parts), parts[0], parts[-1]
        if first in words["read_endpoints"] and last not in words["change_endpoints"]:
            return "read"
        for meaning, compound in self._compounds.items():
            if compound.fullmatch(whole):
                return meaning
        # In code, a verb leads its object: deleteNote. As a last word it may be a noun: dataSet.
        coded = loosely or bool(CODE_NAME.fullmatch(name))
        changes = words["change_endpoints"]
        if not loosely and last in words["read_endpoints"]:
            return "read"
        if (coded and first in changes) or (loosely and last in changes and not self._is_folder(last)):
            return "change"
        if last in words["read_endpoints"]:
            return "read"
        if last in words["read_nouns"]:
            return "noun"
        reactions = words["reaction_endpoints"]
        return "reaction" if (coded and first in reactions) or (loosely and last in reactions) else ""
