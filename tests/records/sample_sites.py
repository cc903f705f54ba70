"""Small sites of common kinds. Each gives its pages by path, and the rows that each of its tables must have."""

import json
from datetime import date, timedelta
from random import Random

from tests.records.finding import SITE
from tests.records.templates import Said, discuz

SITES = {}
LATIN = (
    "amber birch cedar delta ember fjord grove harbor indigo juniper kestrel lagoon meadow nectar opal prairie".split()
)
CHINESE = "春风 秋水 青山 白云 明月 长河 远帆 古道 新村 绿野 金桥 银杏 松林 石门 南湖 北岭".split()


def site(function):
    SITES[function.__name__] = function
    return function


def page(title, body, lang, head=""):
    return f'<html lang="{lang}"><head><title>{title}</title>{head}</head><body>{body}</body></html>'


def words(dice, count):
    return " ".join(dice.choices(LATIN, k=count))


def sentence(dice):
    return words(dice, dice.randint(9, 14)).capitalize() + "."


def hanzi(dice, count):
    return "".join(dice.choices(CHINESE, k=count))


def chinese_sentence(dice):
    return f"{hanzi(dice, 5)}，{hanzi(dice, 6)}。"


def in_pages(things, size):
    return list(enumerate((things[start : start + size] for start in range(0, len(things), size)), 1))


@site
def german_shop():
    """Grids with sales, lazy pictures and cut titles; lists of specifications; other products on every page."""
    dice = Random(1)
    euros = lambda cents: f"{cents / 100:,.2f} €".translate(str.maketrans(",.", ".,"))  # noqa: E731
    goods = [
        {
            "path": f"/produkt/{words(dice, 2).replace(' ', '-')}-{n}",
            "name": f"{words(dice, 2 + n % 4).title()} {n + 10}",
            "cents": dice.choice([dice.randint(500, 9999), dice.randint(100000, 300000)]),
            "was": n % 3 == 0 and dice.randint(400000, 500000),
            "sku": f"0{dice.randint(10000, 99999)}",
            "colour": dice.choice(["Rot", "Blau", "Grün"]),
            "weight": f"{dice.randint(1, 30)},5 kg",
            "text": [sentence(dice) for _ in range(1 + n % 3)],
        }
        for n in range(14)
    ]

    def prices(it):
        now = euros(it["cents"])
        return f"<del>{euros(it['was'])}</del> <ins>{now}</ins>" if it["was"] else f"<span class=amount>{now}</span>"

    def card(it):
        shown = it["name"][:18] + "…" * (len(it["name"]) > 18)
        return f"""<li class="tile {"sale" * bool(it["was"])}"><a href="{it["path"]}">
          {'<span class="badge">Angebot</span>' * bool(it["was"])}
          <img src="/blank.gif" data-src="/bild/{it["sku"]}.jpg">
          <h2 title="{it["name"]}">{shown}</h2></a><p class="preis">{prices(it)}</p>
          <button>In den Warenkorb</button></li>"""

    def frame(title, main):
        menu = "".join(f"<li><a href=/{it}>{it}</a>" for it in ("Start", "Laden", "Kontakt", "Impressum"))
        body = f"""<div id=kopf><h1><a href=/>Kaufhof Nord</a></h1><ul>{menu}</ul><div>Warenkorb: 0,00 €</div></div>
          <div id=inhalt>{main}</div><div id=fuss><p>Telefon: 040 123456</p><p>Versand ab 4,90 €</p></div>"""
        return page(f"{title} – Kaufhof Nord", body, "de")

    pages = {}
    for number, own in in_pages(goods, 6):
        pager = "".join(f"<li><a href='/laden{f'?seite={n}' * (n > 1)}'>{n}</a>" for n in (1, 2, 3))
        main = f"<h2>Laden</h2><p>14 Ergebnisse</p><ul class=raster>{''.join(map(card, own))}</ul><ul>{pager}</ul>"
        pages["/laden" + f"?seite={number}" * (number > 1)] = frame("Laden", main)
    for it in goods:
        others = "".join(map(card, dice.sample([other for other in goods if other is not it], 3)))
        main = f"""<div class=artikel><img src="/bild/{it["sku"]}.jpg"><div class=kurz><h2 class=name>{it["name"]}</h2>
          <p class=preis>{prices(it)}</p><small>inkl. 19 % MwSt.</small></div>
          <div class=beschreibung>{"".join(f"<p>{line}</p>" for line in it["text"])}</div>
          <dl><dt>Artikelnummer</dt><dd>{it["sku"]}</dd><dt>Farbe</dt><dd>{it["colour"]}</dd>
          <dt>Gewicht</dt><dd>{it["weight"]}</dd></dl></div><h3>Ähnliche Artikel</h3><ul class=raster>{others}</ul>"""
        pages[it["path"]] = frame(it["name"], main)
    rows = [
        {
            "url": SITE + it["path"],
            "title": it["name"],
            "price": it["cents"] / 100,
            "price_currency": "€",
            "old_price": it["was"] / 100 or None,
            "image_url": f"{SITE}/bild/{it['sku']}.jpg",
            "Artikelnummer": it["sku"],
            "Farbe": it["colour"],
            "Gewicht": it["weight"],
            "text": "\n".join(it["text"]),
        }
        for it in goods
    ]
    return pages, {"produkt": rows}


