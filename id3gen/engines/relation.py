"""A table in an engine, and the one query shape that counts it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from id3gen.engines.column_types import plain_value, source_type
from id3gen.engines.databases import Database, ResultRow
from id3gen.model.columns import Kind, SourceType

_SETS_IN_A_QUERY = 60
"""Spark groups by at most 64 columns."""


class RelationColumn(NamedTuple):
    header: str
    value: str
    """The column in a query that calls the table `t`."""
    type: SourceType


class Grouping(NamedTuple):
    expression: str
    is_text: bool
    text_of_key: Callable[[str], str] | None = None
    """For a text that is made of each group, and not of each row."""


class Aggregates(NamedTuple):
    columns: Sequence[str]
    """Those that the totals read."""
    totals: str


class Relation:
    def __init__(self, database: Database, sql: str, headers: Mapping[str, str] | None = None) -> None:
        """`sql` is what follows FROM. `headers` picks columns, and gives users' names for them."""
        assert database.engine.counting
        self.database, self.sql, self.counting = database, sql, database.engine.counting
        self.double = database.engine.types[Kind.NUMBER]
        for statement in self.counting.setup:
            database.execute(statement)
        self.columns = [
            RelationColumn(
                headers[name] if headers else name,
                plain_value(kind).format(f"t.{database.speller.name(name)}"),
                source_type(kind),
            )
            for name, kind in database.columns_of(sql)
            if headers is None or name in headers
        ]

    def exactly(self, number: float) -> str:
        """A double, with all of its digits in every engine."""
        return f"CAST('{float(number)!r}' AS {self.double})"

    def text(self, position: int, value: str | None = None) -> str:
        """A column, or a `value` of its type, as text that is never NULL, and that no collation merges."""
        dialect, kind = self.database.engine.dialect, self.columns[position].type
        value = value or self.columns[position].value
        if kind is SourceType.FLOAT32:
            value = f"CAST({value} AS {self.double})"
        if kind in (SourceType.FLOAT32, SourceType.FLOAT64):
            value = f"({value} + 0)"  # -0.0 groups with 0.0, so it has to print as that too.
        text = ((kind is SourceType.DURATION and dialect.times.duration_text) or dialect.text).format(value)
        if kind in (SourceType.TIMESTAMP, SourceType.ZONED_TIMESTAMP):
            # Rules see no more than the hour, and fewer texts come back.
            text = f"(SUBSTRING({text}, 1, 13) || ':00')"
        return dialect.exact.format(f"COALESCE({text}, '')")

    def key(self, position: int) -> str:
        """What tells a column's values apart. Numbers group faster than their texts."""
        column = self.columns[position]
        return column.value if column.type.is_number else self.text(position)

    def grouped(
        self, rows: str, keys: Sequence[str], groupings: Sequence[Grouping], sums: Aggregates
    ) -> Iterator[list[ResultRow]]:
        """Totals of `rows`, by the keys and each grouping in turn.

        A result row is the keys, the grouping's place, its number or NULL, its text or NULL, and the totals.
        """
        for start in range(0, len(groupings), _SETS_IN_A_QUERY):
            some = dict(enumerate(groupings[start : start + _SETS_IN_A_QUERY], start))
            inner = [
                *keys,
                *sums.columns,
                *(f"{each.expression} AS g{place}" for place, each in some.items()),
            ]
            which = " ".join(f"WHEN GROUPING(g{place}) = 0 THEN {place}" for place in some)
            number = _first_not_null([f"g{place}" for place, each in some.items() if not each.is_text])
            text = _first_not_null([_text(each, f"g{place}") for place, each in some.items() if each.is_text])
            sets = [f"({', '.join([*keys, f'g{place}'])})" for place in some]
            yield from self.database.batches(
                f"SELECT {', '.join([*keys, f'CASE {which} END', number, text, sums.totals])} "
                f"FROM (SELECT {', '.join(inner)} FROM {rows}{self.counting.fence}) AS g "
                f"GROUP BY GROUPING SETS ({', '.join(sets)})"
            )


def _text(grouping: Grouping, key: str) -> str:
    if grouping.text_of_key is None:
        return key
    return f"CASE WHEN GROUPING({key}) = 0 THEN {grouping.text_of_key(key)} END"


def _first_not_null(names: Sequence[str]) -> str:
    return f"COALESCE({', '.join([*names, 'NULL', 'NULL'])})"
