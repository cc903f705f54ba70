"""Which shortcuts a crawl may take. With none, it is the reference that the default is measured against."""

from typing import Literal, get_args

from scrapy.settings import BaseSettings

from ajaxspider.errors import AjaxError

Name = Literal[
    "parking",  # links are left unvisited if others like them brought nothing new
    "served",  # pages skip the browser if scripts added nothing to others like them
    "fast",  # the browser runs timers early, and gives up on idle controls sooner
    "shared",  # controls are left unfired for what they did on other pages
]
ALL: tuple[Name, ...] = get_args(Name)


def shortcuts_in(settings: BaseSettings) -> frozenset[Name]:
    """Settings: AJAX_SHORTCUTS and AJAX_PARK. Raises AjaxError for a mistake in them."""
    try:
        names = [str(name).strip() for name in settings.getlist("AJAX_SHORTCUTS", list(ALL))]
    except TypeError:
        names = [str(settings["AJAX_SHORTCUTS"])]
    if unknown := [name for name in names if name and name not in ALL]:
        raise AjaxError(f"AJAX_SHORTCUTS has {unknown[0]!r}, and may list only {', '.join(ALL)}")
    try:
        parks = settings.getbool("AJAX_PARK", True)
    except ValueError:
        raise AjaxError("AJAX_PARK must be True or False") from None
    return frozenset(name for name in ALL if name in names and (parks or name != "parking"))
