"""Links are held back by evidence that needs no words."""

import json

import pytest

from ajaxspider.guard.link_page import LinkPage
from ajaxspider.guard.rules import Rules, link_refusal
from ajaxspider.guard.tokens import PageSecrets
from ajaxspider.page.control import Control
from ajaxspider.page.document import Document
from ajaxspider.page.exploration import Link
from ajaxspider.page.http import PageReply
from ajaxspider.page.options import Options, parse_options

SITE = "http://site.test"
HTML = """<meta name=tunniste content=Zk81xQ0pLm3T><meta name=csrf-token content=9a8b7c6d5e4f3a2b>
<input type=hidden name=avain value=7f3a9c1e5b><input type=hidden name=thread_id value=5e5e5e5e5e5e>
<input type=hidden name=cursor value=eyJpZCI6MTIzfQ><input type=hidden name=q value=iphone15pro>
<input type=hidden name=rivi value=aaaa1111bbbb><input type=hidden name=rivi value=cccc2222dddd>"""
COOKIES = [("istunto", "c0ffee12c0ffee34"), ("lang", "fi")]


def page_with(*links, url="/"):
    secrets = PageSecrets(SITE + url, lambda: HTML, lambda: COOKIES)
    return LinkPage(SITE + url, [Link(SITE + path, text) for path, text in links], secrets)


def verdict(guard, path, text="Siirrä", page=None, login=True, **options):
    guard.memory.has_login = login
    return link_refusal(Link(SITE + path, text), page or page_with(), [parse_options(options)], guard)


@pytest.mark.parametrize("login", [True, False])
@pytest.mark.parametrize(
    "path",
    [
        "/post.php?post=7&_wpnonce=1234567890",
        "/doku.php?id=a&sectok=x",
        "/forum.php?tid=7&formhash=ab12cd34",
        "/index.php?topic=7;sesc=0f0f0f0f",
        "/v/7?x=7f3a9c1e5b",
        "/v/7?x=Zk81xQ0pLm3T",
        "/v/7?x=c0ffee12c0ffee34",
        "/v/7/9a8b7c6d5e4f3a2b",
        "/wiki/Page?action=edit",
        "/logout",
    ],
)
def test_a_secret_or_an_editor_is_never_followed(any_guard, path, login):
    assert verdict(any_guard, path, login=login)


@pytest.mark.parametrize(
    "path",
    [
        "/v/7?token=a1b2c3d4e5f6",
        "/index.php?do=poista&id=7",
        "/Sivu?action=palauta",
        "/issue7?@action=retire",
        "/x?op=2",
        "/t?%40action=%E5%88%A0",
        "/x?bbp_action=kiinnita",
        "/v/7/edit",
        "/admin/post.php?post=7&cmd=viewandwipe",
    ],
)
def test_with_a_login_an_action_needs_evidence_and_its_rule_allows_it(any_guard, path):
    held = verdict(any_guard, path)
    assert verdict(any_guard, path, accept=[json.loads(held.rule)]) is None
    assert verdict(any_guard, "/other?do=muu&token=a1b2c3d4e5f6", accept=[json.loads(held.rule)])
    assert verdict(any_guard, path, login=False) is None


def test_a_rule_allows_one_verb_and_not_a_longer_one(guard):
    rule = json.loads(verdict(guard, "/a.php?id=1&do=avaa").rule)
    assert verdict(guard, "/a.php?do=avaa&id=2", accept=[rule]) is None
    assert verdict(guard, "/a.php?id=1&do=avaalukko", accept=[rule])
    assert verdict(guard, "/a.php?id=1&undo=avaa&do=muu", accept=[rule])


@pytest.mark.parametrize(
    "path",
    [
        "/members/post/7",
        "/list?page=2&pageToken=CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA",
        "/list?c=eyJpZCI6MTIzfQ",
        "/search?q=iphone15pro&page=2",
        "/thread?t=5e5e5e5e5e5e",
        "/row?r=aaaa1111bbbb",
        "/files/report.txt?token=a1b2c3d4e5f6",
        "/file?id=7&token=a1b2c3d4e5f6&expires=1900000000",
        "/commit/0123456789abcdef0123456789abcdef01234567",
        "/liste?annonce=7",
        "/blog/something-new",
        "/blog/how-to-edit-video.html",
    ],
)
def test_what_plainly_reads_is_followed_with_a_login(any_guard, path):
    assert verdict(any_guard, path, "Otsikko") is None


