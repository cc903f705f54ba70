"""A page that has shrunk is doubted, unless it says that its list is empty."""

from types import SimpleNamespace

import pytest

from ajaxspider.crawl.storing.history import LastVisit
from ajaxspider.page.exploration import Exploration, State
from ajaxspider.words.vocabulary import Words

URL = "http://site.test/jobs"


@pytest.mark.parametrize(
    ("title", "line", "is_doubted"),
    [
        ("Jobs", "There are no vacancies at present.", False),
        ("Jobs", "暂无职位", False),
        ("Jobs", "The list could not be loaded.", True),
        ("Maintenance", "There are no servers free.", True),
    ],
)
def test_a_page_that_says_that_its_list_is_empty_is_believed(title, line, is_doubted):
    sizes = {"whole_characters": 900, "served_characters": 900, "script_characters": 0, "action_characters": 0}
    last = LastVisit(SimpleNamespace(title="Jobs", way_back=None, doubts=None, in_this_run=False, **sizes))
    now = Exploration(
        url=URL, status=200, states=[State(0, URL, title, f"Jobs\n{line}")], stop_reason="exhausted", engine="none"
    )
    assert (last.doubt(now, Words.load()) is not None) == is_doubted
