"""The smallest set of tests that gives the same answers, for the outputs that are asked for."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from id3gen.model.bare import BareModel
from id3gen.model.branches import branches
from id3gen.model.conditions import Condition, Region, is_empty, narrowed


class Arm(NamedTuple):
    condition: Condition
    decision: "Decision"


@dataclass(eq=False)
class Decision:
    """Either `arms`, whose conditions share all inputs out, or an answer."""

    arms: list[Arm] = field(default_factory=list)
    leaves: list[int] = field(default_factory=list)
    """The tree's leaves that end here, all with one answer. With no arms and no leaves, it abstains."""

    @property
    def leaf(self) -> int | None:
        """A leaf that has this decision's answer."""
        return self.leaves[0] if self.leaves else None


_Merged = dict[Condition, list[int | None]]
"""A split's branches, where those that behave alike are one. Each has the nodes that it leads to."""


def simplify(model: BareModel, answer: Callable[[int], Hashable]) -> list[Decision]:
    """Decisions with parents before children. `answer` says which leaves are alike."""
    merged = _merge_alike_branches(model, answer)
    decisions = [Decision()]
    stack: list[tuple[Decision, list[int | None]]] = [(decisions[0], [0])]
    while stack:
        decision, nodes = stack.pop()
        arms: _Merged = {}
        waiting = deque(node for node in nodes if node is not None)
        while waiting:
            node = waiting.popleft()
            if node not in merged:
                decision.leaves.append(node)
            elif len(merged[node]) == 1:
                # The split makes no difference, so its children take its place.
                (children,) = merged[node].values()
                waiting += (child for child in children if child is not None)
            else:
                for condition, children in merged[node].items():
                    arms.setdefault(condition, []).extend(children)
        for condition, children in arms.items():
            decisions.append(Decision())
            decision.arms.append(Arm(condition, decisions[-1]))
            stack.append((decisions[-1], children))
    return decisions


def _united(first: Condition, second: Condition) -> Condition:
    # The branches of one split always adjoin.
    result = first.union(second)
    assert result
    return result


def _merge_alike_branches(model: BareModel, answer: Callable[[int], Hashable]) -> dict[int, _Merged]:
    """From the leaves up, subtrees get numbers, and the same number where they behave alike."""
    numbers: dict[Hashable, int] = {None: 0}
    behaviour: dict[int | None, int] = {None: 0}
    merged: dict[int, _Merged] = {}
    for index in reversed(range(len(model.tree.nodes))):
        if not model.tree.nodes[index].split:
            behaviour[index] = numbers.setdefault((answer(index),), len(numbers))
            continue
        alike: dict[int, list[tuple[Condition, int | None]]] = {}
        for condition, child in branches(model, index):
            if not is_empty(condition):
                alike.setdefault(behaviour[child], []).append((condition, child))
        merged[index] = {}
        for group in alike.values():
            condition = reduce(_united, (condition for condition, _ in group))
            merged[index][condition] = [child for _, child in group]
        if len(alike) == 1:
            (behaviour[index],) = alike
        else:
            behaviour[index] = numbers.setdefault(
                frozenset(zip(merged[index], alike, strict=True)), len(numbers)
            )
    return merged


def _past_settled_tests(decision: Decision, region: Region) -> Decision:
    """The first decision on the way down whose arms part the region."""
    while decision.arms and (known := region.get(decision.arms[0].condition.column)):
        open_arms = [child for condition, child in decision.arms if not is_empty(known & condition)]
        if len(open_arms) != 1:
            break
        (decision,) = open_arms
    return decision


def overlaps(
    first: Decision, second: Decision, region: Region
) -> Iterator[tuple[Decision, Decision, Region]]:
    """Every pair of answers that one input within the region can reach, with the inputs that do."""
    stack = [(first, second, region)]
    while stack:
        first, second, region = stack.pop()
        if first.arms:
            # Otherwise each answer of the first would take the second from its top again.
            second = _past_settled_tests(second, region)
        elif not second.arms:
            yield first, second, region
        for condition, child in reversed(first.arms or second.arms):
            inside = narrowed(region, condition)
            if not is_empty(inside[condition.column]):
                stack.append((child, second, inside) if first.arms else (first, child, inside))
