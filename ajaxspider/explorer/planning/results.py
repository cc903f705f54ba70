"""Says in one word what an action gave, and whether its new text is content."""

import re
from dataclasses import replace
from typing import Literal

from ajaxspider.explorer.observation import Observation
from ajaxspider.explorer.planning.action import Action
from ajaxspider.explorer.planning.roles import meaning
from ajaxspider.records.markup import letters
from ajaxspider.site.seen import Seen

# "known" is text that was seen before, "empty" a request that brought none, "nothing" no request and no text.
# "wrote" is a request that passed the guard, and then only moved a count or brought a receipt.
Result = Literal["new", "link", "known", "empty", "nothing", "refused", "wrote", "hung"]

LONGEST_DATE = 30
_YEAR = re.compile(r"(?<!\d)(?:1[89]|2[01])\d\d(?!\d)")
_MONTH = re.compile(r"(?:[^\W\d]+\.? )?\d{3,6}|\d{3,6} ?年 ?(?:\d\d? ?月)?")


def content_only(action: Action, seen: Observation, known: Seen) -> Observation:
    """The observation without its gain, if that is only dates, an editor's input, or the site's menus."""
    lines = seen.text.lines
    if action.control.widget == "editor" and not (seen.network.requests or meaning(action.kind).promises):
        is_content = False  # our own click has typed it
    elif only_ticks(action, seen) or _only_echoes(action, seen):
        is_content = False
    elif action.control.widget == "calendar":
        # A month's heading opens a choice of months, whose names no list could know in every language.
        is_heading = _is_month(action.control.label) and not seen.network.requests
        is_content = not (is_heading or all(_is_month(line) or _is_date(line) for line in lines))
    elif action.kind.event == "hover" and len(lines) == 1 and _is_date(lines[0]) and _YEAR.search(lines[0]):
        is_content = False  # the full form of "2 days ago"
    else:
        worded = (line for line in lines if any(map(str.isalnum, line)))  # an arrow that turns round is no text
        is_content = action.streak > 0 or meaning(action.kind).promises or bool(known.content(worded))
    return seen if is_content or not lines else replace(seen, text=replace(seen.text, characters=0, lines=()))


def only_ticks(action: Action, seen: Observation) -> bool:
    """A row's checkbox, which has only moved a count such as "5 selected"."""
    is_checkbox = action.control.aria == "toggle" and bool(action.control.context)
    return is_checkbox and seen.text.counted and seen.text.shown == 1 and not seen.network.requests


def _only_echoes(action: Action, seen: Observation) -> bool:
    """A select that scripts draw now shows the entry that was chosen."""
    lines, label = seen.text.lines, letters(action.control.label)
    return len(lines) == 1 and bool(label) and letters(lines[0]) == label and not action.streak


def _is_date(line: str) -> bool:
    """A row of days, or the heading of a month."""
    return not any(map(str.isalpha, line)) or (len(line) <= LONGEST_DATE and _YEAR.search(line) is not None)


def _is_month(line: str) -> bool:
    """Of any year, since a picker turns through centuries."""
    return _MONTH.fullmatch(line.strip("| ")) is not None


def classify(action: Action, seen: Observation, asked_anew: bool, is_fruitful: bool) -> Result:
    """``asked_anew``: no earlier action made these requests. ``is_fruitful``: its kind has given text on this site."""
    if seen.dom.hung:
        return "hung"
    if seen.network.refused:
        return "refused"
    if _seems_to_write(action, seen, is_fruitful):
        return "wrote"
    if seen.yielded:
        return "new"
    if seen.dom.found_page and not action.control.href:
        return "link"
    # "No replies" under one row says little about the next row.
    has_own_subject = bool(action.control.context) and asked_anew
    if seen.text.shown and (meaning(action.kind).revisits or (seen.text.shown > 1 and not has_own_subject)):
        return "known"
    return "empty" if seen.network.requests else "nothing"


def _seems_to_write(action: Action, seen: Observation, is_fruitful: bool) -> bool:
    is_first_click = action.kind.event == "click" and not action.streak and not action.is_urgent
    if not (is_first_click and meaning(action.kind).may_write and seen.network.requests):
        return False
    if seen.text.links or seen.dom.destinations:
        return False
    # Rows may have nothing to show, so a receipt counts only against an icon that has never shown anything.
    is_bare = not is_fruitful and not any(map(str.isalpha, action.control.label))
    moved_a_count = seen.text.counted and seen.text.shown == 1
    return moved_a_count or (seen.network.acknowledged and not seen.text.shown and is_bare)
