"""The column that is predicted: its labels, or its numbers."""

import numpy as np

from id3gen.arrays import Array
from id3gen.data.infer.headings import Heading
from id3gen.data.infer.identifiers import why_free_text, why_number_is_id
from id3gen.data.infer.kinds import (
    Profile,
    category_profile,
    in_quantiles,
    ordered_profile,
    ordered_reading,
    present_texts,
    refuse_words,
)
from id3gen.data.infer.numbers import DecimalMarks, ParsedColumn, read_numbers
from id3gen.data.infer.personal import why_contact_or_id_number, why_personal_text
from id3gen.data.infer.roles import Roles
from id3gen.data.infer.sample import TextSample
from id3gen.data.infer.target_notes import class_notes, number_notes
from id3gen.data.infer.times import read_times
from id3gen.data.tally import Tally
from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.limits import LARGEST_TARGET, MAX_CLASSES
from id3gen.model.columns import WHOLE_NUMBER, Kind, SourceType
from id3gen.model.values import Label
from id3gen.options import FileOptions

_FEW_LABELS = 20
_MOST_LABELS = 100
_ROWS_FOR_A_FRACTION = 2
_ROWS_FOR_A_LABEL = 10
"""The rows that each label needs, on average, to count as a class."""


def profile_target(
    tally: Tally, options: FileOptions, roles: Roles, marks: DecimalMarks, earlier_kind: Kind | None
) -> Profile:
    """Of classes, or of numbers. `earlier_kind` is CATEGORY or NUMBER, as an earlier model had it."""
    if tally.type is SourceType.COLLECTION:
        raise InputError(f"The target {quoted(tally.name)} holds lists or bytes. {_choose_another()}.")
    kind = roles.forced.get(roles.target, earlier_kind)
    present = present_texts(tally, options.missing)
    may_be_unmeant = not roles.target_named and roles.target not in roles.forced
    if may_be_unmeant:
        _refuse_private_labels(tally, TextSample.of(tally, present))
    if kind is Kind.CATEGORY:
        return _profile_classes(tally, options)
    reading = _as_amounts(tally, present, options, marks)
    if kind is Kind.NUMBER:
        profile = _profile_numbers(tally, reading or _as_numbers(tally, present, marks), present, options)
        profile.notes = number_notes(tally, profile, may_be_classes=False)
    elif reading and _is_continuous(tally, reading, present):
        profile = _profile_numbers(tally, reading, present, options)
        if may_be_unmeant:
            _refuse_ids(tally, profile)
        profile.notes = number_notes(tally, profile, _may_be_classes(profile))
    else:
        profile = _profile_classes(tally, options)
        are_amounts = reading is not None and not np.isnan(reading.values[present]).any()
        profile.notes = class_notes(tally, profile, are_amounts, _most_classes(tally.counts[present].sum()))
    return profile


def _has_whole_numbers(profile: Profile) -> bool:
    return profile.column.kind is Kind.NUMBER and profile.column.whole


def _refuse_ids(tally: Tally, numbers: Profile) -> None:
    if not _has_whole_numbers(numbers):
        return
    if why := why_number_is_id(Heading(tally.name), numbers.span, leading=False):
        raise _unmeant(tally, why)


def _may_be_classes(numbers: Profile) -> bool:
    span = numbers.span
    values_repeat = span.rows >= _ROWS_FOR_A_FRACTION * span.distinct
    return span.distinct <= _MOST_LABELS and (_has_whole_numbers(numbers) or values_repeat)


def _choose_another() -> str:
    return f"Choose another column with {option('target')}"


def _no_labels(tally: Tally) -> InputError:
    return InputError(f"No row has a label in the target column {quoted(tally.name)}. {_choose_another()}.")


def _unmeant(tally: Tally, content: str) -> InputError:
    return InputError(
        f"The last column, {quoted(tally.name)}, holds {content}. "
        f"Name the column to predict with {option('target')}."
    )


def _profile_classes(tally: Tally, options: FileOptions) -> Profile:
    profile = category_profile(tally, options.missing)
    classes = len(profile.column.categories)
    if not classes:
        raise _no_labels(tally)
    if classes > MAX_CLASSES:
        amount = f"over {classes - 1:,}" if tally.whole_column else f"{classes:,}"
        raise InputError(
            f"The target {quoted(tally.name)} has {amount} classes; the limit is {MAX_CLASSES:,}. "
            f"{_choose_another()}."
        )
    return profile