@site
def job_board():
    """A table that can be sorted, whose companies are links too. The pages have their facts in one line each."""
    dice = Random(2)
    jobs = [
        {
            "id": 4100 + 7 * n,
            "title": f"{words(dice, 2).title()} Engineer",
            "company": dice.choice(["Acme Ltd", "Globex", "Initech"]),
            "day": date(2026, 2, 20) - timedelta(2 * n),
            "pay": dice.choice([None, dice.randint(40, 140) * 1000, dice.randint(40, 140) * 1000]),
            "place": dice.choice(["Austin, TX", "Remote", "Boston, MA"]),
            "text": [sentence(dice) for _ in range(3)],
            "needs": [words(dice, 3) for _ in range(2 + n % 3)],
        }
        for n in range(12)
    ]

    def listing(own):
        lines = "".join(
            f"<tr><td><a href=/company/{it['company'][:4]}>{it['company']}</a><td><a href='/job.php?id={it['id']}'>"
            f"{it['title']}</a><td>{it['day']:%m/%d/%Y}<td><a href='/job.php?id={it['id']}#apply'>Apply</a>"
            for it in own
        )
        table = f"<table><thead><tr><th>Employer<th>Position<th>Posted<th></thead>{lines}</table>"
        return page("Jobs", f"<h1>Open positions</h1>{table}<p>Showing 1-8 of 12</p>", "en")

    pages = {f"/?page={number}": listing(own) for number, own in in_pages(jobs, 8)}
    pages["/?sort=title"] = listing(sorted(jobs, key=lambda it: it["title"])[:8])
    for it in jobs:
        pay = f"${it['pay']:,}" if it["pay"] else "Competitive"
        body = f"""<header><a href=/>Jobs</a></header><main><h1>{it["title"]}</h1><ul><li><b>Location:</b> {it["place"]}
          <li><b>Salary:</b> {pay}<li><b>Reference:</b> {it["id"]}-A</ul><section>
          {"".join(f"<p>{line}</p>" for line in it["text"])}<h3>You bring</h3>
          <ul>{"".join(f"<li>{line}" for line in it["needs"])}</ul></section></main>"""
        pages[f"/job.php?id={it['id']}"] = page(it["title"], body, "en")
    rows = [
        {
            "url": f"{SITE}/job.php?id={it['id']}",
            "Position": it["title"],
            "Employer": it["company"],
            "Posted": str(it["day"]),
            "Location": it["place"],
            "Salary": it["pay"],
            "Salary_text": f"${it['pay']:,}" if it["pay"] else "Competitive",
            "Reference": f"{it['id']}-A",
            "text": "\n".join([*it["text"], "You bring", *it["needs"]]),
        }
        for it in jobs
    ]
    return pages, {"job": rows}


