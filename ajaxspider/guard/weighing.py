"""Weighs a request that no word has settled: whether it takes a dry run, and what the dry run's result allows."""

from ajaxspider.guard.endpoints import ID_NAME, ITEM_NUMBER, is_static_file
from ajaxspider.guard.needs import SHOWN
from ajaxspider.guard.request_facts import RequestFacts
from ajaxspider.politeness.domains import site_of
from ajaxspider.words.phrases import name_parts

LISTED = ("more", "rows")


def is_suspect_worth_a_dry_run(it: RequestFacts) -> bool:
    """A word or its control speaks against it. If the page would show the answer, the user must hear of that."""
    if it.need is not None or it.graphql or site_of(it.call.url) != site_of(it.page_url):
        return False
    if it.write_word:
        return it.is_post and it.control is None
    if it.doubtful_word and _only_opens(it):
        return it.is_post
    return it.is_from_doubtful_control or (it.sets_its_row and not it.says_read)


def is_named_for_its_content(it: RequestFacts) -> bool:
    """To report or to archive is a write, and a page that loads or opens a tab may ask for a report or an archive."""
    return it.is_post and _only_opens(it) and _may_name_content(it) and _shows_content(it)


def is_named_read(it: RequestFacts) -> bool:
    """A name that only ends in a reading word may be that of the list which it adds to, as reading-list is."""
    if not it.says_read or not it.is_post or it.is_paged:
        return it.says_read
    verbs = it.controls.words["read_endpoints"]
    if any(part in verbs for name in it.names for part in name_parts(name)[:1]):
        return True
    if it.control is None:
        return not it.has_login or it.use not in (None, "ignored")
    return it.is_view_change or it.use not in (None, "ignored", "waits", "note")


def is_plain_get(it: RequestFacts) -> bool:
    """With a login, a GET for data is in doubt when it may act on an item or save a choice."""
    if it.is_post:
        return False
    if it.request.kind != "data" or it.says_read or is_static_file(it.call.url):
        return True
    if _may_act_on_account(it):
        return it.use == "note" and _fetches_an_item(it)
    return not _may_be_an_order(it) or (it.need is not None and not _is_unused(it))


def is_plain_post(it: RequestFacts) -> bool:
    """With no login: the next page of a list, and what a page asks of another site as it loads."""
    if it.has_login or not it.promises_text or it.may_count_a_view:
        return False
    if it.is_paged or it.control is not None:
        return it.is_paged
    return site_of(it.call.url) != site_of(it.page_url)


def is_needless(it: RequestFacts) -> bool:
    if not it.is_post and not _may_act_on_account(it):
        return _is_unused(it)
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
    if it.need and it.use == "note" and not it.is_choice and it.role != "number":
        # A letter's text may be called "message", and an account's figures are content.
        may_be_content = it.need.is_placed or it.need.fields > 1
        if may_be_content and not it.may_count_a_view and (it.promises_text or it.is_card or not it.is_post):
            return True
    if it.control is None:
        return it.use not in ("note", "waits")
    return True if it.use in SHOWN or _may_look_up(it) else None


def is_missed(it: RequestFacts) -> bool | None:
    """The same for a request that was refused. What a counter of views answers is no content."""
    if it.is_post and (_shows_content(it) or (it.use == "text" and _may_name_content(it))):
        return True
    if it.is_from_doubtful_control and not (it.write_word or it.doubtful_word) and _may_look_up(it):
        return True
    return False if it.is_score else None


def _only_opens(it: RequestFacts) -> bool:
    """Its cause is the page's loading, or a reading control that neither sets a value nor leaves a step behind."""
    return it.is_view_change and not it.is_choice and it.role not in ("next", "number", "back")


def _may_look_up(it: RequestFacts) -> bool:
    """No dry run can tell what a form's submission brings."""
    control = it.control
    return (
        control is not None
        and it.request.kind == "document"
        and it.controls.may_look_up(control)
        and not control.landmark
    )


def _may_name_content(it: RequestFacts) -> bool:
    return (it.doubtful_word or "").lower() in it.controls.words["content_endpoints"]


def _shows_content(it: RequestFacts) -> bool:
    return it.need is not None and (it.use in LISTED or (it.use == "text" and it.need.fields > 1))


def _may_act_on_account(it: RequestFacts) -> bool:
    if not it.has_login or it.control is None:
        return it.has_login and it.action_word is not None
    return bool(it.is_choice or it.action_word or (it.has_figure and not it.is_paged))


def _fetches_an_item(it: RequestFacts) -> bool:
    """Its address has a noun and an id, and nothing that could say what to do."""
    has_only_ids = all(ID_NAME.search(name) or name == "_" for name, _ in it.call.fields)
    return it.is_named_as_a_thing and has_only_ids and not (it.is_choice or it.action_word)


def _may_be_an_order(it: RequestFacts) -> bool:
    """A GET of unknown name, from a button of unknown purpose, or about an item as a member's page loads."""
    if it.is_paged or it.is_named_as_a_thing:
        return False
    if it.control is None:
        return it.has_login and it.names_an_item and not ITEM_NUMBER.search(it.call.url.partition("?")[0])
    is_unknown = it.role == "number" or not (it.is_view_change or it.is_card)
    return is_unknown and it.control.event == "click" and (it.has_login or it.names_an_item)


def _is_unused(it: RequestFacts) -> bool:
    """The page ignores the answer, or after a click only moves a count or shows a status."""
    is_status = it.need is not None and it.use == "note" and not it.need.is_placed and it.need.fields == 1
    return it.use == "ignored" or (is_status and it.control is not None)