def _as_amounts(
    tally: Tally, present: Array, options: FileOptions, marks: DecimalMarks
) -> ParsedColumn | None:
    """As numbers or durations, if it mostly holds those."""
    reading = ordered_reading(tally, present, options, marks)
    if reading and reading.kind is Kind.TIME:
        # What is predicted as `1:10:28` is nearly always how long something takes.
        reading = read_times(tally, present, options.durations, expects_durations=True)
    return reading if reading and reading.kind.is_amount else None


def _as_numbers(tally: Tally, present: Array, marks: DecimalMarks) -> ParsedColumn:
    reading = read_numbers(tally, present, marks)
    if present.any() and np.isnan(reading.values[present]).all():
        raise InputError(
            f"The target {quoted(tally.name)} cannot be predicted as a number, since it holds no numbers or "
            f"durations, but cells such as {tally.example(int(present.argmax()))}."
        )
    return reading


def _most_classes(rows: float) -> float:
    """Numbers are classes if they are few, and each has several rows."""
    return min(_MOST_LABELS, max(_FEW_LABELS, rows / _ROWS_FOR_A_LABEL))


def _is_continuous(tally: Tally, reading: ParsedColumn, present: Array) -> bool:
    """Bare fractions are nearly always measured. With a unit or beside a word, they may be plans or codes."""
    values, rows = reading.values[present], tally.counts[present].sum()
    distinct = np.unique(values[~np.isnan(values)])
    has_unit = reading.kind is Kind.DURATION or reading.number_format.currency or reading.number_format.unit
    is_bare = not has_unit and not np.isnan(values).any()
    if is_bare and (distinct % 1).any():
        return bool(len(distinct) > min(_FEW_LABELS, max(2, rows / _ROWS_FOR_A_FRACTION)))
    return bool(len(distinct) > _most_classes(rows))


def _profile_numbers(tally: Tally, reading: ParsedColumn, present: Array, options: FileOptions) -> Profile:
    way_out = f". If each value is a class, add {option('categorical', tally.name)}"
    refuse_words(tally, present & np.isnan(reading.values), reading.kind, way_out)
    profile = ordered_profile(tally, reading, present, options.missing)
    if not len(profile.values):
        raise _no_labels(tally)
    if tally.whole_column:
        profile = in_quantiles(profile, tally.whole_column)
    size = max(-profile.span.low, profile.span.high)
    if 0 < size < 1 / LARGEST_TARGET:
        raise InputError(
            f"The target {quoted(tally.name)} has only numbers under the limit of {1 / LARGEST_TARGET:g}. "
            "Give them in a smaller unit, or as logarithms."
        )
    if size > LARGEST_TARGET:
        raise InputError(
            f"The target {quoted(tally.name)} has a number that is infinite, or over the limit of "
            f"{LARGEST_TARGET:g}. Mend that, or count it as missing with {option('missing')}."
        )
    return profile


def _refuse_private_labels(tally: Tally, values: TextSample) -> None:
    """Labels go into the code, so a column is not taken for the target just because it comes last."""
    for why_private in (why_contact_or_id_number, why_personal_text, why_free_text):
        if reason := why_private(Heading(tally.name), values):
            raise _unmeant(tally, reason)


def typed_labels(tally: Tally, profile: Profile) -> tuple[Label, ...]:
    """Booleans and whole numbers keep their type. A workbook gives text, as the CSV saved from it would."""
    texts = profile.column.categories
    if tally.type is SourceType.BOOLEAN:
        return tuple(text == "true" for text in texts)
    is_typed_number = tally.type.is_number and tally.type is not SourceType.WORKBOOK_NUMBER
    if is_typed_number and all(map(_is_whole_in_any_language, texts)):
        return tuple(map(int, texts))
    return texts


def _is_whole_in_any_language(text: str) -> bool:
    return bool(WHOLE_NUMBER.fullmatch(text)) and text != "-0" and abs(float(text)) < 2**63
