"""Small whole sites of ordinary kinds, in several languages, each with the tables that it should give.

A wanted column whose name begins with "?" has no label on the site, so any name will do.
"""

# ruff: noqa: E501

from collections.abc import Callable

from tests.records.finding import SITE

SITES: dict[str, Callable[[], tuple[dict[str, str], list[list[dict]]]]] = {}
NAMES = ["Ada Okafor", "Ben Lindqvist", "Chloe Martin", "Dev Patel", "Eva Novak"]
NICKS = ["风中的云", "abc123", "老张", "小鱼儿2008", "qq_8812", "一叶知秋", "数码控"]


def site(make):
    SITES[make.__name__] = make
    return make


def pick(words, number):
    choices = words.split("|")
    return choices[number % len(choices)]


def document(language, title, body, menu="Home|About|Contact"):
    links = "".join(f'<li><a href="/m/{n}">{name}</a></li>' for n, name in enumerate(menu.split("|")))
    return f"""<html lang="{language}"><head><title>{title} - Site</title></head><body><div class="top"><a href="/">
      <img src="/logo.png"></a><ul>{links}</ul></div>{body}<div class="bottom"><p>© 2026 Site</p></div></body></html>"""


def in_pages(entries, size):
    return enumerate(("".join(entries[start : start + size]) for start in range(0, len(entries), size)), 1)


