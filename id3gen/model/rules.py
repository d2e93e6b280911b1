"""Each leaf as a rule: its path's conditions, merged by column, under a stable id."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from id3gen.model.bare import BareModel
from id3gen.model.branches import branches
from id3gen.model.conditions import Condition, Region, is_everything, narrowed
from id3gen.model.mentions import mentions
from id3gen.model.probabilities import known_risk
from id3gen.model.sentences import describe_all, spoken
from id3gen.model.tree import Classification
from id3gen.model.values import Prediction

_ID_DIGITS = 8


@dataclass(frozen=True)
class Rule:
    id: str
    conditions: tuple[Condition, ...]
    label: Prediction
    probability: float | None
    """None for a number, as are `correct` and `risk`."""
    rows: int | None
    """The training rows that met the conditions; None if the model has no evidence."""
    correct: int | None
    when: str
    """The conditions in words."""
    risk: float | None = None
    """The probability of the positive class, if the model has one."""
    typical_error: float | None = None
    """For a number: the root mean squared error on those rows."""

    def __str__(self) -> str:
        if not self.conditions:
            return f"always {spoken(self.label)}"
        return f"if {self.when} then {spoken(self.label)}"

    @property
    def training_accuracy(self) -> float | None:
        return self.correct / self.rows if self.rows and self.correct is not None else None

    def fields(self) -> dict[str, object]:
        measures = {"correct": self.correct, "probability": self.probability, "risk": self.risk}
        return {
            "id": self.id,
            "conditions": [condition.fields() for condition in self.conditions],
            "label": self.label,
            "rows": self.rows,
            **({"typical_error": self.typical_error} if self.probability is None else measures),
            "text": str(self),
        }


def _leaf_conditions(model: BareModel) -> Iterator[tuple[int, tuple[Condition, ...]]]:
    stack: list[tuple[int, Region]] = [(0, {})]
    while stack:
        index, region = stack.pop()
        if not model.tree.nodes[index].split:
            yield index, tuple(condition for condition in region.values() if not is_everything(condition))
            continue
        for condition, child in reversed(branches(model, index)):
            if child is not None:
                stack.append((child, narrowed(region, condition)))


def _digest(conditions: tuple[Condition, ...]) -> str:
    canonical = [condition.fields() for condition in sorted(conditions, key=lambda each: each.column)]
    return hashlib.sha256(json.dumps(canonical).encode()).hexdigest()


def rules(model: BareModel) -> dict[int, Rule]:
    """The rule of each leaf, by the leaf's place in the node table."""
    paths = dict(_leaf_conditions(model))
    digests = {index: _digest(conditions) for index, conditions in paths.items()}
    uses = Counter(digest[:_ID_DIGITS] for digest in digests.values())
    result, mentioned = {}, mentions(model)
    for index, conditions in paths.items():
        leaf, digest = model.tree.nodes[index], digests[index]
        digits = _ID_DIGITS if uses[digest[:_ID_DIGITS]] == 1 else 2 * _ID_DIGITS
        evidence, value = leaf.evidence, leaf.value if isinstance(leaf.value, Classification) else None
        result[index] = Rule(
            # The letter stops a spreadsheet from reading an id such as 12e45678 as a number.
            id="r" + digest[:digits],
            conditions=conditions,
            label=leaf.label,
            probability=value.probability if value else None,
            rows=evidence.rows if evidence else None,
            correct=evidence.correct if evidence else None,
            when=describe_all(conditions, model.schema.column, mentioned),
            risk=known_risk(model.schema, value) if value else None,
            typical_error=evidence.moments.error if evidence and evidence.moments else None,
        )
    return result
