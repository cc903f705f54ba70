import pytest

from ajaxspider.page.document import Document
from ajaxspider.page.forms import is_only_a_login, search_steps
from ajaxspider.page.http import PageReply

MENU = "<div>" + "<a href=/>Section</a>" * 12 + "</div>"
PROSE = "<p>" + "A sentence of an article. " * 12


def steps_for(html):
    return search_steps(Document("http://a.example/", PageReply(200, (), html.encode())).unexplored())


def test_a_form_with_no_results_gets_its_steps():
    html = (
        f"{MENU}<input type=date><input name=kw><b><button>Go</button></b><button type=reset></button><table></table>"
    )
    assert steps_for(html) == [
        {"css": "input[name=kw]", "text": "KEYWORD"},
        {"css": "b > button:nth-of-type(1)"},
    ]
    assert steps_for("<form method=post><input type=hidden name=_csrf><input id=q><button>查询</button></form>")
    assert steps_for("<input id=q><ul></ul>") == [{"css": "#q", "text": "KEYWORD\n"}]


@pytest.mark.parametrize(
    "html",
    [
        f"<input id=q>{PROSE}",
        f"{PROSE * 3}<input id=q>",
        "<header><input id=q></header><p>Short",
        "<input id=user><input type=password>",
        "<input id=name><textarea></textarea>",
        "<form method=POST><input name=title value=Old><button>Save</button></form>",
        "<form method=post><input type=hidden name=csrf_token><input name=title><button>Add</button></form>",
    ],
)
def test_a_search_box_beside_content_or_a_form_that_writes_does_not(html):
    assert steps_for(html) == []


@pytest.mark.parametrize(
    ("beside", "is_login"),
    [
        ("<table><tr><th>Author<td>Ann</table>", False),
        ("<table><tr><th>Remember me<td><input type=checkbox> yes</table>", True),
        ("<p>Welcome", True),
    ],
)
def test_a_short_record_beside_a_login_box_is_content(beside, is_login):
    assert is_only_a_login(f"<form><input name=u><input type=password></form>{beside}") is is_login
