"""Endless spaces of URLs end by themselves, and sparse ones survive. The sites here are functions."""

import calendar
import random
from collections import defaultdict
from urllib.parse import parse_qsl, quote, urlencode, urljoin, urlsplit

import pytest

from ajaxspider.site.addresses import FollowedLink
from ajaxspider.site.memory import Site
from ajaxspider.site.patterns import Patterns

ROOT = "http://a.test/"
MENU = ["Home About", "© Somebody"]


def word(*seed):
    return "".join(random.Random(repr(seed)).choices("abcdefghijklmnopqrstuvwxyz", k=10))


class Crawl:
    """Follows links as the frontier and the parking middleware do. ``answer`` gives a URL's lines and links."""

    def __init__(self, answer):
        self.site = Site()
        self.visited, self.lines, self.parked = [], set(), defaultdict(list)
        self.site.seen.note_second_visit(["Served in 1ms"], ["Served in 2ms"])
        patterns, queue, seen = Patterns(self.site), [FollowedLink(ROOT)], {ROOT}
        while queue:
            assert len(self.visited) < 1000, "it does not end"
            queue.remove(link := min(queue[:200], key=patterns.rank))
            if pattern := patterns.parks(link):
                self.parked[pattern].append(link)
                continue
            parts = urlsplit(link.url)
            lines, links = answer(parts.path, dict(parse_qsl(parts.query)))
            lines = [*MENU, *lines, f"Served in {len(self.visited)}ms"]
            news = self.site.seen.add(link, link.url, lines)
            self.visited.append(link.url)
            self.lines.update(lines)
            for revived in patterns.learn(link, news):
                queue += self.parked.pop(revived, [])
            for url in (urljoin(link.url, href) for href in links):
                if url not in seen:
                    seen.add(url)
                    queue.append(link.onward(url, news.has_wording, news.is_known_path))

    def made(self, part):
        return sum(part in url for url in self.visited)


def posts(count, more=lambda number: []):
    """An index of posts with names of their own, each with further links."""

    def answer(path, query):
        if path == "/":
            return ["Posts"], [f"/post/{word('name', number)}" for number in range(count)]
        name = next(part for part in path.split("/") if len(part) == 10)
        return [word(name), word(name, 2)], more(name)

    return answer


def test_filters_and_sorting_end_and_every_row_is_found():
    rows = [(word(number), ("red", "blue", "green")[number % 3], number > 44) for number in range(60)]
    choices = {"colour": ("red", "blue", "green"), "reihe": "abcde", "sort": "vwxyz", "size": ("s", "m", "l")}

    def answer(path, query):
        found = [row for row in rows if row[1] == query.get("colour", row[1]) and row[2] == ("closed" in query)]
        random.Random(query.get("reihe", "") + query.get("sort", "")).shuffle(found)
        page = int(query.get("page", 1))
        same = {name: value for name, value in query.items() if name != "page"}
        changes = [{name: value} for name, values in choices.items() for value in values] + [{"closed": "yes"}]
        changes += [{"page": page + 1}] * (page * 10 < len(found))
        shown = [" | ".join(row[:2]) for row in found[page * 10 - 10 : page * 10]]
        heading = f"{len(found)} rows where {' and '.join(same.values())}"
        return [heading, *shown], ["/?" + urlencode(sorted((same | change).items())) for change in changes]

    crawl = Crawl(answer)
    assert {f"{text} | {colour}" for text, colour, _ in rows} <= crawl.lines
    assert len(crawl.visited) < 250  # of over 2,000


def test_a_lists_filters_get_one_try_however_many_pages_link_to_its_views():
    def answer(path, query):
        if path == "/":
            return ["Home"], ["/list", *(f"/post/{word(number)}" for number in range(10))]
        if path != "/list":
            return [word(path)], [f"/list?tag={path[-10:]}"]
        return ["List", "No rows"], ["/list?" + urlencode(query | {word(it): word(*query.values())}) for it in range(5)]

    assert (
        Crawl(answer).made("/list") < 1 + 10 + 5 + 25
    )  # the list, its tags, its filters, and not 50 for the tags' own


