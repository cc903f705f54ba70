"""Makes an item of each page that has a subject of its own, by laying the pages of each template over each other."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from ajaxspider.records.addresses import address_shape, ids_in, is_profile, is_under, page_key
from ajaxspider.records.clusters import Clusters
from ajaxspider.records.markup import letters, width
from ajaxspider.records.naming import Field
from ajaxspider.records.objects import ID
from ajaxspider.records.pages import Reading
from ajaxspider.records.record import digest
from ajaxspider.records.spool import Shelf, Spool
from ajaxspider.records.template import MAX_FIELDS, TO_SIBLING, Template
from ajaxspider.records.things import Source, Thing
from ajaxspider.records.views import Views

SAMPLE = 80  # pages that are laid over each other
LEAST_LIKENESS = 0.5
LEAST_TEXT = 70  # in letters; a title and one shorter line are a message, such as that a basket is empty


@dataclass(slots=True)
class _Candidate:
    thing: Thing
    is_subject: bool  # by its own page. One that a list leads to is a thing in any case.
    fields: dict[str, Field] | None  # of a page with no other to compare


class Items:
    """The subjects of all the pages of all sites."""

    def __init__(self, spool: Spool, views: Views) -> None:
        self._spool = spool
        self._views = views
        self._groups: list[tuple[Source, Shelf[_Candidate]]] = []
        self._labels: Shelf[tuple[set[str], bool]] = spool.shelf()  # and whether the page has a subject
        self._titles: Shelf[str] = spool.shelf()
        self._by_name: Shelf[str] = spool.shelf()  # addresses, by title and by id

    def read_site(self, host: str, readings: Shelf[Reading]) -> None:
        furniture = _furniture(readings)
        clusters: Clusters[Shelf[Reading]] = Clusters(self._spool.shelf, LEAST_LIKENESS)
        for reading in readings:
            visit = reading.visit
            # A thing's other addresses would count as other things that have the same values.
            if page_key(self._views.home(visit.url)) == page_key(visit.url):
                features = _features(reading, furniture)
                clusters.of(features, address_shape(visit.url)).put(_key(reading), reading)
        lone = Source("item", host, self._spool.shelf(), is_mixed=True), self._spool.shelf()
        for pages in clusters.all:
            samples = {_key(it): it for it in pages.sample(SAMPLE)}
            if len(samples) > 1:
                _note_siblings(samples, pages)
                template = Template([it.outline for it in samples.values()], is_page=True)
                self._groups.append((Source("item", host, self._spool.shelf(), template.fields), self._spool.shelf()))
                offers = Counter(url for it in samples.values() for url in it.visit.files)
                shared = {url for url, count in offers.items() if count > max(2, 0.8 * len(samples))}
                self._read(pages, template, *self._groups[-1], shared)
            else:
                [reading] = samples.values()
                reading.outline[:] = [it for it in reading.outline if it.span or (it.kind, it.text) not in furniture]
                self._read([reading], Template([reading.outline], is_page=True), *lone, set())
        self._groups.append(lone)

    def labels_on(self, url: str) -> set[str]:
        """Those of the fields of the page's subject."""
        return (self._labels.get(page_key(self._views.home(url))) or (set(), False))[0]

    def is_subject(self, url: str) -> bool:
        return (self._labels.get(page_key(self._views.home(url))) or (set(), False))[1]

    def page_of(self, title: str, own_id: str) -> str | None:
        """The address of the one page with this title, for a row that opens it by a script."""
        for key in (f"{letters(title)} {own_id}", letters(title)):
            if len(urls := set(map(self.owner, self._by_name.all(key, limit=8)))) == 1:
                return urls.pop()
        return None

    def owner(self, url: str) -> str:
        """The page of the thing that this page tells more of, as /goods/7/reviews does of /goods/7. Else itself."""
        others = self._by_name.all(title, limit=20) if (title := self._titles.get(page_key(url))) else []
        # A front page may have the title of its first thing.
        owners = [it for it in others if is_under(url, it) and not is_under(it, url) and ids_in(it)]
        return min(owners, key=len, default=url)

    def sources(self, listed: Shelf[None]) -> Iterator[Source]:
        """``listed`` has the keys of the pages that are the own pages of rows."""
        made: Shelf[None] = self._spool.shelf()
        for source, candidates in sorted(self._groups, key=lambda it: -len(it[0].fields)):
            sample = list(candidates.sample(SAMPLE))
            votes = sum(it.is_subject or page_key(it.thing.url) in listed for it in sample)
            for visits in candidates.groups():
                # A visit that failed half-way has an error message in the place of most fields.
                most = max(len(it.thing.cells) for it in visits)
                candidate = next(it for it in reversed(visits) if 2 * len(it.thing.cells) > most)
                if candidate.thing.id in made:
                    continue
                is_subject = candidate.is_subject if source.is_mixed else 2 * votes > len(sample)
                if is_subject or page_key(candidate.thing.url) in listed:
                    owner = self.owner(candidate.thing.url)
                    candidate.thing.link = owner if owner != candidate.thing.url else ""
                    source.add(candidate.thing)
                    made.put(candidate.thing.id, None)
                    room = max(0, MAX_FIELDS - len(source.fields))
                    source.fields = dict(islice((candidate.fields or {}).items(), room)) | source.fields
            if source.things.size:
                yield source

    def _read(
        self, readings: Iterable[Reading], template: Template, source: Source, out: Shelf[_Candidate], shared: set[str]
    ) -> None:
        """``shared`` are the files that the template offers on every page."""
        for reading in readings:
            visit, (cells, has_more) = reading.visit, template.read(reading.outline)
            source.language = source.language or visit.language
            if not cells:
                continue
            labels = template.labels_in(reading.outline) if any(it.may_be_labels for it in reading.listings) else set()
            files = [url for url in visit.files if url not in shared]
            thing = Thing(digest("item", _key(reading)), visit.url, visit.time, cells, visit.search, files=files)
            thing.has_more = has_more
            fields = {name: it for name, it in template.fields.items() if name in cells or f"{name}_url" in cells}
            is_subject = _is_subject(reading, thing, fields, labels, template.size)
            self._labels.put(page_key(visit.url), (labels, is_subject))
            out.put(thing.id, _Candidate(thing, is_subject, fields if source.is_mixed else None))
            if title := next((cells[name].text for name in cells if _means(fields, name, "title")), None):
                self._titles.put(page_key(visit.url), letters(title))
                ids = ids_in(visit.url) | ({cells[ID].text} if ID in cells else set())
                for key in (letters(title), *(f"{letters(title)} {it}" for it in ids)):
                    self._by_name.put(key, visit.url)


