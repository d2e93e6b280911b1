"""Reshaping decisions into those that a person would write. Every input keeps its answer."""

from collections.abc import Callable, Hashable
from functools import reduce

from id3gen.lower.chains import flatten_chains
from id3gen.model.conditions import Among, Range, Region, is_empty, narrowed
from id3gen.model.simplify import Arm, Decision


class Shaper:
    """Afterwards each arm's condition is within those above it, and a decision's last arm needs no test."""

    def __init__(self, answer: Callable[[int | None], Hashable]) -> None:
        self._answer = answer
        self._nesting: dict[Decision, int] = {}

    def reshape(self, root: Decision, possible: Region) -> None:
        """No input lies outside the `possible` region."""
        _drop_dead_arms(root, possible)
        flatten_chains(_parents_first(root), self._answer)
        # From here on a last arm may overlap the others, so nothing more can be taken in.
        for decision in reversed(_parents_first(root)):
            self._nesting[decision] = 0
            if decision.arms:
                self._put_in_order(decision)

    def answer_alike(self, first: Decision, second: Decision) -> bool:
        return not first.arms and not second.arms and self._answer(first.leaf) == self._answer(second.leaf)

    def _put_in_order(self, decision: Decision) -> None:
        """The deepest arm goes last, where it needs no block. Ranges close in on it from both ends."""

        def claim_to_be_last(arm: Arm) -> tuple[int, bool, bool]:
            """Among arms that are equally deep, the one that takes whatever is left reads best there."""
            takes_unseen = isinstance(arm.condition, Among) and arm.condition.negated
            return self._nesting[arm.decision], takes_unseen, arm.condition.missing

        last = max(reversed(decision.arms), key=claim_to_be_last)
        place = next(place for place, arm in enumerate(decision.arms) if arm is last)
        below, above = decision.arms[:place], decision.arms[place + 1 :]
        if isinstance(last.condition, Range):
            above.reverse()
        tested, left = [], [last.condition]
        for arm in below + above:
            if self.answer_alike(arm.decision, last.decision):
                last.decision.leaves += arm.decision.leaves
                left.append(arm.condition)
            else:
                tested.append(arm)
        decision.arms = [*tested, Arm(reduce(lambda first, second: first.hull(second), left), last.decision)]
        deepest_tested = max(self._nesting[arm.decision] for arm in tested)
        self._nesting[decision] = max(self._nesting[last.decision], deepest_tested + 1)


def _parents_first(root: Decision) -> list[Decision]:
    decisions = [root]
    for decision in decisions:
        decisions += [arm.decision for arm in decision.arms]
    return decisions


def _drop_dead_arms(root: Decision, possible: Region) -> None:
    """Also narrows each condition to the values that reach it."""
    stack: list[tuple[Decision, Region]] = [(root, possible)]
    while stack:
        decision, region = stack.pop()
        arms = [Arm(narrowed(region, each)[each.column], child) for each, child in decision.arms]
        decision.arms = [arm for arm in arms if not is_empty(arm.condition)]
        if len(decision.arms) == 1:
            only = decision.arms[0].decision
            decision.arms, decision.leaves = only.arms, only.leaves
            stack.append((decision, region))
        else:
            stack += [(child, {**region, each.column: each}) for each, child in decision.arms]
