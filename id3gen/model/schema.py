"""What a model takes and gives."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from id3gen.errors import InputError, quoted
from id3gen.model.columns import Column, one_for_each_cell
from id3gen.model.stored import Stored
from id3gen.model.values import Label, Value


class Schema(Stored, frozen=True):
    name: str
    """The stem of the training file, or the table's name."""
    target: str
    labels: tuple[Label, ...]
    """In the order of their texts. A regression tree has none."""
    table_columns: tuple[str, ...]
    """Every column of the training table, so that outputs can avoid their names."""
    columns: tuple[Column, ...]
    """The columns that the splits use."""
    positive: Label | None = None
    """The class that the risk is about."""
    target_column: Column | None = None
    """For a regression tree: how its target is read."""

    @property
    def predicts_numbers(self) -> bool:
        return self.target_column is not None

    @cached_property
    def column(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def cells(self) -> dict[str, Column]:
        """What a row must hold: each of the table's columns in use, with a column that reads it."""
        return {column.name_in_table: column for column in one_for_each_cell(self.columns)}

    @property
    def taken_names(self) -> list[str]:
        return [*self.table_columns, *self.cells]

    def read(self, row: Mapping[str, object]) -> dict[str, Value]:
        """The typed values of a row whose cells are text or typed already."""
        values = {}
        for column in self.columns:
            key = column.header if column.header and column.header in row else column.name_in_table
            if key not in row:
                raise InputError(f"The row has no column {quoted(key)}.")
            values[column.name] = column.read(row[key])
        return values


def unused_name(wanted: str, taken: Sequence[str]) -> str:
    """A name for an output column that hides no input, even where letter case is ignored."""
    folded = {name.strip().casefold() for name in taken}
    name, number = wanted, 1
    while name.casefold() in folded:
        number += 1
        name = f"{wanted}_{number}"
    return name
