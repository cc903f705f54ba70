"""Runs each recipe of the manual as it is written, on one small site."""

import csv
import re
import shlex
import subprocess
import sys

import pytest
from openpyxl import load_workbook

from tests.support.documents import lines, pdf
from tests.support.running import ROOT
from tests.support.server import Answer, page

pytestmark = pytest.mark.browser

PAGE = (ROOT / "docs/how-to/recipes.md").read_text()
RECIPES = dict(re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", PAGE, re.M | re.S))
MENU = "<nav><a href=/>Front page</a> <a href=/post/1>Harbour</a> <a href=/members>Members</a></nav>"
THREAD = """let at = 0;
(next.onclick = async () => {
  const {rows, more} = await (await fetch("/api/comments?page=" + at++)).json();
  list.innerHTML = rows.map(it => `<li><b>${it.by}</b> <time>${it.on}</time><p>${it.said}</p>`).join("");
  next.disabled = !more;
})()"""
SEARCH = """document.querySelector("#search").onclick = async () =>
  found.textContent = (await (await fetch("/api/search?q=" + keyword.value)).json())[0]"""


def comment(number):
    return {
        "by": f"reader_{'abcdefgh'[number]}",
        "on": f"2026-03-0{number + 1}",
        "said": f"The ferry left {number} late.",
    }


@pytest.fixture
def comments(server):
    rows = list(map(comment, range(6)))

    def some(seen):
        start = 3 * int(seen.query["page"])
        return {"rows": rows[start : start + 3], "more": start + 3 < len(rows)}

    def members(seen):
        return page(MENU + ("<p>Minutes" if "session=open" in seen.headers.get("Cookie", "") else "<p>Not for you"))

    server["/"] = page(f"{MENU}<h1>Town news</h1><a href=/plan.pdf>The plan</a>")
    server["/post/1"] = page(f"{MENU}<h1>The harbour</h1><ul id=list></ul><button id=next>Next</button>", THREAD)
    server["/search"] = page("<input id=keyword><button id=search>Search</button><p id=found>", SEARCH)
    server["/plan.pdf"] = Answer(pdf(lines("The budget for the pier")), "application/pdf")
    server["/members"], server["/api/comments"] = members, some
    server["/api/search"] = lambda seen: [f"A notice about {seen.query['q']}"]
    return rows


@pytest.fixture
def cook(project, server, comments):
    """Runs a recipe's commands, and returns what the last one printed."""

    def run(title):
        for line in block(title, "sh", server).splitlines():
            done = project.scrapy(*shlex.split(line)[1:])
            assert done.code == 0, done.log
        return done.out

    return run


def block(title, language, server):
    return re.search(f"```{language}\n(.*?)```", RECIPES[title], re.S)[1].replace("https://example.org", server.url)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_spreadsheet_of_comments(cook, project, comments):
    cook("A spreadsheet of comments")
    header, *cells = load_workbook(project.folder / "comments.xlsx").active.values
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    found = sorted((row["author"], str(row["date"])[:10], row["body"]) for row in rows)
    assert found == [tuple(each.values()) for each in comments]


def test_a_site_as_markdown(cook, project, comments):
    cook("A site as Markdown for a search index")
    text = "\n".join(path.read_text() for path in (project.folder / "notes").iterdir())
    assert "# The harbour" in text
    assert [each for each in comments if each["said"] not in text] == []
    assert "Front page" not in text


def test_a_daily_job(cook, project, comments):
    cook("A daily job for what is new")
    assert len(table(project.folder / "new.csv")) == 6
    comments.append(comment(6))
    cook("A daily job for what is new")
    assert [row["body"] for row in table(project.folder / "new.csv")] == [comment(6)["said"]]


def test_a_list_of_keywords(cook, project, server):
    (tasks := project.folder / "tasks").mkdir()
    (tasks / "words.txt").write_text("ferries\npiers\n")
    (tasks / "notices.toml").write_text(block("A list of keywords", "toml", server))
    cook("A list of keywords")
    rows = table(project.folder / "results.csv")
    assert sorted(re.search(r"about (\w+)", row["text"])[1] in row["search"] for row in rows) == [True, True]


def test_attachments(cook):
    assert "/plan.pdf" in cook("Attachments")


def test_a_crawl_with_a_login(cook, project):
    (project.folder / "cookies.txt").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\topen\n")
    cook("A crawl with a login")
    assert any("Minutes" in row["text"] for row in table(project.folder / "members.csv"))


def test_a_notebook(project, server, comments):
    command = [sys.executable, "-c", block("A notebook", "python", server)]
    done = subprocess.run(command, env=project.environment, capture_output=True, text=True, check=True)
    assert [line.split()[0] for line in done.stdout.splitlines()] == [each["by"] for each in comments]
