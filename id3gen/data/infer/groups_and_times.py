"""The columns by which rows are held out: their groups, and their times."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from id3gen.arrays import Array
from id3gen.data.infer.categories import file_markers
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
"""With fewer values that repeat, a left-out column is more likely a kind of row than the id of someone."""


class GroupColumn(NamedTuple):
    """A column whose groups are held out whole."""

    column: str
    groups: int
    rows: int
    """The rows that are in a group."""
    is_named: bool
    """Whether the user chose it."""


def has_group(tally: Tally, options: FileOptions) -> Array:
    """By text. A row without a group is held out by itself."""
    return ~tally.unpadded.is_in(file_markers(options.missing)).to_numpy()


def group_sizes(tally: Tally, options: FileOptions) -> Array:
    present = has_group(tally, options)
    texts = pl.DataFrame({"group": tally.unpadded, "rows": tally.counts}).filter(present)
    return texts.group_by("group").sum()["rows"].to_numpy()


def named_grouping(tally: Tally, options: FileOptions) -> GroupColumn:
    sizes = group_sizes(tally, options)
    if len(sizes) < 2:
        raise InputError(
            f"{option('group')} needs two groups or more, but {quoted(tally.name)} has {len(sizes)}."
        )
    return GroupColumn(tally.name, len(sizes), int(sizes.sum()), is_named=True)


def may_be_id(name: str) -> bool:
    """For a column that was ignored, whose values have not been judged."""
    heading = Heading(name)
    return heading.says_id or heading.says_person_id or heading.says_person_name or heading.says_entity


def likeliest_grouping(candidates: Iterable[Tally], options: FileOptions) -> GroupColumn | None:
    """Among columns that tell whom a row is about, that with the most values that repeat.

    A tree can recognise a customer more easily than an agent who has many. Ids go before names.
    """
    ranks = {}
    for tally in candidates:
        sizes, heading = group_sizes(tally, options), Heading(tally.name)
        if (repeated := np.count_nonzero(sizes > 1)) >= _FEWEST_GROUPS:
            grouping = GroupColumn(tally.name, len(sizes), int(sizes.sum()), is_named=False)
            ranks[grouping] = heading.says_id or heading.says_person_id, repeated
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
