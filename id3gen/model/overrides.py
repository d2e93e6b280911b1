"""Named rules that people write. They are tried in order, before the tree."""

from datetime import date
from functools import cached_property

import msgspec
from msgspec import field

from id3gen.model.conditions import Among, Condition, Range, Region
from id3gen.model.stored import Finite, Stored
from id3gen.model.tree import Classification, Evidence, Node


class Clause(Stored, frozen=True):
    """A condition in the model file. Its keys are those of `Condition.fields`."""

    column: str
    among: tuple[str, ...] | None = field(default=None, name="in")
    not_in: tuple[str, ...] | None = None
    above: Finite | date | None = None
    at_most: Finite | date | None = None
    present: bool = True
    missing: bool = False

    @property
    def condition(self) -> Condition:
        if self.among is not None:
            return Among(self.column, frozenset(self.among), missing=self.missing)
        if self.not_in is not None:
            return Among(self.column, frozenset(self.not_in), negated=True, missing=self.missing)
        return Range(self.column, self.above, self.at_most, self.present, self.missing)


def clauses_of(region: Region) -> tuple[Clause, ...]:
    return tuple(msgspec.convert(condition.fields(), Clause) for condition in region.values())


class Override(Stored, frozen=True):
    name: str
    when: tuple[Clause, ...]
    """At most one for each column. A row must meet them all."""
    value: Classification | Finite
    evidence: Evidence | None = None
    """Of the rows that it answers, which are those that no earlier override has taken."""

    @cached_property
    def region(self) -> Region:
        return {clause.column: clause.condition for clause in self.when}

    @property
    def node(self) -> Node:
        return Node(value=self.value, evidence=self.evidence)
