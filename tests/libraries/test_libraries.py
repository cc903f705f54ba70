"""Pages built with unmodified npm libraries: all of their text is stored, nothing is written, little is wasted."""

import subprocess

import pytest
from filelock import FileLock

from tests.libraries.sites import HERE, LIBRARIES, Site

pytestmark = [pytest.mark.libraries, pytest.mark.browser]


@pytest.fixture(scope="module", autouse=True)
def packages():
    flags = ["--no-package-lock", "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--prefer-offline"]
    (HERE / "node_modules").mkdir(exist_ok=True)
    with FileLock(HERE / "node_modules" / ".install.lock"):
        if subprocess.run(["npm", "ls"], cwd=HERE, capture_output=True).returncode:
            subprocess.run(["npm", "install", *flags], cwd=HERE, check=True)


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_library_is_read_in_full_and_left_unchanged(library, server, project):
    site = Site(server, library)
    run = project.crawl(server.url, AJAX_PAGE_TIMEOUT=60)
    found = sum(word in run.text for word in site.words)
    print(f"{library}: {found}/{len(site.words)} words, writes {site.writes}, {len(site.requests)}/{site.budget} reads")
    assert run.code == 0, run.log
    assert site.writes == []
    assert found == len(site.words)
    assert len(site.requests) <= site.budget
