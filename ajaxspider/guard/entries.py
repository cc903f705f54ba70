"""Knows a page whose subject is a verb, such as /word/delete, from a link that does what the verb says."""

from itertools import islice

from ajaxspider.guard.endpoints import LOGOUT, is_static_file, segments
from ajaxspider.guard.link_facts import LinkFacts
from ajaxspider.guard.link_page import LONGEST_MENU
from ajaxspider.guard.operations import IDENTITY
from ajaxspider.words.phrases import name_parts

FEWEST_ENTRIES = 3
FEWEST_PARTS = 5  # of a section that offers them on its own page, where an item would offer its actions
SIBLINGS_COMPARED = 50


def is_entry(it: LinkFacts) -> bool:
    """Whether its word is its subject, as in a dictionary or a manual. Its siblings or its title show that."""
    link, route, words = it.link, it.route, it.words
    if is_static_file(link.url):
        return True
    if not route or it.verbs or it.secret is not None or it.controls.hints_write("", _own_hints(it)):
        return False
    siblings = it.page.siblings(link.url)
    labels = [one.text for one in islice(siblings.links.values(), SIBLINGS_COMPARED)]
    are_plain = siblings.are_titled and 2 * sum(map(words.starts_to_write, labels)) < len(labels)
    is_below_root = len(route) > 1 or bool(it.fields) or not it.has_login
    # The actions of one item are siblings too, and so are those of an account.
    is_long = len(siblings.links) > LONGEST_MENU and not it.has_login
    is_index = siblings.are_sorted or ((is_long or siblings.are_many_entries) and not _logs_out(it))
    if are_plain and is_index and is_below_root and not _follows_id(it):
        return True
    if it.fields or len(route) < 2 or IDENTITY.fullmatch(route[-1]):
        return False
    is_topic = any(part.lower() in words["topic_paths"] for part in route[:-1])
    if is_topic and words["title_words"].within(it.label) and not words.starts_to_write(link.text):
        return True
    has_siblings = are_plain and len(labels) >= FEWEST_ENTRIES
    # No server sees a fragment, and the requests that such a route makes are judged themselves.
    if has_siblings and not it.has_login and len(route) > len(segments(link.url)):
        return True
    if route[-2].lower() not in words["topic_paths"] and route[:-1] in it.page.routes:  # it extends an address
        is_section = not it.has_login and not _follows_id(it) and (is_topic or len(route) == 2)
        return is_section and are_plain and len(labels) >= FEWEST_PARTS and (is_topic or not _logs_out(it))
    if not is_topic:
        return has_siblings and not (it.has_login or _follows_id(it) or _logs_out(it))
    is_named = it.label in name_parts(route[-1]) or not words.writes(link.text)
    # A wiki may have a page called Setup, and opening an editor is the least that can go wrong.
    is_harmless = not (it.write_word or it.label_writes or it.acts_on_item or route[-1].lower() == "edit")
    return has_siblings or (
        is_named and (not it.has_login or (is_harmless and route[-2].lower() in words["topic_paths"]))
    )


def _follows_id(it: LinkFacts) -> bool:
    return any(map(IDENTITY.fullmatch, it.route[-2:-1]))


def _logs_out(it: LinkFacts) -> bool:
    return any(map(LOGOUT.fullmatch, segments(it.link.url)))


def _own_hints(it: LinkFacts) -> str:
    """Without a title that only repeats the label."""
    return it.link.hints.replace(it.link.text, "") if it.link.text else it.link.hints