@site
def tenders_in_layout_tables():
    """Nested tables with no classes. The facts are lines of the text, and of the line under the title."""
    dice = Random(3)
    tenders = [
        {
            "path": f"/zbgg/202602/t2026020{n % 9 + 1}_{880 + n}.htm",
            "title": f"{hanzi(dice, 4 + n % 5)}工程招标公告",
            "day": date(2026, 2, n % 9 + 1),
            "source": dice.choice(["市交通局", "市水利局", "市教育局"]),
            "number": f"ZB-2026-{n + 31:03}",
            "budget": dice.randint(100, 9000) / 10,
            "text": [chinese_sentence(dice) for _ in range(2 + n % 3)],
        }
        for n in range(11)
    ]

    def frame(title, main):
        menu = "".join(
            f"<tr><td><a href=/{n}/>{name}</a>" for n, name in enumerate(["机构职能", "政策法规", "招标公告"])
        )
        body = f"""<table><tr><td><img src=/logo.gif></table><table><tr><td><table>{menu}</table><td>{main}</table>
          <table><tr><td>地址：人民路1号 邮编：310000</table>"""
        return page(f"{title}-公共资源交易网", body, "")

    pages = {}
    for number, own in in_pages(tenders, 7):
        lines = "".join(
            f"<tr><td>·<td><a href={it['path']}>{it['title'][:14]}{'...' * (len(it['title']) > 14)}</a>"
            f"<td>({it['day']})"
            for it in own
        )
        main = f"<table>{lines}</table><table><tr><td>共11条<td><a href=index.htm>首页</a><td>下一页</table>"
        pages[f"/zbgg/index{'_1' * (number > 1)}.htm"] = frame("招标公告", main)
    for it in tenders:
        first, *rest = (f"<p>{line}</p>" for line in it["text"])
        main = f"""<table><tr><td><font size=5><b>{it["title"]}</b></font><tr><td>发布时间：{it["day"]:%Y年%m月%d日}
          &nbsp;&nbsp;信息来源：{it["source"]}&nbsp;&nbsp;浏览次数：{dice.randint(1, 999)}<tr><td>{first}
          <p>一、项目编号：{it["number"]}</p><p>二、预算金额：{it["budget"]}万元</p>{"".join(rest)}</table>"""
        pages[it["path"]] = frame(it["title"], main)
    rows = [
        {
            "url": SITE + it["path"],
            "title": it["title"],
            "发布时间": str(it["day"]),
            "信息来源": it["source"],
            "项目编号": it["number"],
            "预算金额": round(it["budget"] * 10_000),
        }
        for it in tenders
    ]
    return pages, {"zbgg": rows}


