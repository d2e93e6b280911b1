"""Applying a table's counts and weights."""

from collections.abc import Callable
from typing import NamedTuple

from id3gen.data.infer.numbers import DecimalMarks
from id3gen.data.infer.roles import Roles
from id3gen.data.infer.weights import check_counts, profile_weights, weight_scale
from id3gen.data.table import Profiled, Table
from id3gen.errors import counted, quoted
from id3gen.interface import option
from id3gen.options import FileOptions

_DIGITS = 4
"""Sums of squares are not exact, so their ratio is rounded to be the same in any row order and any engine."""


class WeightUnits(NamedTuple):
    mean: float
    evidence: float
    """The weight that is as much evidence as one row. Uneven weights raise it (Kish's effective size)."""


def _profiled(table: Table, position: int, noun: str, roles: Roles, file: FileOptions) -> Profiled:
    marks = DecimalMarks(
        file.decimal, table.origin.separator, lambda: table.tallies([position, *roles.inputs])
    )
    (tally,) = table.tallies([position])
    return Profiled(position, tally, profile_weights(tally, file, marks, noun))


def weigh(
    table: Table, roles: Roles, file: FileOptions, notes: list[str], before_dropping: Callable[[], None]
) -> tuple[int, WeightUnits | None]:
    """The rows that the table stands for and, if it has weights, their units."""
    positions = {"count": roles.count, "weight": roles.weight}
    columns: dict[str, Profiled] = {}
    for noun, position in positions.items():
        if position is None:
            continue
        columns[noun] = column = _profiled(table, position, noun, roles, file)
        if column.profile.span.low == 0:
            before_dropping()
            table.keep_positive(column)
            columns = {
                key: _profiled(table, each.position, key, roles, file) for key, each in columns.items()
            }
            dropped = column.profile.span.rows - columns[noun].profile.span.rows
            notes.append(f"Dropped {counted(dropped, 'row')} with {noun} 0.")
    if counts := columns.get("count"):
        check_counts(counts.profile)
        table.set_counts(counts)
    rows = table.sums().rows
    if not (weights := columns.get("weight")):
        return int(rows), None
    table.set_weights(weights, weight_scale(weights.profile, rows))
    sums = table.sums()
    mean = sums.weights / rows
    unevenness = float(f"{sums.squared_weights / sums.weights / mean:.{_DIGITS}g}")
    note = f"Weights in {quoted(weights.tally.name)} are relative"
    if unevenness > 1:
        note += f", and leave as much evidence as {counted(round(rows / unevenness), 'equal row')}"
    if weights.profile.column.whole and not counts:
        note += f". If each says how many rows there were, name it in {option('count')} instead"
    notes.append(f"{note}. Predictions and held-out figures are weighted, and counts of rows are not.")
    return int(rows), WeightUnits(mean, mean * unevenness)
