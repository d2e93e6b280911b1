"""Signs that a freshly learned tree may mislead."""

from id3gen.errors import listed, quoted
from id3gen.interface import option
from id3gen.model.tree import Tree

_GIVEAWAY = 0.99
_FEWEST_ROWS = 10


def warnings(tree: Tree, entropy: float, balanced: bool) -> list[str]:
    notes = []
    leaves = [tree.nodes[index] for index in tree.leaves]
    if len(tree.labels) == 1:
        return [f"Every row has the label {quoted(tree.labels[0])}, so there is nothing to learn."]
    # A high gain alone is no sign: any column with very many values has one.
    telling = [name for name, gain in tree.gains if gain >= _GIVEAWAY * entropy > 0]
    if len(tree.columns) == 1 and sum(leaf.correct for leaf in leaves) >= _GIVEAWAY * tree.nodes[0].rows:
        telling = (
            list(dict.fromkeys([tree.columns[0].name, *telling]))
            if len(leaves) <= 2 * len(tree.labels)
            else telling
        )
    if set(telling) & set(tree.column) and tree.nodes[0].rows >= _FEWEST_ROWS:
        notes.append(
            f"Column {listed(telling)} alone gives the label away. "
            f"If that is not known at prediction time, name it in {option('ignore')}."
        )
    advice = "" if balanced else f" If rare classes matter, try {option('balance', True)}."
    if len(leaves) == 1 or (
        tree.held_out and tree.held_out.accuracy <= tree.held_out.baseline and not balanced
    ):
        notes.append(f"The tree is no better than guessing the commonest class.{advice}")
    if never := sorted(set(tree.labels) - {leaf.label for leaf in leaves}):
        notes.append(f"The tree never predicts {listed(never)}.{advice}")
    return notes
