"""Deciding a column's kind from its distinct texts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from id3gen.data.infer.categories import markers, read_categories
from id3gen.data.infer.dates import may_be_dates, read_dates
from id3gen.data.infer.headings import Heading
from id3gen.data.infer.identifiers import Span, why_free_text, why_number_is_id, why_text_is_id
from id3gen.data.infer.numbers import DecimalMark, Reading, read_numbers
from id3gen.data.infer.personal import why_personal_number, why_personal_text
from id3gen.data.infer.values import Values
from id3gen.data.raw import Array, Tally
from id3gen.errors import InputError, counted, quoted
from id3gen.interface import option
from id3gen.model.columns import Column, Kind
from id3gen.options import FileOptions

MOST_CODES = 10
# What spreadsheets, databases and people also write for "no number". In a text column these are values.
_NUMBER_MARKERS = r"(?i)^(na|n/a|n\.a\.?|[-+]?nan|null|none|<na>|nat|\\N|-+|–|—|\.|#[A-Z/0]+[!?]?)$"


@dataclass
class Profile:
    column: Column
    code_of_text: Array
    """0 is missing; the categories, or the `values`, follow in order."""
    counts: Array
    """Rows with each code."""
    values: Array = field(default_factory=lambda: np.empty(0))
    """The distinct numbers or day numbers, sorted."""
    complete: bool = True
    """False where `values` are only quantiles, of a column too large to list."""


@dataclass
class LeftOut:
    reason: str


def present_texts(tally: Tally, given: Sequence[str]) -> Array:
    """Which texts are not markers, as a number or date column counts them."""
    texts = tally.texts.str.strip_chars()
    absent = texts.is_in(markers(given))
    if "" not in given:
        absent |= texts.str.contains(_NUMBER_MARKERS)
    return ~absent.to_numpy()


def refuse_words(tally: Tally, words: Array, kind: Kind, way_out: str = "") -> None:
    if not words.any():
        return
    places = pl.Series(np.flatnonzero(words))
    found = places.filter(tally.texts.filter(words).is_first_distinct()).head(5).to_list()
    advice = option("missing", *(tally.texts[index].strip()[:80] for index in found))
    raise InputError(
        f"Column {quoted(tally.name)} holds {kind}s, but also {', '.join(map(tally.example, found[:3]))}: "
        f"{counted(int(tally.counts[words].sum()), 'such cell')} in all. "
        f"Mend that, or count it as missing with {advice}{way_out}."
    )


def ordered_profile(
    tally: Tally, kind: Kind, reading: Reading, present: Array, given: Sequence[str]
) -> Profile:
    if reading.doubt:
        raise reading.doubt
    seen = {text.strip(" ") for text in tally.texts.filter(~present)}
    column = Column(
        name=tally.name,
        kind=kind,
        header=tally.header if tally.header != tally.name else "",
        missing=(*markers(given), *sorted(seen.difference(markers(given)))),
        replacements=reading.replacements,
        date_formats=reading.date_formats,
    )
    if kind is Kind.NUMBER:
        present = present & ~np.isin(reading.values, column.sentinels)
    values, places = np.unique(reading.values[present], return_inverse=True)
    codes = np.zeros(len(present), int)
    codes[present] = places + 1
    whole = kind is Kind.NUMBER and bool((values == np.floor(values)).all())
    counts = np.bincount(codes, tally.counts, len(values) + 1)
    return Profile(replace(column, whole=whole), codes, counts, values)


def category_profile(tally: Tally, given: Sequence[str], names: Sequence[str] | None = None) -> Profile:
    column, codes = read_categories(tally, given, names)
    return Profile(column, codes, np.bincount(codes, tally.counts, len(column.categories) + 1))


def _mostly(tally: Tally, values: Array, present: Array) -> bool:
    """Whether what did not parse is a few strays, and not a sign that the column holds categories."""
    parsed, words = present & ~np.isnan(values), present & np.isnan(values)
    good, bad = tally.counts[parsed].sum(), tally.counts[words].sum()
    if not good or not bad:
        return bool(good)
    if bad <= 0.1 * (good + bad) or (bad == 1 and parsed.sum() >= 4):
        return True
    measured = parsed.sum() > MOST_CODES or (parsed.sum() > 2 and bool((values[parsed] % 1).any()))
    different_words = tally.texts.filter(words).n_unique()
    return bool(measured and different_words <= (min(max(3, parsed.sum() / 5), 100) if good > bad else 3))


def _zero_padded(texts: pl.Series) -> bool:
    """Whether the texts are codes such as 007, whose zeros a number would lose."""
    if texts.str.contains(r"\.[0-9]").any():
        return False
    return bool(texts.str.contains(r"^\s*0[0-9]+\s*$").any())


def _ordered_reading(
    tally: Tally, present: Array, options: FileOptions, decimal: DecimalMark
) -> tuple[Kind, Reading] | None:
    """The column as numbers or as dates, if it mostly holds either."""
    texts = tally.texts.filter(present)
    if tally.categorical or not texts.str.contains(r"\d").any() or _zero_padded(texts):
        return None
    numbers = read_numbers(tally, present, decimal)
    if _mostly(tally, numbers.values, present):
        return Kind.NUMBER, numbers
    dates = read_dates(tally, present, options.dates) if may_be_dates(texts) else None
    if dates and _mostly(tally, dates.values, present):
        return Kind.DATE, dates
    return None


def profile(
    tally: Tally,
    options: FileOptions,
    decimal: DecimalMark,
    *,
    forced: Kind | None,
    kept: bool,
    codes: bool,
    leading: bool,
    sampled: bool,
) -> Profile | LeftOut:
    """A `kept` column is never left out. With `codes`, a few whole numbers are categories.

    A tally that is only `sampled` cannot show whether numbers are ids.
    """
    if forced is Kind.CATEGORY:
        return category_profile(tally, options.missing)
    present = present_texts(tally, options.missing)
    heading, values = Heading(tally.name), Values.of(tally, present)
    # This comes before the kind is decided, since phones can look like numbers with a few strays.
    if not kept and (reason := why_personal_number(heading, values)):
        return LeftOut(reason)
    if forced:
        kind, reading = Kind.NUMBER, read_numbers(tally, present, decimal)
    elif ordered := _ordered_reading(tally, present, options, decimal):
        kind, reading = ordered
    else:
        for why_left_out in (why_personal_text, why_free_text, why_text_is_id):
            if not kept and (reason := why_left_out(heading, values)):
                return LeftOut(reason)
        return category_profile(tally, options.missing)
    way_out = "" if forced else f". If the column holds categories, add {option('categorical', tally.name)}"
    refuse_words(tally, present & np.isnan(reading.values), kind, way_out)
    result = ordered_profile(tally, kind, reading, present, options.missing)
    if result.column.whole and len(result.values) and not forced and not sampled:
        span = Span(result.values[0], result.values[-1], len(result.values), int(result.counts[1:].sum()))
        if not kept and (reason := why_number_is_id(heading, span, leading=leading)):
            return LeftOut(reason)
        if codes and len(result.values) <= MOST_CODES and np.abs(result.values).max() < 1e15:
            names = ["", *(f"{value:.0f}" for value in result.values)]
            return category_profile(tally, options.missing, [names[code] for code in result.code_of_text])
    return result
