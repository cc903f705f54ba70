# ruff: noqa: E501

from tests.records.finding import SITE
from tests.records.whole_sites.parts import NAMES, document, in_pages, pick, site


@site
def shop_in_german():
    """A price for a litre beside the price, a recommended price, other products below, and reviews."""
    pages, rows, reviews, cards = {}, [], [], []

    def euros(cents):
        return f"{cents / 100:,.2f}&nbsp;€*".translate(str.maketrans(",.", ".,"))

    def name(n):
        return (
            f"{pick('Riesling|Spätburgunder|Silvaner|Dornfelder', n)} {pick('trocken|feinherb|Auslese', n)} {2012 + n}"
        )

    def prices(n):
        old = f'<span class="list-price"><span class="list-price-price">UVP {euros(1490 + 11900 * n)}</span> <span>({n + 5}% gespart)</span></span>'
        return f"""<p class="price-unit"><span>Inhalt:</span> <span>0,75 Liter</span> <span>({euros(1320 + 15000 * n)} / 1 Liter)</span></p>
          <div class="price-wrapper"><span class="product-price{" with-list-price" * (n % 3 == 0)}">{euros(990 + 11250 * n)} {old * (n % 3 == 0)}</span></div>"""

    for n in range(12):
        cards.append(f"""<div class="cms-listing-col"><div class="card product-box"><div class="card-body"><a href="/wein-{n}/SW100{n:02}"><img src="/media/{n}.jpg"></a>
          <div class="product-info"><a class="product-name" href="/wein-{n}/SW100{n:02}">{name(n)}</a>{prices(n)}
          <form action="/checkout/add" method="post"><input type="hidden" name="id" value="{n}"><button>In den Warenkorb</button></form></div></div></div></div>""")
    for n in range(12):
        path, said = f"/wein-{n}/SW100{n:02}", ""
        for k in range(n % 4):
            text = f"{pick('Sehr lecker|Etwas zu süß|Schnelle Lieferung', n + k)}, wir haben schon {n + k + 2} Flaschen vom {name(n)} getrunken."
            said += f"""<div class="bewertung"><div class="kopf"><span>Von:</span> <span>{NAMES[(n + k) % 5]}</span> <span>Am:</span> <span>{k + 1:02}.02.2026</span></div>
              <div class="sterne" title="{5 - k} von 5"></div><h4>{pick("Top|Naja|Gerne wieder", k + n)}</h4><p>{text}</p></div>"""
            text = f"{pick('Top|Naja|Gerne wieder', k + n)}\n{text}"
            reviews.append({"?text": text, "url": SITE + path, "?by": NAMES[(n + k) % 5], "?on": f"2026-02-{k + 1:02}"})
        pages[path] = document("de-DE", name(n), f"""<main><h1>{name(n)}</h1><div class="buy">{prices(n)}<p>Preise inkl. MwSt. zzgl. 5,90 € Versand</p>
          <p class="delivery">{pick("Sofort verfügbar, Lieferzeit: 1-3 Tage|Nicht mehr verfügbar", n // 5)}</p><div><span>Produktnummer:</span> <span>SW100{n:02}</span></div></div>
          <div class="description"><p>Dieser {name(n)} wächst auf Schiefer und reift {n + 4} Monate im Fass. Er passt zu Fisch.</p></div>
          <table><tr><th>Jahrgang:</th><td>{2012 + n}</td></tr><tr><th>Alkohol:</th><td>{11 + n % 3},5 %</td></tr></table>
          <div class="bewertungen"><h2>Bewertungen</h2>{said or "<p>Keine Bewertungen gefunden.</p>"}</div>
          <div class="cross-selling"><h2>Kunden kauften auch</h2><div class="slider">{"".join(cards[(n + k) % 12] for k in (1, 2, 5))}</div></div></main>""")  # fmt: skip
        rows.append({"url": SITE + path, "title": name(n), "price": (990 + 11250 * n) / 100, "Alkohol": 11.5 + n % 3})
        rows[-1] |= {"old_price": None if n % 3 else (1490 + 11900 * n) / 100, "Produktnummer": f"SW100{n:02}"}
    for number, own in in_pages(cards, 8):
        pages[f"/weine/?p={number}"] = document(
            "de-DE", "Weine", f'<main><h1>Weine</h1><div class="row">{own}</div></main>'
        )
    return pages, [rows, reviews]


