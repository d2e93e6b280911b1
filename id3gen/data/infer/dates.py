"""Working out how a column spells its dates, and reading many of them at once."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np
import polars as pl

from id3gen.arrays import Array
from id3gen.data.infer.numbers import ParsedColumn, all_edited, find_lookalikes
from id3gen.data.sources.dictionary import encode
from id3gen.data.tally import Tally
from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.model.columns import Kind, SourceType
from id3gen.model.formats import ISO_PATTERN, MONTH_NAMES, MONTH_NUMBERS, UTC_OFFSET, DateFormat

_DAY = r"([0-9]{1,4}|[A-Za-z]{3,9})([-/., ]{1,2})([0-9]{1,2}|[A-Za-z]{3,9})([-/., ]{1,2})([0-9]{1,4})"
_ORDERS = ("dmy", "mdy", "ymd")


class _Day(NamedTuple):
    number: int
    pattern: str


def may_be_dates(texts: pl.Series) -> bool:
    return bool(texts.str.contains(_DAY).any())


def parse_dates(texts: pl.Series, format: DateFormat) -> Array:
    """`format.parse` for every text, as day numbers, with NaN for junk."""
    days, codes = encode(all_edited(texts, format.edits).str.extract(f"^({_DAY})(?:$|[ T])"))
    numbers = np.empty(len(days))
    for index, text in enumerate(days):
        try:
            numbers[index] = format.parse(text).toordinal()
        except ValueError:
            numbers[index] = np.nan
    if format.utc:
        return np.where(texts.str.contains(UTC_OFFSET).to_numpy(), np.nan, numbers.take(codes))
    return numbers.take(codes)


def move_to_utc(texts: pl.Series, days: Array) -> None:
    """Give the texts that have an offset their day in UTC, or NaN if they are not ISO."""
    for index in texts.str.contains(UTC_OFFSET).arg_true():
        try:
            days[index] = datetime.fromisoformat(texts[index].strip()).astimezone(UTC).toordinal()
        except (ValueError, OverflowError):
            days[index] = np.nan


def _day_in_order(text: str, order: str) -> _Day | None:
    found = re.fullmatch(_DAY, text)
    if not found:
        return None
    if len(found[1]) == 4 and found[1].isdigit():
        order = "ymd"
    parts = dict(zip(order, found.group(1, 3, 5), strict=True))
    has_name, has_short_year = parts["m"].isalpha(), len(parts["y"]) == 2
    if has_short_year and has_name and order == "ymd":
        return None  # 25-Dec-24 is never year first.
    if has_short_year and not has_name and found[2] != "/" and len(text) < 8:
        return None  # 1.2.10 is a version.
    letters = {"d": "D", "m": "M", "y": "y" if has_short_year else "Y"}
    first, second, third = (letters[part] for part in order)
    pattern = first + found[2] + second + found[4] + third
    names = (parts["m"].lower(),) if parts["m"].lower() in MONTH_NUMBERS else ()
    try:
        return _Day(DateFormat((pattern,), names).parse(text).toordinal(), pattern)
    except ValueError:
        return None


def _month_names(texts: Sequence[str]) -> tuple[str, ...]:
    """The names in the texts and, in the same style, those of the months that are absent."""
    seen = {word.lower() for text in texts for word in re.findall("[A-Za-z]+", text)}
    lengths = {3 if len(name) == 3 else None for name in seen}
    return tuple(sorted(seen | {name[:length] for name in MONTH_NAMES for length in lengths}))


def _first_disagreement(readings: Sequence[list[_Day | None]]) -> int | None:
    for index, days in enumerate(zip(*readings, strict=True)):
        if len({day and day.number for day in days}) > 1:
            return index
    return None


def has_other_offsets(texts: pl.Series) -> bool:
    return bool(texts.str.contains(UTC_OFFSET).any())


def _is_text_in_utc(texts: pl.Series) -> bool:
    """A database loads such text as a zoned type, and then shows it in the session's zone."""
    return bool(texts.str.contains(r":[0-9.]+ ?(Z|\+00(:?00)?) *$").any()) and not has_other_offsets(texts)


def read_dates(tally: Tally, present: Array, order: str | None, trained: str | None = None) -> ParsedColumn:
    """`order` is the user's word on day, month and year. The `trained` one only settles a tie."""
    lookalikes = find_lookalikes(tally.texts.filter(present))
    with_time = f"^({_DAY})(?:$|[ T][0-9]{{1,2}}:[0-9]{{2}})"
    distinct, codes = encode(all_edited(tally.texts, list(lookalikes.items())).str.extract(with_time))
    texts: list[str] = distinct.to_list()
    readings = {
        each: [_day_in_order(text, each) for text in texts] for each in ([order] if order else _ORDERS)
    }
    failures = {each: days.count(None) for each, days in readings.items()}
    best = [each for each in readings if failures[each] == min(failures.values())]
    if trained in best:
        best = [trained]
    ambiguity = None
    if (disputed := _first_disagreement([readings[each] for each in best])) is not None:
        ambiguity = InputError(
            f"In column {quoted(tally.name)}, the day and month of "
            f"{tally.example(int(np.argmax(codes == disputed)))} could be either way round. "
            f"Say which: {' or '.join(option('dates', each) for each in best)}."
        )
    days = readings[best[0]]
    format = DateFormat(
        patterns=tuple(sorted({day.pattern for day in days if day} - {ISO_PATTERN})),
        month_names=_month_names([text for text, day in zip(texts, days, strict=True) if day]),
        lookalikes=lookalikes,
        utc=tally.type is SourceType.ZONED_TIMESTAMP or _is_text_in_utc(tally.texts),
    )
    numbers = np.array([day.number if day else np.nan for day in days], float)
    return ParsedColumn(Kind.DATE, numbers.take(codes), date_format=format, ambiguity=ambiguity)
