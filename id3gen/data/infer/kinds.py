"""Deciding a column's kind from its distinct texts."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from msgspec.structs import replace

from id3gen.arrays import Array
from id3gen.data.infer.categories import infer_categories, markers
from id3gen.data.infer.codes import MOST_CODES, are_zero_padded
from id3gen.data.infer.dates import are_months_with_points, may_be_dates, only_look_like_months, read_dates
from id3gen.data.infer.headings import Heading
from id3gen.data.infer.identifiers import Span
from id3gen.data.infer.numbers import DecimalMarks, ParsedColumn, read_numbers
from id3gen.data.infer.source import integer_bits, source_of
from id3gen.data.infer.times import read_times
from id3gen.data.meeting import meeting
from id3gen.data.tally import Quantiles, Tally, WholeColumn
from id3gen.errors import InputError, counted, quoted
from id3gen.interface import option
from id3gen.model.columns import Column, Kind
from id3gen.model.conditions import Condition
from id3gen.options import FileOptions

_FIGURE = r"\b\d|(?i)\bPT?\d"
"""Every number, date, time and duration has a digit that starts a word, or is such as `P1D`."""
_STRAY_SHARE = 0.1
"""Words in up to this share of the cells are strays, whatever they are."""
_FEWEST_VALUES_BESIDE_ONE_WORD = 4
_FEW_WORDS = 3
_VALUES_FOR_EACH_WORD = 5
_MOST_STRAY_WORDS = 100
"""Where values are the majority, more of them excuse more different words, up to this many."""
# What spreadsheets, databases and people also write for "no number". In a text column these are values.
_NUMBER_MARKERS = r"(?i)^(na|n/a|n\.a\.?|[-+]?nan|null|none|<na>|nat|\\N|-+|–|—|\.|#[A-Z/0]+[!?]?)$"


@dataclass
class Profile:
    """A training column, with a code for each of its values."""

    column: Column
    code_of_text: Array
    """0 is missing; the categories, or the `values`, follow in order."""
    counts: Array
    """Rows with each code."""
    values: Array = field(default_factory=lambda: np.empty(0))
    """The distinct numbers, day numbers or seconds, sorted."""
    quantiles: Quantiles | None = None
    """For a column too large to list. Its `values` are then only the edges of these."""
    parts: Sequence["Profile"] = ()
    """For dates: their hour and their weekday, as further inputs."""
    notes: Sequence[str] = ()
    rows: Array | None = None
    """Where each line stands for several rows: those with each code."""

    def codes_meeting(self, condition: Condition) -> Array:
        """Whether each code stands for a value that meets the condition."""
        categories = self.column.categories
        numbers = self.values if self.column.kind.ordered else np.arange(len(categories))
        return meeting(condition, np.append(np.nan, numbers), categories)

    @property
    def span(self) -> Span:
        rows = int(self.counts[1:].sum())
        if self.quantiles:
            return Span(self.quantiles.lowest, self.values[-1], self.quantiles.distinct, rows)
        return Span(self.values[0], self.values[-1], len(self.values), rows)


def present_texts(tally: Tally, given: Sequence[str]) -> Array:
    """Which texts are not markers, as an ordered column counts them."""
    texts = tally.texts.str.strip_chars()
    is_marker: Array = texts.is_in(markers(given)).to_numpy()
    if "" not in given:
        is_marker = is_marker | texts.str.contains(_NUMBER_MARKERS).to_numpy()
    return ~is_marker


def refuse_words(tally: Tally, is_word: Array, kind: Kind, way_out: str = "") -> None:
    if not is_word.any():
        return
    places = pl.Series(np.flatnonzero(is_word))
    found = places.filter(tally.texts.filter(is_word).is_first_distinct()).head(5).to_list()
    advice = option("missing", *(tally.texts[index].strip()[:80] for index in found))
    raise InputError(
        f"Column {quoted(tally.name)} holds {kind}s, but also {', '.join(map(tally.example, found[:3]))}: "
        f"{counted(int(tally.counts[is_word].sum()), 'such cell')} in all. "
        f"Mend that, or count it as missing with {advice}{way_out}."
    )


def _texts_where(tally: Tally, wanted: Array) -> set[str]:
    return set(tally.unpadded.filter(wanted).to_list())


def _profile(tally: Tally, column: Column, codes: Array, values: Array) -> Profile:
    """Adds the header, and what the source held."""
    source = source_of(tally, column, codes != 0, values)
    column = replace(column, header="" if tally.header == tally.name else tally.header, source=source)
    counts = np.bincount(codes, tally.counts, 1 + len(values) + len(column.categories))
    return Profile(column, codes, counts, values)


def category_profile(tally: Tally, given: Sequence[str], names: Sequence[str] | None = None) -> Profile:
    return _profile(tally, *infer_categories(tally, given, names), values=np.empty(0))


def ordered_profile(tally: Tally, reading: ParsedColumn, present: Array, given: Sequence[str]) -> Profile:
    if reading.ambiguity:
        raise reading.ambiguity
    kind = reading.kind
    other_markers = _texts_where(tally, ~present).difference(markers(given))
    column = Column(
        name=tally.name,
        kind=kind,
        missing=(*markers(given), *sorted(other_markers)),
        number_format=reading.number_format,
        date_format=reading.date_format,
        duration_format=reading.duration_format,
    )
    present = present & ~np.isin(reading.values, column.sentinels)
    values, places = np.unique(reading.values[present], return_inverse=True)
    codes = np.zeros(len(present), int)
    codes[present] = places + 1
    whole = kind.is_amount and bool((values == np.floor(values)).all())
    profile = _profile(tally, replace(column, whole=whole), codes, values)
    profile.notes = reading.notes
    return profile


def in_quantiles(sampled: Profile, whole_column: WholeColumn) -> Profile:
    """The profile of the whole of an ordered column, from that of a sample."""
    column, quantiles = sampled.column, whole_column.quantiles(sampled.column)
    source, whole = column.source, column.kind.is_amount and quantiles.whole
    assert source
    if quantiles.counts[0] and not source.gaps:
        # The sample missed the gaps, so their spelling is unknown.
        source = replace(source, gaps=column.missing)
    bits = integer_bits(quantiles.lowest, quantiles.edges[-1]) if whole else None
    column = replace(column, whole=whole, source=replace(source, bits=bits))
    return Profile(column, np.empty(0), quantiles.counts, quantiles.edges, quantiles)


def ordered_reading(
    tally: Tally, present: Array, options: FileOptions, marks: DecimalMarks
) -> ParsedColumn | None:
    """The column as numbers, dates, times or durations, if it mostly holds one of those."""
    texts = tally.texts.filter(present)
    if tally.is_enum or not texts.str.contains(_FIGURE).any() or are_zero_padded(texts):
        return None
    numbers = read_numbers(tally, present, marks)
    if _is_mostly_read(tally, numbers.values, present) and not are_months_with_points(texts):
        return _unless_all_are_times(tally, present, options, numbers)
    if may_be_dates(texts) and not only_look_like_months(texts, Heading(tally.name)):
        dates = read_dates(tally, present, options.dates)
        if _is_mostly_read(tally, dates.values, present):
            is_choice = dates.date_format.has_year_months and _is_list_of_choices(dates.values, present)
            return None if is_choice else dates
    times = read_times(tally, present, options.durations)
    if times and _is_mostly_read(tally, times.values, present):
        return None if _is_list_of_choices(times.values, present) else times
    return None


def _unless_all_are_times(
    tally: Tally, present: Array, options: FileOptions, numbers: ParsedColumn
) -> ParsedColumn:
    """In a race's results, `1:02.3` is no stray among numbers such as `58.9`."""
    if not np.isnan(numbers.values[present]).any():
        return numbers
    times = read_times(tally, present, options.durations)
    return times if times and not np.isnan(times.values[present]).any() else numbers


