"""A Parquet file, or a folder of them, with the types that its writer meant."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec
import polars as pl

from id3gen.data.names import merged_order
from id3gen.data.raw import Origin
from id3gen.data.sources.expansion import check_expansion
from id3gen.data.sources.frames import Frame, duration_texts
from id3gen.data.sources.parts import parquet_parts, partition_values
from id3gen.errors import InputError, quoted
from id3gen.interface import option

_SPARK_KEY = "org.apache.spark.sql.parquet.row.metadata"
_MONTHS_IN_PERIOD = {"M": 1, "Q-DEC": 3, "Y-DEC": 12, "A-DEC": 12}
_INTERVAL = pl.Struct({"months": pl.Int32, "days": pl.Int32, "nanoseconds": pl.Duration("ns")})


class _PandasColumn(msgspec.Struct):
    field_name: str | None = None
    pandas_type: str = ""


class _PandasMetadata(msgspec.Struct):
    """https://pandas.pydata.org/docs/development/developer.html"""

    index_columns: list[object] = []
    columns: list[_PandasColumn] = []


def _let_polars_describe_intervals() -> None:
    """Otherwise it panics at an INTERVAL column, and prints a backtrace that cannot be caught."""
    os.environ.setdefault("POLARS_IMPORT_INTERVAL_AS_STRUCT", "1")
    pl.Config.reload_env_vars()


def _period(name: str, dtype: pl.Extension) -> pl.Expr:
    """pandas stores a period as the number of such periods since 1970."""
    number, frequency = (
        pl.col(name).ext.storage(),
        msgspec.json.decode(dtype.ext_metadata() or "{}").get("freq"),
    )
    if months := _MONTHS_IN_PERIOD.get(frequency):
        first_month = number * months
        return pl.date(1970 + first_month // 12, first_month % 12 + 1, 1).dt.to_string("%Y-%m").alias(name)
    if frequency == "D":
        return number.cast(pl.Date)
    raise InputError(
        f"Column {quoted(name)} holds pandas periods that are no years, quarters, months or days. "
        "Convert them with to_timestamp(), and save the file again."
    )


def _periods(schema: pl.Schema) -> list[pl.Expr]:
    return [
        _period(name, dtype)
        for name, dtype in schema.items()
        if isinstance(dtype, pl.Extension) and dtype.ext_name() == "pandas.period"
    ]


def _scan(file: Path, metadata: Mapping[str, str]) -> pl.LazyFrame:
    schema = None
    if _SPARK_KEY in metadata:
        # Polars would read Spark's INT96 in nanoseconds, which end in the year 2262.
        types = pl.scan_parquet(file, glob=False, hive_partitioning=False).collect_schema()
        schema = {
            name: pl.Datetime("us") if each == pl.Datetime("ns") else each for name, each in types.items()
        }
    return pl.scan_parquet(file, glob=False, hive_partitioning=False, schema=schema)


def _in_one_letter_case(scans: list[pl.LazyFrame]) -> list[pl.LazyFrame]:
    """To Spark and DuckDB, `Site` in one part is the `site` of another."""
    first_spelling: dict[str, str] = {}
    renamed = []
    for scan in scans:
        names = scan.collect_schema().names()
        earlier = {name: first_spelling.get(name.lower(), name) for name in names}
        renamed.append(scan.rename({name: new for name, new in earlier.items() if new not in names}))
        first_spelling = {name.lower(): name for name in names} | first_spelling
    return renamed


class ParquetTable:
    def __init__(self, path: Path, name: str) -> None:
        _let_polars_describe_intervals()
        self._path, self.is_folder = path, path.is_dir()
        self.files = parquet_parts(path) if self.is_folder else [path]
        with self._guarded():
            metadata = list(map(pl.read_parquet_metadata, self.files))
            scans = map(self._with_partitions, map(_scan, self.files, metadata), self.files)
            self._scans = _in_one_letter_case(list(scans))
            self._schemas = [scan.collect_schema() for scan in self._scans]
            pandas = [
                msgspec.json.decode(each.get("pandas", "{}"), type=_PandasMetadata) for each in metadata
            ]
        names = merged_order(schema.names() for schema in self._schemas)
        stored_index = [column for part in pandas for column in part.index_columns]
        index = [each for each in names if each in stored_index]
        # pandas shows its index first, but stores it last, where it would be taken for the target.
        self.names = [each for each in index if not each.startswith("__index_level_")]
        self.names += [each for each in names if each not in index]
        columns = [column for part in pandas for column in part.columns]
        self.origin = Origin(
            name,
            categorical=frozenset(
                each.field_name or "" for each in columns if each.pandas_type == "categorical"
            ),
            partial=frozenset(each for each in names if not all(each in schema for schema in self._schemas)),
        )

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except (
            OSError,
            msgspec.DecodeError,
            pl.exceptions.PolarsError,
            pl.exceptions.PanicException,
        ) as error:
            reason = str(error).partition("\n")[0]
            raise InputError(f"Cannot read {self._path} as Parquet: {reason}") from error

    def _with_partitions(self, scan: pl.LazyFrame, file: Path) -> pl.LazyFrame:
        values = partition_values(file, self._path) if self.is_folder else {}
        return scan.with_columns(pl.lit(value, pl.String).alias(key) for key, value in values.items())

    @property
    def needs_converting(self) -> bool:
        return bool(self.durations) or any(map(_periods, self._schemas))

    def _converted(self, *, keeps_durations: bool) -> pl.LazyFrame:
        """A column that a part lacks is missing in its rows."""
        if intervals := self._columns_of_type(_INTERVAL):
            raise InputError(
                f"Column {quoted(intervals[0])} has Parquet's INTERVAL type, which only "
                f"{option('engine', 'duckdb')} reads. To score it, save it as text."
            )
        pairs = zip(self._scans, self._schemas, strict=True)
        scans = [scan.with_columns(_periods(schema)) for scan, schema in pairs]
        table = pl.concat(scans, how="diagonal_relaxed").select(pl.selectors.by_name(self.names))
        if keeps_durations:
            return table
        return table.with_columns(duration_texts(pl.col(name)).alias(name) for name in self.durations)

    def _columns_of_type(self, dtype: object) -> list[str]:
        return [name for name in self.names if any(each.get(name) == dtype for each in self._schemas)]

    @property
    def durations(self) -> list[str]:
        return self._columns_of_type(pl.Duration)

    def write_converted(self, path: Path) -> None:
        """With periods and durations as text, since other readers take them for bare integers."""
        with self._guarded():
            self._converted(keeps_durations=False).sink_parquet(path, compression="lz4")

    def frame(self) -> Frame:
        with self._guarded():
            table = self._converted(keeps_durations=True)
            cells = table.select(pl.len()).collect().item() * len(self.names)
            packed = sum(file.stat().st_size for file in self.files)
            # Each cell takes at least a byte in memory.
            check_expansion(str(self._path), cells, packed, f"Train with {option('engine', 'duckdb')}.")
            return Frame(table, self.origin)
