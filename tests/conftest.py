import os
import signal
from contextlib import closing

import pytest

from ajaxspider.politeness import credentials
from tests.support.forking import Forks
from tests.support.running import Project, project_environment
from tests.support.server import Server
from tests.support.visiting import plan_of, visit_all


def pytest_configure(config):
    config.addinivalue_line("markers", "visits: the site that the visit fixture explores")
    # A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if not {"project", "module_project"}.isdisjoint(item.fixturenames):
            item.add_marker("commands")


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
