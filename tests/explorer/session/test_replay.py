from ajaxspider.explorer.session.replay import Replay
from ajaxspider.page.http import PageReply, PageRequest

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


def test_going_back_does_not_fetch_the_pages_scripts_again():
    script, replay = PageRequest("http://site.test/app.js", "asset"), Replay({})
    assert replay.answer(script) is None
    replay.remember(script, PageReply(200, (), b"code"))
    replay.page_loaded()
    replay.is_on = True
    assert replay.answer(script).body == b"code"
    assert replay.answer(script) is None  # asked twice, it may be JSONP with a cursor


def answers_on_going_back(bodies):
    """How a read that must not be stored is answered after a reload. None means that the site is asked."""
    replay = Replay({})
    for body in bodies:
        replay.answer(NEXT)
        replay.remember(NEXT, PageReply(200, (("Cache-Control", "no-store, no-cache"),), body))
    replay.page_loaded()
    replay.is_on = True
    return (reply := replay.answer(NEXT)) and reply.body


def test_an_answer_that_must_not_be_stored_is_replayed_only_once_it_has_come_twice():
    assert answers_on_going_back([b"rows"]) is None
    assert answers_on_going_back([b"token 1", b"token 2", b"token 3"]) is None
    assert answers_on_going_back([b"rows", b"rows"]) == b"rows"
