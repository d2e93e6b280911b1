"""A column's texts for scoring: what they mean in their file, beside what generated code makes of them.

A file is read as people save it, for scoring as for training. Generated code sees one cell at a time, and
has only the model's stored format. Where the two differ, the file's meaning counts and the user is told.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from id3gen.arrays import Array
from id3gen.data.infer.categories import DUMPED_NULL, file_markers
from id3gen.data.infer.dates import parse_dates, read_dates
from id3gen.data.infer.kinds import present_texts, refuse_words
from id3gen.data.infer.numbers import DecimalMarks, ParsedColumn, parse_numbers, read_numbers
from id3gen.data.infer.times import parse_durations, parse_times, read_durations, shows_minutes_first
from id3gen.data.infer.timestamp_parts import weekdays
from id3gen.data.tally import Tally
from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.model.columns import WHOLE_NUMBER, Column, Kind, Part, SourceType
from id3gen.model.formats import DecimalMark, NumberFormat
from id3gen.options import FileOptions
from id3gen.score.values import TypedColumn
from id3gen.text import tidy


class Meanings(NamedTuple):
    values: TypedColumn
    """One for each text."""
    is_misread: Array
    """The texts that generated code would refuse, or would take for something else."""
    notes: Sequence[str] = ()


def read_categories(column: Column, tally: Tally, options: FileOptions) -> Meanings:
    if tally.type is SourceType.COLLECTION:
        raise InputError(f"Column {quoted(tally.name)} needs a {column.kind}, but holds lists or bytes.")
    known = {None, *column.categories}
    given = set(map(tidy, options.missing))
    if DUMPED_NULL in file_markers(options.missing) and DUMPED_NULL not in known:
        given.add(DUMPED_NULL)
    places: dict[str, int] = {}
    numbers, is_misread = np.full(len(tally.counts), np.nan), np.zeros(len(tally.counts), bool)
    for index, text in enumerate(tally.texts):
        value = as_code = column.read(text)
        if tidy(text) in given:
            value = None
        elif value not in known and (tidied := column.read(_tidied(column, text))) in known:
            value = tidied
        is_misread[index] = value != as_code
        if isinstance(value, str):
            numbers[index] = places.setdefault(value, len(places))
    return Meanings(TypedColumn(numbers, list(places)), is_misread)


def _tidied(column: Column, text: str) -> str:
    """The text after the folding that a training file gets."""
    text = tidy(text)
    whole = WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole and text not in column.categories else text


class _Readings(NamedTuple):
    """What each text means in its file, and what it means in the model's stored format."""

    in_file: Array
    to_code: Array
    notes: Sequence[str] = ()


def _readings(
    column: Column, tally: Tally, present: Array, options: FileOptions, marks: DecimalMarks
) -> _Readings:
    if column.kind is Kind.TIME:
        times = parse_times(tally.texts)
        return _Readings(times, times)
    if column.kind is Kind.DURATION:
        reading = read_durations(tally, present, _has_minutes_first(column, tally, options))
        return _Readings(reading.values, parse_durations(tally.texts, column.duration_format))
    if column.cell_kind is Kind.DATE:
        reading = read_dates(tally, present, options.dates, column)
        to_code = _part(column, parse_dates(tally.texts, column.date_format))
        both = _Readings(_part(column, reading), to_code, _zone_notes(column, reading))
    else:
        reading = _numbers_in_the_models_unit(column, tally, present, marks)
        format = NumberFormat() if tally.type.is_number else column.number_format
        both = _Readings(reading.values, parse_numbers(tally.texts, format))
    if reading.ambiguity:
        raise reading.ambiguity
    return both


def _has_minutes_first(column: Column, tally: Tally, options: FileOptions) -> bool:
    if options.durations:
        return options.durations == "m:ss"
    if column.duration_format.minutes_first or not shows_minutes_first(tally.unpadded):
        return column.duration_format.minutes_first
    raise InputError(
        f"In column {quoted(tally.name)}, a duration such as 26:15 seems to be minutes and seconds, but the "
        f"model takes it for hours and minutes. If training had such cells, train again with "
        f"{option('durations', 'm:ss')}. If not, say which they are with {option('durations')}."
    )


def _zone_notes(column: Column, reading: ParsedColumn) -> list[str]:
    """Hours are off by the zone's offset if only one of training and scoring has zones."""
    if column.part is not Part.HOUR or column.date_format.utc == reading.has_zones:
        return []
    name = quoted(column.name_in_table)
    if reading.has_zones:
        return [
            f"Column {name} has time zones, but had none in training, so each hour counts as it is written."
        ]
    if np.isnan(reading.hours).all():
        return []
    return [f"Column {name} had time zones in training, but has none, so its times count as UTC."]


def _part(column: Column, dates: ParsedColumn) -> Array:
    if column.part is Part.HOUR:
        return dates.hours
    return weekdays(dates.values) if column.part is Part.WEEKDAY else dates.values


def read_ordered(column: Column, tally: Tally, options: FileOptions, marks: DecimalMarks) -> Meanings:
    """Also for a weekday, whose cells are dates."""
    markers = (*options.missing, *filter(None, column.missing))
    present = present_texts(tally, markers)
    in_file, as_code, notes = _readings(column, tally, present, options, marks)
    # A stray that does not fit the rest of its file may still fit the model.
    values = np.where(np.isnan(in_file), as_code, in_file)
    refuse_words(tally, present & np.isnan(values), column.cell_kind)
    values[~present | np.isin(values, replace(column, missing=markers).sentinels)] = np.nan
    is_missing_to_code = tally.unpadded.is_in(column.missing).to_numpy() | np.isin(as_code, column.sentinels)
    is_misread = np.where(is_missing_to_code, ~np.isnan(values), values != as_code)
    return Meanings(TypedColumn(values, column.categories), is_misread, notes)


def _trained_decimal_mark(format: NumberFormat) -> DecimalMark | None:
    return format.decimal if format.decimal == "," or "," in format.thousands else None


def _numbers_in_the_models_unit(
    column: Column, tally: Tally, present: Array, marks: DecimalMarks
) -> ParsedColumn:
    trained, name = column.number_format, quoted(tally.name)
    reading = read_numbers(tally, present, marks, _trained_decimal_mark(trained))
    found = reading.number_format
    for was, now in ((trained.unit, found.unit), (trained.currency, found.currency)):
        if was and now and was != now:
            raise InputError(f"Column {name} is in {quoted(now)}, but the model learned it in {quoted(was)}.")
    # A workbook holds 2% as 0.02, and saves it to CSV as `2%`, which a text file's model reads as 2.
    if trained.unit == "%" and tally.type is SourceType.WORKBOOK_NUMBER:
        raise InputError(
            f"The model learned column {name} from text such as 2%, "
            "which a workbook may hold as 2 or as 0.02. "
            "Save the sheet as CSV, and score that."
        )
    if found.unit == "%" and not trained.unit:
        if not (column.source and column.source.type is SourceType.WORKBOOK_NUMBER):
            raise InputError(
                f"Column {name} has percent signs, which it had not in training, so 2% could mean 2 or 0.02. "
                "Write the numbers as they were in training."
            )
        reading.values = parse_numbers(tally.texts, found, exponent="e-2")
    return reading
