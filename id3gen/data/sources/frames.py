"""Typed columns: those of a pandas or Polars frame, or of a dict."""

import json
from collections.abc import Iterable, Mapping, Sequence, Sized
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from numbers import Integral, Real

import numpy as np
import polars as pl

from id3gen.arrays import Array
from id3gen.data.names import column_names
from id3gen.data.raw import Origin, RawColumn, RawTable
from id3gen.data.sources.dictionary import encode
from id3gen.data.sources.pandas_texts import distinct_texts
from id3gen.errors import InputError, quoted
from id3gen.model.columns import SourceType
from id3gen.model.values import is_null

_MOST_DAYS_FROM_1970 = 3_000_000
_TYPE_OF_CELLS: list[tuple[type | tuple[type, ...], SourceType]] = [
    ((bool, np.bool_), SourceType.BOOLEAN),
    (Integral, SourceType.INTEGER),
    (Decimal, SourceType.DECIMAL),
    ((Real, Decimal), SourceType.FLOAT64),
    (datetime, SourceType.TIMESTAMP),
    (date, SourceType.DATE),
    (time, SourceType.TIME),
    (timedelta, SourceType.DURATION),
]
"""The first entry that fits every cell gives a column of Python objects its type."""
_TYPE_OF_SERIES: dict[object, SourceType] = {
    pl.Boolean: SourceType.BOOLEAN,
    pl.Float32: SourceType.FLOAT32,
    pl.Float64: SourceType.FLOAT64,
    pl.Decimal: SourceType.DECIMAL,
    pl.Date: SourceType.DATE,
    pl.Datetime: SourceType.TIMESTAMP,
    pl.Time: SourceType.TIME,
}


def cell_text(value: object) -> str:
    """A typed value as text that reads back as the same value."""
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    if not isinstance(value, Sized) and is_null(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, skipkeys=True, default=str)
    if isinstance(value, np.floating):
        value = float(value)
    return value.isoformat() if isinstance(value, date) else str(value)


def _type_of_cells(cells: list[object]) -> SourceType:
    kinds = set(map(type, cells))
    if any(issubclass(kind, Sized) and not issubclass(kind, str) for kind in kinds):
        return SourceType.COLLECTION
    # A boolean is also an int, but not a number when it stands among them.
    if bool in kinds and len(kinds) > 1:
        return SourceType.TEXT
    for classes, source_type in _TYPE_OF_CELLS:
        if all(issubclass(kind, classes) for kind in kinds):
            is_zoned = source_type is SourceType.TIMESTAMP and any(
                getattr(cell, "tzinfo", None) for cell in cells
            )
            return SourceType.ZONED_TIMESTAMP if is_zoned else source_type
    return SourceType.TEXT


def _as_series(texts: Sequence[object]) -> pl.Series:
    try:
        return pl.Series(texts, dtype=pl.String)
    except (UnicodeError, TypeError):  # JSON can spell half of a surrogate pair.
        raise InputError("The table has text that is not valid Unicode.") from None


def _object_texts(values: Iterable[object], utc: bool) -> tuple[pl.Series, SourceType]:
    cells = list(values)
    if set(map(type, cells)) in ({str}, {str, type(None)}) and any(cells):  # This is only quicker.
        return _as_series(cells), SourceType.TEXT
    cells = [cell.value if isinstance(cell, Enum) else cell for cell in cells]
    if utc:
        cells = [
            cell.astimezone(UTC) if isinstance(cell, datetime) and cell.tzinfo else cell for cell in cells
        ]
    texts = [cell_text(cell) for cell in cells]
    present = [cell for cell, text in zip(cells, texts, strict=True) if text]
    return _as_series(texts), _type_of_cells(present) if present else SourceType.FLOAT64