@site
def discuz_forum():
    """An index of threads, each of two pages, and each also at its other address."""
    dice = Random(4)
    names = [hanzi(dice, 2) for _ in range(6)]
    threads = [
        {
            "id": 510 + n,
            "title": hanzi(dice, 5),
            "posts": [
                Said(90000 + 100 * n + k, dice.choice(names), f"2026-2-{n + 1} 1{k % 10}:0{n}", chinese_sentence(dice))
                for k in range((1, 7, 3, 9, 2, 4)[n])
            ],
        }
        for n in range(6)
    ]
    lines = "".join(
        f"""<tbody id="normalthread_{it["id"]}"><tr><td class="icn"><a href="thread-{it["id"]}-1-1.html">
          <img src=/f.gif></a>
        <th class="common"><a href="thread-{it["id"]}-1-1.html" class="s xst">{it["title"]}</a><td class="by"><cite>
        <a href="space-uid-{names.index(it["posts"][0].author)}.html">{it["posts"][0].author}</a></cite>
        <em><span>{it["posts"][0].date.split()[0]}</span></em><td class="num"><a href="thread-{it["id"]}-1-1.html">
        {len(it["posts"]) - 1}</a><em>{dice.randint(9, 999)}</em><td class="by"><cite><a href="space-username-x.html">
        {it["posts"][-1].author}</a></cite><em>
          <a href="forum.php?goto=lastpost&tid={it["id"]}">{it["posts"][-1].date}</a>
        </em></tbody>"""
        for it in threads
    )
    pages = {"/forum-2-1.html": page("灌水区", f"<h1>灌水区</h1><table id=threadlisttableid>{lines}</table>", "")}
    for it in threads:
        head = f'<link rel="canonical" href="/thread-{it["id"]}-1-1.html">'
        for number, own in in_pages(it["posts"], 5):
            body = discuz(own).replace("一个话题", it["title"])
            pages[f"/thread-{it['id']}-{number}-1.html"] = page(it["title"], body, "", head)
        pages[f"/forum.php?mod=viewthread&tid={it['id']}"] = pages[f"/thread-{it['id']}-1-1.html"]
    address = lambda it: f"{SITE}/thread-{it['id']}-1-1.html"  # noqa: E731
    posts = [
        {"url": address(it), "id": str(post.id), "author": post.author, "text": post.body}
        for it in threads
        for post in it["posts"]
    ]
    rows = [{"url": address(it), "title": it["title"], "author": it["posts"][0].author} for it in threads]
    return pages, {"thread": rows, "posts": posts}


@site
def french_blog():
    """Articles that declare themselves, with tags, a sidebar and comments."""
    dice = Random(5)
    articles = [
        {
            "path": f"/billets/{words(dice, 3).replace(' ', '-')}/",
            "title": f"{words(dice, 2).capitalize()} : {words(dice, 3)}",
            "day": 3 + n,
            "author": dice.choice(["Anne Roux", "Luc Petit"]),
            "text": [sentence(dice) for _ in range(2 + n % 4)],
            "comments": [(dice.choice(LATIN).title(), sentence(dice)) for _ in range(n % 4)],
        }
        for n in range(9)
    ]
    recent = "".join(f"<li><a href={it['path']}>{it['title']}</a>" for it in articles[:4])

    def frame(title, main, head=""):
        return page(title, f"<div class=c>{main}</div><div class=d><h4>Récents</h4><ul>{recent}</ul></div>", "fr", head)

    teasers = "".join(
        f"<article><h2><a href={it['path']}>{it['title']}</a></h2><p class=m>{it['day']} février 2026</p>"
        f"<p>{it['text'][0][:50]}…</p><a href={it['path']}>Lire la suite</a></article>"
        for it in articles
    )
    pages = {"/": frame("Le carnet", teasers)}
    for number, it in enumerate(articles):
        comments = "".join(
            f"<li class=comment><cite>{name}</cite> <small>{it['day'] + 1} février 2026 à 1{k}:05</small><p>{text}</p>"
            for k, (name, text) in enumerate(it["comments"])
        )
        declared = json.dumps({"@type": "BlogPosting", "headline": it["title"], "author": {"name": it["author"]}})
        tags = "".join(f"<a href=/tag/{tag}>{tag}</a> " for tag in dice.sample(LATIN, 1 + number % 3))
        main = f"""<article><h1>{it["title"]}</h1><p class=m>Publié le {it["day"]} février 2026 par {it["author"]}</p>
          <div class=t>{"".join(f"<p>{line}</p>" for line in it["text"])}</div><p class=e>{tags}</p></article>
          <ol>{comments}</ol>"""
        head = f'<script type="application/ld+json">{declared}</script>' * (number % 2)
        pages[it["path"]] = frame(it["title"], main, head)
    rows = [
        {
            "url": SITE + it["path"],
            "title": it["title"],
            "author": it["author"],
            "date": f"2026-02-{it['day']:02}",
            "text": "\n".join(it["text"]),
        }
        for it in articles
    ]
    posts = [
        {"text": text, "url": SITE + it["path"], "author": name, "date": f"2026-02-{it['day'] + 1:02}T1{k}:05:00"}
        for it in articles
        for k, (name, text) in enumerate(it["comments"])
    ]
    return pages, {"billets": rows, "posts": posts}


