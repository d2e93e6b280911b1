"""A Parquet file, or a folder of them, with the types that its writer meant."""

import os
from collections.abc import Iterator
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

# Without this, Polars panics at an INTERVAL column, and prints a backtrace that cannot be caught.
os.environ.setdefault("POLARS_IMPORT_INTERVAL_AS_STRUCT", "1")
pl.Config.reload_env_vars()
_INTERVAL = pl.Struct({"months": pl.Int32, "days": pl.Int32, "nanoseconds": pl.Duration("ns")})


class _PandasColumn(msgspec.Struct):
    field_name: str | None = None
    pandas_type: str = ""


class _PandasMetadata(msgspec.Struct):
    """https://pandas.pydata.org/docs/development/developer.html"""

    index_columns: list[object] = []
    columns: list[_PandasColumn] = []


def _period(name: str, dtype: pl.Extension) -> pl.Expr:
    """pandas stores a period as the number of such periods since 1970."""
    number, frequency = (
        pl.col(name).ext.storage(),
        msgspec.json.decode(dtype.ext_metadata() or "{}").get("freq"),
    )
    if frequency == "M":
        return pl.date(1970 + number // 12, number % 12 + 1, 1).dt.to_string("%Y-%m").alias(name)
    if frequency == "D":
        return number.cast(pl.Date)
    raise InputError(
        f"Column {quoted(name)} holds pandas periods other than months or days. "
        "Convert them with to_timestamp(), and save the file again."
    )


def _periods(schema: pl.Schema) -> list[pl.Expr]:
    return [
        _period(name, dtype)
        for name, dtype in schema.items()
        if isinstance(dtype, pl.Extension) and dtype.ext_name() == "pandas.period"
    ]


class ParquetTable:
    def __init__(self, path: Path, name: str) -> None:
        self._path, self.is_folder = path, path.is_dir()
        self.files = parquet_parts(path) if self.is_folder else [path]
        with self._guarded():
            self._scans = [self._scan(file) for file in self.files]
            self._schemas = [scan.collect_schema() for scan in self._scans]
            metadata = pl.read_parquet_metadata(self.files[0]).get("pandas", "{}")
            pandas = msgspec.json.decode(metadata, type=_PandasMetadata)
        names = merged_order(schema.names() for schema in self._schemas)
        index = [each for each in names if each in pandas.index_columns]
        # pandas shows its index first, but stores it last, where it would be taken for the target.
        self.names = [each for each in index if not each.startswith("__index_level_")]
        self.names += [each for each in names if each not in index]
        categorical = (each.field_name or "" for each in pandas.columns if each.pandas_type == "categorical")
        self.origin = Origin(name, categorical=frozenset(categorical))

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

    def _scan(self, file: Path) -> pl.LazyFrame:
        scan = pl.scan_parquet(file, glob=False, hive_partitioning=False)
        values = partition_values(file, self._path) if self.is_folder else {}
        return scan.with_columns(pl.lit(value, pl.String).alias(key) for key, value in values.items())

    @property
    def needs_converting(self) -> bool:
        return bool(self.durations) or any(map(_periods, self._schemas))

    def _converted(self, *, keeps_durations: bool) -> pl.LazyFrame:
        """A column that a part lacks is missing in its rows."""
        for name in (name for schema in self._schemas for name in schema if schema[name] == _INTERVAL):
            raise InputError(
                f"Column {quoted(name)} has Parquet's INTERVAL type, which only {option('engine', 'duckdb')} "
                "reads. To score it, save it as text."
            )
        pairs = zip(self._scans, self._schemas, strict=True)
        scans = [scan.with_columns(_periods(schema)) for scan, schema in pairs]
        table = pl.concat(scans, how="diagonal_relaxed").select(pl.selectors.by_name(self.names))
        if keeps_durations:
            return table
        return table.with_columns(duration_texts(pl.col(name)).alias(name) for name in self.durations)

    @property
    def durations(self) -> list[str]:
        return [name for name in self.names if any(each.get(name) == pl.Duration for each in self._schemas)]

    def write_converted(self, path: Path) -> None:
        """With periods and durations as text, since other readers take them for bare integers."""
        with self._guarded():
            self._converted(keeps_durations=False).sink_parquet(path, compression="lz4")

    def frame(self) -> Frame:
        with self._guarded():
            table = self._converted(keeps_durations=True)
            cells = table.select(pl.len()).collect().item() * len(self.names)
            packed = sum(file.stat().st_size for file in self.files)
            check_expansion(str(self._path), cells, packed, f"Train with {option('engine', 'duckdb')}.")
            return Frame(table, self.origin)
