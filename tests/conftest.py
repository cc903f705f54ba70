import pytest

from tests.running import Project
from tests.server import Server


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
