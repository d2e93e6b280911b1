"""What the C templates need to turn text into a field, as `Column.read` does."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from id3gen.model.columns import FALSE_WORDS, MARKERS, TRUE_WORDS, Kind, Part
from id3gen.model.formats import ISO_PATTERN
from id3gen.model.times import WEEKDAYS
from id3gen.targets.c import text as c_text
from id3gen.targets.c.fields import Field
from id3gen.targets.c.symbols import Symbols
from id3gen.targets.code import Code, chained


class Narrowing(NamedTuple):
    """A threshold, with the floats on each side of it."""

    threshold: Code
    below: Code
    above: Code


class Lookup(NamedTuple):
    """A table of texts, in the order of their bytes, each with a value."""

    rows: list[tuple[Code, Code]]
    size: Code
    width: Code


def lookup(value_of: Mapping[str, str]) -> Lookup:
    texts = sorted(value_of, key=str.encode)
    width = max((len(text.encode()) for text in texts), default=0) + 1
    return Lookup(
        [(c_text.string(text), Code(value_of[text])) for text in texts], Code(len(texts)), Code(width)
    )


GAPS = lookup(dict.fromkeys(MARKERS, ""))
TRUTHS = lookup(dict.fromkeys(FALSE_WORDS, "0") | dict.fromkeys(TRUE_WORDS, "1"))


class Reading(NamedTuple):
    field: Field
    kind: Kind
    """That of the cells."""
    needs_time: bool
    weekdays: list[Code]
    """Their enumerators, if the field is one."""
    name: Code
    header: Code
    has_usual_markers: bool
    known: Lookup
    """For categories: each text with its enumerator, apart from the usual markers and a boolean's words."""
    is_gap: Code
    """For ordered kinds: the test of `text`, which has no spaces around it."""
    edits: list[tuple[Code, Code]]
    thousands: Code | None
    """All the marks, in one string."""
    thousands_marks: list[Code]
    decimal: Code
    has_decimal_comma: bool
    patterns: list[Code]
    months: list[tuple[Code, Code]]
    narrowings: list[Narrowing]


def _known_texts(field: Field, markers: Sequence[str]) -> Lookup:
    column = field.column
    if column.kind.ordered:
        return lookup({})
    category_of: dict[str, str | None] = {**column.aliases, **dict.fromkeys(markers)}
    if column.kind is Kind.CATEGORY:
        category_of |= {category: category for category in column.categories}
    return lookup({text: field.member(category).symbol for text, category in category_of.items()})


def reading_of(field: Field, symbols: Symbols) -> Reading:
    column = field.column
    numbers, dates = column.number_format, column.date_format
    # The usual markers have one function, which all columns share.
    has_usual_markers = set(MARKERS) <= set(column.missing)
    markers = [text for text in column.missing if not (has_usual_markers and text in MARKERS)]
    gap_tests = [f"{symbols.own['is_gap']}(text)"] if has_usual_markers else []
    gap_tests += [f"!strcmp(text, {c_text.string(marker)})" for marker in markers]
    return Reading(
        field=field,
        kind=column.cell_kind,
        needs_time=column.needs_time,
        weekdays=[field.member(each).symbol for each in WEEKDAYS] if column.part is Part.WEEKDAY else [],
        name=c_text.string(column.name_in_table),
        header=c_text.string(column.header or column.name_in_table),
        has_usual_markers=has_usual_markers,
        known=_known_texts(field, markers),
        is_gap=Code(chained(gap_tests, "||", depth=5)),
        edits=[(c_text.string(old), c_text.string(new)) for old, new in column.edits],
        thousands=c_text.string("".join(numbers.thousands)) if numbers.thousands else None,
        thousands_marks=[c_text.string(mark) for mark in numbers.thousands],
        decimal=Code(f"'{numbers.decimal}'"),
        has_decimal_comma=numbers.decimal == ",",
        patterns=[c_text.string(pattern) for pattern in (ISO_PATTERN, *dates.patterns)],
        months=[(c_text.string(name), Code(month)) for name, month in dates.months.items()],
        narrowings=[
            Narrowing(Code(repr(bound)), *map(c_text.float_literal, c_text.floats_around(bound)))
            for bound in field.thresholds
            if field.type == "float"
        ],
    )
