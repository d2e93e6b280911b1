"""What every runner is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from id3gen.engines.databases import Database
from id3gen.model.tree import Tree
from id3gen.options import CodeOptions
from id3gen.targets import generate
from id3gen.verification.probes import Row

Outcome = tuple[Row, tuple[Any, ...] | str]
"""A row as the code got it, and then the code's outputs or what went wrong."""


class NotRun(Exception):
    """The engine is not there."""


class Broken(Exception):
    """The engine would not run the code."""


@dataclass(frozen=True)
class Job:
    tree: Tree
    options: CodeOptions
    rows: Sequence[Row]
    code_file: Path | None = None
    """Code to check in place of what would be generated now."""
    database: Database | None = None
    own_table: bool = False
    """Run on the database's table that the options name, and not on the rows."""

    def code(self, lang: str) -> str:
        if self.code_file:
            return self.code_file.read_bytes().decode(errors="replace")
        return generate(self.tree, lang, self.options)[""]
