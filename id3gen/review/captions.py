"""The lines under a box's title, which give its counts and its risk."""

from collections.abc import Sequence

from id3gen.errors import counted
from id3gen.lower.evidence import rows_of_class
from id3gen.model.bare import BareModel
from id3gen.model.probabilities import known_risk
from id3gen.model.seals import edited_leaves
from id3gen.model.sentences import spoken
from id3gen.text import approximate, percent

_MOST_CLASSES_COUNTED = 3


class Captions:
    """What is not known gets no line."""

    def __init__(self, model: BareModel) -> None:
        self._model, self._is_edited = model, bool(edited_leaves(model))

    def rows(self, nodes: Sequence[int]) -> list[str]:
        evidence = self._model.evidence_of(nodes)
        return [counted(evidence.rows, "row")] if evidence else []

    def of_split(self, node: int) -> list[str]:
        return [*self.rows([node]), *self._targets(node), *self._risk(node)]

    def of_leaf(self, leaf: int) -> list[str]:
        lines = []
        if override := self._model.override_at.get(leaf):
            lines.append(override.name)
        if evidence := self._model.nodes[leaf].evidence:
            lines.append(str(evidence))
        return lines + self._risk(leaf)

    def _targets(self, node: int) -> list[str]:
        """The mean of its rows, or how many are in each class."""
        model, evidence = self._model, self._model.nodes[node].evidence
        if evidence and evidence.moments:
            return [f"mean {approximate(evidence.moments.mean)}"]
        by_class = [(rows_of_class(model, node, label), label) for label in model.schema.labels]
        commonest = sorted(((rows, label) for rows, label in by_class if rows), key=lambda each: -each[0])
        texts = [f"{spoken(label)}: {rows:,}" for rows, label in commonest]
        if len(texts) > _MOST_CLASSES_COUNTED:
            named = _MOST_CLASSES_COUNTED - 1
            texts[named:] = [f"others: {sum(rows for rows, _ in commonest[named:]):,}"]
        return texts

    def _risk(self, place: int) -> list[str]:
        schema, node = self._model.schema, self._model.nodes[place]
        if schema.predicts_numbers or (self._is_edited and node.evidence is None):
            return []
        risk = known_risk(schema, node.classification)
        return [] if risk is None else [f"risk {percent(risk)}"]
