"""The algorithms, as records of what they do differently."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from id3gen.learn.budget import fit_within
from id3gen.learn.candidates import INFORMATION_GAIN, NET_GAIN, Criterion
from id3gen.learn.compact import grow_compact
from id3gen.learn.graph import TrainingNode, count_leaves
from id3gen.learn.grow import Grower
from id3gen.learn.prune import Pruner
from id3gen.learn.ranked import grow_table


@dataclass(frozen=True)
class Algorithm:
    build: Callable[[Grower, Pruner, TrainingNode, int | None], None]
    """Grows the root and chooses its cuts, within a limit on rules."""
    criterion: Criterion
    prunes: bool
    merges_values: bool
    """Whether many numbers, or rare categories, may share a bin."""
    reads_codes: bool
    """Whether a column of a few whole numbers is read as categories."""
    can_retrain: bool = True


def _keep_within(pruner: Pruner, root: TrainingNode, max_rules: int | None) -> None:
    pruner.keep_all(root)
    if max_rules and count_leaves(root) > max_rules:
        fit_within(root, max_rules)


def _build_id3(grower: Grower, pruner: Pruner, root: TrainingNode, max_rules: int | None) -> None:
    grower.grow([root])
    _keep_within(pruner, root, max_rules)


def _build_ranked(grower: Grower, pruner: Pruner, root: TrainingNode, max_rules: int | None) -> None:
    grow_table(grower, root)
    _keep_within(pruner, root, max_rules)


_ID3 = Algorithm(_build_id3, INFORMATION_GAIN, prunes=False, merges_values=False, reads_codes=True)
ALGORITHMS = {
    "compact": Algorithm(grow_compact, NET_GAIN, prunes=True, merges_values=True, reads_codes=False),
    "id3": _ID3,
    "ranked": replace(_ID3, build=_build_ranked, can_retrain=False),
}
