"""The few rules that matter most, for the top of the report."""

from collections.abc import Sequence
from typing import NamedTuple

from id3gen.model.bare import BareModel
from id3gen.model.rules import Rule
from id3gen.model.values import Label, label_text

_MOST_SEGMENTS = 5


class Segment(NamedTuple):
    rule: Rule
    estimate: float
    """Its risk, its number or, without a positive class, the probability of its label."""
    usual: float
    """The same, over all training rows."""
    share_of_rows: float

    @property
    def excess(self) -> float:
        return self.share_of_rows * (self.estimate - self.usual)

    @property
    def lift(self) -> float | None:
        return self.estimate / self.usual if self.usual > 0 and self.estimate >= 0 else None


class Segments(NamedTuple):
    shown: list[Segment]
    others: list[Segment]

    @property
    def share_of_rows(self) -> float:
        return sum(segment.share_of_rows for segment in self.shown)

    @property
    def share_of_positives(self) -> float:
        """As the rules estimate them."""
        inside, outside = (sum(each.share_of_rows * each.estimate for each in part) for part in self)
        return inside / (inside + outside)

    @property
    def estimate_elsewhere(self) -> float | None:
        rows = sum(segment.share_of_rows for segment in self.others)
        return sum(each.share_of_rows * each.estimate for each in self.others) / rows if rows else None


def _class_share(model: BareModel, label: Label) -> float | None:
    """Of all training rows, by their weight."""
    by_node = [model.nodes[node].evidence for node in (0, *model.override_at)]
    weights = [evidence.weights for evidence in by_node if evidence and evidence.weights is not None]
    whole = sum(sum(each.values()) for each in weights)
    if len(weights) < len(by_node) or not whole:
        return None
    return sum(each.get(label_text(label), 0) for each in weights) / whole


def _estimate(rule: Rule) -> float:
    if rule.probability is None:
        return float(rule.label)
    return rule.probability if rule.risk is None else rule.risk


def _usual(model: BareModel, rules: Sequence[Rule], label: Label | None) -> float:
    """For a class or, under None, for a number. Without counts by class, it is what the rules estimate."""
    if label is not None and (share := _class_share(model, label)) is not None:
        return share
    if label is None and (evidence := model.evidence_of([0, *model.override_at])) and evidence.moments:
        return evidence.moments.mean
    about_it = [rule for rule in rules if label is None or rule.risk is not None or rule.label == label]
    return sum((rule.rows or 0) * _estimate(rule) for rule in about_it) / sum(
        rule.rows or 0 for rule in rules
    )


def segments(model: BareModel, rules: Sequence[Rule]) -> Segments:
    """Those that hold the most positives, or rows of their class, beyond their share. For a number, those
    that move the mean the most, either way.
    """
    counted = [rule for rule in rules if rule.rows]
    if len(counted) < 2:
        return Segments([], [])
    rows = model.rows or sum(rule.rows or 0 for rule in counted)
    usual_of: dict[Label | None, float] = {}
    found = []
    for rule in counted:
        label = model.schema.positive
        if rule.risk is None and not isinstance(rule.label, float):
            label = rule.label
        if label not in usual_of:
            usual_of[label] = _usual(model, counted, label)
        found.append(Segment(rule, _estimate(rule), usual_of[label], (rule.rows or 0) / rows))

    def weight(segment: Segment) -> float:
        return abs(segment.excess) if model.schema.predicts_numbers else segment.excess

    found.sort(key=weight, reverse=True)
    shown = [segment for segment in found[:_MOST_SEGMENTS] if weight(segment) > 0]
    return Segments(sorted(shown, key=lambda segment: -segment.estimate), found[len(shown) :])
