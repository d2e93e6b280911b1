"""Which column is predicted, which weighs the rows, and which are inputs."""

from collections.abc import Sequence
from dataclasses import dataclass

from id3gen.data.names import find_column, find_columns
from id3gen.errors import InputError, listed, quoted
from id3gen.interface import option
from id3gen.model.columns import Kind
from id3gen.options import ColumnOptions


@dataclass(frozen=True)
class Roles:
    """Columns by position."""

    target: int
    weight: int | None
    inputs: list[int]
    forced: dict[int, Kind]
    target_named: bool

    def is_leading(self, position: int) -> bool:
        """Whether the column comes first, with other inputs after it."""
        return position == 0 and len(self.inputs) > 1


def assign_roles(names: Sequence[str], options: ColumnOptions) -> Roles:
    weight = None if options.weight is None else find_column(options.weight, names)
    ignored = find_columns(options.ignore, names)
    free = [position for position in range(len(names)) if position != weight and position not in ignored]
    if len(names) < 2 or not free:
        raise InputError(
            f"The table needs a column to predict and one to learn from, but has only {listed(names)}. "
            f"If that is several columns, set {option('separator')}."
        )
    target = free[-1] if options.target is None else find_column(options.target, names)
    if target not in free:
        raise InputError(f"The target {quoted(names[target])} cannot also be ignored or be the weight.")
    categorical, numeric = find_columns(options.categorical, names), find_columns(options.numeric, names)
    if both := categorical & numeric:
        name = quoted(names[min(both)])
        raise InputError(f"Column {name} is named in both {option('categorical')} and {option('numeric')}.")
    return Roles(
        target=target,
        weight=weight,
        inputs=[position for position in free if position != target],
        forced=dict.fromkeys(categorical, Kind.CATEGORY) | dict.fromkeys(numeric, Kind.NUMBER),
        target_named=options.target is not None,
    )
