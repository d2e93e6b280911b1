"""A model, as far as it needs no data: `id3gen.Model` adds saving, scoring tables and drawing."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from id3gen.model.provenance import Provenance
from id3gen.model.schema import Schema
from id3gen.model.tree import Tree
from id3gen.model.values import Prediction


@dataclass(frozen=True)
class BareModel:
    schema: Schema
    tree: Tree
    provenance: Provenance = field(default_factory=Provenance)

    def leaf(self, row: Mapping[str, object]) -> int | None:
        return self.tree.leaf(self.schema.read(row))

    def predict(self, row: Mapping[str, object]) -> Prediction | None:
        """The label or number for one row of typed values or raw text. None where the model abstains."""
        return self.tree.label(self.leaf(row))