@site
def japanese_flats():
    """Cards with tables inside, and pages whose labels are plain cells. Not every flat has every fact."""
    dice = Random(6)
    flats = [
        {
            "path": f"/chintai/bc_{100200 + 13 * n}/",
            "name": f"メゾン{hanzi(dice, 2)}{n + 1}号館",
            "rent": dice.randint(45, 250) / 10,
            "facts": {
                "所在地": f"東京都{hanzi(dice, 1)}区{n + 1}丁目",
                "間取り": dice.choice(["1K", "2LDK", "3DK"]),
                **({"駐車場": dice.choice(["あり", "近隣"])} if n % 3 else {}),
                "入居日": f"2026年{n % 9 + 1}月15日",
                "利回り": f"{dice.randint(20, 90) / 10}%",
            },
        }
        for n in range(10)
    ]
    cards = "".join(
        f"""<div class=cassette><div class=ttl><a href={it["path"]}>{it["name"]}</a></div><table><tr><th>賃料<th>間取り
        <tr><td><span class=num>{it["rent"]}</span>万円<td>{it["facts"]["間取り"]}</table></div>"""
        for it in flats
    )
    pages = {"/chintai/": page("賃貸一覧", f"<h1>賃貸一覧</h1><p>全10件</p><div id=list>{cards}</div>", "ja")}
    for it in flats:
        facts = "".join(f"<tr><td>{label}<td>{value}" for label, value in it["facts"].items())
        body = f"<h1>{it['name']}</h1><div class=rent>{it['rent']}万円</div><table>{facts}</table>"
        pages[it["path"]] = page(it["name"], body, "ja")
    rows = [
        {
            "url": SITE + it["path"],
            "title": it["name"],
            "賃料": round(it["rent"] * 10_000),
            "所在地": it["facts"]["所在地"],
            "間取り": it["facts"]["間取り"],
            "駐車場": it["facts"].get("駐車場"),
            "入居日": f"2026-{n % 9 + 1:02}-15",
            "利回り": float(it["facts"]["利回り"][:-1]),
        }
        for n, it in enumerate(flats)
    ]
    return pages, {"chintai": rows}


@site
def utility_classes():
    """A grid in lines of three, with classes that name only styles, and reviews under each product."""
    dice = Random(7)
    goods = [
        {
            "path": f"/p/{7000 + n}",
            "name": words(dice, 3).title(),
            "price": dice.randint(5, 2000),
            "was": n % 4 == 1,
            "facts": {"Brand": dice.choice(["Norr", "Vega"]), "Model no.": str(dice.randint(1000, 9999))},
            "text": sentence(dice),
            "reviews": [(f"{dice.choice(LATIN).title()} {'ABCD'[k]}.", sentence(dice)) for k in range(n % 4)],
        }
        for n in range(11)
    ]

    def prices(it):
        was = f'<span class="text-sm" style="text-decoration:line-through">${it["price"] + 20:,}.00</span>' * it["was"]
        return f'<div class="flex gap-2">{was}<span class="text-lg">$<b>{it["price"]:,}</b>.95</span></div>'

    def card(it):
        return f"""<div class="w-1/3 p-2"><a class="block" href={it["path"]}><div class="h-40"
          style="background-image:url(/i{it["path"]}.png)"></div><div class="font-bold">{it["name"]}
          </div></a>{prices(it)}</div>"""

    lines = "".join(f'<div class="flex">{"".join(map(card, own))}</div>' for _, own in in_pages(goods, 3))
    pages = {"/": page("Store", f'<div class="mx-auto"><div class="text-xl">All goods</div>{lines}</div>', "en-US")}
    for it in goods:
        facts = "".join(
            f'<div class="flex"><div class="w-1/2">{label}</div><div class="w-1/2">{value}</div></div>'
            for label, value in it["facts"].items()
        )
        reviews = "".join(
            f"""<div class="border-b"><div class="flex"><img class="rounded-full" src=/a/{k}.png>
          <div class="font-bold">{name}
            </div><div class="text-sm">Reviewed on January {k + 2}, 2026</div></div><p>{text}</p>
          <button>Helpful</button></div>"""
            for k, (name, text) in enumerate(it["reviews"])
        )
        body = f"""<div class="mx-auto"><div class="text-3xl">{it["name"]}</div>{prices(it)}
          <p class="mt-4">{it["text"]}</p>
          <div class="mt-4">{facts}</div><div class="mt-8"><div class="text-xl">Reviews</div>{reviews}</div></div>"""
        pages[it["path"]] = page(f"{it['name']} | Store", body, "en-US")
    rows = [
        {
            "url": SITE + it["path"],
            "title": it["name"],
            "price": it["price"] + 0.95,
            "old_price": it["price"] + 20 if it["was"] else None,
            "image_url": f"{SITE}/i{it['path']}.png",
            "text": it["text"],
            **it["facts"],
        }
        for it in goods
    ]
    posts = [
        {"text": text, "url": SITE + it["path"], "author": name, "date": f"2026-01-0{k + 2}"}
        for it in goods
        for k, (name, text) in enumerate(it["reviews"])
    ]
    return pages, {"items": rows, "posts": posts}


