"""What the C templates need to turn text into a field, as `Column.read` does."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from id3gen.model.columns import FALSE_WORDS, MARKERS, TRUE_WORDS, Kind
from id3gen.model.formats import ISO_PATTERN
from id3gen.targets.c import text as c_text
from id3gen.targets.c.fields import Field
from id3gen.targets.c.symbols import Symbols
from id3gen.targets.code import Code, chained


class Narrowing(NamedTuple):
    """A threshold, with the floats on each side of it."""

    threshold: Code
    below: Code
    above: Code


class Reading(NamedTuple):
    field: Field
    kind: str
    name: Code
    header: Code
    is_gap: Code
    matches: list[tuple[Code, Code]]
    """For categories: tests of `text`, each with the enumerator that it gives."""
    edits: list[tuple[Code, Code]]
    thousands: Code | None
    """All the marks, in one string."""
    thousands_marks: list[Code]
    decimal: Code
    has_decimal_comma: bool
    patterns: list[Code]
    months: list[tuple[Code, Code]]
    narrowings: list[Narrowing]


def is_any(texts: Iterable[str], function: str) -> Code:
    """Whether `text` is one of the texts, by a function that compares two."""
    return Code(chained((f"{function}(text, {c_text.string(text)})" for text in texts), "||", depth=2))


def _is_gap(markers: Sequence[str], symbols: Symbols) -> Code:
    """The usual markers have one function, which all columns share."""
    if not set(MARKERS) <= set(markers):
        return is_any(markers, symbols.own["same"])
    test = f"{symbols.own['is_gap']}(text)"
    if more := [text for text in markers if text not in MARKERS]:
        test += f" ||\n        {is_any(more, symbols.own['same'])}"
    return Code(test)


def _matches(field: Field, symbols: Symbols) -> list[tuple[Code, Code]]:
    column = field.column
    texts_of = {category: [] if column.kind is Kind.BOOLEAN else [category] for category in column.categories}
    for alias, category in column.aliases.items():
        texts_of[category].append(alias)
    tests = [(is_any(texts, symbols.own["same"]), category) for category, texts in texts_of.items() if texts]
    if column.kind is Kind.BOOLEAN:
        false, true = column.categories
        tests += [
            (is_any(FALSE_WORDS, symbols.own["means"]), false),
            (is_any(TRUE_WORDS, symbols.own["means"]), true),
        ]
    return [(test, field.members[category].symbol) for test, category in tests]


def reading_of(field: Field, symbols: Symbols) -> Reading:
    column = field.column
    numbers, dates = column.number_format, column.date_format
    return Reading(
        field=field,
        kind=column.kind,
        name=c_text.string(column.name),
        header=c_text.string(column.header or column.name),
        is_gap=_is_gap(column.missing, symbols),
        matches=_matches(field, symbols),
        edits=[(c_text.string(old), c_text.string(new)) for old, new in numbers.edits + dates.edits],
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
