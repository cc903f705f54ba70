"""The workload of the race and the soak: a shop whose every text has a mark, so that none is lost unseen."""

import time

from tests.support.server import Answer

LATENCY = 0.02
PER_LIST = 100
REVIEWS_PER_PAGE = 8
PROSE = "Made of oak and brass, it arrives flat and takes an hour to put together. 橡木与黄铜制成，一小时即可装好。"
CACHED = {"Cache-Control": "max-age=3600"}
MENU = "".join(f'<li><a href="/">Department {number}</a></li>' for number in range(40))
STYLE = "".join(f".tile-{number} > p {{padding: {number % 7}px}}" for number in range(400))
SCRIPT = """
const product = location.pathname.split("/").pop();
async function show(box, page) {
  const {rows, last} = await (await fetch(`/api/${box.id}/${product}?page=${page}`)).json();
  box.innerHTML = rows.map(row => `<p>${row}</p>`).join("") + (last ? "" : "<button>Next</button>");
  box.querySelector("button")?.addEventListener("click", () => show(box, page + 1));
  box.dataset.shown = page;
}
document.querySelectorAll("section").forEach(box => show(box, 1));
document.documentElement.className = "scripted";
"""


def document(main):
    head = "<!doctype html><meta charset=utf-8><title>Shop</title><link rel=stylesheet href=/shop.css>"
    return f"{head}<nav><ul>{MENU}</ul></nav><main>{main}</main><script src=/shop.js></script>"


class Shop:
    """A product's text is in its page, or with ``api_pages`` in that many pages of an API behind a pager."""

    def __init__(self, server, products, api_pages):
        self.products = products
        self.api_pages = api_pages
        self.products_served = 0
        lists = range(0, products, PER_LIST)
        server["/"] = document("".join(f"<a class=list href=/list/{first}>From {first}</a> " for first in lists))
        server["/list/*"] = self._late(self._list)
        server["/product/*"] = self._late(self._product)
        server["/api/reviews/*"] = self._late(self._reviews)
        server["/shop.js"] = Answer(SCRIPT, "text/javascript", headers=CACHED)
        server["/shop.css"] = Answer(STYLE, "text/css", headers=CACHED)
        server["/photo/*"] = Answer(bytes(30_000), "image/jpeg", headers=CACHED)

    @property
    def marks(self):
        pages = range(1, max(self.api_pages, 1) + 1)
        rows = (row for product in range(self.products) for page in pages for row in self._rows(product, page))
        return [row.split()[0] for row in rows]

    def _late(self, answer):
        def late(seen):
            time.sleep(LATENCY)
            return answer(int(seen.path.rpartition("/")[2]), int(seen.query.get("page", 1)))

        return late

    def _rows(self, product, page):
        return [f"r{product}p{page}n{row} {PROSE}" for row in range(REVIEWS_PER_PAGE)]

    def _list(self, first, page):
        products = range(first, min(first + PER_LIST, self.products))
        return document("".join(f"<a class=product href=/product/{number}>Item {number}</a> " for number in products))

    def _product(self, number, page):
        self.products_served += 1
        served = "".join(f"<p>{row}</p>" for row in self._rows(number, 1))
        reviews = "<section id=reviews></section>" if self.api_pages else served
        return document(f"<h1>Item {number}</h1><img src=/photo/{number}>{reviews}")

    def _reviews(self, number, page):
        return {"rows": self._rows(number, page), "last": page >= self.api_pages}