@site
def register_without_pages():
    """A numbered table over three pages, and once more sorted. Its rows lead nowhere."""
    dice = Random(8)
    firms = [
        (f"{n * 37 + 5:05}", words(dice, 2).title() + " SL", dice.randint(1000, 900000), date(2025, n % 12 + 1, n + 1))
        for n in range(20)
    ]

    def listing(own, start):
        lines = "".join(
            f"<tr><td>{n}<td>{code}<td>{name}<td>{f'{capital:,}'.replace(',', '.')}<td>{day:%d/%m/%Y}"
            for n, (code, name, capital, day) in enumerate(own, start)
        )
        pager = "".join(f"<td><a href=?page={n}>{n}</a>" for n in (1, 2, 3))
        head = "<tr><th>N.º<th>Código<th>Razón social<th>Capital<th>Alta"
        return page("Registro", f"<h1>Registro</h1><table>{head}{lines}<tr>{pager}</table>", "es")

    pages = {f"/registro?page={number}": listing(own, 8 * number - 7) for number, own in in_pages(firms, 8)}
    pages["/registro?sort=capital"] = listing(sorted(firms, key=lambda it: it[2])[:8], 1)
    rows = [
        {"Código": code, "Razón social": name, "Capital": cash, "Alta": str(day)} for code, name, cash, day in firms
    ]
    return pages, {"registro": rows}


