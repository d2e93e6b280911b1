"""Which files of a folder make up its table, as Spark, Hive and pandas lay it out."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePath
from urllib.parse import unquote

from id3gen.errors import InputError

_SUFFIXES = (".parquet", ".pq")
_MAGIC = b"PAR1"
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_LOG_OF_FORMAT = {"Delta Lake": "_delta_log", "Hudi": ".hoodie", "Iceberg": "metadata/*.metadata.json"}
"""These keep deleted and outdated rows in their Parquet files, and only the log says which are live."""


def is_parquet_file(path: Path) -> bool:
    """Hive gives its files no extension, and pandas' own examples end in `.parquet.gzip`."""
    if path.suffix.lower() in _SUFFIXES:
        return True
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        # The first page's header follows, and starts with a control character, unlike any text.
        return file.read(len(_MAGIC) + 1) == _MAGIC + b"\x15"


def part_suffixes(folder: Path) -> tuple[str, ...]:
    """How the name of a part ends. Where none has a usual extension, as with Hive, any file may be one."""
    return _SUFFIXES if any(each.suffix.lower() in _SUFFIXES for each in folder.rglob("*")) else ("",)


def named_as_parts(folder: Path) -> Iterator[Path]:
    suffixes = part_suffixes(folder)
    return (each for each in folder.rglob("*") if each.name.lower().endswith(suffixes))


def _is_hidden(relative: PurePath) -> bool:
    """Such as `_temporary`, which holds a failed job's rows. `_key=value` is a partition."""
    return any(name.startswith(("_", ".")) and "=" not in name for name in relative.parts)


def _refuse_logged_tables(folder: Path) -> None:
    inside = [each for each in folder.rglob("*") if each.is_dir()]
    resolved = folder.resolve()
    roots = [folder, *inside]
    # A partition's folder, or Iceberg's `data`, has its table's log above it.
    for each in (resolved, *resolved.parents):
        if "=" not in each.name and each.name != "data":
            break
        roots.append(each.parent)
    for root in roots:
        for format, log in _LOG_OF_FORMAT.items():
            if any(root.glob(log)):
                raise InputError(
                    f"{root} is a table in {format} format, whose files also hold deleted rows. Export its "
                    "live rows to Parquet or, in Python, load it as a Polars or Spark frame."
                )


def parquet_parts(folder: Path) -> list[Path]:
    """They lie at any depth."""
    _refuse_logged_tables(folder)
    files = (each for each in named_as_parts(folder) if each.is_file())
    parts = sorted(
        each for each in files if not _is_hidden(each.relative_to(folder)) and is_parquet_file(each)
    )
    if not parts:
        raise InputError(f"{folder} is a folder without Parquet files. Name a file.")
    return parts


def partition_values(part: Path, folder: Path) -> dict[str, str | None]:
    """From folders such as `store=007`. They stay text, so that they are read as a file's cells are."""
    pairs = (name.split("=", 1) for name in part.relative_to(folder).parent.parts if "=" in name)
    return {unquote(key): None if value == _NULL_PARTITION else unquote(value) for key, value in pairs}
