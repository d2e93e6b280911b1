"""The one walk over a tree that every language prints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from id3gen.errors import counted
from id3gen.model.columns import Column
from id3gen.model.conditions import Among, Condition
from id3gen.model.rules import answers
from id3gen.model.simplify import Decision, simplify
from id3gen.model.tree import Tree

Answer = dict[str, str | float]


@dataclass(frozen=True)
class Step:
    """`open` starts a block under a test, and `close` ends it. `rule` answers if a test holds.
    Each block ends with `otherwise`, which answers for whatever is left.
    """

    kind: Literal["open", "rule", "otherwise", "close"]
    depth: int
    conditions: tuple[Condition, ...] = ()
    answer: Answer | None = None
    """By output; None abstains."""
    evidence: str = ""


class Plan:
    """A tree simplified for some outputs, and laid out to nest as little as it can.

    The deepest branch of each split goes last, where it needs no block of its own. Nesting then grows
    with the logarithm of the leaves, whatever the depth, and stays far below any compiler's limit.
    """

    def __init__(self, tree: Tree, outputs: Sequence[str]) -> None:
        self.tree, self._outputs, self._answers = tree, outputs, answers(tree, outputs)
        decisions = simplify(tree, self._answers.__getitem__)
        self._root = decisions[0]
        nesting: dict[Decision, int] = {}
        for decision in reversed(decisions):
            if decision.arms:
                last = max(reversed(decision.arms), key=lambda arm: (nesting[arm[1]], _is_catch_all(arm[0])))
                decision.arms = [*(arm for arm in decision.arms if arm is not last), last]
            blocks = [nesting[child] + 1 for _, child in decision.arms[:-1]]
            nesting[decision] = max(nesting[decision.arms[-1][1]], *blocks) if blocks else 0
        self.tests = [condition for decision in decisions for condition, _ in decision.arms[:-1]]
        tested = {condition.column for condition in self.tests}
        self.columns: list[Column] = [column for column in tree.columns if column.name in tested]
        self.abstains = any(not decision.arms and not decision.leaves for decision in decisions)

    def steps(self, max_depth: int = 60) -> Iterator[Step]:
        """Blocks deeper than `max_depth` are flattened into rules with several conditions."""
        stack: list[Step | tuple[Decision, int, tuple[Condition, ...]]] = [(self._root, 0, ())]
        while stack:
            item = stack.pop()
            if isinstance(item, Step):
                yield item
                continue
            decision, depth, outer = item
            if not decision.arms:
                yield self._answer(decision, depth, outer)
                continue
            stack.append((decision.arms[-1][1], depth, outer))
            for condition, child in reversed(decision.arms[:-1]):
                if child.arms and depth < max_depth:
                    stack += [Step("close", depth), (child, depth + 1, ()), Step("open", depth, (condition,))]
                else:
                    stack.append((child, depth, (*outer, condition)))

    def _answer(self, decision: Decision, depth: int, conditions: tuple[Condition, ...]) -> Step:
        leaves = [self.tree.nodes[index] for index in decision.leaves]
        answer = dict(zip(self._outputs, self._answers[decision.leaves[0]], strict=True)) if leaves else None
        evidence = (
            f"{sum(leaf.correct for leaf in leaves):,} of {counted(sum(leaf.rows for leaf in leaves), 'row')}"
        )
        kind: Literal["rule", "otherwise"] = "rule" if conditions else "otherwise"
        return Step(kind, depth, conditions, answer, evidence if leaves else "not seen in training")


def _is_catch_all(condition: Condition) -> tuple[bool, bool]:
    return isinstance(condition, Among) and condition.negated, condition.missing
