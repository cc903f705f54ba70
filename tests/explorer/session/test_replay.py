import pytest

from ajaxspider.explorer.session.replay import Replay
from ajaxspider.page.http import PageReply, PageRequest
from ajaxspider.site.constants import ConstantReads

NEXT = PageRequest("http://site.test/api/next", "data")


def read(replay, site):
    if (reply := replay.answer(NEXT)) is None:
        replay.remember(NEXT, reply := PageReply(200, (), next(site)))
    return reply.body


def test_a_replay_follows_a_cursor_that_the_server_keeps():
    site, replay = iter([b"one", b"two", b"three", b"four"]), Replay({})
    assert [read(replay, site) for _ in range(3)] == [b"one", b"two", b"three"]
    replay.page_loaded()
    replay.is_on = True
    assert [read(replay, site) for _ in range(4)] == [b"one", b"two", b"three", b"four"]


def test_a_cursor_goes_on_after_a_replay_of_its_first_answer():
    site, replay = iter([b"one", b"two"]), Replay({})
    read(replay, site)
    replay.page_loaded()
    replay.is_on = True
    assert [read(replay, site) for _ in range(2)] == [b"one", b"two"]


def test_a_cursor_that_gave_one_answer_twice_is_replayed_as_it_went():
    site, replay = iter([b"wait", b"wait", b"done"]), Replay({})
    first = [read(replay, site) for _ in range(3)]
    replay.page_loaded()
    replay.is_on = True
    assert [read(replay, site) for _ in range(3)] == first


def pages(*answers, known=True):
    """What each page of one site reads at one address, and how often the site is asked."""
    constants, site, bodies = ConstantReads(), iter(answers), []
    for number in range(len(answers)):
        replay = Replay({}, constants, f"/page/{number}")
        replay.is_known_page = known
        bodies.append(read(replay, site))
    return bodies, len(answers) - len(list(site))


def test_known_pages_share_an_answer_that_two_pages_got_and_check_it_now_and_then():
    assert pages(*[b"menu"] * 20) == ([b"menu"] * 20, 4)


def test_a_page_with_text_of_its_own_always_asks():
    answers = [b"None yet", b"None yet", b"A comment"]
    assert pages(*answers, known=False) == (answers, 3)


@pytest.mark.parametrize("answers", [[b"[]", b"[]", b"[1]"], [b"one", b"two", b"two", b"two", b"three"]])
def test_an_answer_that_was_empty_or_has_differed_is_not_shared(answers):
    assert pages(*answers) == (answers, len(answers))


@pytest.mark.parametrize(("path", "is_shared"), [("/api/topic/7/rows", True), ("/forum/rows", False)])
def test_one_answer_is_enough_if_its_address_names_the_subject(path, is_shared):
    constants, request = ConstantReads(), PageRequest(f"http://site.test{path}", "data")
    Replay({}, constants, "http://site.test/forum/7").remember(request, PageReply(200, (), b"rows"))
    view = Replay({}, constants, "http://site.test/forum/7?sort=date")
    view.is_known_page = True
    assert (view.answer(request) is not None) == is_shared


def test_a_known_page_follows_a_cursor_that_the_server_keeps():
    site, replay = iter([b"one", b"two", b"three"]), Replay({}, ConstantReads(), "http://site.test/post/next")
    replay.is_known_page = True
    assert [read(replay, site) for _ in range(3)] == [b"one", b"two", b"three"]


@pytest.mark.parametrize(
    ("header", "first", "second", "visitor", "is_shared"),
    [
        ("Cookie", "visit=d35e877a10c7a3d2", "visit=424ea49c63bb2e1d; back=%2Fforum", None, True),
        ("X-XSRF-Token", "one", "two", None, True),
        ("HX-Current-URL", "http://site.test/forum/7", "http://site.test/forum/7?sort=date", None, True),
        ("Cookie", "visit=d35e877a10c7a3d2", "visit=424ea49c63bb2e1d", "another jar", False),
        ("Cookie", "page=1", "page=2", None, False),
        ("X-Topic", "d35e877a10c7a3d2", "424ea49c63bb2e1d", None, False),
    ],
)
def test_an_answer_is_shared_across_sessions_but_not_across_visitors_or_choices(
    header, first, second, visitor, is_shared
):
    constants, url = ConstantReads(), "http://site.test/api/topic/7/rows"
    page = Replay({}, constants, "http://site.test/forum/7")
    page.remember(PageRequest(url, "data", headers={header: first}), PageReply(200, (), b"rows"))
    view = Replay({}, constants, "http://site.test/forum/7?sort=date", visitor)
    view.is_known_page = True
    assert (view.answer(PageRequest(url, "data", headers={header: second})) is not None) == is_shared


@pytest.mark.parametrize(
    ("path", "page", "is_shared"),
    [
        ("/api/topic/7/rows", "/forum/7?sort=date", True),
        ("/api/topic/7/rows", "/forum/7/8", False),
        ("/api/rows", "/forum/7?sort=date", False),
    ],
)
def test_an_empty_answer_is_shared_only_with_the_views_of_the_page_that_it_names(path, page, is_shared):
    constants, request = ConstantReads(), PageRequest(f"http://site.test{path}", "data")
    for first in ("/forum/7", "/forum/7?sort=name"):
        Replay({}, constants, f"http://site.test{first}").remember(request, PageReply(200, (), b'{"rows": []}'))
    view = Replay({}, constants, f"http://site.test{page}")
    view.is_known_page = True
    assert (view.answer(request) is not None) == is_shared
