"""Laying a tree out as steps that nest as little as they can.

The deepest branch of each split goes last, where it needs no block of its own. Nesting then grows with the
logarithm of the leaves, whatever the depth, and stays far below any compiler's limit.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from id3gen.lower.evidence import Comments
from id3gen.lower.predicates import Missing, all_of, lower_condition
from id3gen.lower.program import Compare, In, Input, IsMissing, Program, Step, simple_tests
from id3gen.model.bare import BareModel
from id3gen.model.columns import Column, Kind
from id3gen.model.conditions import Among, Condition, Region, is_empty, narrowed
from id3gen.model.outputs import Output, answers, answers_in_columns, output_columns
from id3gen.model.simplify import Arm, Decision, simplify

_Answers = Mapping[int | None, tuple[Output, ...]]


@dataclass(frozen=True)
class Semantics:
    """All that lowering needs to know of a target."""

    missing: Mapping[Kind, Missing]
    max_nesting: int = 60
    """Blocks that would lie deeper become rules that test several conditions at once."""


class _Pending(NamedTuple):
    decision: Decision
    depth: int
    region: Region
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
    layout = _Layout(model, outputs, by_leaf, comments, semantics)
    steps = tuple(layout.steps())
    tests = defaultdict(list)
    for step in steps:
        for test in simple_tests(step.test) if step.test else ():
            tests[test.column].append(test)
    inputs = tuple(
        _input(column, tests[column.name], column.name in layout.columns_telling_missing)
        for column in model.schema.columns
        if column.name in tests
    )
    can_abstain = any(step.kind in ("rule", "otherwise") and step.answer is None for step in steps)
    return Program(tuple(outputs), inputs, steps, can_abstain, comments.meaning)


def _input(column: Column, tests: list[Compare | In | IsMissing], tells_missing: bool) -> Input:
    return Input(
        column=column,
        thresholds=tuple(sorted({test.bound for test in tests if isinstance(test, Compare)})),
        asks_if_missing=any(isinstance(test, IsMissing) for test in tests),
        tells_missing_from_unseen=tells_missing,
    )


def _put_deepest_arms_last(decisions: list[Decision]) -> None:
    nesting: dict[Decision, int] = {}

    def claim_to_be_last(arm: Arm) -> tuple[int, bool, bool]:
        """Among arms that are equally deep, the one that takes whatever is left reads best there."""
        takes_unseen = isinstance(arm.condition, Among) and arm.condition.negated
        return nesting[arm.decision], takes_unseen, arm.condition.missing

    for decision in reversed(decisions):
        nesting[decision] = 0
        if decision.arms:
            last = max(reversed(decision.arms), key=claim_to_be_last)
            others = [arm for arm in decision.arms if arm is not last]
            decision.arms = [*others, last]
            nesting[decision] = max(nesting[last.decision], *(nesting[arm.decision] + 1 for arm in others))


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
        self.columns_telling_missing: set[str] = set()

    def steps(self) -> Iterator[Step]:
        decisions = simplify(self._model, self._answers.__getitem__)
        _put_deepest_arms_last(decisions)
        stack: list[Step | _Pending] = [_Pending(decisions[0], 0, {})]
        while stack:
            item = stack.pop()
            if isinstance(item, Step):
                yield item
            elif item.decision.arms:
                stack += reversed(list(self._arms(*item)))
            else:
                yield self._answer(*item)

    def _arms(self, decision: Decision, depth: int, region: Region) -> Iterator[Step | _Pending]:
        *tested, last = decision.arms
        for condition, child in tested:
            inside = narrowed(region, condition)
            if child.arms and depth < self._semantics.max_nesting:
                yield self._under_test(Step("open", depth), [condition])
                yield _Pending(child, depth + 1, {})
                yield Step("close", depth)
            elif not is_empty(inside[condition.column]):
                yield _Pending(child, depth, inside)
        yield _Pending(last.decision, depth, region)

    def _answer(self, decision: Decision, depth: int, region: Region) -> Step:
        if decision.leaves:
            answer = dict(zip(self._outputs, self._answers[decision.leaf], strict=True))
            step = Step("otherwise", depth, answer=answer, comment=self._comments.beside(decision.leaves))
        else:
            step = Step("otherwise", depth, comment="not seen in training")
        return self._under_test(replace(step, kind="rule"), list(region.values())) if region else step

    def _under_test(self, step: Step, conditions: list[Condition]) -> Step:
        lowered = []
        for condition in conditions:
            kind = self._model.schema.column[condition.column].kind
            lowered.append(lower_condition(condition, self._semantics.missing[kind]))
            if isinstance(condition, Among) and condition.tells_missing_from_unseen:
                self.columns_telling_missing.add(condition.column)
        comment = "or missing" if any(each.hides_missing for each in lowered) else ""
        return replace(step, test=all_of([each.predicate for each in lowered]), test_comment=comment)
