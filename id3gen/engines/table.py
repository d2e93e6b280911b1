"""A training table that stays in an engine. It answers `data.prepare` with queries, and decides nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from id3gen.arrays import Array, finite
from id3gen.data.grid import Grid
from id3gen.data.infer.categories import file_markers
from id3gen.data.names import column_names
from id3gen.data.prepare import Prepared
from id3gen.data.raw import Origin
from id3gen.data.table import Profiled, Sums
from id3gen.data.tally import BINS, Quantiles, Tally, texts_and_counts
from id3gen.engines.grid import on_grid
from id3gen.engines.relation import Aggregates, Grouping, Relation
from id3gen.limits import LARGEST_TARGET
from id3gen.model.columns import Column, Kind, Part, SourceType
from id3gen.model.conditions import Among, Condition, Region
from id3gen.model.times import WEEKDAYS
from id3gen.model.values import as_number
from id3gen.options import FileOptions
from id3gen.targets.sql.reading import Reader
from id3gen.targets.sql.spelling import on_one_line

MOST_LISTED = 50_000
"""A column with more distinct values is first judged by this many, the commonest."""


class EngineTable:
    def __init__(
        self, relation: Relation, origin: Origin, place: Callable[[int, str], str] | None = None
    ) -> None:
        """`place` says where a text stands in a column, for a table that came from a file with lines."""
        self.relation, self.origin, self._place = relation, origin, place
        self.names = column_names([column.header for column in relation.columns])
        self._database = relation.database
        self._filters = ["1 = 1"]
        self._target, self._count, self._weight = "NULL", "1", "1"
        """The target is a class's code, or the number to predict."""
        self._seen = "y"
        """What the learner sees of it, if it is called `y`."""
        self._override = "0"
        """The number of a row's override."""

    @property
    def _source(self) -> str:
        return f"{self.relation.sql} AS t WHERE {' AND '.join(self._filters)}"

    def _tally_of(self, position: int, pairs: list[tuple[str, int]]) -> Tally:
        header, _, kind = self.relation.columns[position]
        texts, counts = texts_and_counts(sorted(pairs))
        is_enum = kind is SourceType.ENUM or (header in self.origin.categorical and not kind.is_temporal)
        tally = Tally(self.names[position], header, texts, counts, kind, is_enum)
        if place := self._place:
            tally.place = lambda index: place(position, texts[index])
        else:
            tally.has_declared_type = True
        return tally

    def tally(self, position: int, limit: int | None) -> Tally:
        key = self.relation.key(position) if self.relation.columns[position].type.is_number else "1"
        sql = f"SELECT {self.relation.text(position)}, COUNT(*) FROM {self._source} GROUP BY {key}"
        pairs = self._database.rows(f"{sql} ORDER BY 2 DESC LIMIT {limit}" if limit else sql)
        tally = self._tally_of(position, pairs)
        if len(pairs) == limit:
            tally.whole_column = _WholeColumn(self, position)
        return tally

    def tallies(self, positions: Sequence[int]) -> list[Tally]:
        """Columns of few values share a pass over the table."""
        shared = self._with_few_values(positions) if len(positions) > 1 else []
        pairs: dict[int, list[tuple[str, int]]] = {position: [] for position in shared}
        groupings = list(map(self._by_text, shared))
        keys = [f"{each.expression} AS c{place}" for place, each in enumerate(groupings)]
        rows = f"(SELECT {', '.join(['1 AS w', *keys])} FROM {self._source}) AS c"
        groupings = [each._replace(expression=f"c{place}") for place, each in enumerate(groupings)]
        for batch in self.relation.grouped(rows, [], groupings, Aggregates(["w"], "COUNT(*)")):
            for place, _, text, count in batch:
                pairs[shared[place]].append((text, count))
        return [
            self._tally_of(position, pairs[position])
            if position in pairs
            else self.tally(position, MOST_LISTED)
            for position in positions
        ]

    def _by_text(self, position: int) -> Grouping:
        _, value, kind = self.relation.columns[position]
        # Equal decimals may still print differently, as 1.0 and 1.00 do in PostgreSQL.
        if kind.is_number and kind is not SourceType.DECIMAL:
            return Grouping(value, is_text=True, text_of_key=partial(self.relation.text, position))
        return Grouping(self.relation.text(position), is_text=True)

    def _with_few_values(self, positions: Sequence[int]) -> list[int]:
        counts = (self.relation.counting.count_distinct.format(self.relation.key(each)) for each in positions)
        (sizes,) = self._database.rows(f"SELECT {', '.join(counts)} FROM {self._source}")
        return [position for position, size in zip(positions, sizes, strict=True) if size <= MOST_LISTED]

    def _value(self, position: int, column: Column) -> str:
        """A category's raw text, a weekday, a number, a day number or seconds."""
        if not column.cell_kind.ordered:
            return self.relation.text(position)
        value = on_one_line(
            Reader(self._database.speller).read(column, self.relation.columns[position].value)
        )
        if column.kind is Kind.DATE:
            return f"CAST({self.relation.counting.day_number.format(value)} AS {self.relation.double})"
        if column.part is Part.WEEKDAY:
            return f"COALESCE({value}, '')"
        return value if column.cell_kind is Kind.NUMBER else f"CAST({value} AS {self.relation.double})"

    def counts(self, position: int, part: Column) -> list[tuple[str | float | None, int]]:
        return self._database.rows(
            f"SELECT {self._value(position, part)}, COUNT(*) FROM {self._source} GROUP BY 1"
        )

    def quantiles(self, position: int, column: Column) -> Quantiles:
        """The same bin edges as the learner would choose from all of the values."""
        value, fence = self._value(position, column), self.relation.counting.fence
        values = f"(SELECT {value} AS v FROM {self._source}{fence}) AS a"
        ((rows, present),) = self._database.rows(f"SELECT COUNT(*), COUNT(v) FROM {values}")
        distinct = f"SELECT v, COUNT(*) AS n FROM {values} WHERE v IS NOT NULL GROUP BY v"
        rank = "CAST(SUM(n) OVER (ORDER BY v ROWS UNBOUNDED PRECEDING) AS BIGINT) - 1"
        ranked = f"SELECT v, n, ({rank}) * {BINS} AS r FROM ({distinct}) AS b"
        has_fractions = "MAX(CASE WHEN ABS(v) > 1e16 THEN 0 WHEN v = FLOOR(v) THEN 0 ELSE 1 END)"
        bins = self._database.rows(
            "SELECT MAX(v), SUM(n), COUNT(*), MIN(v), "
            f"{has_fractions} FROM ({ranked}) AS c GROUP BY r - r % {present}"
        )
        edges, counts, sizes, lows, fractions = np.array(sorted(bins), float).T
        return Quantiles(
            edges=finite(edges),
            counts=np.array([rows - present, *counts]),
            lowest=lows[0],
            distinct=int(sizes.sum()),
            whole=not fractions.any(),
        )

    def keep_labelled(self, target: Profiled) -> None:
        if target.profile.column.kind.ordered:
            self._target = self._read(target)
            # An infinite number has been refused, unless it is a marker for a gap.
            self._filters.append(f"ABS({self._target}) <= {LARGEST_TARGET:e}")
            return
        text, string = self.relation.text(target.position), self._database.speller.string
        classes = {string(label): code - 1 for label, code in codes_of(target).items() if code}
        arms = " ".join(f"WHEN {literal} THEN {number}" for literal, number in classes.items())
        self._target = f"CASE {text} {arms} END"
        self._filters.append(f"{text} IN ({', '.join(classes)})")

    def _read(self, column: Profiled) -> str:
        return self._value(column.position, column.profile.column)

    def keep_positive(self, numbers: Profiled) -> None:
        self._filters.append(f"{self._read(numbers)} > 0")

    def set_counts(self, counts: Profiled) -> None:
        self._count = self._read(counts)

    def set_weights(self, weights: Profiled, scale: float) -> None:
        self._weight = f"CAST(CEIL({self._read(weights)} * {scale:.16e}) AS {self.relation.double})"

    def _meets(self, column: Profiled, condition: Condition) -> str:
        """A test that may also fail by being NULL."""
        value = self._read(column)
        if isinstance(condition, Among):
            meets, string = column.profile.codes_meeting(condition), self._database.speller.string
            texts = [
                string(text) for text, code in codes_of(column).items() if meets[code] != condition.negated
            ]
            is_listed = f"{value} IN ({', '.join(texts)})" if texts else "1 = 0"
            return f"NOT ({is_listed})" if condition.negated else is_listed
        tests = [f"{value} IS NOT NULL" if condition.present else "1 = 0"]
        for operator, bound in ((">", condition.above), ("<=", condition.at_most)):
            if bound is not None:
                tests.append(f"{value} {operator} {self.relation.exactly(as_number(bound))}")
        return f"({' AND '.join(tests)}{f' OR {value} IS NULL' if condition.missing else ''})"

    def set_overrides(self, regions: Sequence[Region], columns: Mapping[str, Profiled]) -> int:
        arms = []
        for number, region in enumerate(regions, 1):
            tests = [self._meets(columns[name], condition) for name, condition in region.items()]
            arms.append(f"WHEN {' AND '.join(tests)} THEN {number}")
        self._override = f"CASE {' '.join(arms)} ELSE 0 END"
        ((lines,),) = self._database.rows(f"SELECT COUNT(*) FROM {self._source} AND {self._override} = 0")
        return int(lines)

    def sums(self) -> Sums:
        left = f"{self._source} AND {self._override} = 0"
        rows = f"(SELECT {self._count} AS n, {self._weight} AS w FROM {left}) AS a"
        (sums,) = self._database.rows(f"SELECT SUM(n), SUM(n * w), SUM(n * w * w), COUNT(*) FROM {rows}")
        return Sums(*map(float, sums))

    def rank_targets(self) -> None:
        self._seen = f"CAST(DENSE_RANK() OVER (ORDER BY y) - 1 AS {self.relation.double})"

    def cap_targets(self, low: float, high: float) -> None:
        self._seen = (
            f"LEAST(GREATEST({self._seen}, {self.relation.exactly(low)}), {self.relation.exactly(high)})"
        )

    def _with_target(self, *others: str) -> str:
        """A query for `seen_y`, `y`, `n`, `w`, `o` and the other columns."""
        own = [
            f"{self._target} AS y",
            f"{self._count} AS n",
            f"{self._weight} AS w",
            f"{self._override} AS o",
        ]
        columns = ", ".join([*own, *others])
        return f"SELECT {self._seen} AS seen_y, s.* FROM (SELECT {columns} FROM {self._source}) AS s"

    @property
    def _targets(self) -> str:
        return f"({self._with_target()}{self.relation.counting.fence}) AS a WHERE o = 0"

    def targets_at(self, places: Sequence[int]) -> list[float]:
        distinct = f"SELECT seen_y, SUM(n) AS n FROM {self._targets} GROUP BY seen_y"
        up_to = "SUM(n) OVER (ORDER BY seen_y ROWS UNBOUNDED PRECEDING)"
        running = f"SELECT seen_y, {up_to} AS up_to FROM ({distinct}) AS b"
        firsts = ", ".join(f"MIN(CASE WHEN up_to > {place} THEN seen_y END)" for place in places)
        (found,) = self._database.rows(f"SELECT {firsts} FROM ({running}) AS c")
        return list(map(float, finite(found)))

    def target_sums(self, grid: Grid) -> tuple[float, float]:
        offsets, squares = on_grid("seen_y", "n * w", map(self.relation.exactly, grid), self.relation.double)
        (sums,) = self._database.rows(f"SELECT SUM({offsets}), SUM({squares}) FROM {self._targets}")
        return float(sums[0]), float(sums[1])

    def counts_by_code(self, column: Profiled) -> Array:
        profile = column.profile
        sql = f"SELECT {self._read(column)}, SUM({self._count}) FROM {self._source} GROUP BY 1"
        values, counts = zip(*self._database.rows(sql), strict=True)
        if profile.column.kind.ordered:
            numbers = finite(values)
            codes = np.where(np.isnan(numbers), 0, profile.values[:-1].searchsorted(numbers) + 1)
        else:
            codes = np.array(list(map(codes_of(column).__getitem__, values)))
        return np.bincount(codes, np.array(counts, float), len(profile.counts))

    def _group(self, position: int, options: FileOptions) -> str:
        """The group's text, which is empty for a row that has none."""
        text = f"TRIM({self.relation.text(position)})"
        absent = ", ".join(map(self._database.speller.string, file_markers(options.missing)))
        return f"CASE WHEN {text} IN ({absent}) THEN '' ELSE {text} END"

    def training_rows(self, prepared: Prepared, options: FileOptions) -> str:
        """A query for the usable rows: the target `y`, the `seen_y` that the learner sees of it, the count
        `n`, the weight `w` of each of those, the override `o`, the group `g`, the time `at_time`,
        a `row_hash` of the inputs, and each input as `f0`, `f1`, ..."""
        keys = [self.relation.key(each.position) for each in prepared.inputs]
        selected = [
            "'' AS g" if prepared.group is None else f"{self._group(prepared.group, options)} AS g",
            f"{self._read(prepared.time) if prepared.time else 0} AS at_time",
            f"{self.relation.counting.hash.format(', '.join(keys or ['0']))} AS row_hash",
            *(f"{self._read(each)} AS f{index}" for index, each in enumerate(prepared.inputs)),
        ]
        return self._with_target(*selected)


def codes_of(column: Profiled) -> dict[str, int]:
    """The code of each text that the engine holds in a column of categories."""
    if column.profile.column.kind.ordered:
        return {}
    if column.profile.column.part is Part.WEEKDAY:
        return {text: code for code, text in enumerate(("", *WEEKDAYS))}
    return dict(zip(column.tally.texts, column.profile.code_of_text.tolist(), strict=True))


@dataclass
class _WholeColumn:
    table: EngineTable
    position: int

    def tally(self) -> Tally:
        return self.table.tally(self.position, None)

    def quantiles(self, column: Column) -> Quantiles:
        return self.table.quantiles(self.position, column)

    def counts(self, part: Column) -> list[tuple[str | float | None, int]]:
        return self.table.counts(self.position, part)
