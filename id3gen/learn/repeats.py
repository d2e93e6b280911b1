"""What it means that rows repeat: copies, chance, a table of every combination, or groups that are alike."""

import math

import numpy as np

from id3gen.data.infer.codes import MOST_CODES
from id3gen.data.infer.kinds import Profile
from id3gen.data.prepare import TrainingSchema
from id3gen.learn import tuning
from id3gen.learn.histogram import Repeats, RowCounter
from id3gen.learn.objective import Objective


def _distinct_values(profile: Profile) -> int:
    return int((profile.counts > 0).sum())


def _lists_every_value(profile: Profile) -> bool:
    """A column of many numbers has values between those that occur, unless they are consecutive."""
    values = profile.values
    if len(values) <= MOST_CODES:
        return True
    return len(values) <= tuning.MOST_CONSECUTIVE_NUMBERS and bool((np.diff(values) == 1).all())


def is_truth_table(schema: TrainingSchema, counter: RowCounter) -> bool:
    """Whether every combination of the inputs' values occurs, and each with only one label."""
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


def independent_rows(counter: RowCounter, objective: Objective) -> int:
    """How many separate rows give as much evidence as the table's, of which those in a group are alike.

    As far as a group decides its rows' labels, the group counts once. For the rest, each row counts.
    """
    class_rows = objective.class_weights(counter.totals([counter.root()], weighted=False)[0])
    rows, sums = float(class_rows.sum()), counter.group_sums()
    chance = float(class_rows @ class_rows) / rows**2
    if chance == 1 or sums.rows == sums.groups:
        return int(rows)
    # How often two rows of a group have the same label, and how far that is beyond chance (Fleiss's kappa).
    agreement = (sums.squared_class_sizes - sums.rows) / (sums.squared_sizes - sums.rows)
    likeness = max((agreement - chance) / (1 - chance), 0)
    # Moulton's factor multiplies the likeness of the labels by that of an input, here taken to be equal.
    return round(rows - likeness**2 * (sums.rows - sums.groups))