@site
def shop_in_japanese():
    """A price with tax beside one without, in a list that is all the site has."""
    rows, entries = [], []
    for n in range(10):
        title, price = f"{pick('有田焼|美濃焼|波佐見焼', n)} {pick('マグカップ|小皿|どんぶり|急須', n)}", 880 + 1100 * n
        entries.append(f"""<li class="item"><a href="/products/detail/{n + 30}"><p class="img"><img src="/spacer.gif" data-src="/up/{n}.jpg"></p><p>{title}</p>
          <p class="price02">{price:,}<span>円</span><small>（税込）</small></p></a>{'<p class="soldout">売り切れ</p>' * (n % 4 == 1)}<p class="day">発売日：2026/1/{n + 2}</p></li>""")
        rows.append({"url": f"{SITE}/products/detail/{n + 30}", "title": title, "price": price, "発売日": f"2026-01-{n + 2:02}", "image_url": f"{SITE}/up/{n}.jpg"})  # fmt: skip
    return {
        "/products/list": document("ja", "商品一覧", f'<h1>商品一覧</h1><ul class="grid">{"".join(entries)}</ul>')
    }, [rows]


def goods(n):
    return f"{pick('Linen|Wool|Canvas|Leather', n)} {pick('Apron|Tote Bag|Cap|Scarf|Belt', n)}"


@site
def shop_with_words_for_screen_readers():
    """Each price is there several times, for its states and for screen readers. One is a range."""
    pages, rows, cards = {}, [], []

    def money(amount):
        return f'<span class="amount"><bdi><span class="currencySymbol">$</span>{amount:.2f}</bdi></span>'

    for n in range(12):
        path, now, was = f"/product/{goods(n).lower().replace(' ', '-')}/", 15 + 3 * n, 20 + 4 * n
        price = money(now)
        if n % 3 == 1:
            price = f"""<del aria-hidden="true">{money(was)}</del> <span class="screen-reader-text">Original price was: ${was}.00.</span>
              <ins aria-hidden="true">{price}</ins><span class="screen-reader-text">Current price is: ${now}.00.</span>"""
        elif n == 6:
            price += f" – {money(was)}"
        sale = '<span class="onsale">Sale!</span>' * (n % 3 == 1)
        cards.append(f"""<li class="product post-{n} {pick("first|mid|last", n)}"><a href="{path}" class="link">{sale}<img src="/up/{n}-300.jpg"><h2 class="loop-title">{goods(n)}</h2>
          <span class="price">{price}</span></a><a href="?add-to-cart={n}" class="button">{"Select options" if n == 6 else "Add to cart"}</a></li>""")
        pages[path] = f"""<div class="product">{sale}<div class="gallery"><a href="/up/{n}.jpg"><img src="/up/{n}-600.jpg"></a></div><div class="summary"><h1 class="product_title">{goods(n)}</h1>
          <p class="price">{price}</p><div class="short"><p>Made in batch {n + 1}, and made to last for years of daily use.</p></div><p class="stock">{n + 2} in stock</p>
          <div class="product_meta"><span class="sku_wrapper">SKU: <span class="sku">w-{n}</span></span> <span class="posted_in">Category: <a href="/c/{n % 2}">{pick("Home|Outdoor", n)}</a></span></div></div>"""  # fmt: skip
        rows.append({"url": SITE + path, "title": goods(n), "price": None if n == 6 else now, "SKU": f"w-{n}"})
        rows[-1] |= {"old_price": was if n % 3 == 1 else None, "Category": pick("Home|Outdoor", n)}
    for n, (path, body) in enumerate(pages.items()):
        related = f'<section class="related"><h2>Related products</h2><ul class="products">{cards[n - 1]}{cards[n - 4]}{cards[n - 6]}</ul></section>'
        pages[path] = document(
            "en-US", goods(n), f'<a class="cart" href="/cart">{money(0)} 0 items</a>{body}{related}</div>'
        )
    pages["/shop/"] = document(
        "en-US", "Shop", f'<h1>Shop</h1><p>Showing all 12 results</p><ul class="products">{"".join(cards)}</ul>'
    )
    return pages, [rows]


