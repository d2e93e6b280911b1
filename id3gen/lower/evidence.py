"""The comment beside an answer, which counts the training rows that bear on what is returned."""

from collections.abc import Sequence

from id3gen.errors import counted
from id3gen.model.bare import BareModel
from id3gen.model.values import Label, label_text


def rows_of_class(model: BareModel, leaf: int, label: Label) -> int | None:
    """Real rows, where the leaf's evidence tells them."""
    node = model.nodes[leaf]
    evidence = node.evidence
    if evidence is None or evidence.correct is None:
        return None
    if label == node.label:
        return evidence.correct
    if len(model.schema.labels) == 2 or evidence.correct == evidence.rows:
        return evidence.rows - evidence.correct
    weights = evidence.weights
    if weights is None or "weight" in model.provenance.options or sum(weights.values()) != evidence.rows:
        return None
    return int(weights.get(label_text(label), 0))


class Comments:
    """For one program. With `only_class`, its `probabilities` is that one class's."""

    def __init__(self, model: BareModel, outputs: Sequence[str], only_class: Label | None = None) -> None:
        self._model = model
        self._classes: Sequence[Label] = ()
        """Those whose rows are counted. With none, each leaf counts the rows of its own label."""
        self._ending = ""
        self._lacks_a_count = False
        if only_class is not None:
            self._classes, self._meaning = [only_class], "were in that column's class"
        elif "probabilities" in outputs:
            self._classes, self._meaning = model.schema.labels, "were in each class"
        elif "risk" in outputs and model.schema.positive is not None:
            self._classes, self._meaning = [model.schema.positive], "were positive"
            self._ending = " positive"
        elif "label" in outputs:
            self._meaning = "had that label"
        else:
            # Leaves with different labels may share this answer.
            self._meaning = "had their rule's label"

    @property
    def meaning(self) -> str:
        """For the classes' comments so far. It completes "how many of the training rows that end there"."""
        return f"{self._meaning}, if that is known" if self._lacks_a_count else self._meaning

    def beside(self, leaves: Sequence[int]) -> str:
        evidence = self._model.evidence_of(leaves)
        if evidence is None:
            return ""
        if not self._classes:
            return str(evidence)
        all_rows = counted(evidence.rows, "row")
        counts = []
        for label in self._classes:
            by_leaf = [rows_of_class(self._model, leaf, label) for leaf in leaves]
            if None in by_leaf:
                self._lacks_a_count = True
                return all_rows
            counts.append(f"{sum(filter(None, by_leaf)):,}")
        return f"{' + '.join(counts)} of {all_rows}{self._ending}"
