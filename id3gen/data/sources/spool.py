"""A text file that exceeds memory, read as any other and kept as Parquet files that an engine can scan."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from id3gen.data.raw import RawColumn, RawTable
from id3gen.data.sources.dictionary import encode
from id3gen.data.sources.grid import GridChecks
from id3gen.errors import InputError
from id3gen.options import FileOptions

LINE_COLUMN = "line"


class Spool(Sequence[RawTable]):
    """The parts of a table. In their files the columns are named by position, since names can clash."""

    def __init__(self, parts: Iterable[RawTable], folder: Path, options: FileOptions) -> None:
        self.files: list[Path] = []
        self._checks = GridChecks(options)
        self._loaded: tuple[int, RawTable] | None = None
        for part in parts:
            self._checks.see(part)
            self.origin = part.origin
            self._headers = [column.header for column in part.columns]
            part.drop_blank_rows()
            if part.rows:
                self._write(part, folder / f"{len(self.files)}.parquet")
        if not self.files:
            raise InputError("The table has column names but no rows.")
        self.headers = {
            f"c{position}": self._headers[position] for position in self._checks.columns(self.origin)
        }
        """The header of each column of the files that is not a margin."""
        self._checks.refuse_stray_rows(self)

    def _write(self, part: RawTable, path: Path) -> None:
        cells = {f"c{position}": each.texts.gather(each.codes) for position, each in enumerate(part.columns)}
        try:
            pl.DataFrame({**cells, LINE_COLUMN: part.lines}).write_parquet(
                path, compression="lz4", statistics=False
            )
        except (OSError, pl.exceptions.PolarsError) as error:
            raise InputError(f"Cannot write a scratch copy in {path.parent}: {error}") from error
        self.files.append(path)

    def place(self, position: int, text: str) -> str:
        """The line on which a text first stands in a column."""
        rows = pl.scan_parquet(self.files, glob=False).filter(pl.col(list(self.headers)[position]) == text)
        return f"line {rows.select(LINE_COLUMN).head(1).collect().item()}"

    def __len__(self) -> int:
        return len(self.files)

    def __getitem__(self, number: int) -> RawTable:  # type: ignore[override]
        if self._loaded is None or self._loaded[0] != number:
            frame = pl.read_parquet(self.files[number], glob=False)
            columns = [RawColumn(key, header, *encode(frame[key])) for key, header in self.headers.items()]
            self._loaded = number, RawTable(self.origin, columns, frame[LINE_COLUMN].to_numpy())
        return self._loaded[1]
