"""The training rows in an engine, as a query, and the queries for their folds."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from id3gen.arrays import Array
from id3gen.engines.databases import EngineError
from id3gen.engines.relation import Relation
from id3gen.learn.histogram import Fold, GroupSums, Repeats, Together

TABLE_CHANGED = "The table changed while it was being read. Train on a fixed copy."


@dataclass(frozen=True)
class TrainingRows:
    relation: Relation
    sql: str
    """It has the columns of `EngineTable.training_rows`."""
    code_of_text: list[dict[str, int]]
    """For each input. It is empty for an ordered one."""
    has_counts: bool
    """Whether a row may stand for several, as it does once equal rows have been merged."""
    stored_bins: Mapping[int, str] = field(default_factory=dict)
    """The further columns that hold the bins of inputs, by the inputs' places."""

    @property
    def inputs(self) -> list[str]:
        return [f"f{index}" for index in range(len(self.code_of_text))]

    @property
    def inputs_and_bins(self) -> list[str]:
        return [*self.inputs, *self.stored_bins.values()]

    def copied(self, bins: Mapping[int, str]) -> "TrainingRows":
        """Where the engine can keep a copy: the rows already read, cleaned and put in these bins."""
        names = {index: f"b{index}" for index in bins}
        columns = ["u.*", *(f"{bins[index]} AS {name}" for index, name in names.items())]
        copy = self.relation.database.copy_of(f"SELECT {', '.join(columns)} FROM {self.source}")
        return replace(self, sql=copy, stored_bins=names) if copy else self

    @property
    def source(self) -> str:
        return f"({self.sql}{self.relation.counting.fence}) AS u"

    def codes(self, index: int, texts: Sequence[str]) -> Array:
        """Of one input's texts."""
        code_of = self.code_of_text[index]
        try:
            return np.array([code_of[text] for text in texts], np.int32)
        except KeyError:
            raise EngineError(TABLE_CHANGED) from None

    def _where(self, conditions: list[str]) -> "TrainingRows":
        return replace(self, sql=f"SELECT * FROM {self.source} WHERE {' AND '.join(conditions)}")

    def taken_by(self, override: int) -> "TrainingRows":
        return self._where([f"o = {override}"])

    def fold(self, fold: Fold) -> tuple["TrainingRows", "TrainingRows"]:
        """The rows to train on, and those that are held out."""
        if fold.together is Together.NOTHING and fold.folds > 1:
            return self._dealt(fold)
        training, held = [], []
        if fold.folds > 1:
            is_inside = f"row_hash % {fold.folds} = {fold.number}"
            if fold.together is Together.GROUPS:
                is_inside = f"CASE WHEN g = '' THEN {is_inside} ELSE {self._group_is_inside(fold)} END"
            training.append(f"NOT ({is_inside})")
            held.append(is_inside)
        if fold.after is not None:
            is_late = f"at_time > {self.relation.exactly(fold.after)}"
            training.append(f"(at_time IS NULL OR NOT {is_late})")
            held.append(is_late)
        return self._where(training), self._where(held)

    def _group_is_inside(self, fold: Fold) -> str:
        """Each fold gets an equal run of the groups' hashes. Remainders could leave a fold empty."""
        key = self.relation.counting.hash.format("g")
        hashes = f"SELECT DISTINCT {key} AS h FROM {self.source} WHERE g <> ''"
        tiled = f"SELECT h, NTILE({fold.folds}) OVER (ORDER BY h) AS tile FROM ({hashes}) AS a"
        ((low, high),) = self.relation.database.rows(
            f"SELECT MIN(h), MAX(h) FROM ({tiled}) AS b WHERE tile = {fold.number + 1}"
        )
        return "FALSE" if low is None else f"{key} BETWEEN {low} AND {high}"

    def _dealt(self, fold: Fold) -> tuple["TrainingRows", "TrainingRows"]:
        """Equal rows have one hash, so they are merged and their count is shared out."""
        alike, folds = ", ".join(["seen_y", "y", "w", "o", "g", "at_time", *self.inputs_and_bins]), fold.folds
        total = f"CAST(SUM(n) AS {self.relation.double})"
        # As in memory, a count's rows go to the folds in turn. Its hash says which fold gets the first.
        start = f"(MIN(row_hash) % {folds} + {folds - fold.number - 1}) % {folds}"
        inside = f"FLOOR(({total} + {start}) / {folds})"

        def with_count(count: str) -> TrainingRows:
            sql = f"SELECT {alike}, {count} AS n FROM {self.source} GROUP BY {alike}"
            return replace(self, sql=sql, has_counts=True)._where(["n > 0"])

        return with_count(f"{total} - {inside}"), with_count(inside)

    def _one_spelling(self, index: int) -> str:
        """An input, with the same text wherever it has the same code."""
        string, arms = self.relation.database.speller.string, []
        first_of_code: dict[int, str] = {}
        for text, code in self.code_of_text[index].items():
            first = first_of_code.setdefault(code, text)
            if first != text:
                arms.append(f"WHEN {string(text)} THEN {string(first)}")
        return f"CASE f{index} {' '.join(arms)} ELSE f{index} END" if arms else f"f{index}"

    def repeats(self, one_in: int) -> Repeats:
        keys = ", ".join(map(self._one_spelling, range(len(self.inputs))))
        by_inputs = (
            f"SELECT SUM(n) AS n, COUNT(DISTINCT seen_y) AS labels FROM {self.source} "
            f"WHERE row_hash % {one_in} = 0 GROUP BY {keys}"
        )
        by_size = self.relation.database.rows(
            f"SELECT n, COUNT(*), SUM(labels) FROM ({by_inputs}) AS a GROUP BY n"
        )
        return Repeats(
            rows=sum(int(size) * int(inputs) for size, inputs, _ in by_size),
            distinct_inputs=sum(int(inputs) for _, inputs, _ in by_size),
            distinct_rows=sum(int(rows) for _, _, rows in by_size),
            common_divisor=math.gcd(*(int(size) for size, _, _ in by_size)),
        )

    def group_sums(self, mean: float | None) -> GroupSums:
        double = self.relation.double
        if mean is None:
            sums, keys = f"CAST(SUM(n) AS {double}) AS total, SUM(n) AS squares", "g, seen_y"
        else:
            distance = f"(y - {self.relation.exactly(mean)})"
            sums, keys = f"SUM(n * {distance}) AS total, SUM(n * {distance} * {distance}) AS squares", "g"
        grouped = f"{self.source} WHERE g <> ''"
        parts = f"SELECT g, CAST(SUM(n) AS {double}) AS n, {sums} FROM {grouped} GROUP BY {keys}"
        by_group = (
            f"SELECT SUM(n) AS n, SUM(total * total - squares) AS products FROM ({parts}) AS a GROUP BY g"
        )
        (found,) = self.relation.database.rows(
            f"SELECT SUM(n), COUNT(*), SUM(n * (n - 1)), SUM(products) FROM ({by_group}) AS b"
        )
        return GroupSums(*(float(each or 0) for each in found))
