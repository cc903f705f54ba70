"""One whole crawl of the Tianya replica for every test that imports the fixture ``tianya_crawl``."""

import fcntl
import os
import pickle
from dataclasses import dataclass

import pytest

from tests.support.running import Project, Run


@dataclass
class Crawled:
    """Shared, so read the store and do not crawl into it."""

    store: str
    run: Run


@pytest.fixture(scope="session")
def tianya_crawl(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "tianya"
    folder.mkdir(exist_ok=True)
    result = folder / "result.pickle"
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not result.exists():
            project = Project(folder)
            run = project.scrapy("crawl", "tianya_blog", "-O", project.feed, CONCURRENT_REQUESTS_PER_DOMAIN=8)
            result.write_bytes(pickle.dumps(Crawled(project.store, run)))
    return pickle.loads(result.read_bytes())
