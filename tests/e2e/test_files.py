import json
from pathlib import Path

import pytest

from tests.support.documents import archive, docx, lines, pdf, xlsx
from tests.support.server import Answer, page

PDF = "application/pdf"
SCRIPT = """
const save = href => Object.assign(document.createElement('a'), {href, download: 'x'}).click();
sheet.onclick = () => save('/sheet?id=1');
fetched.onclick = async () => save(URL.createObjectURL(await (await fetch('/blob?id=2')).blob()));
"""


@pytest.fixture
def site(server):
    links = "".join(
        f"<a href=/{name}>Annex</a> " for name in ("a.pdf", "cut.pdf", "big.pdf", "get?id=7", "all.zip", "a.rar")
    )
    server["/"] = page(f"<p>Notice {links}<button id=sheet>Annex 1</button><button id=fetched>Annex 2</button>", SCRIPT)
    server["/a.pdf"] = Answer(pdf(lines("linked")), PDF)
    server["/all.zip"] = Answer(archive("inner.docx", docx("packed")), "application/zip")
    server["/a.rar"] = Answer(b"Rar!", "application/vnd.rar")
    server["/cut.pdf"] = Answer(b"%PDF-1.7 cut", PDF)
    server["/big.pdf"] = Answer(bytes(51 << 20), PDF)
    server["/get"] = Answer(status=302, headers={"Location": "/stored/7"})
    saved_as = {"Content-Disposition": "attachment; filename=../%E9%99%84%E4%BB%B6.docx"}
    server["/stored/7"] = Answer(docx("环境影响评价"), headers=saved_as)
    server["/sheet"] = Answer(xlsx(["clicked"]), "application/octet-stream")
    server["/blob"] = Answer(pdf(lines("fetched")), PDF)
    return server


def exported(project):
    return {row["url"]: row for row in map(json.loads, project.scrapy("export").out.splitlines())}


@pytest.mark.browser
def test_files_are_found_read_kept_and_tied_to_their_page(project, site):
    run = project.crawl(site.url, AJAX_FILES=True, AJAX_FILES_DIR="kept")
    files = {item["url"].removeprefix(site.url): item for item in run.items if "problem" in item}
    assert {url: file["problem"] for url, file in files.items()} == {
        **dict.fromkeys(["/a.pdf", "/stored/7", "/sheet?id=1", "/blob?id=2", "/all.zip"]),
        "/a.rar": "unsupported",
        "/cut.pdf": "broken",
        "/big.pdf": "too_large",
    }
    assert all(word in run.text for word in ("linked", "环境影响评价", "clicked", "fetched", "packed"))
    assert {file["page_url"] for file in files.values()} == {f"{site.url}/"}
    kept = Path(files["/stored/7"]["path"])
    assert (kept.parent, kept.name[:3], kept.suffix) == (project.folder / "kept", "附件-", ".docx")
    assert Path(files["/a.pdf"]["path"]).read_bytes() == pdf(lines("linked"))
    assert Path(files["/a.rar"]["path"]).read_bytes() == b"Rar!"
    assert ("3 unreadable" in run.log, "Traceback" in run.log) == (True, False)
    assert "/stored/7" in project.scrapy("search", "影响").out
    assert exported(project)[f"{site.url}/stored/7"]["offered_by"] == [f"{site.url}/"]


def test_without_the_setting_their_addresses_are_exported(project, site):
    run = project.crawl(site.url, "-a", "ajax=off")
    assert "6 not read: add -s AJAX_FILES=True" in run.log
    assert site.requests_to("/a.pdf") == []
    names = ("a.pdf", "a.rar", "all.zip", "big.pdf", "cut.pdf", "stored/7")
    assert sorted(exported(project)[f"{site.url}/"]["files"]) == [f"{site.url}/{name}" for name in names]


def test_a_task_that_follows_no_link_still_reads_its_pages_files(project, server):
    server["/"] = page("<a href=/a.pdf>Annex</a> <a href=/other>Other</a>")
    server["/a.pdf"] = Answer(pdf(lines("linked")), PDF)
    (project.folder / "tasks").mkdir()
    (project.folder / "tasks/job.toml").write_text(f"start_urls='{server.url}'\najax='off'\nlink_depth=0\nfiles=true")
    assert "linked" in project.scrapy("crawl", "job", "-O", project.feed).text
    assert server.requests_to("/other") == []