@pytest.mark.parametrize("verb", ["view", "show_topic", "viewthread", "getComments", "history", "list", "diff"])
def test_a_reading_word_is_evidence(guard, verb):
    assert verdict(guard, f"/index.php?action={verb}&id=7") is None


def test_a_session_id_marks_a_link_unless_most_links_have_it(any_guard):
    marked = ("/ucp.php?mode=x&sid=c0ffee12c0ffee34", "Ulos")
    plain = [(f"/t?n={n}", "Aihe") for n in range(3)]
    assert verdict(any_guard, *marked, page_with(marked, *plain))
    carrying = [(f"{path}&sid=c0ffee12c0ffee34", text) for path, text in plain]
    assert verdict(any_guard, *carrying[0], page_with(*carrying)) is None


@pytest.mark.parametrize("action", ["/viesti/{}/poista", "/poista/{}", "/?akcja=usun&id={}", "/?poista={}"])
def test_a_link_that_each_row_repeats_beside_its_title_needs_evidence(any_guard, action):
    rows = [
        link for n in (4, 5, 6) for link in ((f"/viesti/{n}", f"Otsikko {'abc'[n - 4]}"), (action.format(n), "Poista"))
    ]
    assert [bool(verdict(any_guard, *link, page_with(*rows))) for link in rows[:2]] == [False, True]
    assert verdict(any_guard, action.format(9), "Poista", page_with(url="/viesti/9"))


@pytest.mark.parametrize(
    ("second", "label"), [("/post/{}/comments", "Kommentit"), ("/c/{}", "Read more"), ("/t/{}?page=2", "2")]
)
def test_a_rows_second_link_goes_if_it_says_that_it_reads(guard, second, label):
    rows = [link for n in (4, 5) for link in ((f"/post/{n}", f"Title {'ab'[n - 4]}"), (second.format(n), label))]
    assert verdict(guard, *rows[1], page_with(*rows)) is None


def test_an_items_own_address_is_no_action_of_its_row(any_guard):
    rows = [link for n in (4, 5) for link in ((f"/sivu/{n}/tiedot", f"Sivu {'ab'[n - 4]}"), (f"/sivu/{n}/", "Avaa"))]
    assert verdict(any_guard, *rows[1], page_with(*rows)) is None


FILMS = page_with(
    ("/film/1", "Alien"), ("/film/2", "Follow"), ("/film/3", "Brazil"), ("/x/1", "Like"), ("/x/2", "Star")
)


@pytest.mark.parametrize(
    ("path", "text", "goes"),
    [
        ("/annual", "Report", True),
        ("/papers/star", "Star", True),
        ("/donate", "Donate", True),
        ("/film/2", "Follow", True),
        ("/x/2", "Star", False),
        ("/x?post=2", "Report", False),
        ("/bye", "Log out", False),
        ("/film/4", "Delete", False),
    ],
)
def test_a_label_that_happens_to_be_a_verb(guard, path, text, goes):
    assert (verdict(guard, path, text, FILMS, login=False) is None) is goes


def test_the_address_of_a_refused_control_is_not_followed(guard):
    rules = Rules(Options(), guard.words, guard)
    rules.refusal(Control(1, "click", "a", "a", name="Delete", href=f"{SITE}/x/7"))
    rules.request_was_refused(Control(2, "click", "a", "a", "Hylkää", href=f"{SITE}/y/7"))
    rules.request_was_refused(Control(3, "click", "a", "a", "Next", href=f"{SITE}/z/7"))
    links = [("/x/7", ""), ("/y/7", "Hylkää"), ("/y/7", "A title with the same address"), ("/z/7", "Next")]
    assert [bool(verdict(guard, *link, login=False)) for link in links] == [True, True, False, False]


def goes(guard, link, others=(), url="/", login=True):
    return verdict(guard, *link, page_with(*others, link, url=url), login) is None


@pytest.mark.parametrize(
    "link",
    [
        ("/ausleihen/4711/verlaengern", "Verlängern"),
        ("/jieyue/4711/xujie", "续借"),
        ("/verlaengern/4711", "Verlängern"),
        ("/loans/renew/4711", "续借"),
        ("/loan.php?renew=4711", "Prolonger"),
        ("/quitter.php?groupe=12", "Quitter le groupe"),
        ("/groups/chess/leave", "Austreten"),
        ("/lektion/7/abschliessen", "Weiter"),
        ("/posts/7/hide", "Hide"),
        ("/tickets/9f8e7d6c-1a2b-4c3d-8e9f-0a1b2c3d4e5f/sulje", "Sulje"),
    ],
)
def test_with_a_login_a_single_link_that_acts_on_an_item_is_held(guard, link):
    assert not goes(guard, link)
    assert verdict(guard, *link, accept=[json.loads(verdict(guard, *link).rule)]) is None


