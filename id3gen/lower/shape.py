"""Reshaping decisions into those that a person would write. Every input keeps its answer."""

from collections.abc import Callable, Hashable
from functools import reduce

from id3gen.model.conditions import Among, Range, Region, is_empty, lower_bound, narrowed
from id3gen.model.simplify import Arm, Decision


class Shaper:
    """Afterwards each arm's condition is within those above it, and a decision's last arm needs no test."""

    def __init__(self, answer: Callable[[int | None], Hashable]) -> None:
        self._answer = answer
        self._nesting: dict[Decision, int] = {}
        self._taken_in: set[Decision] = set()
        """Those whose arms are to become arms of the decision above them."""
        self._unfinished: set[Decision] = set()
        """Those that have not yet got the arms of the decisions that they take in."""
        self._answers_of: dict[Decision, set[Hashable]] = {}
        """Of the arms that a decision has, or will have."""

    def reshape(self, root: Decision, possible: Region) -> None:
        """No input lies outside the `possible` region."""
        _drop_dead_arms(root, possible)
        for decision in reversed(_parents_first(root)):
            if decision.arms:
                self._take_in_tests_of_the_same_column(decision)
        self._finish(root)
        # From here on a last arm may overlap the others, so nothing more can be taken in.
        for decision in reversed(_parents_first(root)):
            self._nesting[decision] = 0
            if decision.arms:
                self._put_in_order(decision)

    def answer_alike(self, first: Decision, second: Decision) -> bool:
        return not first.arms and not second.arms and self._answer(first.leaf) == self._answer(second.leaf)

    def _take_in_tests_of_the_same_column(self, decision: Decision) -> None:
        """Only where that saves a block or a test, since a long list of bounds is slower than a tree."""
        column = decision.arms[0].condition.column
        answers = {self._answer(child.leaf) for _, child in decision.arms if not child.arms}
        taken_in = []
        for _, child in decision.arms:
            if child.arms and child.arms[0].condition.column == column and self._saves(child, answers):
                taken_in.append(child)
            else:
                self._finish(child)
        self._taken_in.update(taken_in)
        *fewer, most = sorted([answers, *(self._answers_of.pop(child) for child in taken_in)], key=len)
        most.update(*fewer)
        self._answers_of[decision] = most
        self._unfinished.add(decision)
        # Three arms cannot shrink to two. So they wait, and a long chain is not sorted again at every link.
        if not any(len(child.arms) > 2 or child in self._unfinished for child in taken_in):
            self._finish(decision)

    def _saves(self, inner: Decision, answers: set[Hashable]) -> bool:
        is_one_test = len(inner.arms) == 2 and not any(child.arms for _, child in inner.arms)
        return is_one_test or not answers.isdisjoint(self._answers_of[inner])

    def _finish(self, decision: Decision) -> None:
        if decision not in self._unfinished:
            return
        self._unfinished.remove(decision)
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
