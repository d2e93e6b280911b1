"""Running statements, for verifying and training. Every failure becomes one message without a password."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from typing import Any

from id3gen.engines.passwords import without_passwords
from id3gen.errors import InputError
from id3gen.targets.sql.dialects import DIALECTS
from id3gen.targets.sql.query import table_parts
from id3gen.targets.sql.values import Speller

Row = tuple[Any, ...]
_BATCH = 50_000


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
            # DuckDB turns Ctrl-C into an error of its own, and does not always name the cause.
            interrupted = isinstance(error.__cause__ or error.__context__, KeyboardInterrupt)
            if interrupted or str(error) == "Query interrupted":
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

    def columns_of(self, source: str) -> Sequence[Row]:
        """Names and types. Older DuckDB describes every number in a result as just NUMBER."""
        query = f"SELECT * FROM {source} AS t LIMIT 0"
        if self.engine == "duckdb":
            return [row[:2] for row in self.rows(f"DESCRIBE {query}")]
        self.rows(query)
        return self.description

    def _fetch(self, sql: str) -> Iterator[list[Row]]:
        with ExitStack() as stack:
            cursor = self.connection
            if self.engine != "duckdb":
                # A named cursor streams from PostgreSQL, which would otherwise send the whole result at once.
                cursor = stack.enter_context(
                    closing(cursor.cursor("id3gen") if self.engine == "postgres" else cursor.cursor())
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