@pytest.mark.parametrize("address", ["/calendar/{}/{}", "/calendar?y={}&m={}"])
def test_a_calendar_ends_and_its_sparse_events_are_found(address):
    events = {(2020, 5), (2021, 9), (2018, 12)}

    def answer(path, query):
        if path == "/":
            return [], [address.format(2020, 6)]
        year, month = map(int, (query["y"], query["m"]) if query else path.split("/")[2:])
        weeks = [" | ".join(str(day or "") for day in week) for week in calendar.monthcalendar(year, month)]
        around = [divmod(year * 12 + month - 1 + step, 12) for step in (-1, 1)]
        lines = [f"{calendar.month_name[month]} {year}", *weeks, *[word(year, month)] * ((year, month) in events)]
        return lines, [address.format(year, index + 1) for year, index in around]

    crawl = Crawl(answer)
    assert {word(*event) for event in events} <= crawl.lines
    assert len(crawl.visited) < 180


@pytest.mark.parametrize("link", ["/post/{}?view=paper", "/post/{}/paper", "/paper/{}", "/post/{}/paper.csv?rows=all"])
def test_print_views_are_parked(link):
    crawl = Crawl(posts(100, lambda name: [link.format(name)]))
    assert crawl.made("paper") < 20
    assert len(crawl.visited) - crawl.made("paper") == 101


def test_nested_return_addresses_end():
    def answer(path, query):
        if path in ("/enter", "/join"):
            back = quote(f"{path}?{urlencode(query)}", safe="")
            return [f"Please {path}"], [f"/enter?back={back}", f"/join?back={back}"]
        lines, links = posts(50)(path, query)
        return lines, [*links, f"/enter?back={quote(path, safe='')}"]

    assert Crawl(answer).made("back=") < 40


@pytest.mark.parametrize("back", ["/?{}", "{}"])
def test_a_page_is_not_read_again_for_each_list_that_it_can_return_to(back):
    def answer(path, query):
        if path != "/":
            return [word(query["id"]), word(query["id"], 2)], []
        order = random.Random(query.get("sort")).sample(range(60), 30)
        way = quote(back.format(urlencode(query)), safe="")
        links = [f"/note?id={number}&from={way}" for number in order]
        return [word("title", number) for number in order], links + [f"/?sort={name}" for name in "abcde"]

    crawl = Crawl(answer)
    notes = {urlsplit(url).query.partition("&")[0] for url in crawl.visited if "/note" in url}
    assert len(notes) == len({line for line in crawl.lines if line in {word("title", n) for n in range(60)}})
    assert crawl.made("/note") < len(notes) + 15  # of 180


def test_other_spellings_of_visited_pages_are_parked():
    crawl = Crawl(posts(40, lambda name: [f"/post/{name}/", f"/post/{name}?q="]))
    assert len(crawl.visited) < 41 + 15  # of 121


def test_relative_links_that_grow_end():
    crawl = Crawl(lambda path, query: (["The same for every address"], ["news/", "help/", "shop/"]))
    assert len(crawl.visited) < 80


def test_a_sparse_archive_survives():
    full = {70, 71, 150, 290}

    def answer(path, query):
        if not query:
            return ["Archive"], [f"/issue?number={number}" for number in range(300)]
        return [word(query["number"]) if int(query["number"]) in full else "Nothing was published"], []

    crawl = Crawl(answer)
    assert (len(crawl.visited), crawl.parked) == (301, {})


def test_a_pager_with_empty_stretches_survives():
    def answer(path, query):
        page = int(query.get("page", 0))
        numbers = " ".join(map(str, range(page, page + 5)))
        return [word(page) if page % 50 < 3 else "No entries", numbers], [f"/list?page={page + 1}"] * (page < 152)

    assert len(Crawl(answer).visited) == 153


