"""The invented shop of the README's picture. `python -m tests.docs.bookshop` crawls it and draws the picture again."""

import re
import shlex
import tempfile
from datetime import datetime
from html import escape
from itertools import accumulate
from pathlib import Path

from openpyxl import load_workbook

from tests.support.running import ROOT, Project
from tests.support.server import Server, page

PICTURE = ROOT / "docs/workbook.svg"
FIELDS = ("title", "author", "price", "published", "pages")
BOOKS = [
    dict(zip(FIELDS, book, strict=True), id=number)
    for number, book in enumerate(
        [
            ("Moby-Dick", "Herman Melville", 12.5, "3 March 2024", 720),
            ("Middlemarch", "George Eliot", 14, "18 June 2023", 880),
            ("Frankenstein", "Mary Shelley", 7.95, "31 October 2025", 280),
            ("Persuasion", "Jane Austen", 6.5, "14 February 2024", 256),
            ("Kidnapped", "Robert Louis Stevenson", 8.25, "9 May 2022", 288),
            ("Jane Eyre", "Charlotte Brontë", 9.9, "21 April 2025", 592),
            ("Dracula", "Bram Stoker", 8.75, "26 May 2023", 454),
            ("Walden", "Henry David Thoreau", 10.2, "4 July 2024", 352),
            ("Bleak House", "Charles Dickens", 13.4, "7 February 2022", 1036),
        ],
        start=101,
    )
]
REVIEWS = ("It arrived well packed, and I read {} in a week.", "The type is small, but {} has good notes.")
PER_PAGE = 3
MENU = "<nav><a href=/>The bookshop</a></nav>"
CATALOGUE = """let at = 0;
(next.onclick = async () => {
  const {rows, total} = await (await fetch("/api/books?page=" + at++)).json();
  list.innerHTML = rows.map(it => `<li><h3><a href=/books/${it.id}>${it.title}</a></h3>
    <span class=author>${it.author}</span> <span class=price>€${it.price.toFixed(2)}</span>`).join("");
  next.disabled = at * rows.length >= total;
})()"""
ROWS_SHOWN, ROW_HEIGHT, MARGIN = 6, 26, 34


def serve(server):
    def some(seen):
        start = PER_PAGE * int(seen.query["page"])
        rows = [{name: book[name] for name in ("id", "title", "author", "price")} for book in BOOKS]
        return {"rows": rows[start : start + PER_PAGE], "total": len(rows)}

    server["/"] = page(f"{MENU}<h1>Books</h1><ul id=list></ul><button id=next>Next</button>", CATALOGUE)
    server["/api/books"] = some
    for book in BOOKS:
        reviews = "".join(
            f"<li class=review><b class=author>reader_{book['id']}{index}</b> <time>2026-03-1{index} 09:30</time>"
            f"<p>{text.format(book['title'])}</p>"
            for index, text in enumerate(REVIEWS)
        )
        server[f"/books/{book['id']}"] = page(
            f"{MENU}<main><h1>{book['title']}</h1><p class=price>€{book['price']:.2f}</p>"
            f"<dl><dt>Author<dd>{book['author']}<dt>Published<dd>{book['published']}<dt>Pages<dd>{book['pages']}</dl>"
            f"<section class=reviews><h2>Reviews</h2><ul>{reviews}</ul></section></main>"
        )


def sheets_by_the_readme(project, server):
    """Runs the README's first commands on the shop. Each sheet is a list of rows, with the header first."""
    serve(server)
    commands = re.search(r"```sh\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[1]
    for line in commands.replace("https://example.org", server.url).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        run = project.scrapy(*{"scripts/crawl": ["crawl"], ".venv/bin/scrapy": []}[program], *arguments)
        assert run.code == 0, run.log
    return {sheet.title: list(sheet.values) for sheet in load_workbook(project.folder / "site.xlsx")}


def shown(value):
    """As a spreadsheet shows it, but without the test server's host and port."""
    if isinstance(value, datetime):
        return value.date().isoformat()
    return "" if value is None else re.sub(r"^http://[^/]+", "…", str(value))


def drawing(sheets):
    """The first rows of the sheet "books", above the tabs of all sheets."""
    rows = sheets["books"][: ROWS_SHOWN + 1]
    widths = [20 + 8 * max(len(shown(value)) for value in column) for column in zip(*rows, strict=True)]
    edges = list(accumulate(widths, initial=MARGIN))
    width, bottom = edges[-1], ROW_HEIGHT * len(rows)
    parts = [
        f'<rect width="{width}" height="{bottom + 32}" fill="#f1f3f4" stroke="#c4c7cb"/>',
        f'<rect x="{MARGIN}" y="{ROW_HEIGHT}" width="{width - MARGIN}" height="{bottom - ROW_HEIGHT}" fill="#fff"/>',
        *(f'<path d="M{x} 0V{bottom}" stroke="#d5d8dc"/>' for x in edges),
    ]
    for number, row in enumerate(rows, 1):
        y = number * ROW_HEIGHT
        parts.append(f'<path d="M0 {y}H{width}" stroke="#d5d8dc"/>')
        parts.append(f'<text x="13" y="{y - 8}" fill="#70757a">{number}</text>')
        for value, left, right in zip(row, edges, edges[1:], strict=False):
            place = f'x="{left + 8}"' if isinstance(value, str) else f'x="{right - 8}" text-anchor="end"'
            weight = ' font-weight="bold"' * (number == 1)
            parts.append(f'<text {place} y="{y - 8}"{weight}>{escape(shown(value))}</text>')
    for index, name in enumerate(sheets):
        look = ' font-weight="bold" fill="#137333" text-decoration="underline"' * (name == "books")
        parts.append(f'<text x="{MARGIN + 8 + 80 * index}" y="{bottom + 21}"{look}>{escape(name)}</text>')
    size = f'width="{width}" height="{bottom + 32}" viewBox="0 0 {width} {bottom + 32}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="#202124">'
    return "\n".join([opening, *parts, "</svg>\n"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server() as shop:
        PICTURE.write_text(drawing(sheets_by_the_readme(Project(Path(folder)), shop)), "utf-8")
