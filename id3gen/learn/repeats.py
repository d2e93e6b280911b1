"""What it means that rows repeat: copies, chance, a table of every combination, or groups that are alike."""

import math

import numpy as np

from id3gen.arrays import Array
from id3gen.data.infer.codes import MOST_CODES
from id3gen.data.infer.kinds import Profile
from id3gen.data.prepare import TrainingSchema
from id3gen.learn import tuning
from id3gen.learn.graph import TrainingNode
from id3gen.learn.histogram import GroupSums, Repeats, RowCounter
from id3gen.learn.numbers.summary import summarise
from id3gen.learn.objective import Objective

_LIKENESS_PLACES = 3


def _distinct_values(profile: Profile) -> int:
    return int((profile.counts > 0).sum())


def _lists_every_value(profile: Profile) -> bool:
    """A column of many numbers has values between those that occur, unless they are consecutive."""
    values = profile.values
    if len(values) <= MOST_CODES:
        return True
    return len(values) <= tuning.MOST_CONSECUTIVE_NUMBERS and bool((np.diff(values) == 1).all())


def is_truth_table(schema: TrainingSchema, counter: RowCounter) -> bool:
    """Whether every combination of the inputs' values occurs, and each with only one label or number."""
    if not schema.inputs or not all(map(_lists_every_value, schema.inputs)):
        return False
    combinations = math.prod(map(_distinct_values, schema.inputs))
    if combinations > schema.rows:
        return False
    repeats = counter.repeats(may_sample=False)
    return repeats.distinct_inputs == repeats.distinct_rows == combinations


def _chance_of_the_same_value(profile: Profile) -> float:
    if profile.quantiles:
        return 1 / profile.quantiles.distinct
    shares = profile.counts / profile.counts.sum()
    return float(shares @ shares)


def _share_repeated_by_chance(schema: TrainingSchema) -> float:
    """The share of rows that would repeat an earlier one, were they drawn from independent columns."""
    twins = schema.rows * math.prod(map(_chance_of_the_same_value, schema.inputs))
    return 1 + math.expm1(-twins) / twins if twins else 0.0


def are_copies(repeats: Repeats, schema: TrainingSchema) -> bool:
    """Copies repeat in a way that chance does not explain, and mostly agree on their label.

    A held-out row with a copy in training has been seen already. One that only happens to have the same
    inputs as another is a fair test, since new rows will repeat old ones just as often.
    """
    are_many = repeats.repeated_rows > 2 * _share_repeated_by_chance(schema) * repeats.rows
    # A join, or a file that was appended to itself, multiplies every row alike.
    are_multiplied = repeats.common_divisor > 1
    contradictions = repeats.distinct_rows - repeats.distinct_inputs
    return (are_many or are_multiplied) and 2 * contradictions <= repeats.distinct_inputs


def _likeness_of_classes(counter: RowCounter, class_rows: Array) -> tuple[float, GroupSums]:
    """How often two rows of a group have the same label, beyond chance (Fleiss's kappa)."""
    sums = counter.group_sums(None)
    chance = float(class_rows @ class_rows) / float(class_rows.sum()) ** 2
    if chance == 1 or not sums.pairs:
        return 0.0, sums
    return (sums.products / sums.pairs - chance) / (1 - chance), sums


def _likeness_of_numbers(
    counter: RowCounter, root: TrainingNode, objective: Objective
) -> tuple[float, GroupSums]:
    """The correlation between two rows of a group."""
    whole = summarise(counter, [root], objective)
    sums, variance = counter.group_sums(float(whole.mean[0])), float(whole.variance[0])
    if not variance or not sums.pairs:
        return 0.0, sums
    # The sums are not exact, so this is rounded to be the same in any row order and any engine.
    return round(min(sums.products / sums.pairs / variance, 1), _LIKENESS_PLACES), sums


def independent_rows(schema: TrainingSchema, counter: RowCounter, objective: Objective) -> int:
    """How many separate rows give as much evidence as the table's, of which those in a group are alike.

    As far as a group decides its rows' targets, the group counts once. For the rest, each row counts.
    """
    root = counter.root()
    if objective.predicts_numbers:
        likeness, sums = _likeness_of_numbers(counter, root, objective)
    else:
        class_rows = objective.class_weights(counter.totals([root], weighted=False)[0])
        likeness, sums = _likeness_of_classes(counter, class_rows)
    # Moulton's factor multiplies the likeness of the targets by that of an input, here taken to be equal.
    return round(schema.rows - max(likeness, 0) ** 2 * (sums.rows - sums.groups))
