"""Rows that reach every leaf, and that tell any wrong test from the right one."""

from collections.abc import Iterator, Sequence
from itertools import islice

from id3gen.model.bare import BareModel
from id3gen.model.columns import Column
from id3gen.model.conditions import Among, Condition, Region, is_empty, narrowed
from id3gen.model.outputs import answers
from id3gen.model.regions import opposites, without
from id3gen.model.simplify import Arm, Decision, overlaps, simplify
from id3gen.model.values import Value
from id3gen.verification import examples
from id3gen.verification.rows import Row
from id3gen.verification.spellings import cell_of

_PAIRS_TRIED = 50


def probe_rows(model: BareModel, outputs: Sequence[str] = ("label",)) -> list[Row]:
    prober, tree = _Prober(model, outputs), simplify(model, lambda leaf: leaf)[0]
    rows: list[Row] = []
    for leaf, override in model.override_at.items():
        prober.avoided = model.regions_before(leaf)
        rows += prober.below(_as_decisions(override.region, leaf, otherwise=tree), but=tree)
    prober.avoided = model.regions_before(None)
    rows += prober.below(tree)
    return list({tuple(row.values()): row for row in rows}.values())


def _as_decisions(region: Region, leaf: int, otherwise: Decision) -> Decision:
    """An override as a chain of splits, one for each of its conditions."""
    decision = Decision(leaves=[leaf])
    for condition in reversed(region.values()):
        decision = Decision(
            [Arm(condition, decision), *(Arm(each, otherwise) for each in opposites(condition))]
        )
    return decision


def _values_at_split(column: Column, arms: list[Arm]) -> Iterator[Value]:
    yield None
    yield from examples.unseen_texts(column)
    for condition, _ in arms:
        yield examples.example(column, condition)
        if isinstance(condition, Among):
            yield from sorted(condition.values)
        elif condition.at_most is not None:
            yield from examples.neighbours(column, condition.at_most)
            yield from examples.far_values(column, condition.at_most)


def _is_a_likely_wrong_turn(condition: Condition) -> bool:
    """A misspelt category goes where unseen ones do, and a misread number where missing ones do."""
    return condition.negated if isinstance(condition, Among) else condition.missing


class _Prober:
    def __init__(self, model: BareModel, outputs: Sequence[str]) -> None:
        self._model, self._answers = model, answers(model, outputs)
        self._examples: dict[tuple[str, Condition | None], object] = {}
        columns = model.schema.columns
        self._timestamps = {
            part.of: [each for each in columns if each.name_in_table == part.of]
            for part in columns
            if part.of
        }
        """The columns that are read from each cell that has parts."""
        self._columns_met: set[str] = set()
        self._end_of_missing: dict[Decision, Decision] = {}
        self.avoided: Sequence[Region] = ()
        """Those of the overrides that would take a row before it reached the tests that it is to try."""

    def below(self, root: Decision, but: Decision | None = None) -> Iterator[Row]:
        stack: list[tuple[Decision, Region]] = [(root, {})]
        while stack:
            decision, region = stack.pop()
            if not decision.arms:
                yield self.row_in(region)
                continue
            column = self._model.schema.column[decision.arms[0].condition.column]
            yield from self.at_split(column, decision.arms, region)
            if column.name not in self._columns_met:
                self._columns_met.add(column.name)
                for cell in examples.special_cells(column):
                    yield self.row_in(region) | {column.name_in_table: cell}
            for condition, child in reversed(decision.arms):
                inside = narrowed(region, condition)
                if child is not but and not is_empty(inside[column.name]):
                    stack.append((child, inside))

    def _is_reachable(self, region: Region) -> bool:
        return next(without(region, self.avoided), None) is not None

    def row_in(self, region: Region) -> Row:
        region = next(without(region, self.avoided), region)
        row: Row = {}
        for name, column in self._model.schema.cells.items():
            if name in self._timestamps:
                row[name] = examples.timestamp_in(region, self._timestamps[name])
                continue
            condition = region.get(name)
            if (name, condition) not in self._examples:
                self._examples[name, condition] = cell_of(column, examples.example(column, condition))
            row[name] = self._examples[name, condition]
        return row

    def at_split(self, column: Column, arms: list[Arm], region: Region) -> Iterator[Row]:
        """Each value that matters here, in a row whose answer would change if it took another branch."""
        likeliest_first = sorted(arms, key=lambda arm: not _is_a_likely_wrong_turn(arm.condition))
        for value in dict.fromkeys(_values_at_split(column, arms)):
            pinned = narrowed(region, examples.only(column, value))
            if is_empty(pinned[column.name]):
                continue
            right = next(child for condition, child in arms if value in condition)
            wrong = (child for _, child in likeliest_first if child is not right)
            start = self._past_tests_of_missing(right, column) if value is None else right
            row = self.row_in(self._where_answers_differ(start, wrong, pinned))
            name = column.name_in_table
            typed = row[name] if name in self._timestamps else cell_of(column, value)
            for cell in examples.cells_for(column, typed):
                yield row | {name: cell}

    def _past_tests_of_missing(self, decision: Decision, column: Column) -> Decision:
        """Where a missing value leaves a chain of tests of its column. No link is followed twice."""
        chain = []
        while decision.arms and decision.arms[0].condition.column == column.name:
            if decision in self._end_of_missing:
                decision = self._end_of_missing[decision]
                break
            chain.append(decision)
            decision = next(child for condition, child in decision.arms if condition.missing)
        self._end_of_missing.update(dict.fromkeys(chain, decision))
        return decision

    def _where_answers_differ(self, right: Decision, wrong: Iterator[Decision], region: Region) -> Region:
        pairs = (pair for child in wrong for pair in overlaps(right, child, region))
        for first, second, inside in islice(pairs, _PAIRS_TRIED):
            if self._answers[first.leaf] != self._answers[second.leaf] and self._is_reachable(inside):
                return inside
        return region
