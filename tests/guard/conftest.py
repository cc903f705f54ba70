import pytest

from ajaxspider.guard.readonly import Guard
from ajaxspider.words.vocabulary import Words, bundled

WORDS = {"words": Words.load(), "no words": Words(dict.fromkeys(bundled()["lists"], []), {})}  # noqa: RUF024


@pytest.fixture(params=WORDS)
def any_guard(request):
    """With the word lists, and with all of them emptied, as on a site in a language that they lack."""
    return Guard(WORDS[request.param])


@pytest.fixture
def guard():
    return Guard(WORDS["words"])
