"""What every runner is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from id3gen.engines.databases import Database
from id3gen.model.bare import BareModel
from id3gen.model.outputs import output_columns
from id3gen.options import CodeOptions
from id3gen.targets import Request, generate
from id3gen.verification.spellings import as_text, typed_cell

Row = dict[str, object]
"""A cell for each of the table's columns that the model reads: text, or a typed value."""


class Outcome(NamedTuple):
    given: Mapping[str, object]
    """The row as the code got it. The model is asked about this very row."""
    outputs: Sequence[object] | str
    """A value for each output column, with None for each where the code abstains; or what went wrong."""


class NotRun(Exception):
    """The engine is not there."""


class Broken(Exception):
    """The engine would not run the code."""


@dataclass(frozen=True)
class Job:
    model: BareModel
    options: CodeOptions
    probes: Sequence[Row]
    code_file: Path | None = None
    """Code to check in place of what would be generated now."""
    database: Database | None = None
    own_table: bool = False
    """Run on the database's table that the options name, and not on the rows."""
    data: Sequence[Row] = ()
    """The user's rows, whose cells the code gets as they stand."""

    @property
    def rows(self) -> list[Row]:
        return [*self.probes, *self.data]

    @property
    def output_width(self) -> int:
        """How many values an answer has."""
        return len(output_columns(self.model.schema, self.options.outputs))

    def code(self, lang: str) -> str:
        if self.code_file:
            return self.code_file.read_bytes().decode(errors="replace")
        return generate(lang, Request(self.model, self.options))[""]

    def as_text(self, row: Row) -> Row:
        return {name: as_text(column, row[name]) for name, column in self.model.schema.cells.items()}

    def as_typed(self, row: Row) -> Row:
        """Raises InputError for junk."""
        return {name: typed_cell(column, row[name]) for name, column in self.model.schema.cells.items()}
