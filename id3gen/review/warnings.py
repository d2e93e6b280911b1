"""Signs that a freshly learned tree may mislead."""

from id3gen.errors import listed, quoted
from id3gen.interface import option
from id3gen.model.bare import BareModel
from id3gen.model.values import label_text

_GIVEAWAY_SHARE = 0.99
_FEWEST_ROWS = 10


def _giveaways(model: BareModel, entropy: float) -> list[str]:
    """Columns that alone tell the label, if the tree uses one."""
    schema, tree = model.schema, model.tree
    evidence = tree.evidence_of(tree.leaves)
    if evidence is None or evidence.rows < _FEWEST_ROWS:
        return []
    names = [name for name, gain in model.provenance.gains.items() if gain >= _GIVEAWAY_SHARE * entropy > 0]
    # One threshold cannot tell three classes apart, so a number shows itself only in the tree.
    is_short = len(tree.leaves) <= 2 * len(schema.labels)
    is_right = evidence.correct >= _GIVEAWAY_SHARE * evidence.rows
    if len(schema.columns) == 1 and is_short and is_right:
        names = list(dict.fromkeys([schema.columns[0].name, *names]))
    # A high gain alone is no sign: any column with very many values has one.
    return names if schema.column.keys() & names else []


def warnings(model: BareModel, entropy: float, balanced: bool) -> list[str]:
    labels, tree, held_out = model.schema.labels, model.tree, model.provenance.held_out
    if len(labels) == 1:
        return [f"Every row has the label {quoted(label_text(labels[0]))}, so there is nothing to learn."]
    notes = []
    if giveaways := _giveaways(model, entropy):
        notes.append(
            f"Column {listed(giveaways)} alone gives the label away. "
            f"If that is not known at prediction time, name it in {option('ignore')}."
        )
    advice = "" if balanced else f" If rare classes matter, try {option('balance', True)}."
    loses_to_guessing = held_out is not None and held_out.accuracy <= held_out.baseline and not balanced
    if len(tree.leaves) == 1 or loses_to_guessing:
        notes.append(f"The tree is no better than guessing the commonest class.{advice}")
    predicted = set(map(tree.label, tree.leaves))
    if never := [label_text(label) for label in labels if label not in predicted]:
        notes.append(f"The tree never predicts {listed(never)}.{advice}")
    return notes
