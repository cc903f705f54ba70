"""Open a store: check its URL, that it is ours, and that its format is the current one."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, inspect, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from ajaxspider.errors import AjaxError
from ajaxspider.store import migrations, schema

LOCK_SECONDS = 10
MIGRATION_LOCK = 0x616A6178  # "ajax"
URL_FORMS = "write sqlite:///path/to/store.db or postgresql://user:password@host/database"


def open_store(url: str, create: bool = False) -> Engine:
    """Return an engine for an up-to-date store, or raise AjaxError. Readers leave ``create`` off."""
    address = parse_url(url)
    name = display_url(url)
    try:
        engine = sqlite_engine(address, create) if address.drivername == "sqlite" else postgresql_engine(address)
    except OSError as error:
        raise AjaxError(f"Cannot open the store {name}: {error}") from None
    try:
        prepare(engine, name, create)
    except DBAPIError as error:
        engine.dispose()
        raise AjaxError(f"Cannot open the store {name}: {cause_of(error)}") from None
    except AjaxError:
        engine.dispose()
        raise
    return engine


@contextmanager
def writing(engine: Engine) -> Iterator[Connection]:
    """A transaction. On SQLite it takes the write lock first, since a reader cannot wait to become a writer."""
    with engine.begin() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            # A machine that vanished in the middle of a transaction must not keep its locks.
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '30s'")
        yield connection


def parse_url(url: str) -> URL:
    try:
        address = make_url(url.strip())
    except (ArgumentError, ValueError):
        # The value is not repeated, because it may hold a password.
        raise AjaxError(f"AJAX_STORE is not a database URL: {URL_FORMS}") from None
    backend = address.get_backend_name()
    if backend in ("postgresql", "postgres"):
        if "@" in (address.host or ""):
            raise AjaxError("AJAX_STORE has an @ in its password: write it as %40")
        return address.set(drivername="postgresql")
    if backend != "sqlite":
        raise AjaxError(f"AJAX_STORE names an unsupported database, {backend!r}: {URL_FORMS}")
    if address.host or not address.database or address.database == ":memory:":
        raise AjaxError(f"AJAX_STORE names no SQLite file: {URL_FORMS}")
    return URL.create("sqlite", database=str(Path(address.database).expanduser().absolute()))


def display_url(url: str) -> str:
    """The URL without its password."""
    address = parse_url(url)
    if address.drivername == "sqlite":
        return f"sqlite:///{address.database}"
    query = {name: value for name, value in address.query.items() if "password" not in name}
    bare = URL.create(address.drivername, address.username, None, address.host, address.port, address.database, query)
    return bare.render_as_string()


def cause_of(error: DBAPIError) -> str:
    """The driver's own words, without the statement and its parameters."""
    return str(error.orig).strip().partition("\n")[0]


def is_passing(error: DBAPIError) -> bool:
    """Whether waiting may help: a lock, a deadlock or a server that is restarting."""
    if isinstance(error.orig, sqlite3.Error):
        return getattr(error.orig, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))
    state = getattr(error.orig, "sqlstate", None) or "08"
    lost = isinstance(error, OperationalError) and state.startswith(("08", "40", "55", "57"))
    return lost or error.connection_invalidated


def sqlite_engine(address: URL, create: bool) -> Engine:
    path = Path(str(address.database))
    if create:
        path.parent.mkdir(parents=True, exist_ok=True)
        # It may hold what only a member can read. SQLite gives its -wal and -shm files the same mode.
        if not path.exists():
            path.touch(mode=0o600)
    elif not path.exists():
        raise AjaxError(f"There is no store at {path}: run a crawl first, or name another with -s AJAX_STORE=URL")
    engine = create_engine(address, connect_args={"timeout": LOCK_SECONDS}, hide_parameters=True)
    # With the write-ahead log, a power cut then loses the last transactions but never a part of one.
    event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = NORMAL"))
    return engine


def postgresql_engine(address: URL) -> Engine:
    if not find_spec("psycopg"):
        raise AjaxError("A PostgreSQL store needs psycopg: pip install 'ajaxspider[postgresql]'")
    defaults = {
        "client_encoding": "utf8",
        "connect_timeout": "10",
        "tcp_user_timeout": "30000",
        "keepalives_idle": "10",
    }
    address = address.set(drivername="postgresql+psycopg", query=defaults | dict(address.query))
    # A statement prepared while the tables were small would keep its plan as they grow.
    return create_engine(address, connect_args={"prepare_threshold": None}, hide_parameters=True)


def prepare(engine: Engine, name: str, create: bool) -> None:
    with engine.connect() as connection:
        version = read_version(connection, name)
    if version == 0 and not create:
        raise AjaxError(f"The store {name} is empty: run a crawl first")
    if create and engine.name == "sqlite":
        use_write_ahead_log(engine)
    if version < migrations.latest_version():
        with writing(engine) as connection:
            if engine.name == "postgresql":
                connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            # Another process may have got there first.
            migrations.migrate(connection, read_version(connection, name))


def use_write_ahead_log(engine: Engine) -> None:
    """SQLite does not wait for this lock by itself, and tasks that start together all want it."""
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            with engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            return
        except OperationalError as error:
            if not is_passing(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def read_version(connection: Connection, name: str) -> int:
    tables = set(inspect(connection).get_table_names())
    if schema.version.name not in tables:
        # A PostgreSQL database may hold other tables beside ours. A file is ours alone.
        foreign = tables if connection.dialect.name == "sqlite" else tables & set(schema.metadata.tables)
        if foreign:
            raise AjaxError(f"{name} is not an ajaxspider store: it has a table {min(foreign)!r} of its own")
        return 0
    version = connection.scalar(select(schema.version.c.version))
    if not isinstance(version, int) or version < 1:
        raise AjaxError(f"{name} is not an ajaxspider store: it has no format version")
    if version > migrations.latest_version():
        raise AjaxError(
            f"The store {name} has format version {version}, and this ajaxspider reads up to "
            f"{migrations.latest_version()}: upgrade ajaxspider"
        )
    return version