def duration_texts(durations: pl.Expr) -> pl.Expr:
    """As `26:15:00`, with any fraction of a second."""
    micros = durations.dt.total_microseconds()
    seconds = micros.abs() // 10**6

    def padded(number: pl.Expr, digits: int = 2) -> pl.Expr:
        return number.cast(pl.String).str.zfill(digits)

    sign = pl.when(micros < 0).then(pl.lit("-")).otherwise(pl.lit(""))
    clock = padded(seconds // 3600) + ":" + padded(seconds // 60 % 60) + ":" + padded(seconds % 60)
    return (
        sign + clock + ("." + padded(micros.abs() % 10**6, 6)).str.strip_chars_end("0").str.strip_suffix(".")
    )


def _calendar_texts(values: pl.Series) -> pl.Series:
    """Databases write `infinity` as a day beyond every calendar, which Polars panics at printing."""
    days = values.dt.epoch("d") if values.dtype == pl.Date else values.dt.epoch("s") // 86400
    is_beyond = days.abs() > _MOST_DAYS_FROM_1970
    texts = values.set(is_beyond.fill_null(False), None).cast(pl.String)
    return texts.scatter(is_beyond.arg_true(), "infinity")


def _series_texts(values: pl.Series, utc: bool) -> tuple[pl.Series, SourceType]:
    if isinstance(values.dtype, pl.Extension):
        values = values.ext.storage()
    dtype = values.dtype
    if dtype == pl.Duration:
        return pl.select(duration_texts(pl.lit(values))).to_series(), SourceType.DURATION
    if dtype.is_nested() or dtype in (pl.Binary, pl.Object):
        return _object_texts(values.to_list(), utc)
    source_type = (
        SourceType.INTEGER if dtype.is_integer() else _TYPE_OF_SERIES.get(dtype.base_type(), SourceType.TEXT)
    )
    if dtype.is_float():
        values = values.cast(pl.Float64)
    if isinstance(dtype, pl.Datetime) and dtype.time_zone:
        source_type = SourceType.ZONED_TIMESTAMP
        values = values.dt.convert_time_zone("UTC") if utc else values
    return _calendar_texts(values) if source_type.is_date else values.cast(pl.String), source_type


def _numpy_kind(values: object) -> str:
    dtype = getattr(values, "dtype", None)
    return dtype.kind if isinstance(dtype, np.dtype) else "O"


def _texts(values: Iterable[object], utc: bool) -> tuple[pl.Series, SourceType]:
    if isinstance(values, pl.Series):
        # Polars would take a name such as ^a$ for a pattern.
        return _series_texts(values.alias(""), utc)
    if _numpy_kind(values) in "biuf":
        array = np.asarray(values)
        if array.dtype.kind == "f" and array.dtype != np.float32:
            array = array.astype(float, copy=False)
        return _series_texts(pl.Series(array), utc)
    if _numpy_kind(values) == "m":
        return _series_texts(pl.Series(np.asarray(values).astype("m8[us]")), utc)
    return _object_texts(values, utc)


def _encoded(values: Iterable[object], utc: bool) -> tuple[pl.Series, Array, SourceType]:
    if distinct := distinct_texts(values):
        return _as_series(distinct[0]), distinct[1], SourceType.TEXT
    texts, source_type = _texts(values, utc)
    return *encode(texts), source_type


@lru_cache(maxsize=8)
def _names(headers: tuple[str, ...]) -> list[str]:
    """A service that scores a row at a time gives the same headers again and again."""
    return column_names(_as_series(headers).to_list())


class Frame:
    """Typed columns, which become text only when that is asked for."""

    def __init__(self, frame: object, origin: Origin) -> None:
        if isinstance(frame, pl.LazyFrame):
            frame = frame.collect()
        if isinstance(frame, pl.DataFrame):
            frame = frame.to_dict()
        is_pandas = hasattr(frame, "iloc") and hasattr(frame, "columns")
        if not (isinstance(frame, Mapping) or is_pandas) or not hasattr(frame, "items"):
            raise InputError(
                f"Cannot read a {type(frame).__name__}. Give a path, or a pandas or Polars frame."
            )
        pairs = list(frame.items())
        if not pairs:
            raise InputError("The table has no columns.")
        self.origin = origin
        self._headers = tuple(str(header) for header, _ in pairs)
        self.names = list(_names(self._headers))
        self._columns = []
        for column, (_, values) in zip(self.names, pairs, strict=True):
            if isinstance(values, str) or not isinstance(values, Iterable):
                raise InputError(
                    f"Column {quoted(column)} is one value. Give a list of values for each column."
                )
            self._columns.append(values if isinstance(values, Sized) else list(values))
            if len(self._columns[-1]) != len(self._columns[0]):
                raise InputError(f"Column {quoted(column)} has another length than the first column.")
        self.rows = len(self._columns[0])

    def numbers(self, position: int) -> Array | None:
        """The column as it is, if its type is numbers, or booleans, which are 0 and 1. NaN is missing."""
        values = self._columns[position]
        if isinstance(values, pl.Series):
            is_native = values.dtype.is_float() or values.dtype.is_integer() or values.dtype == pl.Boolean
            return values.cast(pl.Float64).to_numpy() if is_native else None
        kind = _numpy_kind(values)
        if kind not in "biuf":
            return None
        # NumPy takes several times as long to find the array inside a pandas column.
        return np.asarray(getattr(values, "values", values), np.uint8 if kind == "b" else None)

    def column(self, position: int, *, utc: bool = True) -> RawColumn:
        """With `utc`, timestamps that have a time zone are converted to UTC."""
        values = self._columns[position]
        texts, codes, source_type = _encoded(values, utc)
        is_enum = str(getattr(values, "dtype", "")).lower().startswith(("categor", "enum"))
        is_enum = is_enum or self._headers[position] in self.origin.categorical
        # Days are dates, however a frame stores them.
        is_enum = is_enum and not source_type.is_temporal
        column = RawColumn(
            self.names[position],
            self._headers[position],
            texts,
            codes,
            source_type,
            is_enum,
            has_declared_type=True,
        )
        column.check_lengths(None)
        return column

    def table(self, *, utc: bool = True) -> RawTable:
        return RawTable(self.origin, [self.column(position, utc=utc) for position in range(len(self.names))])
