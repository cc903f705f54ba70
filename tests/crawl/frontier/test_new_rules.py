"""A resumed crawl keeps to the rules that it has now, also for what it had queued."""

import pytest


@pytest.mark.parametrize(
    ("rule", "settings", "reason"),
    [
        ("deny = '/old/'", {}, "denied"),
        ("allow = '/list|/new/'", {}, "not_allowed"),
        ("link_depth = 1", {}, "too_deep"),
        ("", {"DEPTH_LIMIT": 1}, "too_deep"),
    ],
)
def test_queued_links_are_dropped(project, server, rule, settings, reason):
    server["/"] = "<a href=/list>List</a>"
    server["/list"] = "".join(f"<a href=/old/{number}>Old</a>" for number in range(30))
    server["/old/*"] = lambda seen: f"<p>Text of {seen.path}"
    task = project.folder / "archive.toml"
    task.write_text(f"start_urls = ['{server.url}/']\n")
    project.scrapy("crawl", "archive", AJAX_TASKS_DIR=project.folder, CLOSESPIDER_PAGECOUNT=6)
    assert 0 < len(server.requests_to("/old/")) < 30

    server.seen.clear()
    task.write_text(task.read_text() + rule)
    run = project.scrapy("crawl", "archive", AJAX_TASKS_DIR=project.folder, **settings)
    assert "Resuming run" in run.log
    assert f"ajax/dropped/{reason}" in run.log
    assert server.requests_to("/old/") == []