def _means(fields: dict[str, Field], name: str, meaning: str) -> bool:
    return name in fields and fields[name].meaning == meaning


def _key(reading: Reading) -> str:
    search = reading.visit.search
    return page_key(reading.visit.url) + (str(sorted(search.items())) if search else "")


def _note_siblings(samples: dict[str, Reading], pages: Shelf[Reading]) -> None:
    for key, reading in samples.items():
        for leaf in reading.outline:
            if leaf.link and (target := page_key(leaf.link)) != key and target in pages:
                leaf.hints += f"/{TO_SIBLING}"


def _furniture(readings: Shelf[Reading]) -> set[tuple[str, str]]:
    """The texts that most of a site's pages have in one place."""
    counts: Counter[tuple[str, str]] = Counter()
    pages = set()
    for reading in readings.sample(SAMPLE):
        if (content := digest([leaf.text for leaf in reading.outline])) not in pages:
            pages.add(content)
            counts.update({(leaf.kind, leaf.text) for leaf in reading.outline if leaf.text and leaf.role != "declared"})
    return {place for place, count in counts.items() if count > max(1, len(pages) / 2)}


def _features(reading: Reading, furniture: set[tuple[str, str]]) -> frozenset[str]:
    """Its posts and lists count little, since one page of a template has comments and the next has none."""
    own = (leaf for leaf in reading.outline if leaf.within not in ("prose", "sidebar"))
    kinds = frozenset(leaf.kind for leaf in own if leaf.text and (leaf.kind, leaf.text) not in furniture)
    longest = max(reading.listings, key=lambda it: len(it.rows), default=None)
    return kinds | {longest.shape if longest else ""}


def _is_subject(reading: Reading, thing: Thing, fields: dict[str, Field], labels: set[str], pages: int) -> bool:
    """A page that is mostly a list has no subject, whatever its heading says."""
    meanings = {it.meaning for it in fields.values()}
    texts = [cell.text for name, cell in thing.cells.items() if not name.endswith("_url")]
    if any(leaf.role == "declared" and leaf.key in ("price", "sku") for leaf in reading.outline):
        return True
    is_thread = reading.posts and "title" in meanings and pages > 1 and not is_profile(thing.url)
    if {"title", "price"} <= meanings or is_thread:
        return True
    rows = [row for it in reading.listings if not it.is_sheet_of(labels) for row in it.rows]
    listed = sum(width(text) for row in rows for text in row.texts)
    has_facts = sum(bool(it.label) for it in fields.values()) > 2
    has_facts |= any(it.is_sheet_of(labels) for it in reading.listings)
    size = sum(map(width, texts))
    says_enough = len(texts) > 2 or (len(texts) > 1 and (has_facts or size > LEAST_TEXT))
    return says_enough and size * (5 if has_facts else 1) > listed
