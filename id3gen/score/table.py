"""Reading a table to score, by the kinds that a model has stored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import repeat
from typing import Any

import numpy as np

from id3gen.data.infer.categories import WHOLE, markers
from id3gen.data.infer.dates import read_dates
from id3gen.data.infer.kinds import present_texts, refuse_words
from id3gen.data.infer.numbers import DecimalMark, read_numbers
from id3gen.data.raw import RawColumn, Tally, find_column
from id3gen.data.sources.reader import read_raw
from id3gen.errors import InputError, counted, quoted
from id3gen.model.columns import Column, Kind, Value
from id3gen.model.tree import Tree
from id3gen.options import FileOptions
from id3gen.text import tidy


class ScoringTable:
    def __init__(self, source: Any, options: FileOptions, expected: Sequence[str]) -> None:
        self.raw = read_raw(source, options, expected)
        self.options = options
        self.names = [column.name for column in self.raw.columns]
        self.notes = list(self.raw.notes)
        self._tallies = [self.raw.tally(column) for column in self.raw.columns]

    def has(self, name: str) -> bool:
        return tidy(name).casefold() in map(str.casefold, self.names)

    def cells(self, column: RawColumn, of_texts: Sequence[Any] | None = None) -> list[Any]:
        """Each row's text or, given something for each distinct text, each row's one."""
        items = column.texts.to_list() if of_texts is None else of_texts
        return list(map(items.__getitem__, column.codes.tolist()))

    def find(self, name: str) -> int:
        try:
            return find_column(name, self.names)
        except InputError as error:
            raise InputError(f"The data lacks a column that is needed. {error}") from None

    def values(self, column: Column) -> list[Value]:
        index = self.find(column.name)
        read = self._ordered if column.kind.ordered else self._categories
        return self.cells(self.raw.columns[index], read(column, self._tallies[index]))

    def leaves(self, tree: Tree) -> list[int | None]:
        """The leaf that each row reaches; None where the tree abstains."""
        names = list(tree.column)
        return [tree.leaf(dict(zip(names, row, strict=True))) for row in self.rows(tree.columns)]

    def rows(self, columns: Sequence[Column]) -> Iterator[tuple[Value, ...]]:
        return zip(*map(self.values, columns), strict=True) if columns else repeat((), self.raw.rows)

    def inputs(self, tree: Tree) -> list[dict[str, Any]]:
        """Rows for generated code: the file's own text wherever the model reads that as this table does."""
        columns = []
        for column in tree.columns:
            texts = self.cells(self.raw.columns[self.find(column.name)])
            pairs = list(zip(texts, self.values(column), strict=True))
            given = {
                (text, value): text if _reads_as(column, text, value) else value for text, value in set(pairs)
            }
            columns.append(list(map(given.__getitem__, pairs)))
        return [dict(zip(tree.column, row, strict=True)) for row in zip(*columns, strict=True)]

    def labels(self, tree: Tree) -> list[Value]:
        """Each row's true label; None where it has none."""
        index = self.find(tree.target)
        missing = tuple(marker for marker in markers(self.options.missing) if marker not in tree.labels)
        column = Column(tree.target, Kind.CATEGORY, missing=missing, categories=tree.labels)
        if sorted(map(str.lower, tree.labels)) in (["no", "yes"], ["false", "true"], ["f", "t"]):
            column = replace(column, kind=Kind.BOOLEAN, categories=tuple(sorted(tree.labels, key=str.lower)))
        labels = [_folded(column, text) for text in self._tallies[index].texts]
        self._note_unseen(column, self._tallies[index], labels)
        return self.cells(self.raw.columns[index], labels)

    def _note_unseen(self, column: Column, tally: Tally, values: Sequence[Value]) -> None:
        known = {None, *column.categories}
        unseen = [index for index, value in enumerate(values) if value not in known]
        self._note(tally, unseen, "had a value that training never saw.")

    def _note(self, tally: Tally, texts: list[int], what: str) -> None:
        if texts:
            cells = counted(int(tally.counts[texts].sum()), "cell")
            note = f"In {quoted(tally.name)}, {cells} such as {tally.example(texts[0])} {what}"
            self.notes += [note] * (note not in self.notes)

    def _categories(self, column: Column, tally: Tally) -> list[Value]:
        given = set(map(tidy, self.options.missing))
        texts: list[str] = tally.texts.to_list()
        known = {None, *column.categories}
        values, respelled = [], []
        for index, text in enumerate(texts):
            value = None if tidy(text) in given else column.read(text)
            if value not in known and (folded := _folded(column, text)) in known:
                value = folded
                respelled.append(index)
            values.append(value)
        self._note(tally, respelled, "matched only after tidying. Generated code matches exactly.")
        self._note_unseen(column, tally, values)
        return values

    def _ordered(self, column: Column, tally: Tally) -> list[Value]:
        given = [*self.options.missing, *filter(None, column.missing)]
        present = present_texts(tally, given)
        if column.kind is Kind.DATE:
            spelled = [each for each in column.date_formats if each[0] != "Y"]
            order = "".join(filter(str.isalpha, spelled[0])).lower() if spelled else None
            reading = read_dates(tally, present, self.options.dates, order)
        else:
            marks = {(",", "."): "comma", (".", ""): "comma", (",", ""): "point"}
            trained = next((marks[change] for change in column.replacements if change in marks), None)
            decimal = DecimalMark(self.options.decimal, self._tallies, self.raw.separator, trained)
            reading = read_numbers(tally, present, decimal)
        if reading.doubt:
            raise reading.doubt
        present &= ~np.isin(reading.values, replace(column, missing=tuple(given)).sentinels)
        values: list[Value] = [None] * len(present)
        junk = np.zeros(len(present), bool)
        for index, number in zip(
            np.flatnonzero(present).tolist(), reading.values[present].tolist(), strict=True
        ):
            if number == number:
                values[index] = (
                    number if column.kind is Kind.NUMBER else date.fromordinal(int(number)).isoformat()
                )
                continue
            try:
                values[index] = column.read(tally.texts[index])
            except InputError:
                junk[index] = True
        refuse_words(tally, junk, column.kind)
        return values


def _reads_as(column: Column, text: str, value: Value) -> bool:
    try:
        return column.read(text) == value
    except InputError:
        return False


def _folded(column: Column, text: str) -> Value:
    """The category after the tidying that a training file gets."""
    text = tidy(text)
    whole = WHOLE.fullmatch(text)
    if whole and text not in column.categories and all(map(WHOLE.fullmatch, column.categories)):
        text = whole[1]
    return column.read(text)