@site
def chinese_mall():
    """Prices in parts beside a market price that only its label marks, sales in 万, and parameters in a list."""
    dice = Random(9)
    goods = [
        {
            "path": f"/item/{100300 + n}.html",
            "name": f"{hanzi(dice, 5)} {n + 3}L",
            "yuan": dice.randint(9, 4000),
            "sold": dice.choice([dice.randint(1, 900), dice.randint(11, 99) * 1000]),
            "shop": f"{hanzi(dice, 1)}旗舰店",
            "facts": {"品牌": hanzi(dice, 1), "商品编号": f"{100300 + n}", "商品毛重": f"{n + 1}.5kg"},
            "reviews": [(f"{hanzi(dice, 1)[0]}***{k}", chinese_sentence(dice)) for k in range(n % 5)],
        }
        for n in range(13)
    ]

    def card(it):
        sold = f"{it['sold'] / 10_000}万+" if it["sold"] > 9999 else it["sold"]
        return f"""<li class=gl-item><div class=p-img><a href={it["path"]}>
          <img data-lazy-img=/n{it["path"]}.jpg></a></div>
          <div class=p-price><strong><em>￥</em><i>{it["yuan"]}.90</i></strong></div><div class=p-name>
          <a href={it["path"]}><em>{it["name"]}</em></a></div>
          <div class=p-commit><a href={it["path"]}#comment>{sold}</a>人付款
          </div><div class=p-shop><a href=/shop/{len(it["shop"])}>{it["shop"]}</a></div>
          <a href="javascript:;">对比</a>"""

    brands = "".join(f"<li><a href='?b={n}'>{name}<span>({n + 2})</span></a>" for n, name in enumerate(CHINESE[:9]))
    pages = {
        f"/list.html?page={number}": page("电器", f"<ul>{brands}</ul><ul>{''.join(map(card, own))}</ul>", "zh-CN")
        for number, own in in_pages(goods, 6)
    }
    for it in goods:
        reviews = "".join(
            f"""<div class=item><div class=u><img src=/u/{k}.png>{name}</div><div class=c><p class=con>{text}</p>
            <div class=info><span>白色</span><span>2026-01-0{k + 1} 10:0{k}</span></div></div></div>"""
            for k, (name, text) in enumerate(it["reviews"])
        )
        facts = "".join(f"<li title='{value}'>{label}：{value}</li>" for label, value in it["facts"].items())
        body = f"""<div class=crumb><a href=/>首页</a> &gt; <a href=/list.html>电器</a></div>
          <div class=sku-name>{it["name"]}</div><div class=summary><div class=dt>售　　价</div>
          <div class=dd><span>￥</span>
          <span class=price>{it["yuan"]}.90</span></div></div><div class=market>市场价：￥{it["yuan"] + 50}.00</div>
          <ul class=parameter>{facts}</ul><div id=comment>{reviews}</div>"""
        pages[it["path"]] = page(f"{it['name']}【行情 报价】", body, "zh-CN")
    rows = [
        {
            "url": SITE + it["path"],
            "title": it["name"],
            "售价": it["yuan"] + 0.9,
            "市场价": it["yuan"] + 50,
            "人付款": it["sold"],
            "shop": it["shop"],
            "image_url": f"{SITE}/n{it['path']}.jpg",
            **it["facts"],
        }
        for it in goods
    ]
    posts = [{"text": text, "url": SITE + it["path"], "author": name} for it in goods for name, text in it["reviews"]]
    return pages, {"item": rows, "posts": posts}


@site
def two_kinds_of_things():
    """Events and venues, each with a list of its own. An event names its venue, and a venue lists its events."""
    dice = Random(10)
    venues = [(f"/venues/{name}", f"The {name.title()} Hall", dice.randint(80, 3000)) for name in LATIN[:6]]
    events = [
        (f"/events/{200 + n}", words(dice, 3).title(), venues[n % 6], date(2026, 4, 1 + n), sentence(dice))
        for n in range(19)
    ]

    def entries(own):
        return "".join(
            f"""<div class=event><div class=when><span>{day:%a}</span> <span>{day.day} {day:%B %Y}</span></div>
            <h3><a href={path}>{title}</a></h3><a class=where href={venue[0]}>{venue[1]}</a></div>"""
            for path, title, venue, day, _ in own
        )

    halls = "".join(f"<tr><td><a href={path}>{name}</a><td>{seats:,}" for path, name, seats in venues)
    pages = {
        "/events/": page("What's on", f"<h1>What's on</h1><div class=events>{entries(events)}</div>", "en-GB"),
        "/venues/": page("Venues", f"<h1>Venues</h1><table><tr><th>Venue<th>Seats{halls}</table>", "en-GB"),
    }
    for path, title, venue, day, text in events:
        body = f"""<h1>{title}</h1><dl><dt>Date<dd>{day:%d/%m/%Y}<dt>Venue<dd><a href={venue[0]}>{venue[1]}</a>
          <dt>Tickets<dd>£{day.day + 4}.00</dl><p>{text}</p>"""
        pages[path] = page(title, body, "en-GB")
    for venue in venues:
        own = entries(it for it in events if it[2] is venue)
        body = f"<h1>{venue[1]}</h1><address>{venue[2]} High Street</address><div class=events>{own}</div>"
        pages[venue[0]] = page(venue[1], body, "en-GB")
    rows = [
        {"url": SITE + path, "title": title, "Date": str(day), "Venue": venue[1], "Tickets": day.day + 4, "text": text}
        for path, title, venue, day, text in events
    ]
    places = [{"url": SITE + path, "Venue": name, "Seats": seats} for path, name, seats in venues]
    return pages, {"events": rows, "venues": places}


