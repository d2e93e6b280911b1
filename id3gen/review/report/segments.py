"""The few rules that matter most, for the top of the report. Shares go by the training rows' weights."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from id3gen.lower.evidence import rows_of_class
from id3gen.model.bare import BareModel
from id3gen.model.rules import Rule
from id3gen.model.values import Label, label_text

_MOST_SEGMENTS = 5


class RuleSegment(NamedTuple):
    """Its figures are about the positive class, or else about its own label or its number."""

    rule: Rule
    share: float
    """Of all training rows."""
    estimate: float
    """What the model says: its risk, its label's probability or its number."""
    actual: float
    """The same among its training rows."""
    usual: float
    """The same among all training rows."""

    @property
    def excess(self) -> float:
        return self.share * (self.estimate - self.usual)

    @property
    def lift(self) -> float:
        return self.estimate / self.usual


def _amount(segments: Iterable[RuleSegment]) -> float:
    return sum(each.share * each.actual for each in segments)


class Highlights(NamedTuple):
    shown: list[RuleSegment]
    others: list[RuleSegment]

    @property
    def share(self) -> float:
        return sum(each.share for each in self.shown)

    @property
    def share_of_positives(self) -> float:
        return _amount(self.shown) / _amount([*self.shown, *self.others])

    @property
    def rate_elsewhere(self) -> float | None:
        return _amount(self.others) / sum(each.share for each in self.others) if self.others else None


def _weight(model: BareModel, leaf: int) -> float:
    """0 if it is not known."""
    evidence = model.nodes[leaf].evidence
    if evidence is None:
        return 0
    return sum(evidence.weights.values()) if evidence.weights else evidence.weight


def _actual(model: BareModel, leaf: int, label: Label | None) -> float | None:
    """A class's share of a leaf's training rows or, under None, their mean. None if it is not known."""
    evidence = model.nodes[leaf].evidence
    assert evidence
    if label is None:
        return evidence.moments.mean if evidence.moments else None
    weight = (
        evidence.weights.get(label_text(label), 0) if evidence.weights else rows_of_class(model, leaf, label)
    )
    return None if weight is None else weight / _weight(model, leaf)


def _subject_and_estimate(model: BareModel, rule: Rule) -> tuple[Label | None, float]:
    if isinstance(rule.label, float):
        return None, rule.label
    if rule.risk is not None:
        return model.schema.positive, rule.risk
    return rule.label, rule.probability or 0.0


def _segments(model: BareModel, rule_of: Mapping[int, Rule]) -> list[RuleSegment]:
    """There are none unless the counts of every rule are known."""
    if not model.evidence_of(model.leaves):
        return []
    weights = {leaf: weight for leaf in model.leaves if (weight := _weight(model, leaf))}
    whole, segments = sum(weights.values()), []
    usual_of: dict[Label | None, float] = {}
    for leaf, weight in weights.items():
        label, estimate = _subject_and_estimate(model, rule_of[leaf])
        if label not in usual_of:
            by_leaf = {each: _actual(model, each, label) for each in weights}
            if None in by_leaf.values():
                return []
            usual_of[label] = sum(weights[each] * (by_leaf[each] or 0) for each in weights) / whole
        actual = _actual(model, leaf, label) or 0.0
        segments.append(RuleSegment(rule_of[leaf], weight / whole, estimate, actual, usual_of[label]))
    return segments


def highlights(model: BareModel, rule_of: Mapping[int, Rule]) -> Highlights:
    """The rules that hold the most rows of their class beyond their share, or that move a mean the most."""

    def importance(segment: RuleSegment) -> float:
        if model.schema.predicts_numbers:
            return abs(segment.excess)
        return segment.excess if segment.actual > segment.usual else 0.0

    segments = sorted(_segments(model, rule_of), key=importance, reverse=True)
    shown = [each for each in segments[:_MOST_SEGMENTS] if importance(each) > 0 and each.share < 1]
    return Highlights(sorted(shown, key=lambda each: -each.estimate), segments[len(shown) :])
