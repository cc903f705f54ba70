import os
import signal
from collections import Counter
from contextlib import closing

import pytest

from ajaxspider.politeness import credentials
from tests.support.forking import Forks
from tests.support.running import Project, project_environment
from tests.support.server import Server
from tests.support.visiting import plan_of, visit_all

SLOW = {"browser", "commands", "services"}
# The files that take far longer than their number of slow tests suggests.
LONGEST = {
    "tests/e2e/test_deployment.py",
    "tests/e2e/test_replicas.py",
    "tests/explorer/test_long_pages.py",
    "tests/guard/test_real_application.py",
    "tests/libraries/test_libraries.py",
}


def pytest_configure(config):
    config.addinivalue_line("markers", "visits: the site that the visit fixture explores")
    # A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Mark the tests before they are selected, and afterwards put slow files first, so that workers end together."""
    for item in items:
        if not {"project", "module_project"}.isdisjoint(item.fixturenames):
            item.add_marker("commands")
    yield
    slow = Counter(item.path for item in items if any(mark.name in SLOW for mark in item.iter_markers()))
    items.sort(key=lambda item: (item.nodeid.partition("::")[0] not in LONGEST, -slow[item.path]))


@pytest.fixture(scope="session", autouse=True)
def quick_starts(tmp_path_factory):
    """Spare each command the imports of Python, and of the Node.js in Playwright."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NODE_COMPILE_CACHE", str(tmp_path_factory.mktemp("node")))
        with closing(Forks(project_environment())) as forks:
            patch.setattr(Project, "forks", None if os.environ.get("NO_FORKS") else forks)
            yield


@pytest.fixture(autouse=True)
def no_credentials(monkeypatch):
    """They last as long as the process, and one test's must not mask another's text."""
    for name, empty in {"_given": {}, "_renewed": {}, "_spellings": (), "_short": ()}.items():
        monkeypatch.setattr(credentials, name, empty)


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def other_server():
    with Server() as running:
        yield running


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="module")
def module_project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project"))


@pytest.fixture(scope="module")
def module_visits(request, module_project):
    """Only the sites of the selected tests are crawled, with the module's SETTINGS and after its PRELUDE."""
    plans = [plan_of(test) for test in request.session.items if test.path == request.path]
    settings, prelude = getattr(request.module, "SETTINGS", {}), getattr(request.module, "PRELUDE", "")
    return visit_all(module_project, dict.fromkeys(filter(None, plans)), settings, prelude)


@pytest.fixture
def visit(request, module_visits):
    return module_visits[plan_of(request.node)]