@site
def jobs():
    """The facts of a job stand in a sidebar, and its text has lists."""
    pages, rows, cards = {}, [], []
    for n in range(14):
        title = f"{pick('Senior|Junior|Lead', n)} {pick('Data Engineer|Nurse|Accountant|Site Manager|Chef', n)}"
        firm, town = pick("Acme Ltd|Borealis plc|Cobalt & Co|Dunmore NHS Trust", n), pick("Leeds|York|Hull", n // 2)
        pay = f"£{30 + n},000 - £{35 + n},500 per annum" if n % 4 else "Competitive"
        path, kind = f"/jobs/{4100 + n}", pick("Permanent|Contract", n // 3)
        cards.append(f"""<article class="job-card{" featured" * (n == 1)}"><header><h2><a href="{path}">{title}</a></h2>
          <div>Posted {n + 2} days ago by <a href="/employers/{n % 4}">{firm}</a></div></header>
          <ul><li><i class="icon"></i>{pay}</li><li><i class="icon"></i>{town}</li><li><i class="icon"></i>{kind}</li></ul>
          <button>Shortlist</button></article>""")
        text = f"We are looking for a {title} to join our team of {n + 3} in {town}. You will start in week {n + 9}."
        pages[path] = document("en-GB", title, f"""<main><div class="row"><div class="col-8"><h1>{title}</h1><div class="description">
          <p>{text}</p><h3>Responsibilities</h3><ul>{"".join(f"<li>Look after area {n + k} and report on it</li>" for k in range(3 + n % 3))}</ul>
          <p>To apply, send us your CV and a letter that quotes the reference, by the closing date.</p></div></div>
          <aside class="col-4"><h3>Job summary</h3><dl><dt>Employer</dt><dd>{firm}</dd><dt>Location</dt><dd>{town}</dd><dt>Salary</dt><dd>{pay}</dd>
          <dt>Closing date</dt><dd>{n + 3:02}/04/2026</dd><dt>Reference</dt><dd>00{731 + n}</dd></dl><a href="{path}/apply">Apply now</a></aside></div></main>""")  # fmt: skip
        rows.append({"url": SITE + path, "title": title, "Employer": firm, "Salary": pay, "?kind": kind})
        rows[-1] |= {"Closing date": f"2026-04-{n + 3:02}", "Reference": f"00{731 + n}", "Location": town}
    for number, own in in_pages(cards, 6):
        pager = '<div class="pages"><a href="/jobs?page=1">1</a> <a href="/jobs?page=2">2</a> <a href="/jobs?page=3">3</a></div>'
        pages[f"/jobs?page={number}"] = document("en-GB", "Jobs", f"<main><h1>14 jobs found</h1>{own}{pager}</main>")
    return pages, [rows]


@site
def property_in_french():
    """Each card is one link, and some prices are not given."""
    pages, rows, cards = {}, [], []
    for n in range(12):
        title = f"{pick('Appartement|Maison|Studio', n)} à vendre {pick('Lyon|Nantes|Dijon|Brest', n)}"
        price, area, path = None if n == 5 else 189_000 + 91_500 * n, 31.5 + 7 * n, f"/annonces/vente-{7730 + n}.htm"
        shown = f"{price:,} €".replace(",", "\u202f") if price else "Prix sur demande"
        size = f"{area} m²".replace(".", ",")
        cards.append(f"""<div class="col"><a class="carte" href="{path}"><div class="visuel" style="background-image:url(/photos/{n}.jpg)">
          {'<span class="badge">Exclusivité</span>' * (n % 3 == 0)}</div><div class="corps"><div class="prix">{shown}</div><div class="type">{title}</div>
          <div class="infos"><span>{n % 4 + 2} pièces</span><span>{size}</span></div></div></a></div>""")
        pages[path] = document("fr", title, f"""<div class="fiche"><div class="entete"><h1>{title}</h1><p class="prix">{shown}</p>
          <p class="ref">Réf. : 0{4410 + n} - Publiée le {n + 1} février 2026</p></div><section><h2>Description</h2><p>Situé au {n + 1}e étage d'une résidence calme,
          ce bien de {size} est proche des commerces.<br>Travaux à prévoir dans {n + 2} ans.</p></section><section><h2>Caractéristiques</h2><ul class="criteres">
          <li><span>Surface</span><strong>{size}</strong></li><li><span>Pièces</span><strong>{n % 4 + 2}</strong></li>
          {f"<li><span>Étage</span><strong>{n + 1}</strong></li>" * (n % 3 != 1)}<li><span>Chauffage</span><strong>{pick("Gaz|Électrique", n)}</strong></li>
          <li><span>Charges</span><strong>{80 + n},50 € / mois</strong></li></ul></section></div>""")  # fmt: skip
        rows.append({"url": SITE + path, "title": title, "price": price, "Pièces": n % 4 + 2, "Réf.": f"0{4410 + n}"})
        rows[-1] |= {"Étage": None if n % 3 == 1 else n + 1, "Charges": 80.5 + n, "?day": f"2026-02-{n + 1:02}"}
    for number, own in in_pages(cards, 6):
        pages[f"/annonces/page/{number}"] = document(
            "fr", "Annonces", f'<h1>Nos biens</h1><div class="row">{own}</div>'
        )
    return pages, [rows]


@site
def events_in_spanish():
    """One page, in sections by month. No event has a page."""
    rows, body = [], ""
    for month, name in enumerate(("abril", "mayo", "junio"), 4):
        body += f"<section><h2>{name.capitalize()} 2026</h2>"
        for day in range(3, 3 + (4, 1, 5)[month - 4]):
            n = len(rows)
            title = f"{pick('Concierto de|Taller de|Noche de', n)} {pick('jazz|cerámica|flamenco|poesía', n)}"
            place, price = pick("Teatro Real|Casa de la Cultura|Plaza Mayor", n), None if n % 4 == 2 else 8.5 + n
            body += f"""<div class="evento"><h3>{title}</h3><p class="cuando">Sábado, {day} de {name} de 2026, 19:30 h</p>
              <p><strong>Lugar:</strong> {place}<br><strong>Precio:</strong> {f"{price:.2f} €".replace(".", ",") if price else "Gratis"}</p>
              <p>Una cita para todos los públicos, en su edición número {n + 2}. Aforo limitado.</p></div>"""
            rows.append({"title": title, "date": f"2026-{month:02}-{day:02}T19:30:00", "Lugar": place, "Precio": price})
        body += "</section>"
    return {"/agenda": document("es", "Agenda", f"<h1>Agenda cultural</h1>{body}")}, [rows]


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
def government_in_chinese():
    """Laid out with tables, with no heading element, and a line of facts and buttons under each title."""
    pages, rows, lines = {}, [], []

    def name(n):
        return f"关于{pick('开展|做好|公布', n)}{2020 + n % 7}年度{pick('高新技术企业认定|农村饮水安全|义务教育招生|防汛抗旱', n)}工作的通知"

    for n in range(16):
        path, source, day = f"/tzgg/202602/t202602{n + 1:02}_{88100 + n}.html", pick("市教育局|市水利局|办公室", n), f"2026-02-{n + 1:02}"  # fmt: skip
        lines.append(f"""<tr><td width="15"><img src="/dot.gif"></td><td><a href="{path}" title="{name(n)}">{name(n)[:18]}...</a></td>
          <td width="90">[{day}]</td></tr><tr><td colspan="3" height="1" background="/line.gif"></td></tr>""")
        text = f"为贯彻落实上级有关文件精神，现将第{n + 1}批有关事项通知如下，请各单位认真组织实施。"
        pages[path] = document("zh-CN", name(n), f"""<table width="1000"><tr><td>当前位置：<a href="/">首页</a> &gt; <a href="/tzgg/">通知公告</a></td></tr></table>
          <table width="1000"><tr><td class="bt">{name(n)}</td></tr><tr><td class="xx">发布时间：{day} 09:{n + 10}&nbsp;&nbsp;来源：{source}&nbsp;&nbsp;浏览次数：{n * 37 + 5}次
          &nbsp;&nbsp;【字体：<a href="javascript:;">大</a> <a href="javascript:;">中</a> <a href="javascript:;">小</a>】</td></tr>
          <tr><td><div class="TRS_Editor"><p>各有关单位：</p><p>{text}</p><p>一、申报时间：2026年3月{n + 1}日前。</p><p align="right">{source}</p>
          <p align="right">2026年2月{n + 1}日</p></div></td></tr><tr><td>上一篇：<a href="/tzgg/202602/t202602{n:02}_{88099 + n}.html">{name(n - 1)}</a></td></tr>
          <tr><td>【<a href="javascript:;">打印本页</a>】【<a href="javascript:;">关闭窗口</a>】</td></tr></table>""", "首页|政务公开|办事服务")  # fmt: skip
        rows.append({"url": SITE + path, "title": name(n), "发布时间": f"{day}T09:{n + 10}:00", "来源": source})
    for number, own in in_pages(lines, 7):
        pages[f"/tzgg/index_{number}.html"] = document("zh-CN", "通知公告", f"""<table width="1000"><tr><td width="200">通知公告</td><td><table>{own}</table>
          <div>共16条 第{number}/3页 <a href="index_1.html">首页</a> <a href="index_3.html">尾页</a></div></td></tr></table>""", "首页|政务公开|办事服务")  # fmt: skip
    return pages, [rows]


def said(thread, floor):
    words = "我也遇到过这个问题，后来换了电源就好了|顶一下|楼主可以先看看系统日志里有没有报错，再决定要不要重装|学习了|这个价格有点贵，等活动再说吧"
    return f"{pick(words, thread + floor)}{thread}{'！' * floor}"


@site
def forum_in_chinese():
    """A board with a pinned thread, and threads of one or two pages whose posts quote each other."""
    pages, threads, posts, lines = {}, [], [], []
    for n in range(8):
        title, size = f"{pick('求助|分享|讨论', n)}：{pick('新装的电脑开机蓝屏|路由器刷机记录|显示器怎么选|固态硬盘掉速', n)}", (1, 7, 3, 2)[n % 4]  # fmt: skip
        path, floors = f"/thread-{510 + n}-1-1.html", []
        for k in range(size):
            who, pid, time = (n + k * k) % 7, 90100 + 10 * n + k, f"2026-2-{n + 1} 1{k}:05"
            quote = f'<div class="quote"><blockquote><font size="2"><a href="forum.php?mod=redirect&amp;goto=findpost&amp;pid={pid - 1}"><font color="#999999">{NICKS[(n + (k - 1) ** 2) % 7]} 发表于 2026-2-{n + 1} 1{k - 1}:05</font></a></font><br>{said(n, k - 1)}</blockquote></div><br>'
            floors.append(f"""<div id="post_{pid}"><table id="pid{pid}" class="plhin"><tr><td class="pls" rowspan="2"><div class="pi"><div class="authi">
              <a href="space-uid-{who}.html" class="xw1">{NICKS[who]}</a></div></div><div class="avatar"><img src="/avatar/{who}.jpg"></div>
              <div class="tns"><table><tr><th><p>{who * 3}</p>主题</th><th><p>{who * 19}</p>帖子</th><td><p>{who * 71}</p>积分</td></tr></table></div><p><em>{pick("新手上路|中级会员", who)}</em></p></td>
              <td class="plc"><div class="pi"><strong><a href="forum.php?mod=redirect&amp;pid={pid}">{pick("楼主|沙发|板凳|地板|5#|6#|7#", k)}</a></strong><div class="authi"><em id="authorposton{pid}">发表于 {time}:00</em>
              <span class="pipe">|</span><a href="forum.php?authorid={who}">只看该作者</a></div></div><div class="pct"><div class="pcb"><div class="t_fsz"><table><tr><td class="t_f" id="postmessage_{pid}">
              {quote * (k == 2)}{said(n, k)}</td></tr></table></div></div></div></td></tr><tr><td class="plc plm">{'<div class="sign">生活不止眼前的苟且，还有诗和远方的田野</div>' * (who == 2)}</td></tr></table></div>""")
            posts.append(
                {"id": str(pid), "url": SITE + path, "author": NICKS[who], "date": f"2026-02-{n + 1:02}T1{k}:05:00"}
            )
        for number, own in in_pages(floors, 5):
            other = f'<a href="/thread-{510 + n}-{3 - number}-1.html">{3 - number}</a>'
            pager = f'<div class="pg"><strong>{number}</strong>{other}</div>' * (size > 5)
            pages[f"/thread-{510 + n}-{number}-1.html"] = document("zh", title + f" - 第{number}页" * (number > 1), f"""<div id="pt"><a href="/">论坛</a><em>›</em><a href="/forum-2-1.html">硬件</a><em>›</em><a href="{path}">{title}</a></div>
              {pager}<div id="postlist"><table><tr><td class="pls"><span>查看:</span> <span>{n * 53 + 9}</span><span class="pipe">|</span><span>回复:</span> <span>{size - 1}</span></td>
              <td class="plc"><h1 class="ts"><span id="thread_subject">{title}</span></h1><a href="{path}">[复制链接]</a></td></tr></table>{own}</div>""", "门户|论坛|家园")  # fmt: skip
        lines.append(f"""<tbody id="{"stickthread" if n == 0 else "normalthread"}_{510 + n}"><tr><td class="icn"><a href="{path}"><img src="/folder.gif"></a></td>
          <th class="common"><em>[<a href="forum.php?typeid={n % 2}">{pick("整机|外设", n)}</a>]</em> <a href="{path}" class="s xst">{title}</a>{f'<span class="tps">...<a href="/thread-{510 + n}-2-1.html">2</a></span>' * (size > 5)}</th>
          <td class="by"><cite><a href="space-uid-{n % 7}.html">{NICKS[n % 7]}</a></cite><em><span>2026-2-{n + 1}</span></em></td><td class="num"><a href="{path}">{size - 1}</a><em>{n * 53 + 8}</em></td>
          <td class="by"><cite><a href="space-username-{n}.html">{NICKS[(n + (size - 1) ** 2) % 7]}</a></cite><em><a href="forum.php?goto=lastpost&amp;tid={510 + n}">2026-2-{n + 1} 1{size - 1}:05</a></em></td></tr></tbody>""")
        threads.append(
            {
                "url": SITE + path,
                "title": title,
                "?by": NICKS[n % 7],
                "?replies": size - 1,
                "?day": f"2026-02-{n + 1:02}",
            }
        )
    head = '<div class="th"><table><tr><th colspan="2">全部主题</th><td class="by">作者</td><td class="num">回复/查看</td><td class="by">最后发表</td></tr></table></div>'
    pages["/forum-2-1.html"] = document("zh", "硬件", f'<h1>硬件</h1>{head}<form method="post"><table id="threadlisttableid">{"".join(lines)}</table></form>', "门户|论坛|家园")  # fmt: skip
    return pages, [threads, posts]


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


@site
def blog_in_portuguese():
    """Its classes only say how things look."""
    pages, rows, comments, cards = {}, [], [], []
    for n in range(9):
        title = (
            f"{pick('Como plantar|Quando colher|Onde comprar', n)} {pick('tomates|alfaces|morangos', n // 3)} em casa"
        )
        path, by, day = f"/blog/{title.lower().replace(' ', '-')}", NAMES[n % 5], f"{n + 10} de jan. de 2026"
        cards.append(f"""<div class="flex flex-col gap-2"><a href="{path}"><img class="w-full" src="/i/{n}.webp"></a><span class="text-sm text-gray-500">{day} · {n + 3} min de leitura</span>
          <a class="text-xl font-bold" href="{path}">{title}</a><span class="text-sm">{by}</span></div>""")
        own = ""
        for k in range(n % 4):
            text = f"{pick('Ótimo texto|Não deu certo aqui|Obrigada pela dica', n + k)}, vou tentar de novo em {4 * n + k + 2} semanas com {title.split()[2]}."
            own += f"""<div class="flex gap-4"><img class="h-8 rounded-full" src="/a/{k}.png"><div class="flex-1"><div class="flex gap-2"><span class="font-bold">{NAMES[(n + k + 1) % 5]}</span>
              <span class="text-sm">{k + 1:02}/02/2026 às 1{k}:20</span></div><p class="mt-1">{text}</p><button class="text-sm">Responder</button></div></div>"""
            comments.append(
                {
                    "text": text,
                    "url": SITE + path,
                    "author": NAMES[(n + k + 1) % 5],
                    "date": f"2026-02-{k + 1:02}T1{k}:20:00",
                }
            )
        pages[path] = document("pt-BR", title, f"""<div class="mx-auto"><h1 class="text-3xl">{title}</h1><div class="flex gap-2"><span class="text-sm">Por {by}</span><span class="text-sm">{day}</span></div>
          <div class="mt-8"><p>{title} é mais fácil do que parece. Comece com {n + 2} vasos e muita luz.</p><h2>Rega</h2><p>Regue a cada {n + 1} dias, de manhã cedo, sem molhar as folhas da planta.</p></div>
          <div class="mt-12"><h2 class="text-xl">Comentários ({n % 4})</h2>{own}</div></div>""")  # fmt: skip
        rows.append({"url": SITE + path, "title": title, "author": by, "date": f"2026-01-{n + 10}"})
    pages["/blog"] = document(
        "pt-BR", "Blog", f'<h1 class="text-3xl">Blog</h1><div class="grid grid-cols-3">{"".join(cards)}</div>'
    )
    return pages, [rows, comments]


@site
def tenders_in_russian():
    """A table with a row of sums, whose first column opens each tender."""
    pages, rows, lines = {}, [], []
    for n in range(11):
        title = f"{pick('Поставка|Ремонт|Аренда', n)} {pick('мебели|автобусов|серверов|котлов', n)}"
        number, price, path = f"03731000{n + 10}26000{n:03}", 150_000.5 + 987_654 * n, f"/tender.php?id={n + 1}"
        shown = f"{price:,.2f}".replace(",", "\xa0").replace(".", ",")
        lines.append(
            f"""<tr><td>{n % 6 + 1}</td><td><a href="{path}">{number}</a></td><td>{title}</td><td>{shown}</td><td>{n + 1:02}.03.2026</td></tr>"""
        )
        pages[path] = document("ru", f"Закупка № {number}", f"""<h1>Закупка № {number}</h1><table class="card"><tr><td>Предмет</td><td>{title}</td></tr>
          <tr><td>Заказчик</td><td>{pick("Школа № 5|Городская больница|Водоканал", n)}</td></tr><tr><td>ИНН</td><td>77010{n + 10}345</td></tr><tr><td>Размещено</td><td>{n + 1} февраля 2026 г.</td></tr>
          <tr><td>Обеспечение</td><td>{n + 1} 500,00 ₽</td></tr></table>""")  # fmt: skip
        rows.append(
            {"url": SITE + path, "Номер": number, "Предмет": title, "Цена, руб.": price, "Срок": f"2026-03-{n + 1:02}"}
        )
        rows[-1] |= {"Размещено": f"2026-02-{n + 1:02}", "Обеспечение": 1000 * n + 1500}
    for number, own in in_pages(lines, 6):
        pages[f"/tenders.php?PAGEN_1={number}"] = document("ru", "Закупки", f"""<h1>Закупки</h1><table><tr><th>№</th><th>Номер</th><th>Предмет</th><th>Цена, руб.</th><th>Срок</th></tr>
          {own}<tr><td colspan="3"><b>Итого</b></td><td><b>{number}9 000 000,00</b></td><td></td></tr></table>""")  # fmt: skip
    return pages, [rows]


@site
def staff_in_english():
    """People in departments, with telephone numbers and addresses, and no page for any."""
    rows, body = [], ""
    for department in ("Physics", "History", "Law"):
        body += f"<h2>{department}</h2><div class=people>"
        for _ in range(4):
            n = len(rows)
            name = f"{pick('April|May|June|Tom|Mark', n)} {pick('Day|March|Okafor|Patel', n)}"
            role, phone = pick("Professor|Lecturer|Research Fellow", n), f"+44 113 496 0{n + 100}"
            body += f"""<div class="person"><img src="/p/{n}.jpg" alt=""><h3>{name}</h3><p>{role}</p><p>Room {n % 3 + 1}.{n + 10}</p>
              <p>Tel: <a href="tel:+441134960{n + 100}">{phone}</a></p><p><a href="mailto:p{n}@site.test">p{n}@site.test</a></p></div>"""
            rows.append({"title": name, "url": f"{SITE}/people", "?role": role, "Tel": phone, "?mail": f"p{n}@site.test", "?room": f"Room {n % 3 + 1}.{n + 10}", "?department": department})  # fmt: skip
        body += "</div>"
    return {"/people": document("en", "People", f"<h1>Our people</h1>{body}")}, [rows]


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
def timetable():
    """The same lesson is given on several days, each of which has a table."""
    rows, body = [], ""
    for number, day in enumerate(("Montag", "Dienstag", "Mittwoch")):
        lines = [(f"{9 + 2 * k:02}:00", pick("Yoga|Pilates|Zumba", k + number * (k > 0)), NAMES[k]) for k in range(4)]
        cells = "".join(f"<tr><td>{'<td>'.join(line)}" for line in lines)
        body += f"<h3>{day}</h3><table><thead><tr><th>Zeit<th>Kurs<th>Leitung<tbody>{cells}</table>"
        rows += [{"Zeit": time, "Kurs": course, "Leitung": name, "section": day} for time, course, name in lines]
    return {"/kursplan": document("de", "Kursplan", f"<h1>Kursplan</h1>{body}")}, [rows]


def threads_of(floor, around="{}"):
    """Five threads. ``floor`` gets a post's number in its thread, its id, author, time and text."""
    pages, threads, posts = {}, [], []
    for n, size in enumerate((6, 1, 3, 2, 9)):
        title, path, floors = (
            f"{pick('求助|分享|讨论', n)}一下{pick('电脑蓝屏|路由器刷机|显示器选购|硬盘掉速', n)}的问题",
            f"/read/{700 + n}",
            [],
        )
        for k in range(size):
            name, time = NICKS[(n + k * k) % 7], f"2026-02-{n + 1:02} 1{k}:05"
            floors.append(floor(k, 90100 + 10 * n + k, name, time, said(n, k)))
            posts.append(
                {"text": said(n, k), "author": name, "date": f"{time.replace(' ', 'T')}:00", "url": SITE + path}
            )
        pages[path] = document("zh", title, f"<h1>{title}</h1>{around.format(''.join(floors))}", "首页|论坛|搜索")
        threads.append({"url": SITE + path, "title": title})
    return pages, [threads, posts]


@site
def forum_with_dates_below():
    """The date stands under the text, beside the floor's number, and replies to a floor have a byline of their own."""

    def floor(k, number, name, time, text):
        return f"""<div class="l_post j_l_post" data-pid="{number}"><div class="d_author"><ul class="p_author"><li class="icon"><a href="/home/main?un={name}"><img src="/p/{k}"></a></li>
          <li class="d_name"><a class="p_author_name" href="/home/main?un={name}">{name}</a></li><li class="l_badge"><a href="/f/like"><div class="d_badge_title">{pick("初级粉丝|铁杆吧友|核心吧友", k)}</div>
          <div class="d_badge_lv">{k + 2}</div></a></li></ul></div><div class="d_post_content_main"><div class="p_content"><cc><div id="post_content_{number}" class="d_post_content">{text}</div></cc></div>
          <div class="core_reply"><div class="core_reply_tail"><a href="#" class="lzl_link">回复</a><div class="post-tail-wrap"><span>IP属地:{pick("广东|北京", k)}</span>
          {'<span class="tail-info">来自<a href="/app">Android客户端</a></span>' * (k % 2)}<span class="tail-info">{k + 1}楼</span><span class="tail-info">{time}</span></div></div></div></div></div>"""

    return threads_of(floor)


@site
def forum_with_a_table_for_each_floor():
    """Each author has dates of joining and of the last visit, and only the first floor has a title."""

    def floor(k, number, name, time, text):
        return f"""<a name="{number}"></a><div class="t5 t2"><table><tr class="tr1"><th rowspan="2" class="r_two"><b>{name}</b><div class="user-pic"><img src="/face/{k}.gif"></div>
          <div>级别: {pick("侠客|骑士", k)}<br>精华: 0<br>发帖: {k * 31}<br>威望: {k * 7} 点<br>注册时间:200{k}-05-06<br>最后登录:2026-03-01</div></th>
          <th class="r_one" id="td_{number}"><div class="tiptop"><span class="fl"><a class="s3 b" href="javascript:;">{k or "楼主"}{"楼" * (k > 0)}</a></span>
          <span class="fl gray">发表于: {time}</span><a href="read.php?uid={k}">只看该作者</a> | <a href="javascript:;">小</a> <a href="javascript:;">中</a></div>
          <div class="tpc_content"><div class="f14" id="read_{number}">{text}</div></div></th></tr><tr class="tr1 r_one"><th>
          {'<div class="sigline"></div><div class="signature">认真你就输了，一直认真你就赢了。</div>' * (k % 3 == 1)}<div class="tipad"><a href="javascript:scroll(0,0)">顶端</a>
          <a href="post.php?action=quote&amp;pid={number}">引用</a></div></th></tr></table></div>"""

    return threads_of(floor)


@site
def forum_with_an_opening_post_apart():
    """The opening post is laid out as an article, and replies as rows whose exact time is a tooltip."""

    def floor(k, number, name, time, text):
        if not k:
            return f"""<div class="box"><div class="header"><small class="gray"><a href="/member/{name}">{name}</a> · <span title="{time}:00">28 天前</span> · {number % 997} 次点击</small></div>
              <div class="cell"><div class="topic_content">{text}</div></div></div>"""
        return f"""<div id="r_{number}" class="cell"><table><tr><td><img src="/avatar/{k}.png" class="avatar"></td><td width="10"></td><td><div class="fr"><span class="no">{k}</span></div>
          <strong><a href="/member/{name}" class="dark">{name}</a></strong> <span class="ago" title="{time}:00">27 天前{" via iPhone" * (k % 2)}</span><div class="sep5"></div>
          <div class="reply_content">{text}</div></td></tr></table></div>"""

    return threads_of(floor)


@site
def forum_with_bylines_in_one_line():
    def floor(k, number, name, time, text):
        return f"""<div class="atl-item" id="{k}"><div class="atl-head"><div class="atl-info"><span>{"作者" if k else "楼主"}：<a href="/{number % 13}">{name}</a></span>
          <span>时间：{time}:00</span></div></div><div class="atl-content"><div class="bbs-content">{text}</div>
          <div class="atl-reply">来自 <a href="/app">客户端</a> | <a href="javascript:;">举报</a> | <span>{k}楼</span> | <a href="javascript:;">点赞</a></div></div></div>"""

    return threads_of(floor)


@site
def news_in_two_rows():
    """Each entry takes two rows of a table, and leads to another site."""
    rows, lines = [], ""
    for n in range(12):
        title = f"{pick('Why|How|When', n)} {pick('compilers|bridges|batteries|glaciers', n)} fail, in {n + 3} pictures"
        lines += f"""<tr class="thing" id="{4100 + n}"><td><span class="rank">{n + 1}.</span></td><td><a href="/vote?id={n}"><div class="arrow"></div></a></td><td class="title"><span class="line">
          <a href="http://other{n}.test/a">{title}</a><span class="bit"> (<a href="/from?site={n}">other{n}.test</a>)</span></span></td></tr><tr><td colspan="2"></td><td class="subtext">
          <span class="score">{n * 13 + 2} points</span> by <a href="/user?id={n % 5}">{NICKS[n % 5]}</a> <span class="age" title="2026-03-04T0{n % 9}:00:00"><a href="/item?id={n}">{n + 2} hours ago</a></span>
          | <a href="/item?id={n}">{f"{n} comments" if n else "discuss"}</a></td></tr><tr class="spacer"></tr>"""
        rows.append({"title": title, "url": f"http://other{n}.test/a", "?points": n * 13 + 2, "author": NICKS[n % 5]})
    return {"/": document("en", "News", f"<table><tr><td><table>{lines}</table></td></tr></table>")}, [rows]


@site
def cars_in_polish():
    """A definition list in each entry, figures with spaces, and a price in either of two currencies."""
    rows, entries = [], []
    for n in range(9):
        title, unit = f"{pick('Škoda Octavia|Fiat Panda|Audi A4', n)} 1.{n + 1} TDI", "EUR" if n == 4 else "zł"
        entries.append(f"""<article data-id="61{n}07"><h2><a href="/oferta/auto-ID6{n}x.html">{title}</a></h2><dl><dt>Rok</dt><dd>{2011 + n}</dd><dt>Przebieg</dt><dd>{90 + 11 * n} 000 km</dd>
          <dt>Paliwo</dt><dd>{pick("Diesel|Benzyna", n)}</dd></dl><p>Dodano {n + 3} lutego 2026</p><div><h3>{21 + 9 * n} 900</h3><p>{unit}</p></div></article>""")
        rows.append(
            {"url": f"{SITE}/oferta/auto-ID6{n}x.html", "title": title, "Rok": 2011 + n, "price": 21900 + 9000 * n}
        )
        rows[-1] |= {"price_currency": unit, "date": f"2026-02-{n + 3:02}", "id": f"61{n}07"}
    return {"/osobowe": document("pl", "Osobowe", f"<main><h1>Osobowe</h1><div>{''.join(entries)}</div></main>")}, [
        rows
    ]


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


@site
def university_in_chinese():
    """Two sections and a front page with the latest of each, whose dates have no year. A sidebar lists the most read."""
    pages, rows, front = {}, [], ""

    def name(n):
        return f"{pick('我校召开|学院举办|学校部署', n)}{2022 + n % 5}年{pick('教学工作会议|青年学者论坛|招生就业工作|运动会', n)}"

    def path(n):
        return f"/info/{1010 + n // 7}/{5500 + n}.htm"

    hot = "".join(f'<li><a href="{path(n)}">{name(n)}</a></li>' for n in (2, 9, 4, 11))
    side = f'<div class="right"><h3>热点新闻</h3><ul>{hot}</ul></div>'
    for part, section in enumerate(("xyxw", "tzgg")):
        numbers = range(7 * part, 7 * part + 7)
        lines = "".join(
            f'<li id="line_u8_{n}"><span>2026/01/{n + 10}</span><a href="{path(n)}" title="{name(n)}">{name(n)}</a></li>'
            for n in numbers
        )
        pages[f"/{section}.htm"] = document(
            "zh", section, f'<div class="left"><ul class="list">{lines}</ul></div>{side}', "首页|新闻|通知"
        )
        front += f'<div class="box"><h2>{section}</h2><ul>' + "".join(f'<li><a href="{path(n)}">{name(n)[:12]}…</a><i>01-{n + 10}</i></li>' for n in numbers[:4]) + "</ul></div>"  # fmt: skip
        for n in numbers:
            by = pick("王芳|李强|张敏", n)
            pages[path(n)] = document("zh", name(n), f"""<div class="left"><form><h2 class="tit">{name(n)}</h2><div class="sub"><span>作者：{by * (n != 3)}</span><span>时间：2026年01月{n + 10}日</span>
              <span>点击数：<span id="clicks">{n * 9}</span></span></div><div class="v_news_content"><p>1月{n + 9}日下午，{name(n)}，全体教师参加了会议。</p><p><img src="/__local/{n}.jpg"></p><p>会议强调，要把第{n + 1}项工作落到实处，确保取得实效。</p></div>
              <p><span>上一条：</span><a href="{path((n + 13) % 14)}">{name((n + 13) % 14)}</a></p><p><span>下一条：</span><a href="{path((n + 1) % 14)}">{name((n + 1) % 14)}</a></p></form></div>{side}""", "首页|新闻|通知")  # fmt: skip
            rows.append(
                {
                    "url": SITE + path(n),
                    "title": name(n),
                    "作者": by if n != 3 else None,
                    "时间": f"2026-01-{n + 10}",
                    "点击数": n * 9,
                }
            )
    pages["/"] = document("zh", "大学", front, "首页|新闻|通知")
    return pages, [rows]


@site
def forum_with_remarks_and_notices():
    """Floors with noise against copying, notes of edits, a table, a list of other threads, and a box for a reply."""

    def floor(k, number, name, time, text):
        edit = f'<i class="pstatus"> 本帖最后由 {name} 于 2026-2-9 09:0{k} 编辑 </i><br><br>' * (k % 4 == 0)
        noise = f'<font class="jammer">{k} x% q* Z</font><span style="display:none">) a{k}# B</span>' * (k % 2)
        others = "".join(
            f'<li><a href="/thread-{n}-1-1.html">另一个帖子的标题，第{n}篇</a></li>'
            for n in range(number % 7, number % 7 + 4)
        )
        related = f'<div class="mtw mbw"><h3>相关帖子</h3><ul class="xl">{others}</ul></div><div id="p_btn"><a href="/fav"><i>收藏<span>{number % 5}</span></i></a></div>' * (k == 0)  # fmt: skip
        medals = f'<p class="md_ctrl"><img src="/medal{k}.gif"></p><div class="tip" style="display:none"><h4>活跃会员</h4><p>经常参与各类话题的讨论，发帖内容较有主见</p></div>' * (k % 3 == 0)  # fmt: skip
        return f"""<div id="post_{number}"><table id="pid{number}"><tr><td class="pls"><div class="pi"><div class="authi"><a href="home.php?mod=space&amp;uid={number % 50}" class="xw1" style="color:red">{name}</a></div></div>
          <div class="qdsmile"><li><center>TA的每日心情</center><table><tr><th><img src="/kx.gif"></th><th><font>开心</font><br>2026-1-{k + 3} 08:1{k}</th></tr></table></li></div><p>签到天数: {k * 11} 天</p><p>[LV.{k}]常住居民</p>{medals}
          <dl class="pil"><dt>在线时间</dt><dd>{k * 7} 小时</dd><dt>最后登录</dt><dd>2026-3-1</dd></dl></td><td class="plc"><div class="pi"><div class="authi"><em id="authorposton{number}">发表于 {time}</em>
          <span class="pipe">|</span><a href="forum.php?authorid={k}">显示全部楼层</a></div></div><div class="pct"><div class="pcb"><div class="t_fsz"><table><tr><td class="t_f" id="postmessage_{number}">{edit}{text}{noise}</td></tr></table></div>
          </div></div></td></tr><tr><td class="plc plm">{related}</td></tr></table></div>"""

    reply = '<div id="f_pst"><form><table><tr><td class="pls"></td><td class="plc">您需要登录后才可以回帖 <a href="/login">登录</a></td></tr></table></form></div>'
    return threads_of(floor, f'<div id="postlist">{{}}</div>{reply}<div id="ft">GMT+8, 2026-3-5 12:00</div>')


@site
def meetings_in_american():
    """Dates with the month first, of which few show that, losses in brackets, and each meeting's files."""
    rows, lines = [], ""
    for n in range(9):
        name, day = f"{pick('City Council|Planning Board|Parks Commission', n)}", (n // 3 + 1, 2 + 7 * (n % 3))
        minutes = f'<a href="/files/minutes-{n}.pdf">Minutes</a>' if n < 6 else "Not available"
        lines += f'<tr><td>{name}</td><td>{day[0]}/{day[1]}/2026</td><td>6:30 PM</td><td>{"(" * (n % 2)}{n + 1},250.00{")" * (n % 2)}</td><td>0{2134 + n}</td><td><a href="/files/agenda-{n}.pdf">Agenda</a></td><td>{minutes}</td></tr>'
        rows.append(
            {
                "Date": f"2026-{day[0]:02}-{day[1]:02}",
                "Name": name,
                "Time": "6:30 PM",
                "ZIP": f"0{2134 + n}",
                "Balance": (1000 * n + 1250) * (-1) ** n,
            }
        )
        rows[-1] |= {"?minutes": f"{SITE}/files/minutes-{n}.pdf" if n < 6 else None}
    head = "<tr><th>Name<th>Date<th>Time<th>Balance<th>ZIP<th>Agenda<th>Minutes"
    return {"/meetings": document("en", "Meetings", f"<h1>Meetings</h1><table>{head}{lines}</table>")}, [rows]


@site
def flats_in_turkish():
    """A list whose date and place each take two lines of a cell, and whose pages have a list of labels."""
    pages, rows, lines = {}, [], ""
    for n in range(8):
        title, path = f"{pick('Deniz manzaralı|Metroya yakın|Bahçeli', n)} {n % 3 + 1}+1 {pick('daire|villa', n)} no {n + 4}", f"/ilan/emlak-{120045600 + n}/detay"  # fmt: skip
        price = f"{n + 2}.{n}50.000 TL"
        lines += f'<tr data-id="{120045600 + n}"><td><img src="/k/{n}.jpg"></td><td><a href="{path}">{title}</a></td><td>{80 + n}</td><td>{price}</td><td><span>{n + 10} Şubat</span><br><span>2026</span></td><td>İzmir<br>{pick("Konak|Buca", n)}</td></tr>'
        facts = {
            "İlan No": 120045600 + n,
            "Oda Sayısı": f"{n % 3 + 1}+1",
            "Aidat": f"1.{n}00",
            "Bina Yaşı": pick("0|5-10 arası|4", n),
        }
        pages[path] = document("tr", title, f"""<h1>{title}</h1><div class="info"><h3>{price}</h3><ul>{"".join(f"<li><strong>{k}</strong>&nbsp;<span>{v}</span></li>" for k, v in facts.items())}</ul></div>""")  # fmt: skip
        rows.append(
            {
                "url": SITE + path,
                "Fiyat": (n + 2) * 10**6 + n * 10**5 + 50_000,
                "İlan Tarihi": f"2026-02-{n + 10}",
                "İlan No": str(120045600 + n),
            }
        )
        rows[-1] |= {"Oda Sayısı": f"{n % 3 + 1}+1", "Aidat": 1000 + 100 * n}
    head = "<thead><tr><td></td><td>İlan Başlığı</td><td>m²</td><td>Fiyat</td><td>İlan Tarihi</td><td>İl / İlçe</td></tr></thead>"
    pages["/satilik"] = document("tr", "Satılık", f"<h1>Satılık</h1><table>{head}<tbody>{lines}</tbody></table>")
    return pages, [rows]
