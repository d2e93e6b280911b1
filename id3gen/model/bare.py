"""A model, as far as it needs no data: `id3gen.Model` adds saving, scoring tables and drawing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from id3gen.model.conditions import Region
from id3gen.model.overrides import Override
from id3gen.model.provenance import Provenance
from id3gen.model.regions import holds
from id3gen.model.schema import Schema
from id3gen.model.tree import Evidence, Node, Tree, together
from id3gen.model.values import Prediction, Value


@dataclass(frozen=True)
class BareModel:
    """A *leaf* is the place in `nodes` of whatever answers: a leaf of the tree, or an override."""

    schema: Schema
    tree: Tree
    provenance: Provenance = field(default_factory=Provenance)
    overrides: tuple[Override, ...] = ()

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """Those of the tree, and then one for each override."""
        return self.tree.nodes + tuple(override.node for override in self.overrides)

    @cached_property
    def override_at(self) -> dict[int, Override]:
        return dict(enumerate(self.overrides, len(self.tree.nodes)))

    @cached_property
    def leaves(self) -> list[int]:
        """The overrides come first."""
        return [*self.override_at, *self.tree.leaves]

    @property
    def rows(self) -> int | None:
        """All training rows, if they are known."""
        evidence = self.evidence_of([0, *self.override_at])
        return evidence.rows if evidence else None

    def regions_before(self, leaf: int | None) -> list[Region]:
        """Those of the overrides that are tried before it."""
        earlier = takewhile(lambda place: place != leaf, self.override_at)
        return [self.override_at[place].region for place in earlier]

    def leaf_of_values(self, values: Mapping[str, Value]) -> int | None:
        """None where the model abstains."""
        for leaf, override in self.override_at.items():
            if holds(override.region, values):
                return leaf
        return self.tree.leaf(values)

    def leaf(self, row: Mapping[str, object]) -> int | None:
        return self.leaf_of_values(self.schema.read(row))

    def label(self, leaf: int | None) -> Prediction | None:
        return None if leaf is None else self.nodes[leaf].label

    def predict(self, row: Mapping[str, object]) -> Prediction | None:
        """The label or number for one row of typed values or raw text. None where the model abstains."""
        return self.label(self.leaf(row))

    def evidence_of(self, leaves: Iterable[int]) -> Evidence | None:
        """The rows of several leaves together, if they are all known."""
        parts = []
        for leaf in leaves:
            evidence = self.nodes[leaf].evidence
            if evidence is None:
                return None
            parts.append(evidence)
        return together(parts)
