"""What it means that rows have the same inputs: copies, chance, or a table of every combination."""

import math

from id3gen.data.infer.kinds import MOST_CODES, Profile
from id3gen.data.prepare import TrainingSchema
from id3gen.learn.histogram import Repeats, RowCounter

_NEGLIGIBLE_SHARE = 0.01
"""So few repeats cannot move an estimate, and keeping them together is quicker in an engine."""


def _distinct_values(profile: Profile) -> int:
    return int((profile.counts > 0).sum())


def is_truth_table(schema: TrainingSchema, counter: RowCounter) -> bool:
    """Whether every combination of the inputs' values occurs, and each with only one label.

    A column of many numbers has values between those that occur, so no table lists all of them.
    """
    if not schema.inputs or any(len(profile.values) > MOST_CODES for profile in schema.inputs):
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


def repeats_if_copies(schema: TrainingSchema, counter: RowCounter) -> Repeats | None:
    """Copies are at least twice as many as chance explains, and mostly agree on their label.

    A held-out row with a copy in training has been seen already. One that only happens to have the same
    inputs as another is a fair test, since new rows will repeat old ones just as often.
    """
    least_share = 2 * _share_repeated_by_chance(schema) - _NEGLIGIBLE_SHARE
    if least_share >= 1 or not schema.inputs:
        return None
    repeats = counter.repeats(may_sample=True)
    contradictions = repeats.distinct_rows - repeats.distinct_inputs
    are_many = repeats.rows - repeats.distinct_inputs >= least_share * repeats.rows
    return repeats if are_many and 2 * contradictions <= repeats.distinct_inputs else None
