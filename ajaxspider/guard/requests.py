"""Judges what a page sends. A request that could write goes only if the page needs its answer."""

from ajaxspider.guard import weighing
from ajaxspider.guard.parameters import is_upload
from ajaxspider.guard.request_facts import RequestFacts
from ajaxspider.guard.verdicts import GuardRule, always


def _unknown_verb(it: RequestFacts) -> bool:
    """With a login, an action's GET names a verb that is no reading word."""
    if it.is_post or not it.has_login or it.control is None or it.request.kind == "asset" or it.is_paged:
        return False
    return bool(it.unknown_verbs) and not it.repeats_a_read and not it.controls.turns_pages(it.control)


def _orders_an_action(it: RequestFacts) -> str | None:
    """With a login, an action's GET has a verb such as "renew" for its item. What it then shows proves nothing."""
    word = it.action_word if it.has_login and it.control and not it.is_post and it.request.kind != "asset" else None
    return word if word and it.endpoints.is_doubtful(word) and not it.is_paged else None


def _is_retry(it: RequestFacts) -> bool:
    """A page may send a failed write again, when another control or a reload seems to be its cause."""
    # A card and its "Details" button may send the same read, so with no login a click is judged afresh.
    return it.was_refused and (it.has_login or it.control is None or it.control.event == "scroll")


REQUEST_RULES: tuple[GuardRule[RequestFacts], ...] = (
    # Its form
    GuardRule("beacon", "refuse", lambda it: it.request.kind == "beacon", "it is a beacon"),
    GuardRule("site-switch", "refuse", lambda it: it.switches_site, "it switches the language or the look of the site"),
    GuardRule("safe-method", "allow", lambda it: it.method in ("HEAD", "OPTIONS")),
    GuardRule("method", "refuse", lambda it: it.override if it.method in ("GET", "POST") else it.method, "{} writes"),
    GuardRule("upload", "refuse", lambda it: is_upload(it.request), "it uploads a file"),
    GuardRule("mutation", "refuse", lambda it: it.is_mutation, "it is a GraphQL mutation"),
    GuardRule("query", "allow", lambda it: it.graphql and not it.write_word),
    GuardRule("barred", "refuse", lambda it: it.is_barred, "a request like it may have written"),
    # Its words and secrets
    GuardRule("notice", "allow", lambda it: it.only_answers_notice),
    GuardRule("suspect", "try", weighing.is_suspect_worth_a_dry_run),
    GuardRule("write-word", "refuse", lambda it: it.write_word, "it says {!r}"),
    GuardRule("view-postback", "allow", lambda it: it.is_view_postback),
    GuardRule("postback", "hold", lambda it: it.is_postback, "nothing shows that this postback only reads"),
    GuardRule("named-content", "allow", weighing.is_named_for_its_content),
    GuardRule("doubtful-word", "refuse", lambda it: it.doubtful_word, "it says {!r}"),
    GuardRule("secret", "hold", lambda it: it.secret is not None, "it carries a secret of the session"),
    GuardRule("unknown-verb", "hold", _unknown_verb, "nothing shows that its verb only reads"),
    GuardRule("item-action", "hold", _orders_an_action, "it says {!r} of an item"),
    GuardRule("score", "refuse", lambda it: it.is_post and it.is_score, "it sends a score"),
    # Its cause
    GuardRule("plain-get", "allow", weighing.is_plain_get),
    GuardRule(
        "doubtful-control", "refuse", lambda it: it.is_from_doubtful_control, "it comes from a control that may write"
    ),
    GuardRule("retry", "refuse", _is_retry, "it was refused before"),
    GuardRule("known-read", "allow", lambda it: it.repeats_a_read),
    GuardRule("typed", "refuse", lambda it: it.is_typed, "it carries typed input"),
    GuardRule("named-read", "allow", weighing.is_named_read),
    GuardRule("row-choice", "hold", lambda it: it.sets_its_row, "a choice may change its row"),
    GuardRule("plain-post", "allow", weighing.is_plain_post),
    # What the page does with its answer
    GuardRule("dry-run", "try", lambda it: it.need is None),
    GuardRule("needless", "drop", weighing.is_needless, "the page does not need its answer"),
    GuardRule("shown", "allow", weighing.is_shown),
    GuardRule("awaited", "allow", weighing.is_awaited),
    GuardRule("no-evidence", "hold", always, "nothing shows that it only reads"),
)
