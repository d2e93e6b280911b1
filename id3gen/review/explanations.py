"""The explanations of a table's rows."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from id3gen.errors import InputError, counted
from id3gen.interface import option
from id3gen.model.bare import BareModel
from id3gen.model.explanation import Explanation
from id3gen.model.rules import rules
from id3gen.review.blocks import Block, Findings

if TYPE_CHECKING:
    from id3gen.arrays import Array
    from id3gen.score.table import ScoringTable


class Explanations(Findings):
    def __init__(self, model: BareModel, table: "ScoringTable", leaves: "Array", row: int | None) -> None:
        if row is not None and (isinstance(row, bool) or row not in range(1, table.rows + 1)):
            raise InputError(f"{option('row')} counts from 1, and the data has {counted(table.rows, 'row')}.")
        self._model, self._table, self._leaves = model, table, leaves
        self._rows = slice(0, table.rows) if row is None else slice(int(row) - 1, int(row))
        self.notes: Sequence[str] = table.notes

    def _each(self) -> Iterator[tuple[int, Explanation]]:
        """Each with its row's number, from 1."""
        model, rule_of = self._model, rules(self._model)
        columns = [
            self._table.coded(column).of_rows(self._rows).as_values(column.kind)
            for column in model.schema.columns
        ]
        for number, (leaf, *values) in enumerate(
            zip(self._leaves[self._rows].tolist(), *columns, strict=True), self._rows.start + 1
        ):
            yield (
                number,
                Explanation(model, rule_of.get(leaf), dict(zip(model.schema.column, values, strict=True))),
            )

    @property
    def texts(self) -> list[str]:
        return [str(explanation) for _, explanation in self._each()]

    def blocks(self) -> list[Block]:
        return [f"Row {number:,}: {explanation}" for number, explanation in self._each()]

    def fields(self) -> list[dict[str, object]]:
        return [{"row": number, **explanation.fields()} for number, explanation in self._each()]