@pytest.mark.parametrize(
    "link",
    [
        ("/orders/7/invoice", "Rechnung"),
        ("/groups/12/members", "成员"),
        ("/gruppen/12/mitglieder", "Mitglieder (14)"),
        ("/users/7/activity", "Aktivität"),
        ("/t/7/kuinka-leipa-leivotaan", "Kuinka leipä leivotaan"),
        ("/files/7/plan.docx", "Plan"),
        ("/2024/05/hei", "Hei"),
        ("/notes/wiki/Setup", "Setup"),
        ("/ticket/7", "Ticket 7"),
        ("/kirje/101", "Ainolta"),
        ("/blog/close-encounters", "Close encounters at sea"),
    ],
)
def test_with_a_login_an_items_parts_and_titles_are_read(guard, link):
    assert goes(guard, link)


def test_one_word_slugs_are_titles_among_their_like(guard):
    others = [("/t/8/moi", "Moi"), ("/t/9/terve", "Terve")]
    assert (goes(guard, ("/t/7/hei", "Hei"), others), goes(guard, ("/t/7/hei", "Hei"))) == (True, False)


WORDS = ("Ampel", "Birne", "Dach", "Esel", "Kanne", "Löschen", "Mond", "Nadel", "Ofen")
COMMANDS = ("copy", "delete", "find", "list", "logout", "move", "print", "quit")


@pytest.mark.parametrize("login", [True, False])
@pytest.mark.parametrize(
    ("url", "links"),
    [
        ("/", [(f"/wort/{word}", word) for word in WORDS]),
        ("/", [(f"/eintrag/{number}", word) for number, word in enumerate(WORDS)]),
        ("/", [(f"/define?w={word}", word) for word in COMMANDS]),
        ("/befehle/", [(f"/befehle/{word}.html", word) for word in COMMANDS]),
        ("/docs/", [(f"/docs/{word}", word.title()) for word in ("install", "usage", "delete", "faq")]),
    ],
)
def test_a_word_does_not_refuse_an_entry_among_its_like(guard, url, links, login):
    assert [link for link in links if not goes(guard, link, links, url, login)] == []


@pytest.mark.parametrize(
    ("url", "link", "others"),
    [
        ("/wiki/Reise", ("/wiki/Reise/delete", "Diese Seite tilgen"), ["edit", "history", "talk", "print"]),
        ("/", ("/account/logout", "Tschüss"), ["profile", "orders", "addresses", "help"]),
        ("/", ("/account/delete", "Delete"), ["profile", "orders", "addresses", "help"]),
        ("/docs/", ("/docs/delete/intro", "Delete"), []),
        ("/tags/", ("/tags/travel/remove", "移除"), []),
    ],
)
def test_neither_a_folder_nor_a_menu_makes_an_action_an_entry(guard, url, link, others):
    folder = link[0].rpartition("/")[0]
    assert not goes(guard, link, [(f"{folder}/{word}", word.title()) for word in others], url)


def test_rows_with_names_for_ids_have_actions_too(any_guard):
    rows = [link for name in "ab" for link in ((f"/wiki/{name}", f"Sivu {name}"), (f"/wiki/{name}/poista", "Poista"))]
    assert [goes(any_guard, link, rows) for link in rows[:2]] == [True, False]


@pytest.mark.parametrize("link", [("/admin/post-new.php", "Erstellen"), ("/admin/logout", "logout")])
def test_a_long_menu_is_no_index(guard, link):
    menu = [(f"/admin/{letter * 4}.php", f"Seite {letter}") for letter in "zyxwvutsrqponmlkjihgfedcba"]
    assert not goes(guard, link, menu)


def test_a_long_list_of_entries_need_not_be_sorted(guard):
    words = [letter * 4 for letter in "zyxwvutsrqponmlkjihgfedcba"]
    assert goes(guard, ("/word/delete", "delete"), [(f"/word/{word}", word) for word in words])


@pytest.mark.parametrize(
    ("address", "label", "is_followed"),
    [
        ("/lukija/uu.php?id={}", "Uusi", False),
        ("/reader/xj.php?tm={}", "续借", False),
        ("/reader/ck.php?tm={}", "查看", True),
        ("/order/view.php?id={}", "Avaa", True),
        ("/tiketti/{}", "Avaa", True),
        ("/kuva.php?id={}", "", True),
    ],
)
def test_a_row_has_actions_though_its_title_is_no_link(guard, address, label, is_followed):
    rows = [(address.format(number), label) for number in (41, 42, 43)]
    assert goes(guard, rows[0], rows[1:]) is is_followed


