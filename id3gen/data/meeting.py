"""Which of many values meet a condition. `Condition.__contains__` defines that for one."""

from collections.abc import Sequence

import numpy as np

from id3gen.arrays import Array
from id3gen.model.conditions import Among, Condition
from id3gen.model.values import as_number


def meeting(condition: Condition, numbers: Array, categories: Sequence[str]) -> Array:
    """`numbers` are numbers, day numbers, or places in `categories`. NaN is missing."""
    numbers = numbers.astype(float, copy=False)
    if isinstance(condition, Among):
        meets = np.isin(numbers, [place for place, each in enumerate(categories) if each in condition])
    else:
        meets = np.full(len(numbers), condition.present)
        if condition.above is not None:
            meets &= numbers > as_number(condition.above)
        if condition.at_most is not None:
            meets &= numbers <= as_number(condition.at_most)
    return np.where(np.isnan(numbers), condition.missing, meets)
