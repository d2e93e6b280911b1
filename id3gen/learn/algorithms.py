"""The algorithms, as records of what they do differently."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from id3gen.data.scaling import View
from id3gen.learn.budget import fit_within
from id3gen.learn.candidates import INFORMATION_GAIN, NET_GAIN, Criterion
from id3gen.learn.compact import build_compact
from id3gen.learn.graph import TrainingNode, count_leaves
from id3gen.learn.grow import Grower
from id3gen.learn.prune import Pruner
from id3gen.learn.ranked import grow_table
from id3gen.learn.specification import build_specification
from id3gen.options import LearnOptions


@dataclass(frozen=True)
class Algorithm:
    build: Callable[[Grower, TrainingNode, int | None], Pruner]
    """Grows the root and chooses its cuts, within a limit on rules. Returns what it chose them with."""
    criterion: Criterion
    prunes: bool
    merges_values: bool
    """Whether many numbers, or rare categories, may share a bin."""
    reads_codes: bool
    """Whether a column of a few whole numbers is read as categories."""
    target_view: View = View.NUMBERS
    can_retrain: bool = True
    is_specification: bool = False
    """Whether the rows are the truth itself, and no sample of it."""


def _keep_within(grower: Grower, root: TrainingNode, max_rules: int | None) -> Pruner:
    pruner = Pruner(grower.objective, grower.columns)
    pruner.keep_all(root)
    if max_rules and count_leaves(root) > max_rules:
        fit_within(root, max_rules)
    return pruner


def _build_id3(grower: Grower, root: TrainingNode, max_rules: int | None) -> Pruner:
    grower.grow([root])
    return _keep_within(grower, root, max_rules)


def _build_ranked(grower: Grower, root: TrainingNode, max_rules: int | None) -> Pruner:
    grow_table(grower, root)
    return _keep_within(grower, root, max_rules)


COMPACT = Algorithm(
    build_compact, NET_GAIN, prunes=True, merges_values=True, reads_codes=False, target_view=View.CAPPED
)
SPECIFICATION = replace(
    COMPACT, build=build_specification, merges_values=False, target_view=View.RANKS, is_specification=True
)
_ID3 = Algorithm(_build_id3, INFORMATION_GAIN, prunes=False, merges_values=False, reads_codes=True)
_BY_NAME = {"compact": COMPACT, "id3": _ID3, "ranked": replace(_ID3, build=_build_ranked, can_retrain=False)}


def algorithm_for(options: LearnOptions) -> Algorithm:
    return SPECIFICATION if options.exact else _BY_NAME[options.algorithm]
