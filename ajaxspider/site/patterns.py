"""Learns which URL patterns bring content, ranks links by that, and says which to park.

Each visit is credited to all patterns of its URL. A visit with nothing new adds to their waste, and a gain clears it.
How much it adds depends on how likely its like are to be worthless or endless.
"""

from math import log2

from ajaxspider.site.addresses import Address, Lead, address_of
from ajaxspider.site.filters import ARRANGING, PAGING, Filters
from ajaxspider.site.memory import Site
from ajaxspider.site.novelty import Verdict

# The waste that a pattern is allowed in a row.
PATIENCE = 600
PATIENCE_PER_GAIN = 300
MOST_PATIENCE = 1500

# The waste of one visit.
COPY = 100  # a sorted list or a print view: 6 to 15 are enough
KNOWN_AGAIN = 50  # known text, found on a page of known text: 12 to 30
KNOWN = 20  # a page of its own, though a list had its text: 30 to 75
ONWARD = 15  # the next of a series, or found on a page with nothing new: 40 to 100
LISTED = 3  # an empty page that a fruitful one listed, as in a sparse archive: 200 to 500

WORST_RANK = 4

ALL_VIEWS = "/**?…"  # the pattern of all sorted and filtered views
ALIASES = "/** (aliases)"  # that of visited pages under another spelling, or with another return address


class Patterns:
    """The yield of one site's patterns in this run, shared by all workers."""

    def __init__(self, site: Site) -> None:
        self._gains = site.table("pattern gains", per_run=True)
        self._misses = site.table("pattern misses", per_run=True)
        self._waste = site.table("pattern waste", per_run=True)
        self._slight = site.table("pattern slight gains", per_run=True)
        self._parked = site.table("pattern parked", per_run=True)
        self._barren = site.table("barren patterns")  # as the last run that tried them left them
        self._visited = site.visited
        self._filters = Filters(site, self._gains, self._misses)

    def learn(self, lead: Lead, verdict: Verdict, has_other_canonical: bool = False) -> list[str]:
        """Returns the patterns whose parked URLs deserve a visit after all."""
        address = address_of(lead.url)
        if self._is_alias(lead):
            return self._gained([ALIASES]) if verdict.kind == "new" else self._missed([ALIASES], COPY)
        self._visited[lead.target] = hash(lead.url)
        self._filters.note_choices(address)
        # A label is new only once, and pages that differ by one line are so each time.
        may_be_label = verdict.is_slight and address.names and not self.is_spent(lead)  # a sample has no second chance
        if may_be_label and self._slight.add(f"{address.siblings}?{address.names}") == 1:
            return []
        if _as_view(lead):
            self._filters.note_figures(lead, verdict.kind == "new")
        if verdict.is_gain and verdict.kind != "new":  # too little to speak for other pages than its like
            return self._gained(_patterns_of(address, folders=False))
        if verdict.is_gain:
            # A list of bare links earns its place by the pages that it leads to.
            referrers = _patterns_of(address_of(lead.referrer)) if lead.is_from_barren else []
            return self._gained([*_patterns_of(address), *_as_view(lead), *referrers])
        waste = _waste_of(lead, verdict) * (2 if lead.is_nofollow or has_other_canonical else 1)
        return self._missed([*_patterns_of(address), *_as_view(lead)], waste)

    def rank(self, lead: Lead) -> int:
        """0 for the links to follow first. Plain URLs go before their variants, which then prove to be repeats."""
        address = address_of(lead.url)
        rank = min(len(address.names), 3) + lead.is_nofollow + lead.is_from_barren
        if self._filters.has_untried_choice(lead):
            return rank
        own = [address.pattern] if self._gains.count(address.pattern) else _patterns_of(address, folders=False)
        return rank + max(map(self._rank_of, own))

    def parks(self, lead: Lead) -> str | None:
        """The pattern for whose sake the link is to be parked. Ever fewer of a pattern's links go on as samples."""
        has_try = not self._is_alias(lead) and self._filters.begin_try(lead)
        if has_try or not (pattern := self._spent_pattern(lead)):
            return None
        self._barren.set(pattern, not self._gains.count(pattern))
        number = self._parked.add(pattern)
        return None if _is_sample(number) else pattern

    def is_spent(self, lead: Lead) -> bool:
        """Whether the link would be parked, but for a sample."""
        has_try = not self._is_alias(lead) and self._filters.has_untried_choice(lead)
        return not has_try and self._spent_pattern(lead) is not None

    def _spent_pattern(self, lead: Lead) -> str | None:
        address = address_of(lead.url)
        if self._is_alias(lead):
            return ALIASES if self._is_spent(ALIASES) else None
        views = [] if self._filters.has_untried_filter(lead) else _as_view(lead)
        spent = list(filter(self._is_spent, (*_patterns_of(address, lead.is_from_barren), *views)))
        if self._gains.count(address.pattern) and address.pattern not in spent:
            # Only one of its values can speak against it, such as action=edit beside action=view.
            values = tuple(f"?{name}={value}" for name, value in address.choices if not value.isdecimal())
            spent = [pattern for pattern in spent if pattern.endswith(values) and not self._gains.count(pattern)]
        elif address.names and not address.format:
            # A parameter that is fruitful on other paths is judged on this one alone.
            spent = [it for it in spent if it.startswith((f"{address.shape}?", "/**?")) or not self._gains.count(it)]
        # Always the same one, so that its samples grow rare.
        return max(spent, key=self._parked.count, default=None)

    def _is_alias(self, lead: Lead) -> bool:
        """The very same URL may be asked for again, and is no alias."""
        return self._visited.get(lead.target, hash(lead.url)) != hash(lead.url)

    def _missed(self, patterns: list[str], waste: int) -> list[str]:
        for pattern in patterns:
            self._misses.add(pattern)
            self._waste.add(pattern, waste)
        return []

    def _gained(self, patterns: list[str]) -> list[str]:
        revived = []
        for pattern in patterns:
            self._gains.add(pattern)
            if waste := self._waste.count(pattern):
                self._waste.add(pattern, -waste)
            if self._barren.get(pattern):
                self._barren.set(pattern, False)
            if parked := self._parked.count(pattern):
                self._parked.add(pattern, -parked)
                revived.append(pattern)
        return revived

    def _is_spent(self, pattern: str) -> bool:
        waste = self._waste.count(pattern)
        return waste >= PATIENCE and waste >= min(
            MOST_PATIENCE, PATIENCE + PATIENCE_PER_GAIN * self._gains.count(pattern)
        )

    def _rank_of(self, pattern: str) -> int:
        gains, misses = self._gains.count(pattern), self._misses.count(pattern)
        misses += 3 * bool(self._barren.get(pattern))
        return min(WORST_RANK, int(log2((gains + misses + 2) / (gains + 2))))


