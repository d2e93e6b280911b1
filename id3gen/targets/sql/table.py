"""The table that a query reads, and how its tests reach each column."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from id3gen.lower.program import Input, Program, columns_tested
from id3gen.model.columns import Column, Kind, SourceType, one_for_each_cell
from id3gen.model.schema import unused_name
from id3gen.model.sentences import spoken
from id3gen.targets import Request, StoredColumn
from id3gen.targets.code import Code, indent
from id3gen.targets.names import Names
from id3gen.targets.sql import inputs
from id3gen.targets.sql.comparisons import ColumnTests
from id3gen.targets.sql.inputs import Level, SqlInput
from id3gen.targets.sql.naming import names_in_table, place_in_table, refuse_clashes, table_of
from id3gen.targets.sql.reading import Reader
from id3gen.targets.sql.spelling import BREAK, Speller
from id3gen.targets.sql.time_comparisons import of_cleaned_value

_INLINE_NESTING = 3
"""Levels that the full cleaning takes when it stands inside each test."""


class CleanedInput(NamedTuple):
    """A column that gets the full cleaning once, and is then tested under its alias."""

    alias: Code
    read: Code
    place: Code
    is_number: bool = False


class CleanedInputs(NamedTuple):
    inputs: list[CleanedInput]
    texts: list[CleanedInput]
    """The texts that those are read from, if these are worked out in a step of their own."""


def _merged(needs: Sequence[Input]) -> Input:
    """What several programs need of one column."""
    return replace(
        needs[0],
        thresholds=tuple(bound for each in needs for bound in each.thresholds),
        tells_missing_from_unseen=any(each.tells_missing_from_unseen for each in needs),
    )


def _laid_out(sql: str, depth: int) -> Code:
    return Code(sql.replace(BREAK, "\n" + indent(depth)))


def _reads_times(column: Column) -> bool:
    """Its cleaning then looks at its text dozens of times, and is too long to repeat."""
    return bool(column.part) or column.date_format.utc or column.kind.is_seconds


class Table:
    """`prepare` says which programs will read it."""

    def __init__(self, request: Request, speller: Speller) -> None:
        self._schema, self._options, self._speller = request.model.schema, request.options, speller
        self._stored_columns = request.stored_columns
        self._names = names_in_table(self._schema, self._options, speller.dialect)
        self.parts = table_of(self._schema, self._options.table)
        self.is_inline = self._options.form == "case"
        self.taken_names = [
            *self._names,
            *self._names.values(),
            *(each.name for each in request.stored_columns),
        ]
        self.row = unused_name("t", self.taken_names)
        self.clean, self.texts = (
            unused_name(name, [*self.taken_names, *self.parts]) for name in ("clean", "cell")
        )
        """The aliases of the table, of the cleaned inputs and of their texts."""
        self.columns: list[Column] = []
        self.binding: str | None = None
        """How the columns that get the full cleaning are named, if there are any."""
        self._found: dict[str, StoredColumn] = {}
        self._tested: dict[str, Input] = {}
        self._aliases: dict[str, str] = {}
        self._text_aliases: dict[str, str] = {}
        self._inputs: dict[str, SqlInput] = {}

    @property
    def max_nesting(self) -> int:
        """Of blocks. The outermost CASE takes a level too."""
        may_be_full = self._stored_columns or Level.FULL in map(self.level, self._schema.columns)
        return (
            self._speller.dialect.max_nesting - 1 - (_INLINE_NESTING if self.is_inline and may_be_full else 0)
        )

    def _stored(self, column: Column) -> StoredColumn | None:
        if not self._stored_columns:
            return None
        name = column.name_in_table
        if name not in self._found:
            place = place_in_table(self._names[name], [each.name for each in self._stored_columns])
            self._found[name] = self._stored_columns[place]
        return self._found[name]

    def _name(self, column: Column) -> str:
        stored = self._stored(column)
        return stored.name if stored else self._names[column.name_in_table]

    def level(self, column: Column) -> Level:
        stored = self._stored(column)
        return inputs.level_of(
            column, self._options.inputs, self._speller.dialect, stored.type if stored else None
        )

    def prepare(self, programs: Sequence[Program]) -> None:
        self.columns = columns_tested(self._schema, programs)
        found = {column.name_in_table: self._name(column) for column in self.columns}
        refuse_clashes(found if self._stored_columns else self._names, self.columns, self._speller.dialect)
        needs = [each for program in programs for each in program.inputs]
        for column in self.columns:
            self._tested[column.name] = _merged([each for each in needs if each.column is column])
        self._bind([column for column in self.columns if self.level(column) is Level.FULL])
        self._inputs = {column.name: self._input(column) for column in self.columns}

    def _bind(self, columns: Sequence[Column]) -> None:
        """Names the columns that get the full cleaning, unless that has to stand inside each test."""
        cleaning = self._speller.dialect.cleaning
        if columns and not self.is_inline:
            self.binding = cleaning.binding
        elif cleaning.has_scalar_subqueries and any(map(_reads_times, columns)):
            self.binding = "subquery"
        else:
            return
        # SQLite renames a subquery's columns of these names.
        aliases, text_aliases = Names(reserved=["true", "false"]), Names(reserved=["true", "false"])
        for column in columns:
            self._aliases[column.name] = self._speller.name(aliases.variable(column.name))
        for column in one_for_each_cell(
            each for each in columns if cleaning.shares_text or _reads_times(each)
        ):
            name = column.name_in_table
            self._text_aliases[name] = self._speller.name(text_aliases.variable(name))

    def other_name(self, column: Column) -> str:
        """For the header: what the table calls a column, if that differs."""
        name = self._name(column)
        return "" if name.strip() == column.name_in_table else f"as {spoken(name)}: "

    def tests_of(self, name: str) -> ColumnTests:
        return self._inputs[name].tests

    def guards(self, columns: Sequence[Column]) -> list[str]:
        return list(dict.fromkeys(guard for column in columns if (guard := self._inputs[column.name].guard)))

    def cleaned(self, columns: Sequence[Column], depth: int, text_depth: int) -> CleanedInputs:
        bound = [column for column in columns if column.name in self._aliases]
        shared = [column for column in one_for_each_cell(bound) if column.name_in_table in self._text_aliases]
        return CleanedInputs(
            inputs=[self._cleaned_input(column, place, depth) for place, column in enumerate(bound)],
            texts=[self._shared_text(column, place, text_depth) for place, column in enumerate(shared)],
        )

    def _cleaned_input(self, column: Column, place: int, depth: int) -> CleanedInput:
        read = _laid_out(self._fully_cleaned(column), depth)
        is_number = column.kind is Kind.NUMBER or column.kind.is_seconds
        return CleanedInput(Code(self._aliases[column.name]), read, Code(place), is_number)

    def _shared_text(self, column: Column, place: int, depth: int) -> CleanedInput:
        text = self._reader(column).text_of(column, self._in_table(column))
        return CleanedInput(
            Code(self._text_aliases[column.name_in_table]), _laid_out(text, depth), Code(place)
        )

    def _in_table(self, column: Column) -> str:
        table = self._speller.name(self.parts[-1]) if self.is_inline else self.row
        return f"{table}.{self._speller.name(self._name(column))}"

    def _input(self, column: Column) -> SqlInput:
        speller, tested, cell = self._speller, self._tested[column.name], self._in_table(column)
        stored = self._stored(column)
        match self.level(column):
            case Level.TYPED:
                return SqlInput(inputs.bare(speller, column, cell))
            case Level.STORED:
                assert stored
                return SqlInput(inputs.as_stored(speller, tested, stored, cell))
            case Level.AS_TRAINED:
                is_text = stored is not None and stored.type in (SourceType.TEXT, SourceType.ENUM)
                return inputs.as_trained(speller, tested, cell, is_text)
            case Level.MARKERS:
                return inputs.with_markers(speller, tested, cell)
            case Level.FULL if not self.binding:
                return SqlInput(of_cleaned_value(speller, column, self._fully_cleaned(column)))
            case Level.FULL:
                return SqlInput(
                    of_cleaned_value(speller, column, f"{self.clean}.{self._aliases[column.name]}")
                )

    def _reader(self, column: Column) -> Reader:
        sizes = (abs(bound) for bound in self._tested[column.name].thresholds if isinstance(bound, float))
        return Reader(self._speller, largest_threshold=max(sizes, default=0))

    def _fully_cleaned(self, column: Column) -> str:
        dialect, text = self._speller.dialect, None
        if alias := self._text_aliases.get(column.name_in_table):
            text = f"{self.texts}.{alias}"
        markers = self._tested[column.name].tells_missing_from_unseen
        read = self._reader(column).read(column, self._in_table(column), text, markers=markers)
        # The json binding makes bytes of the text, which are exact already.
        return read if column.kind.ordered or self.binding == "json" else dialect.exact.format(read)
