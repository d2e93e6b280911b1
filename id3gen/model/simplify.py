"""The smallest set of tests that gives the same answers, for the outputs that are asked for."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import reduce

from id3gen.model.conditions import Condition, Region, branches, is_empty, narrowed
from id3gen.model.tree import Tree


@dataclass(eq=False)
class Decision:
    """Either `arms`, whose conditions share all inputs out, or an answer."""

    arms: list[tuple[Condition, "Decision"]] = field(default_factory=list)
    leaves: list[int] = field(default_factory=list)
    """The tree's leaves that end here, all with one answer. With no arms and no leaves, it abstains."""


_ABSTAIN = 0
_Arm = tuple[Condition, list[int | None]]


def _united(first: Condition, second: Condition) -> Condition:
    # The branches of one split always adjoin.
    result = first.union(second)
    assert result
    return result


def simplify(tree: Tree, answer: Callable[[int], Hashable]) -> list[Decision]:
    """Decisions with parents before children. Branches that behave alike become one."""
    shape_numbers: dict[Hashable, int] = {"abstain": _ABSTAIN}
    shapes: dict[int | None, int] = {None: _ABSTAIN}
    arms: dict[int | None, list[_Arm]] = {}
    for index in reversed(range(len(tree.nodes))):
        key: Hashable
        if tree.nodes[index].split:
            alike: dict[int, list[tuple[Condition, int | None]]] = {}
            for condition, child in branches(tree, index):
                if not is_empty(condition):
                    alike.setdefault(shapes[child], []).append((condition, child))
            arms[index] = [
                (reduce(_united, (condition for condition, _ in group)), [child for _, child in group])
                for group in alike.values()
            ]
            if len(alike) == 1:
                shapes[index] = next(iter(alike))
                continue
            key = frozenset((condition, shapes[children[0]]) for condition, children in arms[index])
        else:
            key = (answer(index),)
        shapes[index] = shape_numbers.setdefault(key, len(shape_numbers))

    decisions = [Decision()]
    stack: list[tuple[Decision, list[int | None]]] = [(decisions[0], [0])]
    while stack:
        decision, members = stack.pop()
        merged: dict[Condition, list[int | None]] = {}
        for member in members:
            if member not in arms:
                decision.leaves += [] if member is None else [member]
            elif len(arms[member]) == 1:
                members += arms[member][0][1]
            else:
                for condition, children in arms[member]:
                    merged.setdefault(condition, []).extend(children)
        for condition, children in merged.items():
            decisions.append(Decision())
            decision.arms.append((condition, decisions[-1]))
            stack.append((decisions[-1], children))
    return decisions


def meetings(
    first: Decision, second: Decision, region: Region
) -> Iterator[tuple[Decision, Decision, Region]]:
    """Every pair of answers that one input within the region can reach, with the inputs that do."""
    stack = [(first, second, region)]
    while stack:
        first, second, region = stack.pop()
        if not first.arms and not second.arms:
            yield first, second, region
            continue
        for condition, child in reversed(first.arms or second.arms):
            inside = narrowed(region, condition)
            if not is_empty(inside[condition.column]):
                stack.append((child, second, inside) if first.arms else (first, child, inside))


def label_of(decision: Decision, tree: Tree) -> str | None:
    return tree.label(decision.leaves[0] if decision.leaves else None)
