"""Which files of a folder make up its table."""

from pathlib import Path

PARQUET_PARTS = "*.parquet"


def part_pattern(folder: Path) -> str:
    """Parts lie at any depth. Where none has the usual extension, as Hive writes them, every file is one."""
    return PARQUET_PARTS if any(folder.rglob(PARQUET_PARTS)) else "*"
