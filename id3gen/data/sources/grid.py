"""What is checked of any grid of cells that people lay out by hand. It may come in several parts."""

from collections.abc import Sequence

from id3gen.data.raw import Origin, RawTable
from id3gen.data.sources.stray_rows import repeated_header_lines, totals_line, units_line
from id3gen.errors import InputError
from id3gen.interface import option

_FEWEST_ROWS_TO_JUDGE = 3


class GridChecks:
    """Show it every part in order. Then keep only its `columns`, and look for stray rows."""

    def __init__(self) -> None:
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

    def refuse_stray_rows(self, parts: Sequence[RawTable]) -> None:
        if self._rows < _FEWEST_ROWS_TO_JUDGE:
            return
        if self._repeated_headers:
            raise _stray("a repeated header", self._repeated_headers)
        if line := units_line(parts):
            raise _stray("a row of units, or a second header row", [line])
        if line := totals_line(parts):
            raise _stray("a row of totals", [line])


def _stray(cause: str, lines: list[int]) -> InputError:
    advice = option("skip_lines", ",".join(map(str, sorted(lines))))
    return InputError(f"Line {lines[0]} is {cause}, not data. Leave it out with {advice}.")