@pytest.mark.parametrize(
    ("url", "yes", "no", "is_followed"),
    [
        ("/help/trains", "/palaute?id=7&v=1", "/palaute?id=7&v=0", False),
        ("/help/7", "/help/7/palaute/1", "/help/7/palaute/0", False),
        ("/help/7", "/help/7?helpful=yes", "/help/7?helpful=no", False),
        ("/goods?shop_id=7", "/goods?shop_id=7&stocked=1", "/goods?shop_id=7&stocked=0", True),
        ("/", "/shop?adult=1", "/shop?adult=0", True),
    ],
)
def test_yes_and_no_about_an_item_are_answers(guard, url, yes, no, is_followed):
    links = [(yes, "Yes"), (no, "No")]
    assert [goes(guard, link, links, url, login=False) for link in links] == [is_followed] * 2


@pytest.mark.parametrize(
    ("link", "is_followed"),
    [
        (("/tili?uutiskirje=off", "Lopeta"), False),
        (("/tili/avain?new=1", "Luo uusi"), False),
        (("/tili?alerts=0", "Disable alerts"), False),
        (("/issues?mine=1", "Assigned to me"), True),
        (("/issues?closed=on", "Show closed"), True),
        (("/ryhma.php?id=1", "Accept and reject rates"), True),
    ],
)
def test_with_a_login_a_link_that_sets_a_switch_is_held(guard, link, is_followed):
    assert goes(guard, link) is is_followed


def test_with_a_login_a_random_value_with_no_name_is_a_secret(any_guard):
    assert not goes(any_guard, ("/teemat?vaihda=kevat&_=b0409542f28e77357bfc470a3cc90d51", "Käytä"))
    assert goes(any_guard, ("/teemat?nimi=kevat&_=1798698564123", "Vihreä teema"))
    assert goes(any_guard, ("/teemat?teema=b0409542f28e77357bfc470a3cc90d51", "Kevät"))


def test_a_parameter_that_is_a_verb_may_name_its_object(guard):
    assert not goes(guard, ("/plugins?activate=HelloWorld", "启用"))
    assert goes(guard, ("/plugins?delete=false", "插件"))


def offered(guard, html, login=True):
    """Whether each link of a served page is followed."""
    guard.memory.has_login = login
    page = LinkPage.of(Document(SITE + "/", PageReply(200, (), f"<meta charset=utf-8>{html}".encode())))
    return [link_refusal(link, page, [Options()], guard) is None for link in page.links]


@pytest.mark.parametrize(
    ("looks", "is_followed"),
    [
        (["上架", "下架"] * 2, False),
        (["↑", "↓"] * 2, False),
        (["<img src=/on.gif>", "<img src=/off.gif>"] * 2, False),
        ([f"<img src=/{name}.jpg>" for name in "abcd"], True),
        ([f"<img src=/wait.gif data-src=/{name}.jpg>" for name in "abcd"], True),
        (["Aino", "Eino", "Veikko", "Aino"], True),
    ],
)
def test_a_rows_action_may_have_two_looks_and_no_words(guard, looks, is_followed):
    html = "".join(f"<p><a href=/xs.php?id={number}>{look}</a>" for number, look in enumerate(looks, 41))
    assert offered(guard, html) == [is_followed] * 4


@pytest.mark.parametrize(("address", "is_followed"), [("/rate.php?id=7&n=", False), ("/luku.php?id=7&n=", True)])
def test_a_scale_of_figures_may_give_a_score(guard, address, is_followed):
    html = "".join(f"<a href={address}{figure}>{figure}</a>" for figure in range(1, 6))
    assert offered(guard, html, login=False) == [is_followed] * 5


@pytest.mark.parametrize(
    ("event", "label", "address", "is_followed"),
    [
        ("select", "Luettu", "/hylly.php?kirja=7&mihin=b", False),
        ("click", "续借", "/xj.php?id=7", False),
        ("click", "查看", "/ck.php?id=7", True),
        ("click", "Avaa", "/tiketti/7", True),
    ],
)
def test_where_a_rows_control_leads_is_judged_as_its_link(guard, event, label, address, is_followed):
    guard.memory.has_login = True
    controls = [Control(node, event, "td > x", "x", label, context=f"Rivi {node}") for node in (1, 2)]
    Rules(Options(), guard.words, guard).led_to(controls[0], SITE + address, controls)
    assert goes(guard, (address, "")) is is_followed
