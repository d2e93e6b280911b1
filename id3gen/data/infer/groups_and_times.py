"""The columns by which rows are held out: their groups, and their times."""

import numpy as np

from id3gen.arrays import Array
from id3gen.data.infer.categories import markers
from id3gen.data.infer.headings import Heading
from id3gen.data.infer.kinds import (
    Profile,
    in_quantiles,
    ordered_profile,
    ordered_reading,
    present_texts,
    refuse_words,
)
from id3gen.data.infer.numbers import DecimalMarks
from id3gen.data.tally import Tally
from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.options import FileOptions

_FEWEST_GROUPS = 10
"""With fewer, a left-out column is more likely a kind of row than the id of someone."""


def has_group(tally: Tally, options: FileOptions) -> Array:
    """By text. A row without a group is held out by itself."""
    return ~tally.unpadded.is_in(markers(options.missing)).to_numpy()


def count_groups(tally: Tally, options: FileOptions) -> tuple[int, int]:
    """The groups, and the rows that are in one."""
    present = has_group(tally, options)
    return tally.unpadded.filter(present).n_unique(), int(tally.counts[present].sum())


def check_groups(tally: Tally, options: FileOptions) -> None:
    groups, _ = count_groups(tally, options)
    if groups < 2:
        raise InputError(
            f"{option('group')} needs two groups or more, but {quoted(tally.name)} has {groups}."
        )


def says_id(name: str) -> bool:
    heading = Heading(name)
    return heading.says_id or heading.says_person_id or heading.says_person_name


def likeliest_group(candidates: dict[int, Tally], options: FileOptions) -> int | None:
    """Among columns that tell whom a row is about, that whose values repeat most. Ids go before names."""
    ranks = {}
    for position, tally in candidates.items():
        groups, rows = count_groups(tally, options)
        if _FEWEST_GROUPS <= groups < rows:
            heading = Heading(tally.name)
            ranks[position] = heading.says_id or heading.says_person_id, rows - groups
    return max(ranks, key=ranks.__getitem__, default=None)


def profile_times(tally: Tally, options: FileOptions, marks: DecimalMarks) -> Profile:
    present = present_texts(tally, options.missing)
    reading = ordered_reading(tally, present, options, marks)
    name = quoted(tally.name)
    if not reading:
        raise InputError(f"{option('time')} needs dates or numbers, but {name} has {tally.example(0)}.")
    refuse_words(tally, present & np.isnan(reading.values), reading.kind)
    profile = ordered_profile(tally, reading, present, options.missing)
    if tally.whole_column:
        profile = in_quantiles(profile, tally.whole_column)
    if len(profile.values) < 2:
        raise InputError(f"{option('time')} needs two different days or numbers, but {name} has only one.")
    return profile