def _is_sample(number: int) -> bool:
    """The 4th, 16th, 64th and so on."""
    return number >= 4 and number.bit_count() == 1 and number.bit_length() % 2 == 1


def _patterns_of(address: Address, folders: bool = True) -> list[str]:
    """What one parameter or value wastes is not held against the path, nor the other way round."""
    if address.format:
        return [address.pattern, f"/**{address.format}"]
    if not address.names:
        return address.shapes + (address.folders if folders else [])
    found = [address.pattern, *(f"/**?…{name}=*" for name in address.names if ARRANGING.search(name))]
    for shape in address.shapes:
        found += [f"{shape}?…{name}=*" for name in address.names]
        found += [f"{shape}?{name}={value}" for name, value in address.choices]
    return found


def _as_view(lead: Lead) -> list[str]:
    """Filters combine without end, and each combination is a pattern of its own. So they are also judged together."""
    address, referrer = address_of(lead.url), address_of(lead.referrer)
    if not address.is_view(referrer):
        return []
    changed = (name for name, value in address.parameters if (name, value) not in referrer.parameters)
    return [] if any(map(PAGING.search, changed)) else [ALL_VIEWS]


def _waste_of(lead: Lead, verdict: Verdict) -> int:
    address, referrer = address_of(lead.url), address_of(lead.referrer)
    if address.format:
        return COPY
    if address.continues(referrer):
        return ONWARD
    if address.path == referrer.path and len(address.names) > 1:
        return COPY  # one more combination of a list's filters
    if verdict.kind in ("empty", "numbered"):
        return ONWARD if lead.is_from_barren else LISTED if verdict.kind == "empty" else 0
    return COPY if verdict.kind == "copy" or verdict.is_variant else KNOWN_AGAIN if lead.is_from_barren else KNOWN
