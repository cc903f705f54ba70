"""A store in a folder that cannot be written."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.compatibility.test_release import RELEASES
from tests.support.filling import Stored

# Root may write anywhere, unless it gives that right up.
AS_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


@pytest.mark.parametrize("kind", ["closed", "killed", "older"])
def test_it_is_searched_and_exported_untouched(project, tmp_path, kind):
    folder, scratch = tmp_path / "只读 50%", tmp_path / "scratch"
    folder.mkdir()
    scratch.mkdir()
    if kind == "older":
        shutil.unpack_archive(RELEASES[0] / "sqlite.zip", folder)
    else:
        stored = Stored(f"sqlite:///{tmp_path}/store.db")
        stored.page("http://a.test/", "天涯的第二页")
        if kind == "killed":
            shutil.copy(tmp_path / "store.db-wal", folder)
        else:
            stored.engine.dispose()
        shutil.copy(tmp_path / "store.db", folder)
        stored.engine.dispose()
    before = {path: path.read_bytes() for path in folder.iterdir()}
    for path in (*before, folder):
        path.chmod(0o555)

    for arguments in (["search", "天涯"], ["export"]):
        command = [
            *AS_USER,
            sys.executable,
            "-m",
            "scrapy",
            *arguments,
            "-s",
            f"AJAX_STORE=sqlite:///{folder}/store.db",
        ]
        environment = project.environment | {"TMPDIR": str(scratch)}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert "天涯的第二页" in done.stdout, done.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert not list(scratch.iterdir())
