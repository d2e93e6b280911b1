"""The column that says how much each row counts."""

import numpy as np

from id3gen.data.infer.kinds import Profile, in_quantiles, ordered_profile, present_texts
from id3gen.data.infer.numbers import DecimalMarks, read_numbers
from id3gen.data.tally import Tally
from id3gen.errors import InputError, quoted
from id3gen.options import FileOptions

_LARGEST_WEIGHT = 1e300
_RESOLUTION = 2.0**20
"""Weights become whole numbers of up to this size, so that their sums are exact in any order."""
_LARGEST_FIRST_COUNT = 10


def profile_weights(tally: Tally, options: FileOptions, marks: DecimalMarks) -> Profile:
    present = present_texts(tally, options.missing)
    reading = read_numbers(tally, present, marks)
    if reading.ambiguity:
        raise reading.ambiguity
    problem = f"Weights must be numbers, 0 or more, but column {quoted(tally.name)} has"
    is_unfit = ~((reading.values >= 0) & (reading.values < _LARGEST_WEIGHT))
    if is_unfit.any():
        raise InputError(f"{problem} {tally.example(int(np.argmax(is_unfit)))}.")
    # A number that means missing in the inputs is an ordinary weight.
    profile = ordered_profile(tally, reading, np.ones(len(present), bool), given=())
    if tally.whole_column:
        profile = in_quantiles(profile, tally.whole_column)
        if profile.counts[0] or profile.span.low < 0 or profile.span.high >= _LARGEST_WEIGHT:
            raise InputError(f"{problem} others.")
    if profile.span.high == 0:
        raise InputError(f"Every weight in {quoted(tally.name)} is 0.")
    return profile


def weight_scale(profile: Profile) -> float | None:
    """What to multiply relative weights by. None for whole numbers that start low, which count rows."""
    span = profile.span
    if profile.column.whole and span.low <= _LARGEST_FIRST_COUNT and span.high <= _RESOLUTION:
        return None
    return float(_RESOLUTION / max(span.high, np.finfo(float).tiny * 2**30))
