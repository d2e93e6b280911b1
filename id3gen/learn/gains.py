"""Each column's information gain over the whole table."""

from dataclasses import dataclass

import numpy as np

from id3gen.learn import tuning
from id3gen.learn.candidates import INFORMATION_GAIN, Candidates
from id3gen.learn.features import Feature
from id3gen.learn.graph import TrainingNode, stats_of
from id3gen.learn.grow import Grower
from id3gen.learn.subtraction import count_level


@dataclass(frozen=True)
class Ranking:
    entropy: float
    """Of the labels, in bits. It says nothing of a number."""
    gains: dict[Feature, float]
    """Best first. Ties go to the leftmost column. For a number, they are shares of the variance."""
    candidates: Candidates | None = None
    """The cuts that give those gains."""

    def by_name(self) -> dict[str, float]:
        return {feature.profile.column.name: gain for feature, gain in self.gains.items()}


def rank_columns(grower: Grower, root: TrainingNode) -> Ranking:
    objective, features = grower.objective.on_these_rows(), grower.counter.features
    totals = stats_of([root])
    entropy = max(
        float((objective.impurity(totals) / objective.bit_cost(totals) / objective.rows(totals))[0]), 0.0
    )
    if not features:
        return Ranking(entropy, {})
    (histograms,) = count_level(grower.counter, [root], objective, keep=True)
    candidates = Candidates(histograms, features, objective, INFORMATION_GAIN)
    remaining = np.maximum(candidates.scores()[0], 0)
    if objective.predicts_numbers:
        # The root's own bits stand for all of its variance.
        remaining = np.minimum(remaining / entropy, 1) if entropy else np.zeros(len(features))
    gains = {}
    for _ in features:
        index = int(np.argmax(remaining >= remaining.max() - tuning.TIE))
        gains[features[index]] = float(remaining[index])
        remaining[index] = -np.inf
    return Ranking(entropy, gains, candidates)
