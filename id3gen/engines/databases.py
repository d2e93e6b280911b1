"""Connections, shared by verifying and training. Every failure becomes one message without a password."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from id3gen.emit.dialects import DIALECTS
from id3gen.emit.sql import table_parts
from id3gen.emit.sql_values import Speller
from id3gen.engines.urls import Address, parse_url, without_passwords
from id3gen.errors import InputError, import_extra

Row = tuple[Any, ...]
_BATCH = 50_000
_DUCKDB_MEMORY = "900MB"


class EngineError(InputError):
    """The engine refused a statement, or went away."""


@dataclass
class Database:
    engine: str
    connection: Any
    errors: tuple[type[BaseException], ...]
    url: str = field(default="", repr=False)
    description: Sequence[Row] = ()
    """The name and type of each column of the last result."""
    queries: int = 0
    values_returned: int = 0

    @property
    def speller(self) -> Speller:
        return Speller(DIALECTS[self.engine])

    def table(self, name: str) -> str:
        return ".".join(map(self.speller.name, table_parts(name)))

    @contextmanager
    def guarded(self) -> Iterator[None]:
        try:
            yield
        except self.errors as error:
            if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
                raise KeyboardInterrupt from None
            reason = " ".join(str(error).split("\n\n")[0].split("\nLINE ")[0].split())[:500]
            title = DIALECTS[self.engine].title.split(" ")[0]
            raise EngineError(without_passwords(f"{title} failed: {reason}", self.url)) from None

    def execute(self, sql: str) -> None:
        with self.guarded():
            (self.connection if self.engine == "duckdb" else self.connection.cursor()).execute(sql)

    def batches(self, sql: str) -> Iterator[list[Row]]:
        self.queries += 1
        with self.guarded():
            for batch in self._fetch(sql):
                self.values_returned += len(batch) * len(self.description)
                yield batch

    def rows(self, sql: str) -> list[Row]:
        return [row for batch in self.batches(sql) for row in batch]

    def _fetch(self, sql: str) -> Iterator[list[Row]]:
        with ExitStack() as stack:
            cursor = self.connection
            if self.engine != "duckdb":
                # A named cursor streams from PostgreSQL, which would otherwise send the whole result at once.
                cursor = stack.enter_context(
                    closing(cursor.cursor(*["id3gen"] * (self.engine == "postgres")))
                )
            cursor.execute(sql)
            self.description = [(column[0], column[1]) for column in cursor.description]
            while batch := cursor.fetchmany(_BATCH):
                yield list(batch)

    @contextmanager
    def temporary_table(
        self, name: str, columns: Sequence[tuple[str, str]], rows: Sequence[Row]
    ) -> Iterator[None]:
        """`columns` pairs names with SQL types. The values are bound, not spelled by the code under test."""
        table = self.speller.name(name)
        self.execute(
            f"CREATE TEMPORARY TABLE {table} ({', '.join(f'{self.speller.name(n)} {t}' for n, t in columns)})"
        )
        with self.guarded():
            if self.engine == "duckdb":
                lists = ", ".join(f"UNNEST(CAST(? AS {kind}[]))" for _, kind in columns)
                texts = [
                    [None if cell is None else str(cell) for cell in column]
                    for column in zip(*rows, strict=True)
                ]
                self.connection.execute(f"INSERT INTO {table} SELECT {lists}", texts)
            else:
                mark, target = ("?", table) if self.engine == "sqlite" else ("%s", table.replace("%", "%%"))
                self.connection.cursor().executemany(
                    f"INSERT INTO {target} VALUES ({', '.join([mark] * len(columns))})", rows
                )
        yield
        schema = {"mysql": "", "postgres": "pg_temp."}.get(self.engine, "temp.")
        self.execute(f"DROP {'TEMPORARY ' * (self.engine == 'mysql')}TABLE {schema}{table}")


class SparkDatabase(Database):
    def _fetch(self, sql: str) -> Iterator[list[Row]]:
        frame = self.connection.sql(sql)
        self.description = frame.dtypes
        yield [tuple(row) for row in frame.collect()]

    @contextmanager
    def view(self, name: str, frame: Any) -> Iterator[None]:
        frame.createTempView(self.speller.name(name))
        try:
            yield
        finally:
            with self.guarded():
                self.connection.sql(f"DROP VIEW IF EXISTS {self.speller.name(name)}")

    @contextmanager
    def temporary_table(
        self, name: str, columns: Sequence[tuple[str, str]], rows: Sequence[Row]
    ) -> Iterator[None]:
        schema = ", ".join(f"{self.speller.name(column)} {kind}" for column, kind in columns)
        with self.view(name, self.connection.createDataFrame(rows, schema)):
            yield


def on_spark(session: Any) -> SparkDatabase:
    errors = (
        import_extra("pyspark.errors", "spark").PySparkException,
        import_extra("py4j.protocol", "spark").Py4JError,
    )
    return SparkDatabase("spark", session, (*errors, ConnectionError))


def local_spark() -> SparkDatabase:
    """The running session, or else a new one that listens on this machine only."""
    sessions = import_extra("pyspark.sql", "spark").SparkSession
    if active := sessions.getActiveSession():
        return on_spark(active)
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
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


def _existing_file(address: Address) -> Path:
    for path in (Path(address.path), Path("/", address.path)):
        if path.is_file():
            return path.resolve()
    raise InputError(f"There is no database file {address.path}.")


@contextmanager
def connect(url: str, *, read_only: bool = True) -> Iterator[Database]:
    """One transaction that is never committed. `sqlite://` and `duckdb://` are empty scratch databases.

    Without `read_only`, a server also allows temporary tables.
    """
    address = parse_url(url)
    engine, settings = address.engine, address.settings
    driver: Any = (
        sqlite3
        if engine == "sqlite"
        else import_extra({"postgres": "psycopg", "mysql": "pymysql"}.get(engine, engine), engine)
    )
    database = Database(engine, None, (driver.Error, *[RuntimeError] * (engine == "duckdb")), url)
    with ExitStack() as stack:
        with database.guarded():
            if engine == "sqlite":
                target = _existing_file(address).as_uri() + "?mode=ro" if address.path else ":memory:"
                database.connection = driver.connect(target, uri=True)
            elif engine == "duckdb":
                scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="id3gen-"))
                target = str(_existing_file(address) if address.path else Path(scratch, "scratch.duckdb"))
                config = {
                    "autoinstall_known_extensions": False,
                    "memory_limit": _DUCKDB_MEMORY,
                    "temp_directory": scratch + "/spill",
                }
                database.connection = driver.connect(target, read_only=bool(address.path), config=config)
            elif engine == "postgres":
                named = {"dbname": address.path} if address.path else {}
                database.connection = driver.connect(
                    **{"connect_timeout": 15, **named, **settings, "client_encoding": "utf8"}
                )
                database.connection.isolation_level = driver.IsolationLevel.REPEATABLE_READ
                database.connection.read_only = read_only
            else:
                known = {
                    key: settings[key]
                    for key in ("user", "password", "host", "unix_socket")
                    if key in settings
                }
                if extra := settings.keys() - {*known, "port"}:
                    raise InputError(f"A mysql:// URL takes unix_socket, but not {', '.join(sorted(extra))}.")
                port = settings.get("port", "")
                database.connection = driver.connect(
                    database=address.path or None,
                    port=int(port) if port.isdecimal() else 0,
                    charset="utf8mb4",
                    **known,
                )
        stack.callback(_close, database)
        if engine == "mysql" and read_only:
            database.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")
        if engine == "duckdb":
            database.execute("SET enable_progress_bar = false")
        yield database


def _close(database: Database) -> None:
    if getattr(database.connection, "open", True):  # PyMySQL refuses to close a connection that was lost
        database.connection.close()
