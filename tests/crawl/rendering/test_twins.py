"""A near copy of a page on which the browser found nothing is taken as served."""

import random

import pytest

from tests.crawl.rendering.test_engines import ONE_AT_A_TIME, engines
from tests.support.server import page

pytestmark = pytest.mark.browser

NAMES = [f"{first}{second}" for first in "bcdfg" for second in "aeiou"]
ESSAY = "".join(f"<p>The {word} paragraph of a file that every branch has.</p>" for word in ("first", "second", "last"))
LOADS = "fetch('/api' + location.pathname).then(it => it.json()).then(rows => out.append(...rows))"
TREE = LOADS.replace("location.pathname", "'/tree'")


def test_the_same_file_on_many_branches_skips_the_browser(project, server):
    server["/"] = "".join(f"<a href=/{name}/file>Branch</a>" for name in NAMES)
    for name in NAMES:
        server[f"/{name}/file"] = page(f"<h1>On {name}</h1>{ESSAY}<i class={name}>.</i><div id=out></div>", TREE)
    server["/api/*"] = lambda seen: ["A tree of the files"]
    run = project.crawl(server.url, **ONE_AT_A_TIME)
    assert engines(run)["chromium"] < 10
    assert "A tree of the files" in run.text


def test_a_post_that_a_list_showed_whole_still_gets_its_comments(project, server):
    server["/"] = "".join(f"<p>All about {name}, at length.</p><a href=/post/{name}>Read</a>" for name in NAMES)
    server["/post/*"] = lambda seen: page(f"<p>All about {seen.path[6:]}, at length.</p><div id=out></div>", LOADS)
    server["/api/*"] = lambda seen: ["The one comment" if len(server.requests_to("/api")) == 20 else "No comments"]
    run = project.crawl(server.url, **ONE_AT_A_TIME)
    assert "The one comment" in run.text


def test_shells_that_ask_for_their_own_data_are_no_copies(project, server):
    server["/"] = "".join(f"<a href=/post/{name}>Read</a>" for name in NAMES)
    server["/post/*"] = lambda seen: page(f"{ESSAY}<div id=out></div>", LOADS)
    server["/api/*"] = lambda seen: ["The one comment" if len(server.requests_to("/api")) == 20 else "No comments"]
    assert "The one comment" in project.crawl(server.url, **ONE_AT_A_TIME).text


def test_pages_of_known_phrases_that_lead_to_each_other_skip_the_browser(project, server):
    paragraphs = [f"<p>All about {name}, at some length.</p>" for name in NAMES]
    server["/"] = "".join(paragraphs) + f"<a href=/mix/{NAMES[0]}>More</a>"
    for number, name in enumerate(NAMES):
        onward = f"<a href=/mix/{NAMES[(number + 1) % len(NAMES)]}>More</a>"
        mixed = "".join(random.Random(name).sample(paragraphs, 5))
        server[f"/mix/{name}"] = page(f"{mixed}{onward}<div id=out></div>", "out.append(location.pathname)")
    assert engines(project.crawl(server.url, **ONE_AT_A_TIME))["none"] > len(NAMES) / 2


def test_a_view_of_known_text_is_not_loaded_again_for_each_of_its_filters(project, server):
    def listing(seen):
        tag = "button" if seen.query else "span"
        filters = "".join(f"<p><{tag} class={name}>Only {name}</{tag}></p>" for name in NAMES[:6])
        script = "for (const it of document.querySelectorAll('button')) it.onclick = () => location.reload()"
        return page(f"{ESSAY}<a href=/?sort=date>By date</a>{filters}", script)

    server["/"] = listing
    project.crawl(server.url, **ONE_AT_A_TIME)
    assert sum(bool(seen.query) for seen in server.requests_to("/")) == 2