@site
def shop_in_dutch():
    """The old price has only a class and a word to tell it, and stands before the price. Cents are raised or a dash."""
    pages, rows, cards = {}, [], []
    for n in range(10):
        path, cents = f"/artikel/{800 + n}.html", (0, 95, 49)[n % 3]
        price = f'<span class="bedrag">€ {49 + 230 * n:,}'.replace(",", ".") + (
            f",<sup>{cents}</sup></span>" if cents else ",-</span>"
        )
        price = f'<span class="van">Van € {60 + 300 * n},-</span> Voor {price}' if n % 2 else price
        cards.append(
            f'<div class="tegel"><h3><a href="{path}">{goods(n)}</a></h3><div class="score">4,{n} ({n * 7 + 1} reviews)</div><div class="kost">{price}</div></div>'
        )
        pages[path] = document("nl", goods(n), f"""<div class="usp">Gratis verzending vanaf € 20,-</div><div class="artikel"><h1>{goods(n)}</h1><div class="kost">{price}</div>
          <div class="specs"><div class="rij"><div>Merk</div><div>{pick("Hema|Bolt|Zeeman", n)}</div></div><div class="rij"><div>EAN</div><div>87100000000{n}1</div></div>
          <div class="rij"><div>Gewicht</div><div>{n + 1},5 kg</div></div></div></div>""")  # fmt: skip
        rows.append(
            {
                "url": SITE + path,
                "title": goods(n),
                "price": 49 + 230 * n + cents / 100,
                "Merk": pick("Hema|Bolt|Zeeman", n),
            }
        )
        rows[-1] |= {"old_price": 60 + 300 * n if n % 2 else None, "EAN": f"87100000000{n}1"}
    pages["/aanbod"] = document("nl", "Aanbod", f"<h1>Aanbod</h1><div>{''.join(cards)}</div>")
    return pages, [rows]


@site
def shop_in_chinese():
    """Labels and values run on in lines, and each product has questions, of which some have only one."""
    pages, rows, questions, cards = {}, [], [], []
    for n in range(10):
        title, path = (
            f"{pick('小米|华为|美的', n)}{pick('电饭煲|蓝牙耳机|空气净化器|台灯', n)} {n + 1}代",
            f"/goods.php?id={n + 1}",
        )
        cards.append(f"""<div class="goodsItem"><a href="{path}"><img src="/t/{n}.jpg"></a><br><p><a href="{path}" title="{title}">{title[:7]}...</a></p>
          市场价<font class="market_s">￥{240 + 120 * n}元</font><br>本店价<font class="shop_s">￥{200 + 100 * n}元</font><br><a href="javascript:buy({n})">购买</a></div>""")
        asked = ""
        for k in range(n % 4):
            question = f"请问{title}{pick('保修多久|有发票吗|什么时候发货', k)}？"
            asked += f'<div class="wenda"><div class="q">{question}</div><div class="a">您好，详情请见说明书第{n + k}页。</div><div class="n">{n * 3 + k}人觉得有用</div></div>'
            questions.append({"?question": question, "url": SITE + path})
        pages[path] = document("zh-CN", title, f"""<div id="goodsInfo"><div class="textInfo"><div class="clearfix"><p class="f_l">{title}</p></div><ul>
          <li class="clearfix"><dd><strong>商品货号：</strong>ECS00000{n}</dd><dd class="ddR"><strong>商品库存：</strong>{n * 7 + 1} 台</dd></li>
          <li class="clearfix"><dd><strong>商品品牌：</strong><a href="/brand.php?id={n % 3}">{title[:2]}</a></dd><dd class="ddR"><strong>上架时间：</strong>2026-01-{n + 10}</dd></li>
          <li class="clearfix"><dd><strong>市场价格：</strong><font class="market">￥{240 + 120 * n}元</font><br><strong>本店售价：</strong><font class="shop">￥{200 + 100 * n}元</font></dd>
          <dd class="ddR"><strong>销量：</strong>{("1.2万+", "860", "3万")[n % 3]}</dd></li></ul></div></div><div class="box"><h3>商品问答</h3>{asked}</div>""", "首页|手机|家电")  # fmt: skip
        rows.append(
            {
                "url": SITE + path,
                "title": title,
                "本店售价": 200 + 100 * n,
                "市场价格": 240 + 120 * n,
                "商品货号": f"ECS00000{n}",
            }
        )
        rows[-1] |= {"上架时间": f"2026-01-{n + 10}", "销量": (12000, 860, 30000)[n % 3]}
    pages["/category.php?id=3"] = document(
        "zh-CN", "家电", f'<div class="goodsBox">{"".join(cards)}</div>', "首页|手机|家电"
    )
    return pages, [rows, questions]


