"""Pages of quite different kinds. Each has what its main text must hold, what it must not, and its byline."""

from typing import NamedTuple


class Case(NamedTuple):
    html: str
    kept: list
    left_out: list
    byline: tuple


def prose(start, sentence, times=4):
    return f"<p>{start} {sentence * times}</p>"


def links(*labels, tag="li"):
    return "".join(f"<{tag}><a href=/{number}>{label}</a></{tag}>" for number, label in enumerate(labels))


ZH = "各单位要高度重视，认真组织，按时将有关材料报送至办公室，逾期不再受理。"
DE = "Der Kessel wird aus einem Stück gezogen und danach von Hand poliert, damit er lange hält. "
FR = "Les riverains, réunis mardi soir à la mairie, ont demandé que les travaux soient reportés à l'automne. "
EN = "The client keeps one connection open and reuses it for each request that goes to the same host. "

CASES = {
    "a notice laid out in tables": Case(
        f"""<title>关于申报2026年度科研项目的通知-清河市科技局</title>
        <table width=1000><tr>{links("首页", "政务公开", "办事服务", "互动交流", tag="td")}</table>
        <table width=1000><tr><td width=200><table>{links("通知公告", "政策法规", "人事信息", tag="tr><td")}</table>
        <td><table><tr><td>当前位置：<a href=/>首页</a> &gt; <a href=/t>通知公告</a>
        <tr><td align=center><font size=5><b>关于申报2026年度科研项目的通知</b></font>
        <tr><td align=center>发布时间：2026年3月2日 作者：李文华 来源：办公室
        <tr><td><div id=zoom><p>各有关单位：</p>{prose("一、", ZH)}{prose("二、", ZH)}<p>联系电话：0319-5550123</p>
        <p>附件：<a href=/a.doc>项目申报书.doc</a></p><p align=right>清河市科技局</p></div>
        <tr><td><a href=javascript:print()>【打印本页】</a> <a href=javascript:close()>【关闭窗口】</a></table></table>
        <table><tr><td>主办单位：清河市科技局 冀ICP备000000号</table>""",
        ["各有关单位：", "一、", "二、", "0319-5550123", "项目申报书.doc"],
        ["政务公开", "政策法规", "打印本页", "ICP备", "当前位置"],
        ("关于申报2026年度科研项目的通知", "李文华", "2026-03-02"),
    ),
    "a product with a long description": Case(
        f"""<title>Wasserkessel Alma | Haus & Herd</title>
        <div class=kopf><ul>{links("Küche", "Bad", "Garten", "Sale")}</ul></div>
        <div class=artikel><div class=kaufen><h1>Wasserkessel Alma</h1><p><s>79,00 €</s> <b>59,90 €</b></p>
        <p>Art.-Nr. 004417</p><p>Sofort lieferbar</p><button>In den Warenkorb</button></div>
        <div class=text>{prose("Eins.", DE)}{prose("Zwei.", DE)}{prose("Drei.", DE)}</div>
        <table><tr><th>Inhalt<td>1,7 l<tr><th>Gewicht<td>920 g</table></div>
        <div class=fuss><ul>{links("Impressum", "Datenschutz", "AGB", "Widerruf")}</ul></div>""",
        ["~~79,00 €~~ 59,90 €", "004417", "Sofort lieferbar", "Drei.", "Gewicht | 920 g"],
        ["Garten", "Warenkorb", "Impressum"],
        ("Wasserkessel Alma", None, None),
    ),
    "a thread with a long first post": Case(
        f"""<title>路由器总是掉线 - 数码论坛</title><div id=nv><ul>{links("论坛", "群组", "排行榜", "帮助")}</ul></div>
        <h1>路由器总是掉线</h1><div id=postlist>"""
        + "".join(
            f"""<div id=post_{n}><table><tr><td class=pls><a href=/u{n}>用户{n}号</a><td class=plc>
            <div>发表于 2026-1-{n} 10:20</div><div class=t_f>{text}</div></table></div>"""
            for n, text in enumerate([prose("如题。", ZH, 12), "换个信道试试", "同问", "已解决，是电源的问题"], 1)
        )
        + "</div><div id=ft>Powered by Board X3</div>",
        ["如题。", "换个信道试试", "同问", "已解决", "用户3号"],
        ["排行榜"],
        ("路由器总是掉线", None, "2026-01-01"),
    ),
    "a manual with tabs and a warning": Case(
        f"""<title>Connections | Kite docs</title><nav>{links("Guides", "API", tag="span")}</nav><div class=row>
        <div class=docSidebar><ul>{links("Install", "Connections", "Retries")}</ul></div>
        <main><article><h1>Connections</h1>{prose("First.", EN)}
        <aside class=admonition><p>Never share a client between processes.</aside>
        <h2 id=share>Share a pool<a class=hash-link href=#share>#</a></h2>
        <div role=tabpanel><pre>pip install kite</pre></div>
        <div role=tabpanel hidden><pre>conda install kite</pre></div>
        {prose("Second.", EN)}<h2>Options</h2><dl><dt>timeout<dd>Seconds to wait<dt>size<dd>Default: 10</dl>
        <footer><a href=/edit>Edit this page</a></footer></article>
        <nav><a href=/n>Next: Retries</a></nav></main></div>""",
        [
            "Connections",
            "Never share",
            "Share a pool",
            "conda install kite",
            "Options",
            "Seconds to wait",
            "Default: 10",
        ],
        ["Guides", "Retries", "Edit this page", "#"],
        ("Connections", None, None),
    ),
    "news with teasers and comments": Case(
        f"""<title>Le pont fermé tout l'été - La Dépêche du Val</title><header>
        <h1><a href=/>La Dépêche du Val</a></h1></header>
        <div class=page><div class=gauche><h2>Le pont fermé tout l'été</h2>
        <p>Par Inès Morel | <time datetime=2026-05-12>12 mai 2026</time></p>
        <div class=corps>{prose("Un.", FR)}<p>« C'est non », dit-elle.</p>
        <p><strong>À lire aussi :</strong> <a href=/x>La piscine rouvrira ses portes au mois de juin prochain</a></p>
        {prose("Deux.", FR)}</div><div id=comments>
        <p>Quelle honte, encore des travaux pendant les vacances !</p></div></div>
        <div class=droite>
        <h3>Les plus lus</h3><ol>{links("Un loup aperçu près du lac", "Le marché déménage")}</ol></div></div>""",
        ["Un.", "C'est non", "Deux."],
        ["Dépêche", "piscine", "Quelle honte", "Un loup", "Les plus lus"],
        ("Le pont fermé tout l'été", "Inès Morel", "2026-05-12"),
    ),
    "a recipe below a story": Case(
        f"""<title>Lentil soup</title><nav>{links("Recipes", "About", tag="span")}</nav><article><h1>Lentil soup</h1>
        <p class=byline>By Tom Okafor on 03/04/2026</p>
        <div class=story>{prose("One.", EN, 6)}{prose("Two.", EN, 6)}</div>
        <div class=card><h2>Ingredients</h2><ul><li>200 g lentils<li>1 onion</ul>
        <h2>Method</h2><ol><li>Fry the onion<li>Simmer for 20 min</ol></div></article>
        <div class=newsletter><p>Get my recipes by email every week, and a free book with it.</p></div>""",
        ["Two.", "Ingredients", "200 g lentils", "2. Simmer for 20 min"],
        ["About", "by email"],
        ("Lentil soup", "Tom Okafor", None),
    ),
    "a list with no landmarks": Case(
        f"""<title>Vagas</title><div>{links("Início", "Empresas", "Entrar", "Ajuda", tag="span")}</div>
        <h1>Vagas em Recife</h1>"""
        + "".join(
            f"<div><a href=/v{n}>Analista de dados nível {n}</a><br>Remoto, R$ {n}.500</div>" for n in range(3, 9)
        )
        + f"<div>{links('Termos', 'Privacidade', 'Contato', tag='span')}</div>",
        ["Vagas em Recife", "nível 3", "nível 8", "R$ 8.500"],
        ["Empresas", "Privacidade"],
        ("Vagas em Recife", None, None),
    ),
    "a poem": Case(
        f"""<title>春晓_古诗网</title><div class=top>{links("诗文", "名句", "作者", "古籍", tag="span")}</div>
        <div class=cont><h1>春晓</h1><p>作者：孟浩然</p>
        <div>春眠不觉晓，<br>处处闻啼鸟。<br>夜来风雨声，<br>花落知多少。</div></div>
        <div class=footer>© 2026 古诗网</div>""",
        ["春眠不觉晓，\n处处闻啼鸟。", "花落知多少。"],
        ["名句", "©"],
        ("春晓", "孟浩然", None),
    ),
    "questions that fold, under a dialog about cookies": Case(
        f"""<title>Help</title><div class=cookie-box>{prose("We use cookies.", EN, 20)}<button>Accept</button></div>
        <h1>Delivery</h1>"""
        + "".join(
            f"<div><button aria-expanded=false>Question {n}?</button><div hidden>Within {n} days</div></div>"
            for n in range(2, 5)
        ),
        ["Question 2?\nWithin 2 days", "Question 4?\nWithin 4 days"],
        ["cookies", "Accept"],
        ("Delivery", None, None),
    ),
}
