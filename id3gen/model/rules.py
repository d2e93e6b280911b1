"""Each leaf as a rule: its path's conditions, merged by column, under a stable id."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from id3gen.model.conditions import Condition, Region, branches, describe_all, is_everything, narrowed, spoken
from id3gen.model.tree import Tree


@dataclass(frozen=True)
class Rule:
    id: str
    conditions: tuple[Condition, ...]
    label: str
    rows: int
    correct: int
    probability: float
    when: str
    """The conditions in words."""

    def __str__(self) -> str:
        return (
            f"if {self.when} then {spoken(self.label)}" if self.conditions else f"always {spoken(self.label)}"
        )

    def fields(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "conditions": [condition.fields() for condition in self.conditions],
            "label": self.label,
            "rows": self.rows,
            "correct": self.correct,
            "probability": self.probability,
            "text": str(self),
        }


def regions(tree: Tree) -> Iterator[tuple[int, Region]]:
    """Every node, in order, with the inputs that reach it."""
    stack: list[tuple[int, Region]] = [(0, {})]
    while stack:
        index, region = stack.pop()
        yield index, region
        if tree.nodes[index].split:
            for condition, child in reversed(branches(tree, index)):
                if child is not None:
                    stack.append((child, narrowed(region, condition)))


def rules(tree: Tree) -> dict[int, Rule]:
    """The rule of each leaf, by the leaf's place in the node table."""
    paths = {
        index: tuple(condition for condition in region.values() if not is_everything(condition))
        for index, region in regions(tree)
        if not tree.nodes[index].split
    }
    digests = {index: _digest(conditions) for index, conditions in paths.items()}
    uses = Counter(digest[:8] for digest in digests.values())
    result = {}
    for index, conditions in paths.items():
        leaf, digest = tree.nodes[index], digests[index]
        # The letter stops a spreadsheet from reading an id such as 12e45678 as a number.
        rule_id = "r" + digest[: 8 if uses[digest[:8]] == 1 else 16]
        when = describe_all(conditions, tree.column)
        result[index] = Rule(rule_id, conditions, leaf.label, leaf.rows, leaf.correct, leaf.probability, when)
    return result


def _digest(conditions: tuple[Condition, ...]) -> str:
    canonical = [condition.fields() for condition in sorted(conditions, key=lambda each: each.column)]
    return hashlib.sha256(json.dumps(canonical).encode()).hexdigest()


def answers(tree: Tree, outputs: Sequence[str]) -> dict[int | None, tuple[Any, ...]]:
    """The outputs of each leaf. Abstaining, under None, gives None for each."""
    ids = {index: rule.id for index, rule in rules(tree).items()} if "rule" in outputs else {}
    result: dict[int | None, tuple[Any, ...]] = {None: (None,) * len(outputs)}
    for index in tree.leaves:
        known = {
            "label": tree.nodes[index].label,
            "probability": tree.nodes[index].probability,
            "rule": ids.get(index),
        }
        result[index] = tuple(known[output] for output in outputs)
    return result
