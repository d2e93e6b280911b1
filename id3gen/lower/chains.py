"""Making one decision of a chain of tests of one column.

A decision takes in the arms of one below it only where that saves a block or a test, since a long list of
bounds is slower than a tree.
"""

from collections.abc import Callable, Hashable, Sequence

from id3gen.model.conditions import lower_bound
from id3gen.model.simplify import Arm, Decision


def flatten_chains(parents_first: Sequence[Decision], answer: Callable[[int | None], Hashable]) -> None:
    chains = _Chains(answer)
    for decision in reversed(parents_first):
        if decision.arms:
            chains.link(decision)
    chains.flatten(parents_first[0])


def _union_in_the_largest(sets: list[set[Hashable]]) -> set[Hashable]:
    """Copying it at every link would take time with the square of a chain's length."""
    largest = max(sets, key=len)
    largest.update(*(each for each in sets if each is not largest))
    return largest


class _Chains:
    """Decisions are linked from the leaves up, and a long chain is flattened only once, at its top."""

    def __init__(self, answer: Callable[[int | None], Hashable]) -> None:
        self._answer = answer
        self._taken_in: set[Decision] = set()
        """Those whose arms are to become arms of the decision above them."""
        self._unflattened: set[Decision] = set()
        self._answers_of: dict[Decision, set[Hashable]] = {}
        """Of the arms that a decision has once it is flattened."""

    def link(self, decision: Decision) -> None:
        column = decision.arms[0].condition.column
        answers = {self._answer(child.leaf) for _, child in decision.arms if not child.arms}
        taken_in = []
        for _, child in decision.arms:
            if child.arms and child.arms[0].condition.column == column and self._saves(child, answers):
                taken_in.append(child)
            else:
                self.flatten(child)
        self._taken_in.update(taken_in)
        self._answers_of[decision] = _union_in_the_largest([answers, *map(self._answers_of.pop, taken_in)])
        self._unflattened.add(decision)
        # `_saves` will ask if it is a single test, which flattening may show unless it holds several.
        has_taken_in_several_tests = any(len(each.arms) > 2 or each in self._unflattened for each in taken_in)
        if not has_taken_in_several_tests:
            self.flatten(decision)

    def _saves(self, inner: Decision, outer_answers: set[Hashable]) -> bool:
        is_one_test = len(inner.arms) == 2 and not any(child.arms for _, child in inner.arms)
        return is_one_test or not outer_answers.isdisjoint(self._answers_of[inner])

    def flatten(self, decision: Decision) -> None:
        if decision not in self._unflattened:
            return
        self._unflattened.remove(decision)
        arms, stack = [], decision.arms[::-1]
        while stack:
            arm = stack.pop()
            if arm.decision in self._taken_in:
                stack += reversed(arm.decision.arms)
            else:
                arms.append(arm)
        # An arm for missing values alone comes first, so that no later test needs a guard.
        decision.arms = sorted(arms, key=lambda arm: lower_bound(arm.condition))
        self._unite_alike_answers(decision)

    def _unite_alike_answers(self, decision: Decision) -> None:
        arms: list[Arm] = []
        latest: dict[Hashable, int] = {}
        for arm in decision.arms:
            if not arm.decision.arms:
                answer = self._answer(arm.decision.leaf)
                earlier = arms[latest[answer]] if answer in latest else None
                if earlier and (united := earlier.condition.union(arm.condition)):
                    earlier.decision.leaves += arm.decision.leaves
                    arms[latest[answer]] = Arm(united, earlier.decision)
                    continue
                latest[answer] = len(arms)
            arms.append(arm)
        decision.arms = arms
        if len(arms) == 1:
            decision.arms, decision.leaves = [], arms[0].decision.leaves
