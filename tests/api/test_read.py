import asyncio
import json
import os
import subprocess
import sys

import psutil
import pytest

import ajaxspider
from ajaxspider import AjaxError
from tests.support.running import ROOT, wait_until
from tests.support.server import Answer, page

COMMENTS = """let n = 0;
(next.onclick = async () => {
  const rows = await (await fetch('/api?page=' + ++n)).json();
  list.innerHTML = rows.map(c => `<div class=c><b>${c.by}</b> <time>${c.at}</time><p>${c.say}</p></div>`).join('');
  next.disabled = n == 2;
})()"""
PROGRAM = """
import asyncio, json, os, sys, psutil, ajaxspider
url, settings = sys.argv[1], {"DOWNLOAD_DELAY": 0.3, "RANDOMIZE_DOWNLOAD_DELAY": False}

def browser():
    return min(child.pid for child in psutil.Process().children(recursive=True) if "chrom" in child.name().lower())

async def cell():
    pages = await asyncio.gather(*(ajaxspider.read_async(url, settings=settings, max_states=0) for _ in range(2)))
    return [*pages, ajaxspider.read(url, settings=settings)]

first, before = ajaxspider.read(url, settings=settings), browser()
later = asyncio.run(cell())
print(json.dumps({
    "is_exploration": isinstance(first, ajaxspider.Exploration),
    "markdown": first.markdown,
    "bodies": [record.body for record in first.records],
    "texts": [each.text for each in (first, *later)],
    "warm": browser() == before,
    "children": [child.pid for child in psutil.Process().children(recursive=True)],
}), flush=True)
"""
FAST = {"DOWNLOAD_DELAY": 0, "RETRY_TIMES": 1}


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.browser
@pytest.mark.parametrize("ending", ["", "os._exit(0)"], ids=["exit", "sudden end"])
def test_a_script_reads_many_times_with_one_browser_at_the_hosts_pace_and_leaves_nothing(server, ending, tmp_path):
    def rows(number):
        return [
            {"by": f"user{n}", "at": f"2026-03-0{n}", "say": f"What reader {n} wrote on page {number}."} for n in "123"
        ]

    server["/"] = page("<h1>Thread</h1><div id=list></div><button id=next>Next</button>", COMMENTS)
    server["/api"] = lambda seen: rows(seen.query["page"])
    command = [sys.executable, "-c", PROGRAM + ending, server.url]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "XDG_DATA_HOME": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (0, "", [])
    told = json.loads(done.stdout)
    assert told["is_exploration"] and told["warm"]
    assert ["on page 2" in text for text in told["texts"]] == [True, False, False, True]
    assert "# Thread" in told["markdown"]
    assert told["bodies"] == [row["say"] for number in "12" for row in rows(number)]
    times = [seen.at for seen in server.seen if seen.path != "/robots.txt"]
    assert times[-1] - times[0] > 0.25 * (len(times) - 1)
    wait_until(lambda: not any(map(is_running, told["children"])), timeout=30)


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/missing", "it answered 404"),
        ("/private", "robots.txt"),
        ("/picture", r"not an HTML page \(image/png\)"),
        ("/busy", "asks for a pause of 3[56]"),
        pytest.param("/" + "long" * 600, "longer than URLLENGTH_LIMIT", id="long"),
    ],
)
def test_a_page_that_cannot_be_read_raises_one_line(server, path, message):
    server["/robots.txt"] = Answer("User-agent: *\nDisallow: /private", "text/plain")
    server["/picture"] = Answer(b"\x89PNG\0", "image/png")
    server["/busy"] = Answer(status=429, headers={"Retry-After": "3600"})
    # A pause holds for the whole host, so that case has a helper of its own.
    settings = FAST | ({"RETRY_TIMES": 2} if path == "/busy" else {})
    with pytest.raises(AjaxError, match=f"^Cannot read {server.url}{path}: .*{message}"):
        ajaxspider.read(server.url + path, browser="off", settings=settings)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"max_state": 1}, "did you mean 'max_states'"),
        ({"DOWNLOAD_DELAY": 1}, "is a setting"),
        ({"steps": {"css": "#q", "text": ["a", "b"]}}, "call it once for each"),
        ({"settings": {"AJAX_ENGINE": "steam"}}, "AJAX_ENGINE must be"),
    ],
)
def test_a_mistake_is_named(server, arguments, message):
    with pytest.raises(AjaxError, match=message):
        asyncio.run(ajaxspider.read_async(server.url, **arguments))
