"""A file or frame to score, read by the columns that a model has stored."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from id3gen.arrays import Array, look_up
from id3gen.data.infer.categories import boolean_words, markers
from id3gen.data.infer.numbers import DecimalMarks
from id3gen.data.infer.weights import check_counts, profile_weights
from id3gen.data.names import find_column
from id3gen.data.raw import RawColumn, RawTable
from id3gen.data.sources.frames import Frame
from id3gen.data.sources.reader import Expected, open_source
from id3gen.data.tally import Tally
from id3gen.errors import InputError, counted, quoted
from id3gen.interface import warn
from id3gen.model.columns import Column, Kind
from id3gen.model.schema import Schema
from id3gen.model.values import Value, label_text
from id3gen.options import FileOptions
from id3gen.score.cells import read_categories, read_ordered
from id3gen.score.router import Router
from id3gen.score.values import CodedColumn, TypedColumn
from id3gen.text import tidy

_SCATTERED = np.arange(200) * (5**0.5 - 1) / 2 % 1
"""Multiples of the golden ratio fall evenly between 0 and 1, and in step with no pattern of rows."""


class ScoringTable:
    def __init__(self, source: object, options: FileOptions, columns: Sequence[Column]) -> None:
        """`columns` are those that will be needed."""
        names = list(dict.fromkeys(column.name_in_table for column in columns))
        expected = Expected(names, {category for column in columns for category in column.categories})
        self._source, self._options = open_source(source, options, expected), options
        self.names, self.rows = self._source.names, self._source.rows
        self._marks = DecimalMarks(options.decimal, self._source.origin.separator, self._all_tallies)
        self._position_of = {name: position for position, name in enumerate(self.names)}
        self._read: dict[str, list[tuple[Column, CodedColumn]]] = {}
        """By name. Two models may read one column in different ways."""
        is_small = self.rows <= len(_SCATTERED)
        self._scattered_rows = slice(None) if is_small else (_SCATTERED * self.rows).astype(np.intp)
        self.notes = list(self._source.origin.notes)
        self.misreadings: list[str] = []
        """Those of the notes that say what generated code cannot take."""

    def has(self, name: str) -> bool:
        return tidy(name).casefold() in map(str.casefold, self.names)

    def as_text(self) -> RawTable:
        """Every cell as it stands."""
        return self._source.table(utc=False) if isinstance(self._source, Frame) else self._source

    def leaves(self, router: Router) -> Array:
        return router.leaves({column.name: self.coded(column) for column in router.columns}, self.rows)

    def values(self, column: Column) -> TypedColumn:
        return self.coded(column).of_rows()

    def coded(self, column: Column) -> CodedColumn:
        readings = self._read.setdefault(column.name, [])
        for earlier, values in readings:
            if earlier == column:
                return values
        values = self._typed_numbers(column) or self._values_of_texts(column)
        readings.append((column, values))
        if not column.had_gaps:
            self._note_new_gaps(column, values)
        return values

    def cells_for_code(self, column: Column) -> tuple[list[Value], Array]:
        """What generated code would be given: text as it stands, and typed values as they are.

        These are the distinct cells, and each row's place among them.
        """
        (values, codes), raw = self.coded(column), self._raw(column)
        if column.cell_kind is Kind.NUMBER and raw.type.is_number:
            return list(map(_typed_number, raw.texts)), raw.codes
        if column.kind is Kind.DATE and raw.type.is_date:
            assert codes is not None
            return values.as_values(Kind.DATE), codes
        return raw.texts.to_list(), raw.codes

    def labels(self, schema: Schema) -> TypedColumn:
        """The text of each row's true label."""
        texts = tuple(map(label_text, schema.labels))
        words = boolean_words(Counter(texts)) if len(texts) == 2 else None
        is_boolean = words is not None and set(words) == set(texts)
        column = Column(
            name=schema.target,
            kind=Kind.BOOLEAN if is_boolean else Kind.CATEGORY,
            missing=tuple(marker for marker in markers(self._options.missing) if marker not in texts),
            categories=words if words and is_boolean else texts,
        )
        return self._values_of_texts(column, is_input=False).of_rows()

    def targets(self, column: Column) -> Array:
        """Each row's true number, or NaN."""
        values = self._typed_numbers(column) or self._values_of_texts(column, is_input=False)
        return values.of_rows().numbers.astype(float)

    def counts(self, name: str) -> Array:
        """How many rows each row stands for, by the named column."""
        raw = self._raw(Column(name, Kind.NUMBER))
        profile = profile_weights(self._tally(raw), self._options, self._marks, "count")
        check_counts(profile)
        return look_up(profile.values[profile.code_of_text - 1], raw.codes)

    def _tally(self, raw: RawColumn) -> Tally:
        return raw.tally(None if isinstance(self._source, Frame) else self._source.lines)

    def _position(self, name: str) -> int:
        if name in self._position_of:
            return self._position_of[name]
        try:
            return find_column(name, self.names)
        except InputError as error:
            raise InputError(f"The data lacks a column that is needed. {error}") from None

    def _raw(self, column: Column) -> RawColumn:
        position = self._position(column.name_in_table)
        if isinstance(self._source, Frame):
            return self._source.column(position, utc=column.date_format.utc)
        return self._source.columns[position]

    def _all_tallies(self) -> list[Tally]:
        table = self.as_text()
        return [column.tally(table.lines) for column in table.columns if not column.defect]

    def _typed_numbers(self, column: Column) -> CodedColumn | None:
        """A frame's numbers have no spelling, so they need not become text."""
        if (
            not isinstance(self._source, Frame)
            or column.cell_kind is not Kind.NUMBER
            or self._options.missing
        ):
            return None
        numbers = self._source.numbers(self._position(column.name_in_table))
        if numbers is None:
            return None
        if column.sentinels:
            numbers = np.where(np.isin(numbers, column.sentinels), np.nan, numbers)
        return CodedColumn(TypedColumn(numbers))

    def _values_of_texts(self, column: Column, is_input: bool = True) -> CodedColumn:
        raw = self._raw(column)
        tally = self._tally(raw)
        if column.cell_kind.ordered:
            values, is_misread, notes = read_ordered(column, tally, self._options, self._marks)
            for note in notes:
                self._add_note(note)
        else:
            values, is_misread, _ = read_categories(column, tally, self._options)
            unseen = [place for place, category in enumerate(values.categories) if column.is_unseen(category)]
            self._note(tally, np.isin(values.numbers, unseen), "had a value that training never saw.")
        if is_input:
            problem = (
                "had a spelling that generated code cannot take. Write them as training did, or plainly."
            )
            self.misreadings += self._note(tally, is_misread, problem)
        return CodedColumn(values, raw.codes)

    def _note(self, tally: Tally, texts: Array, what: str) -> list[str]:
        """Notes the cells that hold the marked texts. Returns the note if it is new."""
        if not texts.any():
            return []
        cells = counted(int(tally.counts[texts].sum()), "cell")
        note = f"In {quoted(tally.name)}, {cells} such as {tally.example(int(np.argmax(texts)))} {what}"
        return self._add_note(note)

    def _note_new_gaps(self, column: Column, values: CodedColumn) -> None:
        """A join that lost a column's values would otherwise be scored as if nothing were wrong."""
        # Gaps in most rows show in a few. Going through all would take as long as routing them.
        if not np.count_nonzero(np.isnan(values.of_rows(self._scattered_rows).numbers)):
            return
        gaps = int(np.count_nonzero(np.isnan(values.of_rows().numbers)))
        if 2 * gaps > self.rows:
            name, rows = quoted(column.name_in_table), counted(self.rows, "row")
            self._add_note(f"Column {name} is missing in {gaps:,} of {rows}, but had no gaps in training.")

    def _add_note(self, note: str) -> list[str]:
        if note in self.notes:
            return []
        self.notes.append(note)
        warn(note)
        return [note]


def _typed_number(text: str) -> Value:
    """A sheet's column of numbers may hold words too."""
    try:
        return float(text)
    except ValueError:
        return text
