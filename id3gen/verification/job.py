"""What every runner is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from id3gen.engines.databases import Database
from id3gen.model.bare import BareModel
from id3gen.model.outputs import output_columns
from id3gen.options import CodeOptions
from id3gen.targets import Request, generate
from id3gen.verification.rows import Rows

Answer = Sequence[object] | str
"""A value for each output column, with None for each where the code abstains; or what went wrong."""


class Outcomes(NamedTuple):
    given: Rows
    """As the code got them. The model is asked about these very rows."""
    answers: Sequence[Answer]


class NotRun(Exception):
    """The engine is not there."""


class Broken(Exception):
    """The engine would not run the code."""


@dataclass(frozen=True)
class Job:
    model: BareModel
    options: CodeOptions
    probes: Rows
    data: Rows
    """The user's rows, whose cells the code gets as they stand."""
    code_file: Path | None = None
    """Code to check in place of what would be generated now."""
    database: Database | None = None
    own_table: bool = False
    """Run on the database's table that the options name, and not on the rows."""

    @property
    def rows(self) -> Rows:
        return self.probes + self.data

    @property
    def output_width(self) -> int:
        """How many values an answer has."""
        return len(output_columns(self.model.schema, self.options.outputs))

    def code(self, lang: str) -> str:
        if self.code_file:
            return self.code_file.read_bytes().decode(errors="replace")
        return generate(lang, Request(self.model, self.options))[""]
