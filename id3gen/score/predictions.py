"""A table's rows, each with a model's outputs."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from id3gen import csv_text
from id3gen.arrays import Array, look_up_objects
from id3gen.data.writing import csv_lines
from id3gen.model.bare import BareModel
from id3gen.model.outputs import Probabilities, Scalar, answers, answers_in_columns, output_names
from id3gen.model.values import Label
from id3gen.score.table import ScoringTable

Item = TypeVar("Item")


class Predictions:
    def __init__(self, model: BareModel, table: ScoringTable, leaves: Array, outputs: Sequence[str]) -> None:
        self._table, self._leaves, self._outputs = table, leaves, outputs
        self._model, self._answers = model, answers(model, outputs)
        self.notes: Sequence[str] = table.notes

    def _by_node(self, by_leaf: Mapping[int | None, Item]) -> list[Item]:
        # The last item is for abstaining.
        return [by_leaf.get(index, by_leaf[None]) for index in range(len(self._model.nodes) + 1)]

    def __len__(self) -> int:
        return len(self._leaves)

    def __getitem__(self, output: str) -> list[Scalar | dict[Label, float]]:
        """One of the outputs that were asked for, for each row. None is where the model abstains."""
        if output not in self._outputs:
            raise KeyError(output)
        place = self._outputs.index(output)
        by_node = self._by_node({leaf: answer[place] for leaf, answer in self._answers.items()})
        values: list[Scalar | dict[Label, float]] = look_up_objects(by_node, self._leaves)
        if output != "probabilities":
            return values
        # Each row gets its own dict, so that changing one leaves the others alone.
        return [dict(value) if isinstance(value, Probabilities) else None for value in values]

    def __repr__(self) -> str:
        return f"<id3gen predictions of {', '.join(self._outputs)} for {len(self):,} rows>"

    def csv(self) -> str:
        """The table's cells as they stand, and then the outputs."""
        return self.csv_bytes().decode()

    def csv_bytes(self) -> bytes:
        """That text in UTF-8."""
        table = self._table.as_text()
        headers = [column.header if table.origin.has_header else column.name for column in table.columns]
        names = output_names(self._model.schema, self._outputs, table.names)
        endings = {
            leaf: ",".join(map(csv_text.cell, csv_text.answer_cells(answer)))
            for leaf, answer in answers_in_columns(self._model, self._outputs).items()
        }
        lines = csv_lines(table, self._by_node(endings), self._leaves)
        return b"".join([csv_text.line([*headers, *names]).encode(), *lines])
