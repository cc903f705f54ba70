"""Applications with long lists, as the tests and benchmarks/long_lists.py crawl them."""

from tests.support.server import page

TABLE = """
let at = 0;
async function turn(to) {
  const {rows, total} = await (await fetch(`/api/members?page=${to}`)).json();
  const last = Math.ceil(total / 20);
  const near = [...new Set([1, to - 2, to - 1, to, to + 1, to + 2, last])].filter(n => n > 0 && n <= last);
  at = to;
  members.innerHTML = rows.map(row => `<tr><td>${row.name}<td>${row.town}DETAILS`).join("");
  pager.innerHTML = `<button ${to > 1 ? "" : "disabled"} onclick=turn(at-1)>Previous</button>`
    + `<ul>${near.map(n => `<li onclick=turn(${n})>${n}</li>`).join("")}</ul>`
    + `<button ${to < last ? "" : "disabled"} onclick=turn(at+1)>Next</button>`;
}
async function show(id) {
  pane.textContent = (await (await fetch(`/api/member?id=${id}`)).json()).about;
}
turn(1)"""
SHOP = """
const address = () => HASH ? location.hash.slice(1) : location.pathname;
const go = path => { history.pushState({}, "", HASH ? `#${path}` : path); draw() };
async function draw() {
  const [, kind, id] = address().split("/");
  if (id) return app.innerHTML = `<p>${(await (await fetch(`/api/${kind}?id=${id}`)).json()).about}</p>`;
  app.innerHTML = "<div id=list></div><div id=end style=height:9px></div>";
  let number = 0, isBusy = false;
  const observer = new IntersectionObserver(async ([entry]) => {
    if (!entry.isIntersecting || isBusy) return;
    isBusy = true;
    const {rows, total} = await (await fetch(`/api/products?page=${++number}`)).json();
    for (const row of rows) {
      const card = list.appendChild(document.createElement("div"));
      card.className = "card";
      card.style.height = "150px";
      card.innerHTML = `<h3>${row.name}</h3><p>${row.price} EUR</p>`;
      card.onclick = () => go(`/${row.type == 2 ? "kit" : "product"}/${row.id}`);
    }
    isBusy = false;
    if (list.children.length >= total) observer.disconnect();
  });
  observer.observe(end);
}
draw()"""


def mark(prefix, number):
    return prefix + "".join("bcdfghjklm"[int(digit)] for digit in f"{number:05}")


def _part(rows, seen, size):
    return {"rows": rows[size * (int(seen.query["page"]) - 1) :][:size], "total": len(rows)}


class Table:
    """Twenty rows a page, with page numbers and "Next". With ``details``, each row has a button that fills a pane."""

    def __init__(self, server, rows, details=False):
        members = [{"id": n, "name": f"{mark('member', n)} Ltd", "town": f"Town {n % 37}"} for n in range(rows)]
        self.marks = [mark(prefix, n) for n in range(rows) for prefix in ("member", "about")[: 1 + details]]
        self.needs = 1 + -(-rows // 20) + rows * details  # the requests of a reader
        button = "<td><button onclick=show(${row.id})>Details</button>" if details else ""
        body = "<table><tbody id=members></table><div id=pager></div><p id=pane></p>"
        server["/"] = page(body, TABLE.replace("DETAILS", button))
        server["/api/members"] = lambda seen: _part(members, seen, 20)
        server["/api/member"] = lambda seen: {"about": f"{mark('about', int(seen.query['id']))} joined long ago"}


class Shop:
    """Ten cards for each scroll. A card has no link: a click routes to its product, or for a few to their kits."""

    def __init__(self, server, products, by_hash=True):
        rows = [
            {"id": 7000 + 3 * n, "name": f"{mark('lamp', n)} lamp", "price": 20 + n % 13, "type": 1 + (n % 45 == 22)}
            for n in range(products)
        ]
        self.marks = [mark(prefix, n) for n in range(products) for prefix in ("lamp", "about")]
        self.needs = 1 + -(-products // 10) + products

        def details(kind):
            about = {it["id"]: f"{mark('about', n)} is of oak" for n, it in enumerate(rows) if it["type"] == kind}
            return lambda seen: {"about": about.get(int(seen.query["id"]), "No such thing")}

        shell = page("<main id=app></main>", SHOP.replace("HASH", str(int(by_hash))))
        server["/"] = server["/product/*"] = server["/kit/*"] = shell
        server["/api/products"] = lambda seen: _part(rows, seen, 10)
        server["/api/product"], server["/api/kit"] = details(1), details(2)
