# ruff: noqa: E501

from tests.records.finding import SITE
from tests.records.whole_sites.parts import NAMES, NICKS, document, in_pages, pick, site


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
