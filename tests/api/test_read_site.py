"""A whole crawl from Python."""

import asyncio
import json

import psutil
import pytest

import ajaxspider
from ajaxspider import AjaxError
from tests.support.running import UNTHROTTLED, wait_until
from tests.support.server import Answer

pytestmark = pytest.mark.commands

FARES = [(f"Quay {name}", f"00{n}7", f"{n}.50", f"2026-03-1{n + 3}") for n, name in enumerate("ABCD", 1)]


@pytest.fixture
def settings(tmp_path, server):
    cells = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in FARES)
    server["/"] = f"<h1>Fares</h1><table><tr><th>Pier<th>Code<th>Fare<th>From{cells}</table><a href=/about>About</a>"
    server["/about"] = "<p>We have sailed since 1921."
    return {"AJAX_STORE": f"sqlite:///{tmp_path}/site.db", "RETRY_ENABLED": False, **UNTHROTTLED}


def helpers():
    return [it for it in psutil.Process().children() if "ajaxspider.api.crawler" in " ".join(it.cmdline())]


def test_a_site_gives_typed_tables_and_says_whether_it_is_complete(server, settings, tmp_path, capsys):
    crawl = ajaxspider.read_site(server.url, settings=settings)
    [table] = crawl.tables.values()
    frame = table.to_pandas()
    assert (crawl.complete, helpers(), "Complete?" in capsys.readouterr().err) == (True, [], True)
    assert [row["Code"] for row in table.rows] == [code for _, code, _, _ in FARES]
    assert (frame["Fare"].sum(), list(frame["From"].dt.day), frame["Code"].dtype) == (12, [14, 15, 16, 17], "string")
    assert "since 1921" in json.dumps(crawl.pages)
    assert ajaxspider.open_crawl(tmp_path / "site.db").tables == crawl.tables

    server["/about"] = Answer(status=500)
    again = asyncio.run(ajaxspider.read_site_async(server.url, settings=settings, progress=False, browser="auto"))
    assert (again.id, again.complete, capsys.readouterr().err) == (crawl.id, False, "")


def test_a_later_run_gives_what_changed(server, settings):
    first = ajaxspider.read_site(server.url, settings=settings, progress=False)
    assert [row["change"] for row in first.changes] == ["added"] * len(FARES)

    server["/"], server["/about"] = server.routes["/"].replace("2.50", "2.75"), Answer(status=410)
    second = ajaxspider.read_site(server.url, settings=settings, progress=False)
    assert [(it["change"], it["Pier"], it["Fare"], it["old"]) for it in second.changes] == [
        ("edited", "Quay B", 2.75, {"Fare": 2.5})
    ]
    assert sorted(row["change"] for row in second.page_changes) == ["edited", "removed"]
    assert "since 1921" not in json.dumps(second.pages)


def test_a_cancelled_crawl_ends_and_can_go_on(server, settings):
    async def cancel():
        task = asyncio.create_task(ajaxspider.read_site_async(server.url, settings=settings | {"DOWNLOAD_DELAY": 20}))
        await asyncio.to_thread(wait_until, lambda: any(seen.path == "/" for seen in server.seen))
        task.cancel()
        await asyncio.wait([task])

    asyncio.run(cancel())
    assert (helpers(), ajaxspider.open_crawl(settings["AJAX_STORE"]).status["state"]) == ([], "interrupted")
    assert ajaxspider.read_site(server.url, settings=settings, progress=False).complete


def test_a_crawl_that_cannot_start_raises_one_line(server, settings):
    with pytest.raises(AjaxError, match=r"^Cannot crawl .*: AJAX_ENGINE must be"):
        ajaxspider.read_site(server.url, settings=settings | {"AJAX_ENGINE": "steam"})


def test_one_page_as_plain_values(server, settings):
    told = json.loads(json.dumps(ajaxspider.read(server.url, browser="off", settings=UNTHROTTLED).as_dict()))
    assert (told["main"]["title"], len(told["records"]), "Quay A" in told["text"]) == ("Fares", 4, True)
