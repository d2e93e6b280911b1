"""How well risks and labels pick out the positive class, on rows whose classes are known."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from id3gen.model.stored import Finite, Share, Stored
from id3gen.text import decimals, percent, plain_number

_LEAST_PROBABILITY = 1e-6
"""A certain answer that is wrong would otherwise make the log loss infinite."""
_TOP_SHARE = 0.1


class Segment(NamedTuple):
    """Rows that get one answer, and their weight in the positive class and outside it."""

    risk: float
    is_flagged: bool
    """Whether their label is the positive class."""
    positives: float
    negatives: float


class RiskMeasures(Stored, frozen=True, kw_only=True):
    """A measure is None where the rows cannot show it, such as precision when none is flagged."""

    auc: Share | None
    log_loss: Finite
    """In nats a row."""
    precision: Share | None
    recall: Share | None
    lift: Finite | None
    """Precision over the share of rows that are positive."""
    top_decile_lift: Finite | None
    """The same for the tenth of the rows that has the highest risk."""
    miss_cost: Finite
    """How many false alarms a missed positive costs."""
    cost: Finite
    """In false alarms a row."""
    baseline_cost: Finite
    """The cost of flagging every row or none, whichever is less."""

    def __str__(self) -> str:
        return (
            f"AUC {decimals(self.auc, 3)}, log loss {self.log_loss:.3f}, "
            f"precision {percent(self.precision)}, recall {percent(self.recall)}, "
            f"lift {decimals(self.lift, 1)} ({decimals(self.top_decile_lift, 1)} in the riskiest tenth), "
            f"cost {self.cost:.3f} a row against {self.baseline_cost:.3f} with no model "
            f"(a miss costs {plain_number(self.miss_cost)}, a false alarm 1)"
        )


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _by_falling_risk(segments: Iterable[Segment]) -> list[list[float]]:
    """The positives and negatives at each risk."""
    tiers: dict[float, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for segment in segments:
        tiers[segment.risk][0] += segment.positives
        tiers[segment.risk][1] += segment.negatives
    return [tiers[risk] for risk in sorted(tiers, reverse=True)]


def _auc(folds: Sequence[Sequence[Segment]]) -> float | None:
    """The share of pairs of a positive and a negative row that the risk puts in order. Ties count half."""
    ordered_pairs = pairs = 0.0
    for fold in folds:
        positives_above = all_negatives = 0.0
        for positives, negatives in _by_falling_risk(fold):
            ordered_pairs += negatives * (positives_above + positives / 2)
            positives_above += positives
            all_negatives += negatives
        pairs += positives_above * all_negatives
    return min(ordered_pairs / pairs, 1.0) if pairs else None


def _positives_at_the_top(segments: Sequence[Segment]) -> float:
    """Rows of one risk cannot be told apart, so the last tier counts in proportion."""
    room = _TOP_SHARE * sum(segment.positives + segment.negatives for segment in segments)
    found = 0.0
    for positives, negatives in _by_falling_risk(segments):
        if taken := min(room, positives + negatives):
            found += positives * taken / (positives + negatives)
            room -= taken
    return found


def _log_loss(segment: Segment) -> float:
    on_positives = -math.log(max(segment.risk, _LEAST_PROBABILITY))
    on_negatives = -math.log(max(1 - segment.risk, _LEAST_PROBABILITY))
    return segment.positives * on_positives + segment.negatives * on_negatives


def measure_risks(folds: Sequence[Sequence[Segment]], miss_cost: float) -> RiskMeasures:
    """Each fold was scored by its own tree, so rows are ranked only against those of their fold."""
    segments = [segment for fold in folds for segment in fold]
    positives = sum(segment.positives for segment in segments)
    negatives = sum(segment.negatives for segment in segments)
    caught = sum(segment.positives for segment in segments if segment.is_flagged)
    false_alarms = sum(segment.negatives for segment in segments if segment.is_flagged)
    weight = positives + negatives
    precision = _ratio(caught, caught + false_alarms)
    return RiskMeasures(
        auc=_auc(folds),
        log_loss=sum(map(_log_loss, segments)) / weight,
        precision=precision,
        recall=_ratio(caught, positives),
        lift=None if precision is None else _ratio(precision * weight, positives),
        top_decile_lift=_ratio(sum(map(_positives_at_the_top, folds)), _TOP_SHARE * positives),
        miss_cost=miss_cost,
        cost=(miss_cost * (positives - caught) + false_alarms) / weight,
        baseline_cost=min(miss_cost * positives, negatives) / weight,
    )
