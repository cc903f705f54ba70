"""Weighs a request that no word has settled: whether it takes a dry run, and what the dry run's result allows."""

from ajaxspider.guard.endpoints import is_static_file
from ajaxspider.guard.needs import SHOWN
from ajaxspider.guard.request_facts import RequestFacts
from ajaxspider.politeness.domains import site_of


def is_plain_get(it: RequestFacts) -> bool:
    """With a login, a GET for data is in doubt when it may act on an item or save a choice."""
    if it.is_post:
        return False
    if not it.has_login or it.request.kind != "data" or it.says_read or is_static_file(it.call.url):
        return True
    if it.control is None:
        return it.action_word is None
    return not (it.is_choice or it.action_word or (it.has_figure and not it.is_paged))


def is_plain_post(it: RequestFacts) -> bool:
    """With no login: the next page of a list, and what a page asks of another site as it loads."""
    if it.has_login or not it.promises_text or it.may_count_a_view:
        return False
    if it.is_paged or it.control is not None:
        return it.is_paged
    return site_of(it.call.url) != site_of(it.page_url)


def is_needless(it: RequestFacts) -> bool:
    if it.use == "waits":  # with no login it can only set what the next request gets, unless it is a score
        return it.has_login or it.role == "number" or not it.promises_text
    if it.use == "note":
        return it.has_login or it.role == "number" or it.may_count_a_view
    return it.use == "ignored" or (it.need is not None and it.use == "unclear" and it.need.is_whole)


def is_shown(it: RequestFacts) -> bool:
    """Whether the page shows the answer as it would show that of a read, and not of a write."""
    if it.need is None or it.use not in SHOWN:
        return False
    if it.use == "more" or it.asks_to_show or not it.is_post:
        return True
    if not it.promises_text:  # after a write, a page may well show a new list
        return it.use == "text" and it.is_card
    return it.use == "rows" or not (it.has_login and (it.is_choice or it.need.is_whole))


def is_awaited(it: RequestFacts) -> bool:
    """The page waits for an answer whose use cannot be seen, and nothing marks the request as an action."""
    control = it.control
    if it.need is None or it.use not in ("unclear", "waits", "note"):
        return False
    if not it.is_post:
        return it.action_word is None or it.need.is_bare
    if not it.promises_text or (it.may_count_a_view and not it.verbs):
        return False
    if not it.has_login or it.need.is_bare or (it.verbs and not it.unknown_verbs):
        return True
    if it.asks_for_a_page and not (it.is_choice or it.unknown_verbs or it.role == "number"):
        return True
    if it.is_paged:
        return not it.unknown_verbs or control is None or it.controls.turns_pages(control)
    if control is None:
        return not it.names_an_item
    is_item = it.has_figure if it.role in ("next", "number", "back") else it.names_an_item
    return not (is_item or it.is_choice or it.unknown_verbs)


def is_needed(it: RequestFacts) -> bool | None:
    """Whether it would have brought content. None leaves that to the audit, which knows how the action ended."""
    if it.use == "ignored":  # but a pager that has given nothing is missed, whatever a dry run has shown
        return None if it.control and it.role != "number" and it.controls.turns_pages(it.control) else False
    if it.control is None:
        return it.use not in ("note", "waits")
    return True if it.use in ("more", "rows") or (it.use == "text" and it.promises_text) else None


def is_worth_a_dry_run(it: RequestFacts) -> bool:
    """An icon's POST would not be sent whatever the page did with the answer."""
    return it.need is None and (not it.is_post or it.promises_text or it.is_card or not it.is_icon)
