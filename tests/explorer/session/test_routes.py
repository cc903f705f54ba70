"""A change of path by the history API is another page, whose text is stored once and under its own URL."""

from collections import Counter

import pytest

from ajaxspider.explorer.session.routes import Routes, is_another_page
from ajaxspider.page.control import Control
from ajaxspider.site.memory import Site
from tests.support.server import page

CLICK = Control(1, "click", "div", "div")


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        *(("/posts/2", True), ("/posts/1#/edit", True), ("/posts/1#!about", True)),
        *(("/posts/1/", False), ("/posts/1?tab=2", False), ("/posts/1#page=2", False), ("/posts/1#/", False)),
    ],
)
def test_which_addresses_are_another_page(after, expected):
    assert is_another_page(f"http://a.example{after}", "http://a.example/posts/1", CLICK) is expected


def test_an_endless_list_that_rewrites_its_path_stays_one_page():
    assert not is_another_page("http://a.example/t/1/20", "http://a.example/t/1", Control(1, "scroll", "html", "html"))


APP = """
const go = path => { history.pushState({}, "", path); draw(path) };
async function draw(path) {
  const id = /story.(\\d)/.exec(path)?.[1];
  if (!id) {
    app.innerHTML = [1, 2, 3].map(id => CARD).join("");
    for (const it of app.children) it.onclick = event => { event.preventDefault(); go(`/story/${it.dataset.id}`) };
    return;
  }
  app.innerHTML = `<p>${(await (await fetch(`/api/${id}`)).json()).text}</p><button>Show comments</button>`;
  app.lastChild.onclick = event => event.target.outerHTML = `<p>Comment on ${id}</p>`;
}
draw(START)"""
CARDS = {
    "card": "`<div data-id=${id}>Teaser ${id}</div>`",
    "link": "`<a href=/story/${id} data-id=${id}>Teaser ${id}</a>`",
}


@pytest.mark.browser
@pytest.mark.parametrize(
    ("card", "server_has"),
    [("card", "the page"), ("card", "the front page"), ("link", "the page"), ("link", "nothing")],
)
def test_each_route_is_stored_once_under_its_own_url(project, server, card, server_has):
    start = "'/'" if server_has == "the front page" else "location.pathname"
    server["/"] = shell = page("<main id=app></main>", APP.replace("CARD", CARDS[card]).replace("START", start))
    server["/story/*"] = None if server_has == "nothing" else shell
    server["/api/*"] = lambda seen: {"text": f"Story number {seen.path[-1]}"}
    run = project.crawl(server.url + "/")
    found = Counter(
        (item["url"].removeprefix(server.url), line)
        for item in run.items
        for line in item["text"].split("\n")
        if line.startswith(("Story", "Comment"))
    )
    wanted = [(f"/story/{id}", line) for id in "123" for line in (f"Story number {id}", f"Comment on {id}")]
    assert found == Counter(wanted), run.log


@pytest.mark.browser
def test_a_page_whose_time_ends_on_the_way_to_a_route_does_not_get_its_text(project, server):
    script = """card.onclick = () => { history.pushState({}, "", "/story/1"); app.innerHTML = ""; write() };
    function write() {
      app.insertAdjacentHTML("beforeend", `<p>Line ${app.children.length} of the story`);
      for (const end = Date.now() + 100; Date.now() < end; );
      setTimeout(write);
    }"""
    server["/"] = page("<main id=app><button id=card>Teaser</button></main>", script)
    run = project.crawl(server.url + "/", AJAX_PAGE_TIMEOUT=3, DEPTH_LIMIT=-1)
    assert [(item["text"], item["stop_reason"]) for item in run.items] == [("Teaser", "timeout")]


def test_links_that_no_router_takes_over_are_no_longer_clicked():
    routes = Routes(Site())
    routes.note("http://a.example/app/1", is_served=False)
    clicked = 0
    while routes.must_click(f"http://a.example/posts/{clicked}") and clicked < 10:
        routes.link_clicked(f"http://a.example/posts/{clicked}", only_led_away=True)
        clicked += 1
    assert clicked == 3
    assert routes.must_click("http://a.example/app/2")
