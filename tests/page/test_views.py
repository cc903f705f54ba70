"""What a served document's own markup says of how it looks. tests/explorer/test_views.py asks a browser the same."""

import pytest

from ajaxspider.page.document import Document
from ajaxspider.page.elements import as_read, element_text, is_folded, is_hidden, is_struck, page_tree
from ajaxspider.page.http import PageReply
from ajaxspider.page.sampled_views import SampledViews, shows_hidden_text
from ajaxspider.page.sanitizing import sanitized
from tests.page.views import CASES


def served(html, kind="text/html"):
    reply = PageReply(200, (("Content-Type", f"{kind}; charset=utf-8"),), html.encode())
    return Document("http://127.0.0.1/", reply).state()


@pytest.mark.parametrize(("html", "text", "hidden"), CASES)
def test_the_text_is_what_a_reader_sees_or_can_bring_up(html, text, hidden):
    state = served(html)
    assert (state.text, state.hidden_text) == (text, hidden)
    assert element_text(page_tree(sanitized(state).html)) == text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p class=d-none>No<p class='d-none d-md-block'>Wide<p class='hidden lg:flex'>Too", "Wide\nToo"),
        ("<p><a href=/a>More<span class=sr-only> about tea</span></a>", "More"),
        ("<p><i class=icon></i><span class=sr-only>Yes</span>", "Yes"),
        ("<p><a href=/a>More<span class=w-sr-only> about tea</span></a>", "More"),
        ("<p><a href=/a>More<span class='sr-only md:not-sr-only'> about tea</span></a>", "More about tea"),
        ("<ol class=breadcrumb><li>Home<li>Tea</ol>", "Home\nTea"),
        ("<div><button>Open</button><p hidden>It may be a fold</div>", "Open\nIt may be a fold"),
        ("<style>:not(:defined), [v-cloak]{display:none}</style><a-b>Soon</a-b><p v-cloak>drawn", "Soon\ndrawn"),
        ("<div role=tabpanel style='visibility:hidden'><b style='border:none'>Pane</b></div>", "Pane"),
        ("<div><template shadowrootmode=open><p>Shadow</template></div>", "Shadow"),
        ("<style>p:unknown(1), ]{display:none} b{display:none}</style><p>Kept<b>not", "Kept"),
    ],
)
def test_a_page_is_read_without_its_linked_styles_and_its_scripts(html, text):
    assert served(html).text == text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<table><tr><td>Cell</td></tr>Stray</table>", "Stray\nCell"),
        ("<p>One</body></html><p>Two", "One\nTwo"),
        ("<head><noscript>Turn scripts on<div></noscript></head><p>Text", "Text"),
        ("<div hidden/>Inside</div>After", "After"),
        ("<p>a</p>b</p>c", "a\nb\nc"),
        pytest.param("".join(f"<font>{n}<br>" for n in range(3000)), "\n".join(map(str, range(3000))), id="deep"),
    ],
)
def test_broken_markup_reads_as_in_a_browser(html, text):
    assert served(html).text == text


def test_an_empty_element_of_xhtml_holds_nothing():
    assert served('<html><body><div hidden=""/>After<br/>it</body></html>', "application/xhtml+xml").text == "After\nit"


def test_a_snapshot_says_what_was_struck_folded_and_hidden():
    html = """<style>.was{text-decoration:line-through} .key{display:none}</style>
      <p><span class=was><b>€20</b></span><i>€15</i><u class=key>0015</u></p><details><summary>More</summary><q>Fine"""
    root = page_tree(sanitized(served(html)).html)
    found = {it.tag: (is_struck(it), is_folded(it), is_hidden(it)) for it in root.iter("b", "i", "u", "q", "summary")}
    assert found == {
        "b": (True, False, False),
        "i": (False, False, False),
        "u": (False, False, True),
        "summary": (False, False, False),
        "q": (False, True, False),
    }
    assert (element_text(root.find(".//p")), element_text(root.find(".//p"), struck=False)) == ("€20 €15", "€15")


def test_a_tree_as_read_has_a_readers_characters():
    as_read(root := page_tree("<p><span hidden>key</span>10<sup><b>4</b></sup> <img alt=👍 src=a.png>!"))
    assert "".join(root.itertext()) == element_text(root) == "10⁴ 👍!"


def document(html):
    return Document("http://127.0.0.1/", PageReply(200, (), html.encode()))


def product(name, state="stocked"):
    return f"""<div class={state} id=p{len(name)}><h1>{name}</h1>
      <p><b class=was>€2{len(name)}</b> €9<i class=j>x{name}</i>
      <p class=notice>Sold out</p><p style='display:none'>Care of {name}</p></div>"""


def sampled(*names):
    """A linked sheet strikes one price and hides a notice and noise, and a click shows the last paragraph."""
    views = SampledViews()
    for name in names:
        rendered = document(
            "<style>.was{text-decoration:line-through} .j,.notice{display:none}</style>" + product(name)
        )
        page = rendered.unexplored()
        page.states[0].text += f"\nCare of {name}"
        page.states[0].hidden_text = f"x{name}\nSold out"
        views.learn(document(product(name)), page)
    return views, page


def test_a_page_that_skips_the_browser_looks_like_its_samples():
    views, sample = sampled("Tea", "Coffee")
    state = views.applied(document(product("Cocoa"))).state()
    assert (state.text, state.hidden_text) == ("Cocoa\n€25 €9\nCare of Cocoa", "xCocoa\nSold out")
    assert element_text(page_tree(sanitized(state).html).find(".//p"), struck=False) == "€9"
    assert shows_hidden_text(document(product("Coffee")), sample)
    assert not shows_hidden_text(views.applied(document(product("Coffee"))), sample)


def test_samples_hide_nothing_under_a_class_that_they_lacked():
    assert "Sold out" in sampled("Tea", "Coffee")[0].applied(document(product("Cocoa", "gone"))).text


def test_an_element_in_a_section_that_no_sample_had_looks_as_its_kind_did_in_such_a_parent():
    page = f"<section id=cocoa>{product('Cocoa')}</section>"
    assert sampled("Tea", "Coffee")[0].applied(document(page)).text == "Cocoa\n€25 €9\nCare of Cocoa"


def test_a_numbered_item_keeps_its_number_though_the_contents_have_its_words():
    html, views = "<ul><li>Boil water</ul><ol class=steps><li>Boil water</ol>", SampledViews()
    rendered = document(html.replace("class=steps", "class=steps start=1")).unexplored()
    views.learn(document(html), rendered)
    assert views.applied(document(html)).text == "Boil water\n1. Boil water"
