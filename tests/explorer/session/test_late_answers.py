"""An answer on a socket that comes after the page has stopped waiting for it."""

import pytest

from tests.support.live import LiveServer, Site, explore
from tests.support.server import page

pytestmark = pytest.mark.browser

PRELUDE = "from ajaxspider.explorer.session import channels\nchannels.FIRST_ANSWER = channels.QUIET = 0.5\n"
SCRIPT = """const socket = new WebSocket('/socket'); socket.onmessage = (event) => out.textContent = event.data;
  more.onclick = () => { more.remove(); socket.send('{"type": "getComments"}') }"""


def test_a_question_for_more_that_gets_no_answer_in_time_leaves_a_doubt(project):
    with LiveServer() as server:
        server["/"] = page("<p>First</p><button id=more>Load more</button><p id=out>", SCRIPT)
        server.sockets["/socket"] = list  # it listens, and says nothing
        visit = explore(project, {"late": Site(server)}, PRELUDE)["late"]
    assert (visit.stop_reason, visit.exploration.detail) == (
        "incomplete",
        'no answer came in time to: click "Load more"',
    )
