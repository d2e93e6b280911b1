"""A table's rows, each with a model's outputs."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from id3gen import csv_text
from id3gen.arrays import Array
from id3gen.model.bare import BareModel
from id3gen.model.rules import Output, answers
from id3gen.model.schema import output_names
from id3gen.score.table import ScoringTable

Item = TypeVar("Item")


def _for_each_row(items: Sequence[Item], places: Array) -> list[Item]:
    result: list[Item] = np.fromiter(items, object, len(items)).take(places).tolist()
    return result


class Predictions:
    def __init__(self, model: BareModel, table: ScoringTable, leaves: Array, outputs: Sequence[str]) -> None:
        self._table, self._leaves, self._outputs = table, leaves, outputs
        by_leaf = answers(model, outputs)
        # The last item is for abstaining.
        self._answers = [by_leaf.get(index, by_leaf[None]) for index in range(len(model.tree.nodes) + 1)]
        self.notes: Sequence[str] = table.notes

    def __len__(self) -> int:
        return len(self._leaves)

    def __getitem__(self, output: str) -> list[Output]:
        """One of the outputs that were asked for, for each row. None is where the model abstains."""
        if output not in self._outputs:
            raise KeyError(output)
        place = self._outputs.index(output)
        return _for_each_row([answer[place] for answer in self._answers], self._leaves)

    def __repr__(self) -> str:
        return f"<id3gen predictions of {', '.join(self._outputs)} for {len(self):,} rows>"

    def csv(self) -> str:
        """The table's cells as they stand, and then the outputs."""
        table = self._table.as_text()
        headers = [column.header if table.origin.has_header else column.name for column in table.columns]
        columns = [_for_each_row(list(map(csv_text.cell, each.texts)), each.codes) for each in table.columns]
        endings = [
            ",".join(map(csv_text.cell, csv_text.answer_cells(answer))) + "\n" for answer in self._answers
        ]
        lines = map(",".join, zip(*columns, _for_each_row(endings, self._leaves), strict=True))
        return csv_text.line([*headers, *output_names(self._outputs, table.names)]) + "".join(lines)
