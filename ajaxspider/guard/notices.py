"""Finds the answer to a notice that stands between the reader and the page: about cookies, terms or age."""

from collections.abc import Callable, Iterable

from ajaxspider.guard.controls import ControlCheck
from ajaxspider.page.control import Control

MAX_LINKS = 8  # a page with more has other ways on


def notice_answers(
    controls: Iterable[Control], links: int, text_around: Callable[[Control], str], check: ControlCheck, has_login: bool
) -> dict[int, bool]:
    """The nodes that may be fired to answer a notice shown at load, each with whether it may send a POST.

    Cookies are declined where they can be. Anything else is agreed to only if it leaves no other way on.
    """
    words = check.words
    buttons = [it for it in controls if it.event == "click" and not it.weak]
    answers = [it for it in buttons if it.form != "typed"]

    def mentions(control: Control, subject: str) -> bool:
        return words[subject].within(words.plain(f"{text_around(control)} {control.kind} {control.hints}"))

    if declining := [it for it in answers if words.role(it) == "decline" and mentions(it, "cookie_notice")]:
        return {it.node: True for it in declining}
    consenting = [it for it in answers if words.role(it) == "agree" or consents(it, check)]
    others = [it for it in buttons if it not in consenting and words.role(it) not in ("decline", "close", "back")]
    fills_page = len(consenting) == 1 and not others and links <= MAX_LINKS
    found = {}
    for control in consenting:
        is_about_cookies = mentions(control, "cookie_notice")
        is_notice = is_about_cookies or mentions(control, "notice")
        # "Are you sure?" fills a page too, and its one way on is OK. With a login, an answer may bind the account.
        if (control.overlay and is_about_cookies) or (
            fills_page and (is_notice or (consents(control, check) and not has_login))
        ):
            found[control.node] = not has_login
    return found


def consents(control: Control, check: ControlCheck) -> bool:
    """Its label gives consent or asks to enter, which "OK" and "Yes" do not."""
    text = check.words.plain(control.label or control.name)
    return check.words["consent"].starts(text) and not check.words["change_endpoints"].within(text)
