"""Laying a tree out as steps that nest as little as they can.

The deepest branch of each split goes last, where it needs no block of its own. Nesting then grows with the
logarithm of the leaves, whatever the depth, and stays far below any compiler's limit.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from id3gen.lower.evidence import Comments
from id3gen.lower.predicates import Lowered, Missing, all_of, lower_condition
from id3gen.lower.program import (
    Between,
    Compare,
    In,
    Input,
    IsMissing,
    OrMissing,
    Predicate,
    Program,
    Step,
    conjuncts,
    simple_tests,
)
from id3gen.lower.shape import Shaper
from id3gen.model.bare import BareModel
from id3gen.model.columns import Column, Kind, Part
from id3gen.model.conditions import Among, Condition, Region, is_empty, narrowed
from id3gen.model.outputs import Output, answers, answers_in_columns, output_columns
from id3gen.model.regions import intersection
from id3gen.model.simplify import Arm, Decision, simplify

_Answers = Mapping[int | None, tuple[Output, ...]]


@dataclass(frozen=True)
class Semantics:
    """All that lowering needs to know of a target."""

    missing: Mapping[Kind, Missing]
    max_nesting: int = 60
    """Blocks that would lie deeper become rules that test several conditions at once."""
    shows_guards: bool = True
    """Whether the code for an OrMissing always says "missing" in some way, and so needs no comment."""
    has_typed_cells: bool = False
    """Whether a boolean or a weekday can only have one of its known values, and so is never unseen."""


class _Pending(NamedTuple):
    decision: Decision
    depth: int
    known: Region
    """What holds of every row that gets this far in the code."""
    untested: Region
    """The conditions above it that have no block of their own."""


def lower(model: BareModel, outputs: Sequence[str], semantics: Semantics) -> Program:
    """Tests that cannot change these outputs are left out."""
    return _program(model, outputs, answers(model, outputs), Comments(model, outputs), semantics)


def lower_each_column(model: BareModel, outputs: Sequence[str], semantics: Semantics) -> list[Program]:
    """For a language whose expressions give one value. Each class of `probabilities` gets a program."""
    by_leaf, programs = answers_in_columns(model, outputs), []
    for place, (output, label) in enumerate(output_columns(model.schema, outputs)):
        values = {leaf: (answer[place],) for leaf, answer in by_leaf.items()}
        programs.append(_program(model, [output], values, Comments(model, [output], label), semantics))
    return programs


def _program(
    model: BareModel, outputs: Sequence[str], by_leaf: _Answers, comments: Comments, semantics: Semantics
) -> Program:
    steps = tuple(_Layout(model, outputs, by_leaf, comments, semantics).steps())
    tests = defaultdict(list)
    for step in steps:
        for predicate in conjuncts(step.test) if step.test else ():
            tests[next(simple_tests(predicate)).column].append(predicate)
    inputs = tuple(_input(each, tests[each.name]) for each in model.schema.columns if each.name in tests)
    can_abstain = any(step.kind in ("rule", "otherwise") and step.answer is None for step in steps)
    return Program(tuple(outputs), inputs, steps, can_abstain, comments.meaning)


def _input(column: Column, predicates: list[Predicate]) -> Input:
    tests = [test for predicate in predicates for test in simple_tests(predicate)]
    return Input(
        column=column,
        thresholds=tuple(sorted({test.bound for test in tests if isinstance(test, Compare)})),
        asks_if_missing=any(isinstance(test, IsMissing) for test in tests),
        needs_missing_as_largest=any(isinstance(test, Compare) and test.missing_is_largest for test in tests),
        tells_missing_from_unseen=not column.kind.ordered
        and any(map(_tells_missing_from_unseen, predicates)),
    )


def _typed_values(columns: Sequence[Column]) -> Region:
    return {
        column.name: Among(column.name, frozenset(column.categories), missing=True)
        for column in columns
        if column.kind is Kind.BOOLEAN or column.part is Part.WEEKDAY
    }


class _Layout:
    def __init__(
        self,
        model: BareModel,
        outputs: Sequence[str],
        by_leaf: _Answers,
        comments: Comments,
        semantics: Semantics,
    ) -> None:
        self._model, self._outputs, self._semantics = model, outputs, semantics
        self._answers, self._comments = by_leaf, comments
        self._shaper = Shaper(by_leaf.__getitem__)

    def steps(self) -> Iterator[Step]:
        possible = _typed_values(self._model.schema.columns) if self._semantics.has_typed_cells else {}
        for step in self._overrides(possible):
            yield step
            if step.kind == "otherwise":
                return
        root = simplify(self._model, self._answers.__getitem__)[0]
        self._shaper.reshape(root, possible)
        stack: list[Step | _Pending] = [_Pending(root, 0, possible, {})]
        while stack:
            item = stack.pop()
            if isinstance(item, Step):
                yield item
            elif item.decision.arms:
                stack += reversed(list(self._arms(*item)))
            else:
                yield self._answer(*item)

    def _overrides(self, possible: Region) -> Iterator[Step]:
        """Each stays a step of its own, even where the tree would answer alike, so that a reader finds it."""
        for leaf, override in self._model.override_at.items():
            if inside := intersection(possible, override.region):
                test = {name: inside[name] for name in override.region if inside[name] != possible.get(name)}
                step = self._answer(Decision(leaves=[leaf]), 0, possible, test)
                yield replace(step, override=override.name)

    def _arms(
        self, decision: Decision, depth: int, known: Region, untested: Region
    ) -> Iterator[Step | _Pending]:
        def known_given(condition: Condition) -> Region:
            # Rows that fail the untested conditions also get here, and this decision says nothing of them.
            return known if untested else narrowed(known, condition)

        *tested, last = decision.arms
        for (condition, child), still_open in zip(tested, _still_open(decision.arms), strict=False):
            known_here, test = known_given(still_open), narrowed(untested, condition)
            if child is tested[-1].decision:
                test, child = self._joined(test, child, last.decision)
            if child.arms and depth < self._semantics.max_nesting:
                yield self._under_test(Step("open", depth), test, known_here)
                yield _Pending(child, depth + 1, known_here | test, {})
                yield Step("close", depth)
            else:
                yield _Pending(child, depth, known_here, test)
        yield _Pending(last.decision, depth, known_given(last.condition), untested)

    def _joined(self, test: Region, decision: Decision, otherwise: Decision) -> tuple[Region, Decision]:
        """`if a: (if b: X, else Y), else Y` becomes `if a and b: X, else Y`.

        The leaves of the inner Y are added to `otherwise`, whose comment then counts their rows.
        """
        while len(decision.arms) == 2:
            first, last = decision.arms
            # The last arm's condition may span the first's, and then cannot serve as a test.
            are_apart = is_empty(first.condition & last.condition)
            if self._shaper.answer_alike(last.decision, otherwise):
                kept, dropped = first, last
            elif are_apart and self._shaper.answer_alike(first.decision, otherwise):
                kept, dropped = last, first
            else:
                break
            otherwise.leaves += dropped.decision.leaves
            test, decision = narrowed(test, kept.condition), kept.decision
        return test, decision

    def _answer(self, decision: Decision, depth: int, known: Region, untested: Region) -> Step:
        if decision.leaves:
            answer = dict(zip(self._outputs, self._answers[decision.leaf], strict=True))
            step = Step("otherwise", depth, answer=answer, comment=self._comments.beside(decision.leaves))
        else:
            step = Step("otherwise", depth, comment="not seen in training")
        return self._under_test(replace(step, kind="rule"), untested, known) if untested else step

    def _under_test(self, step: Step, test: Region, known: Region) -> Step:
        predicates, remarks = [], set()
        for name, condition in test.items():
            column = self._model.schema.column[name]
            lowered = lower_condition(
                column, condition, known.get(name), self._semantics.missing[column.kind]
            )
            predicates.append(lowered.predicate)
            if name not in known or known[name].missing:
                remarks.add(self._remark(column, condition, lowered))
        remarks.discard("")
        return replace(step, test=all_of(predicates), test_comment=remarks.pop() if len(remarks) == 1 else "")

    def _remark(self, column: Column, condition: Condition, lowered: Lowered) -> str:
        """Where the training rows with gaps went, unless the test shows it."""
        if not column.had_gaps:
            return ""
        is_guarded = isinstance(lowered.predicate, OrMissing)
        if lowered.hides_missing or (is_guarded and column.kind.ordered and not self._semantics.shows_guards):
            return "missing passes"
        is_bare_comparison = isinstance(lowered.predicate, Compare | Between)
        return "missing fails" if is_bare_comparison and not condition.missing and column.source else ""


def _tells_missing_from_unseen(predicate: Predicate) -> bool:
    test = predicate.operand if isinstance(predicate, OrMissing) else predicate
    return not isinstance(test, In) or test.tells_missing_from_unseen


def _still_open(arms: Sequence[Arm]) -> list[Condition]:
    """For each arm, a condition that holds all the values which the arms before it have not taken."""
    conditions = [arm.condition for arm in reversed(arms)]
    return list(accumulate(conditions, lambda later, each: later.hull(each)))[::-1]
