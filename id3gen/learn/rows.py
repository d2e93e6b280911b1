"""Training rows in memory, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

from id3gen.arrays import Array


@dataclass(frozen=True)
class CodedRows:
    values: Sequence[Array]
    codes: Sequence[Array]
    """For each feature, the codes from 1 on stand for its categories or its sorted `values`."""
    labels: Array
    """Classes, or codes that are in the order of the `targets`."""
    targets: Array | None = None
    seen_targets: Array | None = None
    """The numbers to predict, and what the learner sees of them."""
    counts: Array | None = None
    """How many rows each stands for."""
    weights: Array | None = None
    """The weight of each one of those."""
    groups: Array | None = None
    """Each row's group, numbered from 1 in the order of their texts. 0 is none."""
    times: Array | None = None
    """NaN where the time is missing."""
    overrides: Array | None = None
    """The number, from 1, of the override that takes each row. 0 is none."""
