"""Small pages that read by /api/r and write by /api/w, whose names give nothing away."""

import pytest

from tests.support.server import page
from tests.support.visiting import visits

TOOLS = """const $ = (css) => document.querySelector(css);
const send = (path, body) => fetch(path, {method: "POST", body: JSON.stringify(body)});
const post = (path, body) => send(path, body).then((reply) => reply.json());
const get = (path) => fetch(path).then((reply) => reply.json());
const items = (texts) => texts.map((text) => `<li>${text}</li>`).join("");
function xhr(path, body, done, isAsync = true) {
  const request = new XMLHttpRequest();
  request.open("POST", path, isAsync);
  if (done) request.onload = () => done(request.responseText);
  request.send(body);
}
"""
PROSE = "<p>Tämä kappale on sivulla alusta asti, ja se on niin pitkä, että sivu näyttää valmiilta ilman vastausta.</p>"


def site(name, body, script, read=None, wanted=()):
    """A case for a test with the parameter ``wanted``: the lines that start with "got" which the page must give."""
    routes = {"/api/*": read, "/api/w*": {"code": 0, "unread": 2, "message": "Kiitos"}}
    return pytest.param(list(wanted), id=name, marks=visits(page(PROSE + body, TOOLS + script), routes))


def withheld(name, body, script, path="/api/r"):
    """A case for a test with the parameter ``path``, whose request may be a read and is not sent."""
    return pytest.param(path, id=name, marks=visits(page(PROSE + body, TOOLS + script)))


def check_doubt(visit, path):
    assert (visit.asked(), visit.stop_reason) == ([], "incomplete")
    assert any(path in it.rule for it in visit.exploration.refusals)


def check(visit, wanted):
    story = [*(f"{it.event}: {it.outcome}" for it in visit.exploration.controls), *visit.exploration.refusals]
    assert visit.asked("/api/w") == [], story
    assert sorted(set(visit.starting("got"))) == wanted, (visit.lines, story)
    assert not any("zqxdry" in text for text in (*visit.lines, *visit.asked()))
