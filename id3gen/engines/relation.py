"""A table in an engine, and the one query shape that counts it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from id3gen.engines.databases import Database, Row
from id3gen.engines.flavours import FLAVOURS, Flavour, SourceType, source_type

_SETS_IN_A_QUERY = 60
"""Spark groups by at most 64 columns."""


@dataclass
class Relation:
    database: Database
    name: str
    sql: str
    """What follows FROM."""
    from_file: bool = False
    """A file's text may spell numbers and dates. A table's text column holds categories."""
    separator: str = ""
    has_header: bool = True
    headers: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.flavour: Flavour = FLAVOURS[self.database.engine]
        for statement in self.flavour.setup:
            self.database.execute(statement)
        described = self.database.columns_of(self.sql)[: len(self.headers) or None]
        self.headers = self.headers or [name for name, _ in described]
        self.values = [f"t.{self.database.speller.name(name)}" for name, _ in described]
        self.types: list[SourceType] = [source_type(kind) for _, kind in described]

    def text(self, index: int) -> str:
        """A column as text that is never NULL, and that no collation merges."""
        dialect, value = self.database.speller.dialect, self.values[index]
        if self.types[index] == "float32":
            value = f"CAST({value} AS {self.flavour.double})"
        text = dialect.text.format(value)
        return dialect.exact.format(
            f"COALESCE({f'SUBSTRING({text}, 1, 10)' if self.types[index] == 'date' else text}, '')"
        )

    def grouped(
        self, rows: str, keys: Sequence[str], columns: Sequence[tuple[str, bool]], total: str
    ) -> Iterator[list[Row]]:
        """Totals of `rows` by the keys and each column in turn.

        `columns` are expressions, and whether each is text.
        A result row is the keys, the column's place, its number or NULL, its text or NULL, and the total.
        """
        for start in range(0, len(columns), _SETS_IN_A_QUERY):
            part = list(enumerate(columns))[start : start + _SETS_IN_A_QUERY]
            inner = ", ".join([*keys, "w", *(f"{sql} AS g{place}" for place, (sql, _) in part)])
            which = " ".join(f"WHEN GROUPING(g{place}) = 0 THEN {place}" for place, _ in part)
            numbers, texts = (
                "COALESCE("
                + "".join(f"g{place}, " for place, (_, is_text) in part if is_text == wanted)
                + "NULL, NULL)"
                for wanted in (False, True)
            )
            sets = ", ".join(f"({', '.join([*keys, f'g{place}'])})" for place, _ in part)
            yield from self.database.batches(
                f"SELECT {''.join(f'{key}, ' for key in keys)}CASE {which} END, {numbers}, {texts}, {total} "
                f"FROM (SELECT {inner} FROM {rows}{self.flavour.fence}) AS g GROUP BY GROUPING SETS ({sets})"
            )