def _is_list_of_choices(values: Array, present: Array) -> bool:
    """A few values beside a word, as in `17:00`, `18:00` and `Closed`."""
    is_word = np.isnan(values[present])
    return bool(is_word.any() and np.count_nonzero(~is_word) <= MOST_CODES)


def _is_mostly_read(tally: Tally, values: Array, present: Array) -> bool:
    """Whether what did not parse is a few strays, and not a sign that the column holds categories."""
    is_value, is_word = present & ~np.isnan(values), present & np.isnan(values)
    value_rows, word_rows = int(tally.counts[is_value].sum()), int(tally.counts[is_word].sum())
    if not value_rows or not word_rows:
        return value_rows > 0
    different_values = int(is_value.sum())
    if word_rows <= _STRAY_SHARE * (value_rows + word_rows):
        return True
    if word_rows == 1 and different_values >= _FEWEST_VALUES_BESIDE_ONE_WORD:
        return True
    # Many words are still strays if they are the same few, among what are clearly measurements.
    has_fractions = bool((values[is_value] % 1).any())
    are_measurements = different_values > MOST_CODES or (different_values > 2 and has_fractions)
    most_words: float = _FEW_WORDS
    if value_rows > word_rows:
        most_words = min(max(_FEW_WORDS, different_values / _VALUES_FOR_EACH_WORD), _MOST_STRAY_WORDS)
    return are_measurements and tally.texts.filter(is_word).n_unique() <= most_words
