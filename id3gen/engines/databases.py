"""Running statements, for verifying and training. Every failure becomes one message without a password."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from id3gen.engines.catalog import Engine
from id3gen.engines.passwords import without_passwords
from id3gen.errors import InputError
from id3gen.scratch import scratch_folder
from id3gen.targets.sql.spelling import Speller, table_parts

ResultRow = tuple[Any, ...]
_BATCH_ROWS = 50_000


class EngineError(InputError):
    """The engine refused a statement, or went away."""


@dataclass
class Database:
    """A connection that follows Python's database API. Subclasses are for drivers that depart from it."""

    engine: Engine
    connection: Any
    errors: tuple[type[BaseException], ...]
    url: str = field(default="", repr=False)
    description: Sequence[tuple[str, object]] = ()
    """The name and type of each column of the last result."""
    queries: int = 0
    values_returned: int = 0
    resources: ExitStack = field(default_factory=ExitStack, repr=False)
    """What ends with the connection."""

    @property
    def speller(self) -> Speller:
        return Speller(self.engine.dialect)

    def table(self, name: str) -> str:
        return self.speller.dotted_name(table_parts(name))

    @contextmanager
    def guarded(self) -> Iterator[None]:
        try:
            yield
        except self.errors as error:
            # DuckDB turns Ctrl-C into an error of its own, and does not always name the cause.
            interrupted = isinstance(error.__cause__ or error.__context__, KeyboardInterrupt)
            if interrupted or str(error) == "Query interrupted":
                raise KeyboardInterrupt from None
            reason = " ".join(str(error).split("\n\n")[0].split("\nLINE ")[0].split())[:500]
            title = self.engine.dialect.title.split(" ")[0]
            raise EngineError(without_passwords(f"{title} failed: {reason}", self.url)) from None

    @contextmanager
    def _cursor(self, *, for_rows: bool = False) -> Iterator[Any]:
        with closing(self.connection.cursor()) as cursor:
            yield cursor

    def execute(self, sql: str) -> None:
        with self.guarded(), self._cursor() as cursor:
            cursor.execute(sql)

    def batches(self, sql: str) -> Iterator[list[ResultRow]]:
        self.queries += 1
        with self.guarded():
            for batch in self._fetch(sql):
                self.values_returned += len(batch) * len(self.description)
                yield batch

    def rows(self, sql: str) -> list[ResultRow]:
        return [row for batch in self.batches(sql) for row in batch]

    def columns_of(self, source: str) -> Sequence[tuple[str, object]]:
        self.rows(f"SELECT * FROM {source} AS t LIMIT 0")
        return self.description

    def _fetch(self, sql: str) -> Iterator[list[ResultRow]]:
        with self._cursor(for_rows=True) as cursor:
            cursor.execute(sql)
            self.description = [(column[0], column[1]) for column in cursor.description]
            while batch := cursor.fetchmany(_BATCH_ROWS):
                yield list(batch)

    def copy_of(self, sql: str) -> str | None:
        """A query for a scratch copy of a query's rows. None for a server, to which training never writes."""
        return None

    def _definitions(self, columns: Sequence[tuple[str, str]]) -> str:
        return ", ".join(f"{self.speller.name(name)} {kind}" for name, kind in columns)

    @contextmanager
    def temporary_table(
        self, name: str, columns: Sequence[tuple[str, str]], rows: Sequence[ResultRow]
    ) -> Iterator[None]:
        """`columns` pairs names with SQL types. The values are bound, not spelled by the code under test."""
        table = self.speller.name(name)
        self.execute(f"CREATE TEMPORARY TABLE {table} ({self._definitions(columns)})")
        with self.guarded():
            self._insert(table, [kind for _, kind in columns], rows)
        yield
        self.execute(self.engine.drop_temporary_table.format(table))

    def _insert(self, table: str, types: Sequence[str], rows: Sequence[ResultRow]) -> None:
        placeholder = self.engine.placeholder
        if placeholder == "%s":
            table = table.replace("%", "%%")
        with self._cursor() as cursor:
            cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(placeholder for _ in types)})", rows)


def parquet_scan(
    database: Database, files: Sequence[Path], options: str = "hive_partitioning = false"
) -> str:
    patterns = (database.speller.string(glob.escape(str(file.resolve()))) for file in files)
    return f"read_parquet([{', '.join(patterns)}], {options})"


class PostgresDatabase(Database):
    @contextmanager
    def _cursor(self, *, for_rows: bool = False) -> Iterator[Any]:
        # A named cursor streams its rows, which would otherwise all be sent at once.
        with closing(self.connection.cursor("id3gen" if for_rows else "")) as cursor:
            yield cursor


class DuckDatabase(Database):
    @contextmanager
    def _cursor(self, *, for_rows: bool = False) -> Iterator[Any]:
        # A cursor would be another connection, without this one's temporary tables and settings.
        yield self.connection

    def columns_of(self, source: str) -> Sequence[tuple[str, object]]:
        # Older versions describe every number in a result as just NUMBER.
        return [(row[0], row[1]) for row in self.rows(f"DESCRIBE SELECT * FROM {source} AS t LIMIT 0")]

    def copy_of(self, sql: str) -> str:
        # The database may be read-only, and a temporary table would spill uncompressed, so it is a file.
        path = self.resources.enter_context(scratch_folder()) / "rows.parquet"
        self.queries += 1
        file = self.speller.string(str(path))
        try:
            self.execute(f"COPY ({sql}) TO {file} (FORMAT parquet, COMPRESSION uncompressed)")
        except EngineError as error:
            if "IO Error" not in str(error):
                raise
            raise EngineError(
                f"Cannot copy the training columns to {path.parent.parent}. "
                f"If that folder lacks room, name another in TMPDIR. {error}"
            ) from None
        return f"SELECT * FROM {parquet_scan(self, [path])}"

    def _insert(self, table: str, types: Sequence[str], rows: Sequence[ResultRow]) -> None:
        # Row by row is very slow, so each column goes as one list.
        lists = ", ".join(f"UNNEST(CAST(? AS {kind}[]))" for kind in types)
        texts = [
            [None if cell is None else str(cell) for cell in column] for column in zip(*rows, strict=True)
        ]
        self.connection.execute(f"INSERT INTO {table} SELECT {lists}", texts)


class SparkDatabase(Database):
    def _fetch(self, sql: str) -> Iterator[list[ResultRow]]:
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
        self, name: str, columns: Sequence[tuple[str, str]], rows: Sequence[ResultRow]
    ) -> Iterator[None]:
        with self.view(name, self.connection.createDataFrame(rows, self._definitions(columns))):
            yield