@site
def shop_with_collections():
    """A product is in several collections, under an address in each. Its prices have labels, and one is empty."""
    pages, rows = {}, []

    def prices(n):
        now, was = f"£{12 + 2 * n}.00 GBP", f"£{20 + 2 * n}.00 GBP"
        if n % 4:
            return f'<div class="price"><div class="price__regular"><span class="visually-hidden">Regular price</span> <span class="price-item">{now}</span></div></div>'
        return f"""<div class="price price--on-sale"><div class="price__sale"><span class="visually-hidden">Regular price</span> <span><s class="price-item">{was}</s></span>
          <span class="visually-hidden">Sale price</span> <span class="price-item">{now}</span></div></div>"""

    for name, numbers in (("all", range(12)), ("new", range(7, 12)), ("gifts", (0, 3, 8))):
        cards = ""
        for n in numbers:
            path = f"/products/{goods(n).lower().replace(' ', '-')}"
            link = path if name == "all" else f"/collections/{name}{path}"
            cards += f'<li class="grid__item"><div class="card"><img srcset="//cdn.test/{n}.jpg?width=165 165w"><h3 class="card__heading"><a href="{link}">{goods(n)}</a></h3>{prices(n)}</div></li>'
            pages[link] = document("en", goods(n), f"""<main><section class="product"><p class="caption">{pick("North Goods|Field Co", n)}</p><h1>{goods(n)}</h1>{prices(n)}
              <div class="product__description"><p>Our {goods(n)} is cut and sewn in small batches, and softens with every wash.</p></div></section></main>""").replace(
                "</head>", f'<link rel="canonical" href="{path}"></head>'
            )  # fmt: skip
            if name == "all":
                rows.append(
                    {
                        "url": SITE + path,
                        "title": goods(n),
                        "price": 12 + 2 * n,
                        "old_price": None if n % 4 else 20 + 2 * n,
                    }
                )
        pages[f"/collections/{name}"] = document(
            "en", name, f'<main><h1>{name}</h1><ul class="grid">{cards}</ul></main>'
        )
    return pages, [rows]


