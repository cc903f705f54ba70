import pytest

from ajaxspider.errors import AjaxError
from ajaxspider.page.document import Document
from ajaxspider.page.encoding import decode_file, web_label
from ajaxspider.page.http import PageReply
from ajaxspider.page.options import parse_options

SIMPLIFIED = "这是一条评论，说的是网络爬虫。"
TRADITIONAL = "這是一條評論，說的是網路爬蟲。"


def document(body, label=None, encoding=None):
    content_type = f"text/html; charset={label}" if label else "text/html"
    return Document("http://a.example/", PageReply(200, (("Content-Type", content_type),), body), encoding=encoding)


def read(*arguments):
    return document(*arguments).html


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("好", "gbk"),
        ("好", "big5"),
        ("一番目の項目", "euc-jp"),
        ("一番目の項目", "iso-2022-jp"),
        ("項目", "shift_jis"),
        ("댓글", "euc-kr"),
        ("Привет", "windows-1251"),
        ("Zażółć gęślą", "iso-8859-2"),
        ("déjà vu", "windows-1252"),
        ("评论 \ufffd", "utf-8"),
    ],
)
def test_a_right_label_holds_for_short_text_that_comes_late(text, label):
    page = f"<style>{'a{b:c}' * 50_000}</style><p>{text}</p>"
    assert read(page.encode(label), label) == page
    assert web_label(document(page.encode(label), label).encoding) in (
        label,
        {"windows-1251": "cp1251", "windows-1252": "cp1252", "iso-8859-2": "iso8859-2"}.get(label),
    )


@pytest.mark.parametrize("label", ["utf-8", "gbk", "big5", "shift_jis"])
def test_a_character_cut_in_half_costs_only_itself(label):
    body = "<p>今日、中文</p>".encode(label) + "<p>中".encode(label)[:-1] + b"...</p>"
    assert "今日、中文" in read(body, label)


@pytest.mark.parametrize("label", [None, "utf-8", "gb2312", "big5", "iso-8859-1", "x-user-defined", "nonsense"])
@pytest.mark.parametrize(("text", "codec"), [(SIMPLIFIED, "gbk"), (SIMPLIFIED, "utf-8"), (TRADITIONAL, "big5")])
def test_the_encoding_that_a_user_names_overrules_any_label(text, codec, label):
    assert read(f"<p>{text}</p>".encode(codec), label, codec) == f"<p>{text}</p>"


@pytest.mark.parametrize("label", [None, "nonsense"])
@pytest.mark.parametrize(("text", "codec"), [(SIMPLIFIED, "gbk"), (SIMPLIFIED, "utf-8"), (TRADITIONAL, "big5")])
def test_chinese_is_read_with_no_label(text, codec, label):
    assert read(f"<p>{text}</p>".encode(codec), label) == f"<p>{text}</p>"


def test_an_encoding_that_no_browser_knows_is_refused():
    with pytest.raises(AjaxError, match="'gbx' is not an encoding"):
        parse_options({"encoding": "gbx"})


@pytest.mark.parametrize("text", ["评论", "déjà vu, à l’école, ½ × 2", "Привет"])
def test_two_labels_that_agree_on_utf_8_hold_whatever_is_broken(text):
    assert text in read(f"<meta charset=utf-8><p>{text}</p><p>中".encode()[:-1] + b"</p>", "utf-8")


def test_a_page_in_ascii_keeps_its_label_for_its_scripts_and_queries():
    assert document(b"<p>Hello +AGE-", "gb2312").encoding == "gbk"
    assert document(b"<p>Hello +AGE-").encoding == document(b"").encoding == "utf-8"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk"])
def test_a_file_reads_the_same_however_it_was_saved(codec):
    text = 'start_urls = "a.example"\nlabel = "点赞"\n'
    assert decode_file(text.encode(codec)) == text


def test_a_file_in_another_encoding_is_refused():
    with pytest.raises(UnicodeError):
        decode_file("a.example/cafés".encode("cp1252"))


@pytest.mark.parametrize("slip", [b"\xa3\xe1", b"\xff"])
def test_one_character_that_python_cannot_read_does_not_overrule_a_label(slip):
    text = read(f"<p>{TRADITIONAL * 2}</p><p>".encode("big5") + slip + b" 100", "big5")
    assert text == f"<p>{TRADITIONAL * 2}</p><p>{'€' if len(slip) == 2 else chr(0xFFFD)} 100"


@pytest.mark.parametrize(("text", "label"), [("東京", "euc-jp"), ("бюдж", "koi8-r"), ("นน", "tis-620")])
def test_a_few_characters_are_no_evidence_against_a_label(text, label):
    assert read(f"<p>{text}</p>".encode(label), label) == f"<p>{text}</p>"


def test_a_label_that_no_browser_knows_is_none():
    assert read(b"<p>Hello +AGE-", "utf-7") == "<p>Hello +AGE-"
