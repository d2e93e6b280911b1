"""Retraining that keeps an earlier tree wherever the new rows do not clearly favour a change."""

from bisect import bisect
from collections.abc import Mapping
from itertools import accumulate

from id3gen.learn import tuning
from id3gen.learn.budget import fit_within
from id3gen.learn.graph import Cut, TrainingNode, count_leaves, grown_nodes, stats_of
from id3gen.learn.grow import Grower
from id3gen.learn.prune import Pruner
from id3gen.learn.replay import replay
from id3gen.model.bare import BareModel


def _is_allowed(node: TrainingNode, cut: Cut, grower: Grower) -> bool:
    """Whether every branch has enough rows, no row abstains, and the depth is allowed."""
    assert cut.kept
    answering, abstaining = cut.children[: len(cut.kept.groups)], cut.children[len(cut.kept.groups) :]
    if grower.max_depth is not None and node.depth >= grower.max_depth:
        return False
    return all(grower.objective.has_rows_for(stats_of(answering))) and not any(
        child.has_rows for child in abstaining
    )


def _grow_rivals(nodes: list[TrainingNode], grower: Grower) -> dict[TrainingNode, TrainingNode]:
    rivals = {node: node.twin(grower.counter.features[0]) for node in nodes}
    grower.nodes = 0
    grower.grow(list(rivals.values()))
    return rivals


def _add_rivals(rivals: Mapping[TrainingNode, TrainingNode], margins: Mapping[TrainingNode, float]) -> None:
    for node, rival in rivals.items():
        for cut in rival.cuts:
            cut.surcharge = margins[node]
            node.cuts.append(cut)


def _work_to_regrow(nodes: list[TrainingNode], grower: Grower) -> dict[TrainingNode, float]:
    """For the nodes of a tree, parents first: the rows that growing each one's subtree would count."""
    work = dict(zip(nodes, grower.objective.rows(stats_of(nodes)).tolist(), strict=True))
    for node in reversed(nodes):
        work[node] += sum(work.get(child, 0) for cut in node.cuts for child in cut.children)
    return work


def _cheapest_within(
    allowance: float, nodes: list[TrainingNode], work: Mapping[TrainingNode, float]
) -> list[TrainingNode]:
    cheapest_first = sorted(nodes, key=work.__getitem__)
    affordable = bisect(list(accumulate(work[node] for node in cheapest_first)), allowance)
    return cheapest_first[:affordable]


def _margin(node: TrainingNode, place: int | None, old: BareModel, pruner: Pruner) -> float:
    """What a rival must save. An old subtree that pruning has already changed needs no defending."""
    is_intact = place is not None and bool(node.chosen) == bool(old.tree.nodes[place].split)
    return pruner.margin_for_change(node) if is_intact else 0.0


def retrain(
    old: BareModel, fresh: TrainingNode, grower: Grower, pruner: Pruner, abstains: bool, max_rules: int | None
) -> TrainingNode:
    """Each old subtree meets a rival grown from its rows alone; the root's is the `fresh` tree."""
    places = replay(old, grower.counter, abstains)
    root = next(iter(places))
    for node in places:
        if node.chosen and not _is_allowed(node, node.chosen, grower):
            node.cuts = []
    nodes = [node for node in grown_nodes(root) if node.has_rows]
    work = _work_to_regrow(nodes, grower)
    leaves, inner = [node for node in nodes[1:] if not node.cuts], [node for node in nodes[1:] if node.cuts]
    pruner.prune(root)
    margins = {node: _margin(node, places[node], old, pruner) for node in nodes}
    # The leaves' rivals come first, since what they mend may leave nothing for a larger one to win.
    _add_rivals({root: fresh} | _grow_rivals(leaves, grower), margins)
    pruner.prune(root)
    if not max_rules:
        # A rival costs at least its margin. Under a limit on rules, it could still win by being smaller.
        inner = [node for node in inner if node.cost > margins[node]]
    affordable = _cheapest_within(tuning.MOST_REGROWTHS * work[root], inner, work)
    _add_rivals(_grow_rivals(affordable, grower), margins)
    pruner.prune(root)
    if max_rules and count_leaves(root) > max_rules:
        fit_within(root, max_rules)
    return root
