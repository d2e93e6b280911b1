"""Opening each kind of database, without ever committing anything to it."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from id3gen.engines.catalog import ENGINES
from id3gen.engines.databases import Database, DuckDatabase, PostgresDatabase, SparkDatabase
from id3gen.engines.urls import Address, existing_file, parse_url
from id3gen.errors import import_extra
from id3gen.scratch import scratch_folder

_DUCKDB_MEMORY = "900MB"


def _sqlite(driver: Any, address: Address, read_only: bool, stack: ExitStack) -> Any:
    return driver.connect(
        existing_file(address).as_uri() + "?mode=ro" if address.path else ":memory:", uri=True
    )


def _duckdb(driver: Any, address: Address, read_only: bool, stack: ExitStack) -> Any:
    scratch = stack.enter_context(scratch_folder())
    config = {
        "autoinstall_known_extensions": False,
        "memory_limit": _DUCKDB_MEMORY,
        "temp_directory": str(scratch / "spill"),
    }
    path = existing_file(address) if address.path else scratch / "scratch.duckdb"
    connection = driver.connect(str(path), read_only=bool(address.path), config=config)
    connection.execute("SET enable_progress_bar = false")
    return connection


def _postgres(driver: Any, address: Address, read_only: bool, stack: ExitStack) -> Any:
    connection = driver.connect(**{"connect_timeout": 15, **address.settings, "client_encoding": "utf8"})
    connection.isolation_level = driver.IsolationLevel.REPEATABLE_READ
    connection.read_only = read_only
    return connection


def _mysql(driver: Any, address: Address, read_only: bool, stack: ExitStack) -> Any:
    settings = dict(address.settings)
    port = int(settings.pop("port", 0))
    # As in MySQL's client, a password is UTF-8 and naming a CA makes the server's certificate count.
    # PyMySQL would send Latin-1, and accept any certificate.
    password = settings.pop("password", "").encode(errors="surrogateescape")
    connection = driver.connect(
        port=port, password=password, ssl_verify_cert="ssl_ca" in settings, charset="utf8mb4", **settings
    )
    if read_only:
        connection.cursor().execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")
    return connection


_OPENERS = {
    "sqlite": (_sqlite, Database),
    "duckdb": (_duckdb, DuckDatabase),
    "postgres": (_postgres, PostgresDatabase),
    "mysql": (_mysql, Database),
}


@contextmanager
def connect(url: str, *, read_only: bool = True) -> Iterator[Database]:
    """One transaction that is never committed. `sqlite://` and `duckdb://` are empty scratch databases.

    Without `read_only`, a server also allows temporary tables. Files are always opened read-only.
    """
    address = parse_url(url)
    engine, (opener, kind) = ENGINES[address.engine], _OPENERS[address.engine]
    driver = import_extra(engine.driver, engine.name)
    # DuckDB reports an interrupted query as a RuntimeError.
    database = kind(engine, None, (driver.Error, OSError, RuntimeError), url)
    with database.resources as stack:
        with database.guarded():
            database.connection = opener(driver, address, read_only, stack)
        try:
            yield database
        finally:
            if getattr(database.connection, "open", True):  # PyMySQL refuses to close a lost connection
                database.connection.close()


def on_spark(session: Any) -> SparkDatabase:
    errors = (
        import_extra("pyspark.errors", "spark").PySparkException,
        import_extra("py4j.protocol", "spark").Py4JError,
    )
    return SparkDatabase(ENGINES["spark"], session, (*errors, ConnectionError))


def local_spark() -> SparkDatabase:
    """The running session, or else a new one that listens on this machine only."""
    sessions = import_extra(ENGINES["spark"].driver, "spark").SparkSession
    if active := sessions.getActiveSession():
        return on_spark(active)
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    # Workers otherwise run the python3 on the PATH, and fail if that is another version than this one.
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": tempfile.gettempdir(),
        "spark.log.level": "OFF",
    }
    with on_spark(None).guarded():
        return on_spark(sessions.builder.master("local[2]").config(map=settings).getOrCreate())