@pytest.mark.parametrize("line", [word, "Population: {}".format, "Sunrise at 6:{:02}".format])
def test_pages_that_differ_by_one_line_survive(line):
    def answer(path, query):
        if not query:
            return ["Towns"], [f"/town?name={word(number)}" for number in range(400)]
        return ["A town", "Its facts", line(random.Random(query["name"]).randrange(10**5))], []

    assert len(Crawl(answer).visited) == 401


def test_a_sample_that_brings_content_brings_back_its_patterns_links():
    def answer(path, query):
        lines, links = posts(60, lambda name: [f"/post/{name}?comments=all"])(path, query)
        is_late = query and path.removeprefix("/post/") not in {word("name", number) for number in range(8)}
        return [*lines, *[word(path, "comment")] * bool(is_late)], links

    crawl = Crawl(answer)
    assert (crawl.made("comments"), crawl.parked) == (60, {})


def test_a_label_that_one_view_adds_does_not_revive_the_others():
    def answer(path, query):
        lines, links = posts(100, lambda name: [f"/post/{name}?layout=wide"])(path, query)
        return [*lines, *["Back to the narrow layout"] * bool(query)], links

    assert Crawl(answer).made("layout") <= 15


def test_each_list_gets_its_own_filters_tried():
    lists = ["/bugs", "/plans", "/ideas/new", "/ideas/old/all", "/a/b/c/d", "/a/b/c/d/e"]

    def answer(path, query):
        if path == "/":
            return ["Lists"], lists
        hidden = [word(path, "closed"), word(path, "shut")] if query.get("state") == "closed" else []
        filters = [f"{path}?state=open&label={number}" for number in range(10)] + [f"{path}?state=closed"]
        return [word(path), word(path, 2), *hidden], filters

    crawl = Crawl(answer)
    assert {word(path, "closed") for path in lists} <= crawl.lines


def test_a_filter_with_a_value_for_each_row_ends_and_one_that_chooses_among_a_few_figures_does_not():
    names = [word(number) for number in range(90)]

    def answer(path, query):
        if path == "/":
            return [], ["/list", "/towns"]
        links = [f"{path}?name={name}" for name in names]
        if path == "/list":
            return [f"Rows with {query['name']}", query["name"]] if query else names, links
        return ["Towns", f"Schools: {random.Random(query.get('name', '')).randrange(3)}"], links

    crawl = Crawl(answer)
    assert crawl.made("/list?") < 50
    assert crawl.made("/towns?") == 90


def test_plain_and_fruitful_links_go_first():
    crawl = Crawl(posts(30, lambda name: [f"/post/{name}/paper"]))
    rank = Patterns(crawl.site).rank
    new = f"{ROOT}post/{word('new')}"
    assert rank(FollowedLink(new, ROOT)) < rank(FollowedLink(f"{new}/paper", new))
    assert rank(FollowedLink(f"{ROOT}other")) < rank(FollowedLink(f"{ROOT}other", is_nofollow=True))
    assert rank(FollowedLink(f"{ROOT}other")) < rank(FollowedLink(f"{ROOT}other?sort=new"))


def test_filters_that_combine_end_though_now_and_then_one_has_a_new_count():
    def answer(path, query):
        is_rare = len(query) > 1 and random.Random(repr(sorted(query.items()))).random() < 0.25
        lines = ["Birds", *([f"Sightings: {int(word(query), 36)}"] if is_rare else [])]
        return lines, [
            f"/?{urlencode(sorted({**query, name: value}.items()))}" for name in "abcdefgh" for value in "xyz"
        ]

    assert len(Crawl(answer).visited) < 200


def test_two_filters_whose_pairs_all_have_their_own_figures_are_all_visited():
    def answer(path, query):
        links = [f"/?{urlencode(sorted({**query, name: word(n)}.items()))}" for name in "ab" for n in range(12)]
        return ["Harvest", f"Tons: {int(word(query), 36)}"], links

    assert len(Crawl(answer).visited) == 13 * 13
