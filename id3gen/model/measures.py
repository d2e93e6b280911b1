"""How well risks and labels pick out the positive class, on rows whose classes are known."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from id3gen.model.stored import Finite, Share, Stored
from id3gen.text import decimals, percent, plain_number

_LEAST_PROBABILITY = 1e-6
"""A certain answer that is wrong would otherwise make the log loss infinite."""
_TOP_SHARE = 0.1
_BANDS = 20
_BAND_PLACES = 6


class Segment(NamedTuple):
    """Rows that get one answer, and their weight in the positive class and outside it."""

    risk: float
    is_flagged: bool
    """Whether their label is the positive class."""
    positives: float
    negatives: float


class Band(Stored, frozen=True, array_like=True):
    """A twentieth of the rows, in the order of falling risk."""

    predicted: Share
    """Their mean risk."""
    actual: Share
    """The share of them that was positive."""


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


def _by_falling_risk(segments: Iterable[Segment]) -> list[tuple[float, list[float]]]:
    """Each risk, with its positives and negatives."""
    tiers: dict[float, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for segment in segments:
        tiers[segment.risk][0] += segment.positives
        tiers[segment.risk][1] += segment.negatives
    return sorted(tiers.items(), reverse=True)


def auc(folds: Sequence[Sequence[Segment]]) -> float | None:
    """The share of pairs of a positive and a negative row that the risk puts in order. Ties count half."""
    ordered_pairs = pairs = 0.0
    for fold in folds:
        positives_above = all_negatives = 0.0
        for _, (positives, negatives) in _by_falling_risk(fold):
            ordered_pairs += negatives * (positives_above + positives / 2)
            positives_above += positives
            all_negatives += negatives
        pairs += positives_above * all_negatives
    return min(ordered_pairs / pairs, 1.0) if pairs else None


class _Top(NamedTuple):
    """Sums over the riskiest rows."""

    weight: float
    risk: float
    positives: float


def _tops(segments: Sequence[Segment], shares: Iterable[float]) -> Iterator[_Top]:
    """For each of these rising shares of the rows. Rows of one risk cannot be told apart, so a tier that is
    divided counts in proportion.
    """
    tiers = [(risk, *counts) for risk, counts in _by_falling_risk(segments) if sum(counts)][::-1]
    whole, above = sum(positives + negatives for _, positives, negatives in tiers), _Top(0.0, 0.0, 0.0)

    def with_part_of_tier(weight: float) -> _Top:
        risk, positives, negatives = tiers[-1]
        found = weight * positives / (positives + negatives)
        return _Top(above.weight + weight, above.risk + weight * risk, above.positives + found)

    for share in shares:
        while len(tiers) > 1 and above.weight + sum(tiers[-1][1:]) <= share * whole:
            above = with_part_of_tier(sum(tiers[-1][1:]))
            tiers.pop()
        yield with_part_of_tier(share * whole - above.weight) if tiers else above


def bands(folds: Sequence[Sequence[Segment]]) -> tuple[Band, ...]:
    shares = [place / _BANDS for place in range(_BANDS + 1)]
    by_fold = [list(_tops(fold, shares)) for fold in folds]
    tops = [_Top(*map(sum, zip(*at_share, strict=True))) for at_share in zip(*by_fold, strict=True)]
    result = []
    for above, below in pairwise(tops):
        if weight := below.weight - above.weight:
            means = (below.risk - above.risk) / weight, (below.positives - above.positives) / weight
            result.append(Band(*(min(max(round(mean, _BAND_PLACES), 0.0), 1.0) for mean in means)))
    return tuple(result)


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
    positives_at_the_top = sum(top.positives for fold in folds for top in _tops(fold, [_TOP_SHARE]))
    precision = _ratio(caught, caught + false_alarms)
    return RiskMeasures(
        auc=auc(folds),
        log_loss=sum(map(_log_loss, segments)) / weight,
        precision=precision,
        recall=_ratio(caught, positives),
        lift=None if precision is None else _ratio(precision * weight, positives),
        top_decile_lift=_ratio(positives_at_the_top, _TOP_SHARE * positives),
        miss_cost=miss_cost,
        cost=(miss_cost * (positives - caught) + false_alarms) / weight,
        baseline_cost=min(miss_cost * positives, negatives) / weight,
    )
