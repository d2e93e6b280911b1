"""A split's branches as conditions."""

from id3gen.model.bare import BareModel
from id3gen.model.conditions import Among, Condition, Range, is_empty
from id3gen.model.tree import ABOVE, AT_MOST, Split


def branches(model: BareModel, index: int) -> list[tuple[Condition, int | None]]:
    """Conditions that share all inputs out among a node's children; None is abstaining."""
    tree, split = model.tree, model.tree.nodes[index].split
    assert split
    condition_of = _range if model.schema.column[split.column].kind.ordered else _among
    result: list[tuple[Condition, int | None]] = []
    for branch, child in enumerate(tree.children[index]):
        takes_unseen = branch == split.fallback and not tree.abstains
        result.append(
            (condition_of(split, split.groups[branch], takes_unseen, branch == split.missing), child)
        )
    if tree.abstains:
        unseen = condition_of(split, (), takes_unseen=True, missing=False)
        if not is_empty(unseen):
            result.append((unseen, None))
    return result


def _among(split: Split, group: tuple[str, ...], takes_unseen: bool, missing: bool) -> Condition:
    values = frozenset(split.branch_of).difference(group) if takes_unseen else frozenset(group)
    return Among(split.column, values, takes_unseen, missing)


def _range(split: Split, group: tuple[str, ...], takes_unseen: bool, missing: bool) -> Condition:
    def takes(side: str) -> bool:
        return side in group or (takes_unseen and side not in split.branch_of)

    if split.threshold is None or takes(AT_MOST) == takes(ABOVE):
        return Range(split.column, present=takes(AT_MOST), missing=missing)
    if takes(AT_MOST):
        return Range(split.column, at_most=split.threshold, missing=missing)
    return Range(split.column, above=split.threshold, missing=missing)
