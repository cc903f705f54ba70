"""Says which of a list's filters deserve a try, although other views of the site have brought nothing."""

import re
from collections.abc import Iterator

from ajaxspider.site.addresses import Address, Lead, address_of
from ajaxspider.site.memory import Site
from ajaxspider.site.tables import Table

MAX_CHOICES = 12  # values of a parameter that are each worth a try
TRIES_PER_CHOICE = 3  # on paths that are siblings
TRIES_PER_FIGURE = 3  # on the whole site, for a filter by ids or dates: label=7 is as good a sample as label=8

# Names are only hints. What a parameter that arranges rows has shown on one path is taken to hold on the others.
ARRANGING = re.compile(r"sort|order(?:_?by)?$|^dir(?:ection)?$|^(?:style|display|whitespace|layout|print\w*)$", re.I)
PAGING = re.compile(r"pa?ge?(?:_?n[ou]m?\w*|d|_?index)?$|^pn?$|offset|start|next|after|before|cursor", re.I)
_FIGURES = re.compile(r"[\d,.+-]+")


class Filters:
    """``gains`` and ``misses`` count the visits of each pattern."""

    def __init__(self, site: Site, gains: Table, misses: Table) -> None:
        self._gains = gains
        self._misses = misses
        self._choices = site.table("pattern choices", per_run=True)  # how many values each parameter has had
        self._trying = site.trying

    def note_choices(self, address: Address) -> None:
        """Call this before the visit is counted."""
        for name, value in address.choices:
            if self._is_untried(f"{address.siblings}?{name}={value}"):
                self._choices.add(f"{address.siblings}?{name}")

    def note_figures(self, view: Lead, is_gain: bool) -> None:
        before = address_of(view.referrer).choices
        for name, value in address_of(view.url).choices:
            if (name, value) not in before and _FIGURES.fullmatch(value):
                (self._gains if is_gain else self._misses).add(f"/**?{name}=#")

    def has_untried_choice(self, lead: Lead) -> bool:
        """Among a list's many filters, one value may be the only way to some rows, as state=closed is."""
        return any(self._untried_choices(lead))

    def begin_try(self, lead: Lead) -> bool:
        """Whether the link has such a value, which no other link is trying just now. It then has the try."""
        free = [it for it in self._untried_choices(lead) if self._trying.setdefault(it, lead.url) == lead.url]
        return bool(free)

    def _untried_choices(self, lead: Lead) -> Iterator[str]:
        address = address_of(lead.url)
        if address.format:
            return
        # A variant that brought nothing offers the same filters as its list, in combination with its own.
        pagers_only = lead.is_from_barren and bool(address_of(lead.referrer).names)
        for name, value in address.choices:
            if ARRANGING.search(name) or (pagers_only and not PAGING.search(name)) or self._is_vain(name, value):
                continue
            on_siblings = f"{address.siblings}?{name}={value}"
            if (
                self._is_untried(choice := f"{address.shape}?{name}={value}")
                and self._misses.count(on_siblings) < TRIES_PER_CHOICE * (1 + self._gains.count(on_siblings))
                and self._choices.count(f"{address.siblings}?{name}") < MAX_CHOICES
            ):
                yield choice

    def has_untried_filter(self, lead: Lead) -> bool:
        """A fruitful page's filter gets a try, whatever other views gave."""
        address = address_of(lead.url)
        names = (name for name, value in address.parameters if name in address.names and not self._is_vain(name, value))
        return not lead.is_from_barren and any(self._is_untried(f"{address.shape}?…{name}=*") for name in names)

    def _is_vain(self, name: str, value: str) -> bool:
        everywhere = f"/**?{name}=#"
        is_spent = self._misses.count(everywhere) >= TRIES_PER_FIGURE and everywhere not in self._gains
        return is_spent and bool(_FIGURES.fullmatch(value))

    def _is_untried(self, pattern: str) -> bool:
        return pattern not in self._gains and pattern not in self._misses
