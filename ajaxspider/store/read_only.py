"""Opens an SQLite store that this user may not write: on a read-only disk, or in another's folder."""

import os
import shutil
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

from sqlalchemy import URL, Engine, create_engine
from sqlalchemy.exc import DBAPIError

from ajaxspider.errors import AjaxError
from ajaxspider.store import migrations
from ajaxspider.store.database import display_url, open_store, parse_url, read_version


def is_read_only(url: str) -> bool:
    address = parse_url(url)
    if address.drivername != "sqlite":
        return False
    path = Path(os.path.realpath(str(address.database)))
    return os.access(path, os.R_OK) and not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK))


def open_read_only(url: str) -> Engine:
    """The file itself where SQLite can read it as it is, and otherwise a temporary copy."""
    path = Path(str(parse_url(url).database)).resolve()
    log = path.with_name(f"{path.name}-wal")
    # Without a write-ahead log nobody is writing, and SQLite must be told not to make one.
    options = {"uri": "true", "mode": "ro", "immutable": "0" if log.exists() else "1"}
    engine = create_engine(URL.create("sqlite", database=path.as_uri(), query=options), hide_parameters=True)
    with suppress(DBAPIError), engine.connect() as connection:
        if read_version(connection, display_url(url)) == migrations.latest_version():
            return engine
    engine.dispose()
    return _open_copy(path, log)


def _open_copy(path: Path, log: Path) -> Engine:
    folder = tempfile.TemporaryDirectory(prefix="ajaxspider-", ignore_cleanup_errors=True)
    try:
        for part in filter(Path.exists, (path, log)):
            shutil.copyfile(part, Path(folder.name, part.name))
        engine = open_store(f"sqlite:///{Path(folder.name, path.name)}")
    except (OSError, AjaxError) as error:
        folder.cleanup()
        raise AjaxError(f"Cannot read the store {path}, which is read-only, from a temporary copy: {error}") from None
    weakref.finalize(engine, folder.cleanup)
    return engine
