"""The columns that say how much each row counts, and how many rows it stands for."""

import numpy as np

from id3gen.data.infer.kinds import Profile, in_quantiles, ordered_profile, present_texts
from id3gen.data.infer.numbers import DecimalMarks, read_numbers
from id3gen.data.tally import Tally
from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.limits import MAX_COUNTED_ROWS
from id3gen.options import FileOptions

_LARGEST_WEIGHT = 1e300
_RESOLUTION = 2.0**20
"""Weights become whole numbers of up to this size, so that their sums are exact in any order."""
_LARGEST_EXACT_SUM = 2.0**48
"""Doubles are exact to 2**53, which leaves room for running sums over several nodes."""


def profile_weights(tally: Tally, options: FileOptions, marks: DecimalMarks, noun: str) -> Profile:
    """`noun` is `weight` or `count`."""
    present = present_texts(tally, options.missing)
    reading = read_numbers(tally, present, marks)
    if reading.ambiguity:
        raise reading.ambiguity
    problem = f"{noun.capitalize()}s must be numbers, 0 or more, but column {quoted(tally.name)} has"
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
        raise InputError(f"Every {noun} in {quoted(tally.name)} is 0.")
    return profile


def check_counts(profile: Profile) -> None:
    name = quoted(profile.column.name)
    if not profile.column.whole:
        raise InputError(
            f"Counts must be whole numbers, but column {name} has fractions. "
            f"If they say how much each row matters, name it in {option('weight')}."
        )
    if profile.values @ profile.counts[1:] > MAX_COUNTED_ROWS:
        raise InputError(f"The counts in {name} are over the limit of {MAX_COUNTED_ROWS:,} rows in all.")


def weight_scale(profile: Profile, rows: float) -> float:
    """What to multiply the weights of so many rows by."""
    resolution = min(_RESOLUTION, _LARGEST_EXACT_SUM // rows)
    return float(resolution / max(profile.span.high, np.finfo(float).tiny * 2**30))
