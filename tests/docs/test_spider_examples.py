"""Runs the examples in the pages about spiders and tasks."""

import csv
import json
import re
import shutil
import subprocess
import sysconfig

import pytest
from openpyxl import load_workbook

from ajaxspider.demo.server import Replica
from ajaxspider.demo.tianya import Tianya
from ajaxspider.page.options import parse_options
from ajaxspider.tasks.format import Record, Task, parse_task
from tests.e2e.test_deployment import environment, source  # noqa: F401
from tests.support.running import ROOT
from tests.support.stored import records

DEMO = "http://127.0.0.1:8301"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)


def comment_ids(blog):
    comments = [comment for post in blog.posts for comment in post.comments]
    return sorted(str(each.id) for comment in comments for each in (comment, *comment.replies))


@pytest.mark.browser
def test_the_tutorial_word_for_word(source):  # noqa: F811
    site = Tianya(posts=4)
    variables = environment(source) | {"PYTHONPATH": str(source)}
    variables["PATH"] = f"{sysconfig.get_path('scripts')}:{variables['PATH']}"
    with Replica(site) as replica:
        (source / "tasks").mkdir()
        (source / "tasks/myblog.toml").write_text(blocks("tutorial.md", "toml")[0].replace(DEMO, replica.url))
        script = "".join(blocks("tutorial.md", "sh")).replace(DEMO, replica.url)
        run = subprocess.run([shutil.which("sh"), "-ec", script], cwd=source, env=variables, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    assert "期待下文" in run.stdout.decode()
    assert "posts" in load_workbook(source / "site.xlsx").sheetnames
    assert (source / "report.html").exists()
    assert "\nmyblog\n" in run.stdout.decode()
    with (source / "comments.csv").open(encoding="utf-8-sig") as file:
        assert sorted(row["id"] for row in csv.DictReader(file)) == comment_ids(site.blogs[1004])
    assert (source / "ajaxspider/spiders/myspider.py").exists()
    assert {"url": f"{replica.url}/", "text": "名博"} in map(json.loads, (source / "items.jsonl").open())
    assert replica.writes == []


@pytest.mark.browser
def test_the_example_spider(project):
    site = Tianya(posts=2)
    with Replica(site) as replica:
        project.run_spider(blocks("reference/spiders.md", "python")[0].replace(DEMO, replica.url))
    assert sorted(remark["id"] for remark in records(project.store, "Remark")) == comment_ids(site.blogs[1001]) != []


@pytest.mark.parametrize("example", blocks("reference/tasks.md", "toml"), ids=["every key", "fields"])
def test_the_example_tasks_are_valid(example):
    task = parse_task(example)
    parse_options(task.ajax)
    assert task.records


def test_every_task_key_is_documented():
    page = (ROOT / "docs/reference/tasks.md").read_text()
    assert [
        key for key in Task.__struct_fields__ + Record.__struct_fields__ if not re.search(rf"`\[*{key}\]*`", page)
    ] == []
