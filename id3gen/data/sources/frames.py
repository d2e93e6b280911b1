"""Typed sources: Parquet files, and pandas or Polars frames."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from id3gen.data.raw import RawColumn, RawTable, column_names
from id3gen.data.sources.dictionary import encode
from id3gen.data.sources.parts import PARQUET_PARTS
from id3gen.errors import InputError, quoted
from id3gen.model.columns import is_null


class Features(dict[str, Any]):
    """Columns that the caller has already chosen to learn from, so that no number column is left out."""


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if np.ndim(value) == 0 and is_null(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, np.floating):
        value = float(value)
    return value.isoformat() if isinstance(value, date) else str(value)


def _is_number(value: object) -> bool:
    return isinstance(value, Number) and not isinstance(value, bool)


def _texts(values: Any) -> tuple[pl.Series, bool]:
    """A column's cells as text that reads back exactly, and whether they were numbers."""
    if not isinstance(values, pl.Series):
        dtype = getattr(values, "dtype", None)
        if not (isinstance(dtype, np.dtype) and dtype.kind in "biuf"):
            cells = list(values)
            texts = [cell_text(cell) for cell in cells]
            typed = all(_is_number(cell) for cell, text in zip(cells, texts, strict=True) if text)
            return pl.Series(texts, dtype=pl.String), typed
        values = pl.Series(np.asarray(values, float if dtype.kind == "f" else dtype))
    if values.dtype.is_nested() or values.dtype in (pl.Binary, pl.Object, pl.Duration):
        return _texts(values.to_list())
    if values.dtype.is_float():
        values = values.cast(pl.Float64).fill_nan(None)
    return values.cast(pl.String), values.dtype.is_numeric()


def read_frame(frame: Any, name: str = "data") -> RawTable:
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    pairs: Sequence[tuple[Any, Any]]
    if isinstance(frame, pl.DataFrame):
        pairs = [(column.name, column) for column in frame]
    elif isinstance(frame, Mapping) or hasattr(frame, "iloc") and hasattr(frame, "columns"):
        pairs = list(frame.items())
    else:
        raise InputError(f"Cannot read a {type(frame).__name__}. Give a path, or a pandas or Polars frame.")
    if not pairs:
        raise InputError("The table has no columns.")
    headers = [str(header) for header, _ in pairs]
    columns = []
    for column, header, (_, values) in zip(column_names(headers), headers, pairs, strict=True):
        texts, typed = _texts(values)
        categorical = str(getattr(values, "dtype", "")).lower().startswith(("categor", "enum"))
        columns.append(RawColumn(column, header, *encode(texts), typed, categorical))
        if len(texts) != len(columns[0].codes):
            raise InputError(f"Column {quoted(column)} has another length than the first column.")
    return RawTable(name, columns, keep_numbers=isinstance(frame, Features))


def read_parquet(path: Path, name: str) -> RawTable:
    try:
        frame = pl.read_parquet(
            sorted(path.rglob(PARQUET_PARTS)) or path, glob=False, hive_partitioning=path.is_dir()
        )
    except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise InputError(f"Cannot read {path} as Parquet: {str(error).splitlines()[0]}") from error
    return read_frame(frame, name)
