import pytest

from ajaxspider.errors import AjaxError
from ajaxspider.page.control import Control
from ajaxspider.words.vocabulary import Words, bundled

WORDS = Words.load()
ROLES = {
    "next": "Next|Next page »|Older|Older comments|下一条|下一頁|下一页 >|›|»|换一批",
    "number": "2|[17]|… 40|Page 3|第 3 页",
    "back": "Previous|‹ Prev|Newer posts|First|Last page|Back|上一頁|尾页|收起|收起回复|Hide replies|Show less|«",
    "more": "More|Load more|View 4 replies|3 replies|1 reply|Comments|Comments (12)|View previous comments|Details"
    "|展开回复|共 4 条回复，点击查看|回复(3)|加载更多|載入更多|继续阅读|展开隐藏楼层|查看全部 12 則留言",
    "arrange": "10条/页|20 / page|50 per page|Sort by date|Dark theme|Toggle theme|按时间排序|夜間模式",
    "close": "×|✕|Close|关闭|Cancel",
    "decline": "Reject all|No, thanks|Only necessary|拒绝",
    "agree": "OK|Yes|Accept all|确定|確認|Got it!",
    "other": "|Reply|Like|👍 12|顶[12]|最新|最热|Topic ab|2023|12.50|Next steps for the project|Backups|Showcase"
    "|First aid|Delete comments|Show the world what a very long headline can do for a story|招标信息",
}


def control(label="", **parts):
    return Control(1, "click", "kind", "selector", label, **parts)


@pytest.mark.parametrize(
    ("label", "role"), [(label, role) for role, labels in ROLES.items() for label in labels.split("|")]
)
def test_a_label_gives_the_role(label, role):
    assert WORDS.role(control(label)) == role


@pytest.mark.parametrize(
    ("label", "parts", "role"),
    [
        ("", {"hints": "btn btn-next"}, "next"),
        ("", {"hints": 'onclick="nextPage()"'}, "next"),
        ("", {"name": "Go to next page"}, "next"),
        ("»", {"name": "Last page"}, "back"),
        ("", {"hints": "pager__prev-icon"}, "back"),
        ("", {"hints": "next-button-primary"}, "other"),
        ("", {"hints": "node node-last"}, "other"),
        ("", {"hints": "branch_close"}, "other"),
        ("", {"hints": "btn-close", "overlay": True}, "close"),
        ("12", {"hints": "icon-thumbs-up"}, "other"),
        ("12", {"name": "Like"}, "other"),
        ("12", {"aria": "toggle"}, "other"),
        ("12", {"name": "12 replies"}, "more"),
        ("12", {"name": "page 12", "hints": "number"}, "number"),
        ("Name", {"hints": "cell is-sortable"}, "arrange"),
        ("Name", {"name": "Name: Activate to sort"}, "arrange"),
        ("10条/页", {"aria": "tab"}, "arrange"),
        ("2", {"aria": "tab"}, "tab"),
        ("Details", {"aria": "tab"}, "tab"),
        ("Shipping", {"aria": "expander"}, "more"),
        ("Collapse", {"aria": "expander"}, "back"),
        ("A headline that is long enough to be the content of a card", {"hints": "card next"}, "other"),
    ],
)
def test_names_hints_and_aria_give_the_role(label, parts, role):
    assert WORDS.role(control(label, **parts)) == role


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Loading…", True),
        ("  loading comments... 40%", True),
        ("加载中", True),
        ("載入中，請稍候", True),
        ("{{ item.title }}", True),
        ("You need to enable JavaScript to run this app.", True),
        ("", False),
        ("How to enable JavaScript", False),
        ("Loading docks of Hamburg", False),
        ("Write {{ x }} to print a variable in a template.", False),
        ("How to enable JavaScript. " + "Open the settings and look for it. " * 9, False),
    ],
)
def test_placeholders(text, expected):
    assert WORDS.is_placeholder(text) is expected


@pytest.mark.parametrize(
    ("title", "text", "status", "password", "expected"),
    [
        ("Just a moment...", "Checking your browser", 503, False, "bot check"),
        ("", "Please verify you are human.", 200, False, "CAPTCHA"),
        ("提示", "請完成安全驗證", 200, False, "CAPTCHA"),
        ("", "您的访问过于频繁", 429, False, "bot check"),
        ("Sign in", "Name Password", 200, True, "login"),
        ("Forum", "请先登录", 200, False, "login"),
        ("Photo", "You must be logged in to post a comment.", 200, False, None),
        ("照片", "请先登录后再发表评论", 200, False, None),
        ("Story", "You must be logged in to read this post.", 200, False, "login"),
        ("论坛", "请先登录 回复 收藏", 200, False, "login"),
        ("", "", 401, False, "login"),
        ("News", "Log in Name Password. A short notice.", 200, True, None),
        ("What is a CAPTCHA?", "A test that tells people from programs.", 200, False, None),
        ("Essay", "It says: verify you are human. " + "More prose. " * 60, 200, False, None),
        ("Not found", "No such page", 404, False, None),
    ],
)
def test_walls(title, text, status, password, expected):
    reason = WORDS.wall(title, text, status, password)
    assert expected in reason if expected else reason is None


def test_users_extend_the_lists_without_changing_the_defaults():
    words = Words.load({"next": ["Nästa sida"], "write": ["Lubię to", "c++ (it"]})
    assert words.role(control("NÄSTA SIDA ›")) == "next"
    assert words.writes("Lubię to (3)")
    assert not Words.load().writes("Lubię to")


@pytest.mark.parametrize(
    ("extra", "message"),
    [({"nxet": []}, "did you mean 'next'"), ({"next": "Weiter"}, "list of strings"), ({"next": [1]}, "list of str")],
)
def test_a_bad_list_is_named(extra, message):
    with pytest.raises(AjaxError, match=message):
        Words.load(extra)


def test_every_traditional_character_has_one_simplified_form():
    characters = bundled()["characters"]
    assert len(set(characters["traditional"])) == len(characters["simplified"])
