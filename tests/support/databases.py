"""Fixtures for a real PostgreSQL on loopback, and for a store on each database.

Tests both import this module and name it in ``pytest_plugins``, so that they share one server: PYTEST_DONT_REWRITE.
"""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from ajaxspider.store.database import open_store

PASSWORD = "store-secret"


def postgresql_programs():
    on_path = shutil.which("initdb")
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    if not on_path and not installed:
        pytest.fail("PostgreSQL is not installed: put initdb on PATH, or install the postgresql package")
    return Path(on_path or installed[-1]).resolve().parent


class PostgreSQL:
    def __init__(self):
        self.programs = postgresql_programs()
        # Not under pytest's folder, which only its owner may enter: PostgreSQL refuses to run as root.
        self.folder = Path(tempfile.mkdtemp(prefix="ajaxspider-postgresql-"))
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.address = f"postgresql://crawler:{PASSWORD}@127.0.0.1:{self.port}"

    def __enter__(self):
        self.run("initdb", "--username=crawler", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def run(self, program, *arguments):
        command = [self.programs / program, f"--pgdata={self.folder}/data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self.run("pg_ctl", "start", f"--log={self.folder}/log", f"--options={options}")

    def stop(self):
        self.run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self):
        name = f"store_{uuid.uuid4().hex}"
        with psycopg.connect(f"{self.address}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.address}/{name}"


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as running:
        yield running


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.services)])
def empty_store(request, tmp_path):
    """The URL of a store that does not exist yet, on each database.

    Tests both import this module and name it in ``pytest_plugins``, so that they share one server: PYTEST_DONT_REWRITE.
    """
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/store.db"
    return request.getfixturevalue("postgresql").new_database()


@contextmanager
def opened(url):
    engine = open_store(url, create=True)
    try:
        yield engine
    finally:
        engine.dispose()


def query(url, sql):
    with opened(url) as engine, engine.begin() as connection:
        result = connection.exec_driver_sql(sql)
        return [tuple(row) for row in result] if result.returns_rows else None
