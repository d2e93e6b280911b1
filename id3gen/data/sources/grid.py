"""What is checked of any grid of cells that people lay out by hand. It may come in several parts."""

from collections.abc import Container, Sequence

from id3gen.data.raw import Origin, RawTable
from id3gen.data.sources.records import LineSet
from id3gen.data.sources.stray_rows import extra_header_lines, repeated_header_lines, totals_line
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.options import FileOptions

_FEWEST_ROWS_TO_JUDGE = 3


class GridChecks:
    """Show it every part in order. Then keep only its `columns`, and look for stray rows."""

    def __init__(self, options: FileOptions) -> None:
        self._kept = LineSet.of(options, "keep_lines")
        self._rows = 0
        self._used_columns: set[int] = set()
        self._repeated_headers: list[int] = []

    def see(self, part: RawTable) -> None:
        self._rows += part.rows
        for position, column in enumerate(part.columns):
            column.check_lengths(part.lines)
            if column.header.strip() or not column.blank_texts().all():
                self._used_columns.add(position)
        self._repeated_headers += repeated_header_lines(part)

    def columns(self, origin: Origin) -> range:
        """Without the margins, which a trailing separator or a gap at a sheet's edge makes."""
        first = min(self._used_columns, default=0) if origin.has_header else 0
        return range(first, max(self._used_columns, default=0) + 1)

    def refuse_stray_rows(self, parts: Sequence[RawTable], known: Container[str] = ()) -> None:
        if self._rows < _FEWEST_ROWS_TO_JUDGE:
            return
        if repeats := [line for line in self._repeated_headers if line not in self._kept]:
            raise _stray(f"Line {repeats[0]} is a repeated header", ",".join(map(str, sorted(repeats))))
        extra = extra_header_lines(parts, known)
        if extra and extra[-1] not in self._kept:
            raise _extra_header(extra)
        totals = totals_line(parts)
        if totals and totals not in self._kept:
            raise _stray(f"Line {totals} looks like a row of totals", str(totals))


def _stray(cause: str, lines: str, other_way: str = "") -> InputError:
    return InputError(
        f"{cause}, not data. Leave that out with {option('skip_lines', lines)}{other_way}. "
        f"If it is data, add {option('keep_lines', lines)}."
    )


def _spelled(lines: range) -> str:
    return f"{lines[0]}-{lines[-1]}" if len(lines) > 1 else str(lines[0])


def _extra_header(lines: range) -> InputError:
    cause = f"Line {lines[0]} looks like a row of units, or a second header row"
    if len(lines) > 1:
        cause = f"Lines {lines[0]} to {lines[-1]} look like more header rows, or notes"
    above_the_last = option("skip_lines", _spelled(range(1, lines[-1])))
    return _stray(cause, _spelled(lines), f" or, if line {lines[-1]} holds the names, {above_the_last}")