@site
def news_pasted_from_word():
    """Texts in nested spans and sections, some of one short line, with links to the next and a date in two parts."""
    dice = Random(11)
    news = [
        {
            "path": f"/info/1021/{5100 + n}.htm",
            "title": hanzi(dice, 6),
            "day": date(2025, 11, n + 3),
            "author": hanzi(dice, 1) + "明",
            "text": ["详见附件。"] if n in (4, 5) else [chinese_sentence(dice) for _ in range(1 + n % 4)],
        }
        for n in range(10)
    ]
    forms = [
        "<p class=MsoNormal><span><span>{}</span></span></p>",
        "<section><section><p><span>{}</span></p></section></section>",
        "<div>{}</div>",
        "{}<br>",
        "<p>{}</p>",
    ]
    lines = "".join(
        f"""<li><div class=date><b>{it["day"]:%d}</b><span>{it["day"]:%Y-%m}</span></div><div class=tit>
        <a href={it["path"]}>{it["title"]}</a></div></li>"""
        for it in news
    )
    pages = {"/xwdt.htm": page("新闻动态", f"<div class=list><ul>{lines}</ul></div>", "")}
    for n, it in enumerate(news):
        text, other = "".join(map(forms[n % 5].format, it["text"])), news[n - 1]
        body = f"""<div class=wz>当前位置：<a href=/>首页</a>&gt;<a href=/xwdt.htm>新闻动态</a>&gt;正文</div><form>
          <div class=c-tit><h3>{it["title"]}</h3>
          <div>作者：{it["author"]}　时间：{it["day"]}　点击数：<span>{n * 7}</span></div></div>
          <div id=vsb_content><div class=v_news_content>{text}</div></div>
          <p align=right>上一条：<a href={other["path"]}>{other["title"]}</a></p></form>"""
        pages[it["path"]] = page(f"{it['title']}-某某大学", body, "")
    rows = [
        {
            "url": SITE + it["path"],
            "title": it["title"],
            "作者": it["author"],
            "时间": str(it["day"]),
            "text": "\n".join(it["text"]),
        }
        for it in news
    ]
    return pages, {"items": rows}


@site
def russian_classifieds():
    """A list with no pages behind it, whose entries take two lines of a table. Some lack a price."""
    dice = Random(12)
    offers = [
        (f"/ad/{n + 700}", f"Продам {words(dice, 3)}", n % 4 and dice.randint(1, 900) * 500, 1 + n) for n in range(14)
    ]

    def listing(own):
        lines = "".join(
            f"""<tr class=head><td class=no>{day}.<td class=t><a href={path}>{title}</a>
            <td class=cost>{f"{cost:,} ₽".replace(",", " ") if cost else "договорная"}
            <tr><td><td colspan=2 class=sub><span>{day} января 2026</span> | <span>Город: Тверь {day}</span>"""
            for path, title, cost, day in own
        )
        return page("Объявления", f"<table>{lines}</table>", "ru")

    pages = {f"/?start={7 * number - 7}": listing(own) for number, own in in_pages(offers, 7)}
    rows = [
        {
            "url": SITE + path,
            "title": title,
            "price": cost or None,
            "date": f"2026-01-{day:02}",
            "Город": f"Тверь {day}",
        }
        for path, title, cost, day in offers
    ]
    return pages, {"ad": rows}
