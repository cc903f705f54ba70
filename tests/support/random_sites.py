"""Seeded sites whose pages differ only in figures, times, order or one attribute, amid views that add nothing."""

import json
import random
from datetime import date, timedelta
from itertools import product
from urllib.parse import urlencode

from tests.support.server import Answer, page


class RandomSite:
    """``facts`` has pairs of an address and a line that its page shows. Every site is finite, so a reference ends."""

    def __init__(self, server, seed, sections, size=1.0):
        self.facts = set()
        self._server, self._dice, self._size = server, random.Random(seed), size
        self._has_clock, self._served = self._dice.random() < 0.5, 0
        starts = [section(self, f"/{self.word()}") for section in sections]
        self._dice.shuffle(starts)
        server["/"] = self.document([self.word()], {start: self.word() for start in starts})

    def word(self):
        return "".join(self._dice.choice("bdfgklmnprstvz") + self._dice.choice("aeiou") for _ in range(4))

    def words(self, count):
        return [self.word() for _ in range(count)]

    def count(self, usual):
        return round(usual * self._size * self._dice.uniform(0.8, 1.2))

    def number(self, most):
        return self._dice.randint(0, most)

    def document(self, lines, links=None):
        self._served += 1
        anchors = "".join(f'<li><a href="{href}">{label}</a>' for href, label in (links or {}).items())
        footer = f"<footer>Made in {self._served * 7 % 997} ms</footer>" * self._has_clock
        return f"<nav><a href=/>Home</a></nav>{''.join(f'<p>{line}</p>' for line in lines)}<ul>{anchors}</ul>{footer}"

    def publish(self, pages):
        """``pages`` has the lines and the links of each address."""
        for address, (lines, _) in pages.items():
            self.facts |= {(address, line) for line in lines}
            self.serve(address.partition("?")[0], lambda seen: self.document(*pages[seen.target]))
        return next(iter(pages))

    def serve(self, path, answer):
        self._server[path] = answer


def times(site, root):
    """A chain of days, which only their clock times tell apart."""
    label, days = site.word(), [f"{root}/{date(2031, 1, 1) + timedelta(n)}" for n in range(site.count(90))]
    lines = ([f"{label} {site.number(23):02}:{site.number(59):02}"] for _ in days)
    onward = [*({day: "Later"} for day in days[1:]), {}]
    return site.publish(dict(zip(days, zip(lines, onward, strict=True), strict=True)))


def scores(site, root):
    """A list names the pages, and each has one of a few scores."""
    spelling = (f"{root}/game/{{}}", f"{root}/game?id={{}}")[site.number(1)]
    titles = {spelling.format(number): site.word() for number in range(site.count(60))}
    games = {address: ([title, f"{site.number(2)} - {site.number(2)}"], {}) for address, title in titles.items()}
    return site.publish({root: ([], titles), **games})


def figures(site, root):
    """Two filters choose among pages of counts."""
    areas, years, labels = site.words(site.count(8)), range(2001, 2007), site.words(2)
    pages = {}
    for area, year in product(areas, years):
        links = {f"{root}?area={it}&year={year}": it for it in areas}
        links |= {f"{root}?area={area}&year={it}": it for it in years}
        pages[f"{root}?area={area}&year={year}"] = [f"{label}: {site.number(900)}" for label in labels], links
    return site.publish(pages)


def order(site, root):
    """Views have the same words in another order, or some rows of another view."""
    towns = site.words(4)
    menu = {f"{root}?way={start}": start for start in towns}
    ways = {f"{root}?way={start}": [f"{start} | {end} | 09:00" for end in towns if end != start] for start in towns}
    ways[f"{root}?way=some"], menu[f"{root}?way=some"] = [rows[0] for rows in ways.values()], "Some"
    return site.publish({address: (rows, menu) for address, rows in ways.items()})


def calendar(site, root):
    """A few months have an event, and years of empty ones follow."""
    months = [f"{root}?y={2031 + n // 12}&m={n % 12 + 1}" for n in range(site.count(160))]
    events = {site.number(20): site.word() for _ in range(3)}
    site.facts |= {(months[number], event) for number, event in events.items()}

    def answer(seen):
        number = (int(seen.query["y"]) - 2031) * 12 + int(seen.query["m"]) - 1
        return site.document([events.get(number, "Nothing planned")], dict.fromkeys(months[number + 1 :][:1], "Later"))

    site.serve(root, answer)
    return months[0]


def facets(site, root):
    """A list that sorts and filters in every combination. One filter alone leads to some rows."""
    choices = {name: site.words(3) for name in site.words(3)} | {"state": ["closed"]}
    rows = [(site.word(), {name: values[site.number(2) % len(values)] for name, values in choices.items()})]
    rows += [(site.word(), {it: choices[it][site.number(2)] for it in list(choices)[:3]}) for _ in range(12)]
    site.facts |= {(root, text) for text, _ in rows[1:]} | {(f"{root}?state=closed", rows[0][0])}

    def answer(seen):
        found = [
            text
            for text, has in rows
            if seen.query.items() <= has.items() and has.get("state") == seen.query.get("state")
        ]
        steps = ({name: value} for name, values in choices.items() for value in values)
        links = {f"{root}?{urlencode(sorted((seen.query | step).items()))}": "Filter" for step in steps}
        return site.document([f"{len(found)} found", *found], links)

    site.serve(root, answer)
    return root


def statuses(site, root):
    """A script words one attribute, and says nothing for its usual value."""
    notice, items = site.word(), [f"{root}/{number}" for number in range(site.count(14))]
    rare = items[-1 - site.number(3)]
    site.facts.add((rare, notice))
    site.serve(f"{root}.js", Answer(f"if (note.dataset.state != 'usual') note.append('{notice}')", "text/javascript"))
    for item in items:
        note = f"<p id=note data-state={'rare' if item == rare else 'usual'}></p><script src={root}.js></script>"
        site.serve(item, site.document([site.word()]) + note)
    site.serve(root, site.document([], dict.fromkeys(items, "Item")))
    return root


def guides(site, root):
    """The same button shows another text, by one attribute."""
    texts = dict(zip("ab", site.words(2), strict=True))
    script = (
        f"document.querySelector('button').onclick = it => out.innerText = {json.dumps(texts)}[it.target.dataset.kind]"
    )
    kinds = {f"{root}/{number}": kind for number, kind in enumerate("a" * site.count(6) + "b")}
    for item, kind in kinds.items():
        site.facts.add((item, texts[kind]))
        site.serve(item, page(f"<p>{site.word()}</p><button data-kind={kind}>Guide</button><div id=out></div>", script))
    site.serve(root, site.document([], dict.fromkeys(kinds, "Item")))
    return root


SERVED = (times, scores, figures, order, calendar, facets)
SCRIPTED = (statuses, guides)
