"""Each leaf as a rule: its path's conditions, merged by column, under a stable id."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from id3gen.garbage import collecting_seldom
from id3gen.model.bare import BareModel
from id3gen.model.branches import branches
from id3gen.model.conditions import Among, Condition, Region, is_everything, narrowed
from id3gen.model.mentions import mentions
from id3gen.model.probabilities import known_risk
from id3gen.model.sentences import Describer, describe, spoken
from id3gen.model.tree import Classification
from id3gen.model.values import Prediction
from id3gen.text import shortened, visible

_ID_DIGITS = 8
_LONGEST_REASON = 1000
"""C promises strings of only 4,095 bytes."""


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
    reason: str
    """The same, as the output of that name gives it."""
    risk: float | None = None
    """The probability of the positive class, if the model has one."""
    typical_error: float | None = None
    """For a number: the root mean squared error on those rows."""
    name: str | None = None
    """Only an override has one, which is also its id."""

    def __str__(self) -> str:
        if not self.conditions:
            return f"always {spoken(self.label)}"
        sentence = f"if {self.when} then {spoken(self.label)}"
        return sentence if self.name is None else f"{visible(self.name)}: {sentence}"

    @property
    def short_id(self) -> str:
        """For a table that also has the rule's text, and so an override's name."""
        return self.id if self.name is None else "override"

    @property
    def training_accuracy(self) -> float | None:
        return self.correct / self.rows if self.rows and self.correct is not None else None

    def fields(self) -> dict[str, object]:
        measures = {"correct": self.correct, "probability": self.probability, "risk": self.risk}
        return {
            "id": self.id,
            **({} if self.name is None else {"name": self.name}),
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


def _ids(paths: Mapping[int, tuple[Condition, ...]]) -> Iterator[str]:
    digests = list(map(_digest, paths.values()))
    uses = Counter(digest[:_ID_DIGITS] for digest in digests)
    for digest in digests:
        digits = _ID_DIGITS if uses[digest[:_ID_DIGITS]] == 1 else 2 * _ID_DIGITS
        # The letter stops a spreadsheet from reading an id such as 12e45678 as a number.
        yield "r" + digest[:digits]


def _reason(model: BareModel, leaf: int, when: str) -> str:
    if not (override := model.override_at.get(leaf)):
        return when
    parts = []
    for name, condition in override.region.items():
        column = model.schema.column[name]
        if isinstance(condition, Among) and condition.values and column.is_partial:
            # A reason may be shown to one of the people whose ids the override lists.
            condition = replace(condition, values=frozenset(["listed"]))
        parts.append(describe(condition, column))
    return f"{visible(override.name)}: {' and '.join(parts)}"


def _rule(model: BareModel, leaf: int, id: str, conditions: tuple[Condition, ...], when: str) -> Rule:
    node = model.nodes[leaf]
    evidence, value = node.evidence, node.value if isinstance(node.value, Classification) else None
    return Rule(
        id=id,
        conditions=conditions,
        label=node.label,
        probability=value.probability if value else None,
        rows=evidence.rows if evidence else None,
        correct=evidence.correct if evidence else None,
        when=when,
        reason=shortened(_reason(model, leaf, when), _LONGEST_REASON),
        risk=known_risk(model.schema, value) if value else None,
        typical_error=evidence.moments.error if evidence and evidence.moments else None,
        name=id if leaf in model.override_at else None,
    )


@collecting_seldom()
def rules(model: BareModel) -> dict[int, Rule]:
    """The rule of each leaf. The overrides come first, and a later rule has only the rows that they leave."""
    result, columns = {}, model.schema.column
    for leaf, override in model.override_at.items():
        conditions = tuple(override.region.values())
        result[leaf] = _rule(
            model, leaf, override.name, conditions, Describer(columns).describe_all(conditions)
        )
    paths, describer = dict(_leaf_conditions(model)), Describer(columns, mentions(model))
    for (leaf, conditions), id in zip(paths.items(), _ids(paths), strict=True):
        result[leaf] = _rule(model, leaf, id, conditions, describer.describe_all(conditions))
    return result
