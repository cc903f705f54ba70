"""A frame that is sent to another document is read when that has come, before the next action sends it on."""

import pytest

from tests.support.server import Answer, page
from tests.support.visiting import visits

pytestmark = pytest.mark.browser

# Many, since a crawl that does not wait still gets most of them by luck.
PARTS = [f"{first}{second}" for first in "abc" for second in "vwxyz"]
ROUTES = {
    "/start": page("<p>Choose"),
    "/part": lambda seen: f"<p>got {seen.query['name']}</p>",
    "/moved": lambda seen: Answer(status=302, headers={"Location": f"/part?name={seen.query['name']}"}),
    "/onward": page("", "location.replace('/part' + location.search)"),
}


def buttons(show, frame="<iframe id=box name=pane src=/start></iframe>"):
    body = "".join(f"<button onclick=\"show('{part}')\">Part {part}</button>" for part in PARTS)
    # Buttons that ask the site for nothing get only a share of the page's time, which a busy machine may use up.
    return visits(page(body + frame, f"function show(part) {{ {show} }}"), ROUTES, ajax={"timeout": 1200})


WAYS = {
    "its address": buttons("box.src = '/part?name=' + part"),
    "its markup": buttons("box.srcdoc = '<p>got ' + part"),
    "a blob": buttons("box.src = URL.createObjectURL(new Blob(['<p>got ' + part], {type: 'text/html'}))"),
    "another site": buttons("box.src = `http://localhost:${location.port}/part?name=${part}`"),
    "a redirect": buttons("box.src = '/moved?name=' + part"),
    "a script that sends it on": buttons("box.src = '/onward?name=' + part"),
    "a new frame": buttons("box.outerHTML = `<iframe id=box srcdoc='<p>got ${part}'></iframe>`"),
    "an object": buttons("box.outerHTML = `<object id=box data='/part?name=${part}'></object>`"),
    "a frame that the page copies from": buttons(
        "box.onload = () => { out.textContent = 'got ' + part }; box.src = '/start?' + part",
        "<p id=out></p><iframe id=box hidden></iframe>",
    ),
}


@pytest.mark.parametrize("way", [pytest.param(name, marks=site) for name, site in WAYS.items()])
def test_each_document_is_read(visit, way):
    assert sorted(visit.starting("got ")) == [f"got {part}" for part in PARTS]
    assert (visit.stop_reason, visit.warnings) == ("exhausted", [])


@visits(
    page(
        "<button onclick=\"out.textContent = 'got more'\">Show more</button><p id=out></p><iframe src=/again></iframe>"
    ),
    {"/again": page("<p>got banner", "setTimeout(() => location.reload(), 50)")},
)
def test_a_frame_that_keeps_reloading_is_stopped_and_read(visit):
    assert (sorted(visit.starting("got ")), visit.stop_reason) == (["got banner", "got more"], "exhausted")