@site
def shop_in_italian():
    """Titles are cut off in the list, a discount stands beside the price, and the price has a line of instalments."""
    pages, rows, cards = {}, [], []
    for n in range(10):
        title, path = f"{pick('Lampada da tavolo|Poltrona in velluto|Tappeto di lana', n)} {pick('Aurora|Bellagio|Capri|Dolomiti', n)} edizione {n + 1}", f"/casa/{n + 11}-articolo.html"  # fmt: skip
        now, was = f"{80 + 30 * n},90 €", f"{100 + 40 * n},00 €"
        old = f'<span class="regular-price">{was}</span> <span class="discount">-{20 + n}%</span>' * (n % 3 > 0)
        cards.append(f'<div class="js-product"><article class="miniature" data-id-product="{n + 11}"><h2 class="h3"><a href="{path}">{title[:22]}...</a></h2><div class="prezzi">{old} <span class="price">{now}</span></div></article></div>')  # fmt: skip
        pages[path] = document("it", title, f"""<div class="col"><h1 class="h1">{title}</h1><div class="product-prices"><div class="product-discount">{old}</div><div class="current-price"><span>{now}</span></div>
          <div class="tax">Tasse incluse</div><div class="rate">oppure 3 rate da {27 + 10 * n},97 €</div></div><div class="reference"><label>Riferimento</label> <span>demo_{n}</span></div>
          <dl class="data-sheet"><dt>Materiale</dt><dd>{pick("Legno|Metallo", n)}</dd><dt>Disponibile dal</dt><dd>{n + 1:02}/03/2026</dd></dl></div>""")  # fmt: skip
        rows.append(
            {"url": SITE + path, "title": title, "price": 80.9 + 30 * n, "old_price": 100 + 40 * n if n % 3 else None}
        )
        rows[-1] |= {"Riferimento": f"demo_{n}", "Disponibile dal": f"2026-03-{n + 1:02}"}
    pages["/3-casa"] = document(
        "it", "Casa", f'<h1>Casa</h1><p>Ci sono 10 prodotti.</p><div class="products">{"".join(cards)}</div>'
    )
    return pages, [rows]


@site
def shop_in_korean():
    """Each fact of a card has a label, and reviews are the lines of a table."""
    pages, rows, reviews, cards = {}, [], [], []
    for n in range(8):
        title, path = (
            f"{pick('오버핏|베이직|린넨', n)} {pick('셔츠|니트|바지|코트', n)}",
            f"/product/detail.html?product_no={n + 20}&cate_no=4",
        )
        facts = [
            ("소비자가", f'<span style="text-decoration:line-through">{39 + 10 * n},000원</span>'),
            ("판매가", f"<span>{29 + 10 * n},000원</span>"),
        ]
        cards.append(f"""<li id="box_{n}"><div class="description"><strong class="name"><a href="{path}"><span>{title}</span></a></strong>
          <ul class="spec">{"".join(f"<li><strong><span>{label}</span> :</strong> {value}</li>" for label, value in facts)}</ul></div></li>""")
        lines = "".join(f"<tr><td>{k + 1}</td><td>{title} {pick('좋아요|배송이 빨라요|조금 커요', k)}</td><td>{pick('김|이|박', n + k)}**</td><td>2026-02-{n + k + 1:02}</td></tr>" for k in range(n % 4))  # fmt: skip
        board = (
            f"<table><thead><tr><th>번호<th>제목<th>작성자<th>작성일<tbody>{lines}</table>"
            if lines
            else "<p>게시물이 없습니다</p>"
        )
        pages[path] = document("ko", title, f"""<div class="infoArea"><h2>{title}</h2><table>{"".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in facts)}
          <tr><th>배송비</th><td>3,000원 (50,000원 이상 구매 시 무료)</td></tr></table></div><div class="board"><h3>REVIEW</h3>{board}</div>""")  # fmt: skip
        rows.append(
            {"url": SITE + path, "title": title, "판매가": 29_000 + 10_000 * n, "소비자가": 39_000 + 10_000 * n}
        )
        reviews += [{"제목": f"{title} {pick('좋아요|배송이 빨라요|조금 커요', k)}", "url": SITE + path, "작성일": f"2026-02-{n + k + 1:02}"} for k in range(n % 4)]  # fmt: skip
    pages["/product/list.html?cate_no=4"] = document("ko", "상의", f'<ul class="prdList">{"".join(cards)}</ul>')
    return pages, [rows, reviews]
