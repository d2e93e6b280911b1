"""One record for each engine that id3gen can talk to."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from id3gen.model.columns import Kind, Part
from id3gen.targets.sql.dialect import Dialect
from id3gen.targets.sql.dialects import DIALECTS

_DAYS_BEFORE_1970 = 719_163
_STANDARD_TYPES: dict[Kind | Part, str] = {
    Kind.NUMBER: "DOUBLE PRECISION",
    Kind.DATE: "DATE",
    Kind.BOOLEAN: "BOOLEAN",
    Kind.CATEGORY: "TEXT",
}
_TIME_TYPES: dict[Kind | Part, str] = {Kind.TIME: "TIME", Kind.DURATION: "INTERVAL", Part.HOUR: "TIMESTAMP"}


@dataclass(frozen=True)
class Counting:
    """What the training queries need beyond a dialect."""

    count_distinct: str
    """It may be an estimate."""
    unnest: str
    """A row for each item of a list."""
    hash: str
    day_number: str = f"(CAST({{}} AS DATE) - DATE '1970-01-01' + {_DAYS_BEFORE_1970})"
    fence: str = ""
    """Ends a subquery whose columns should be computed once, not copied into each use."""
    setup: tuple[str, ...] = ()


@dataclass(frozen=True)
class Engine:
    name: str
    """Also the name of its dialect, and of the extra that installs its driver."""
    driver: str
    needs_server: bool = False
    runs_portable_sql: bool = False
    types: Mapping[Kind | Part, str] = field(default_factory=lambda: _STANDARD_TYPES)
    """That of an hour is the timestamp's."""
    holds_dates: bool = True
    holds_infinity: bool = True
    loads_types: bool = True
    """Whether loading a CSV file gives its columns types, where SQLite's `.import` makes them all text."""
    placeholder: str = "%s"
    drop_temporary_table: str = "DROP TABLE temp.{}"
    counting: Counting | None = None
    """None where id3gen cannot train."""

    @property
    def dialect(self) -> Dialect:
        return DIALECTS[self.name]


_ALL = (
    Engine(
        "sqlite", "sqlite3", runs_portable_sql=True, holds_dates=False, loads_types=False, placeholder="?"
    ),
    Engine(
        "duckdb",
        "duckdb",
        runs_portable_sql=True,
        types=_STANDARD_TYPES | _TIME_TYPES,
        counting=Counting(
            "approx_count_distinct({})", "UNNEST([{}])", "(hash({}) >> 8)", setup=("SET TimeZone = 'UTC'",)
        ),
    ),
    Engine(
        "postgres",
        "psycopg",
        needs_server=True,
        runs_portable_sql=True,
        types=_STANDARD_TYPES | _TIME_TYPES,
        drop_temporary_table="DROP TABLE pg_temp.{}",
        counting=Counting(
            "COUNT(DISTINCT {})",
            "UNNEST(ARRAY[{}])",
            "(hashtext(CAST(ROW({}) AS TEXT)) & 2147483647)",
            fence=" OFFSET 0",
            setup=(
                # Compiling a large CASE takes longer than running it.
                "SET LOCAL jit = off",
                "SET LOCAL DateStyle = ISO",
                "SET LOCAL IntervalStyle = postgres",
                "SET LOCAL TimeZone = 'UTC'",
                "SET LOCAL extra_float_digits = 1",
                "SET LOCAL cursor_tuple_fraction = 1",
            ),
        ),
    ),
    Engine(
        "mysql",
        "pymysql",
        needs_server=True,
        types=_STANDARD_TYPES
        | {Kind.CATEGORY: "LONGTEXT CHARACTER SET utf8mb4", Kind.TIME: "TIME", Part.HOUR: "DATETIME"},
        holds_infinity=False,
        drop_temporary_table="DROP TEMPORARY TABLE {}",
    ),
    Engine(
        "spark",
        "pyspark.sql",
        types=_STANDARD_TYPES | {Kind.NUMBER: "DOUBLE", Kind.CATEGORY: "STRING", Part.HOUR: "TIMESTAMP_NTZ"},
        counting=Counting(
            "approx_count_distinct({})",
            "EXPLODE(ARRAY({}))",
            "(hash({}) & 2147483647)",
            day_number=f"(UNIX_DATE(CAST({{}} AS DATE)) + {_DAYS_BEFORE_1970})",
        ),
    ),
)
ENGINES = {engine.name: engine for engine in _ALL}
