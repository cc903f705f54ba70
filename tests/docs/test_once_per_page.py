import textwrap

import pytest

from tests.docs.test_spider_examples import blocks
from tests.support.server import page

PAGER = "let n = 1; next.onclick = () => { list.textContent = `Words of part ${++n}`; next.disabled = n == 3 }"


@pytest.mark.browser
def test_the_manuals_way_yields_once_for_a_page_of_three_states(project, server):
    server["/"] = page("<p id=list>Words of part 1</p><button id=next>Next</button>", PAGER)
    (method,) = [block for block in blocks("reference/spiders.md", "python") if "state.index == 0" in block]
    spider = "from ajaxspider import AjaxSpider\nclass Once(AjaxSpider):\n    name = 'once'\n"
    items = project.run_spider(spider + textwrap.indent(method, "    "), "-a", f"url={server.url}").items
    texts = [item["text"] for item in items if "text" in item]
    assert len(texts) == 3
    assert [item["characters"] for item in items if "characters" in item] == [len("".join(texts))]
