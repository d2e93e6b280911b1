"""A scikit-learn regressor."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_array

from id3gen.api.keywords import Texts
from id3gen.api.learner import open_learner
from id3gen.api.training import learn
from id3gen.arrays import Array
from id3gen.estimator.base import Inputs, TreeEstimator, add_weights
from id3gen.options import ColumnOptions, options_from


class ID3Regressor(RegressorMixin, TreeEstimator):  # type: ignore[misc]
    """As ID3Classifier, for a target that is a number. A duration is predicted in seconds."""

    def __init__(
        self,
        *,
        algorithm: Literal["compact", "id3", "ranked"] = "compact",
        max_depth: int | None = None,
        max_rules: int | None = None,
        min_rows: int = 1,
        increasing: Texts = None,
        decreasing: Texts = None,
        exact: bool = False,
        categorical: Texts = None,
        numeric: Texts = None,
        ignore: Texts = None,
        missing: str | float | Sequence[str | float] | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.max_depth = max_depth
        self.max_rules = max_rules
        self.min_rows = min_rows
        self.increasing = increasing
        self.decreasing = decreasing
        self.exact = exact
        self.categorical = categorical
        self.numeric = numeric
        self.ignore = ignore
        self.missing = missing

    def fit(self, X: Inputs, y: ArrayLike | None, sample_weight: ArrayLike | None = None) -> Self:
        table, target, truths = self._table_and_truths(X, y, sample_weight, "target")
        if truths.dtype.kind == "M":
            raise ValueError("y holds dates. Give it as a number, such as the days since some start.")
        if truths.dtype.kind == "m":
            truths = truths / np.timedelta64(1, "s")
        table[target] = check_array(truths, dtype=float, ensure_2d=False, input_name="y")
        options = self.get_params() | {"target": target, "folds": 0}
        options["numeric"] = [*options_from(ColumnOptions, options).numeric, target]
        # As one class, so that equal weights change nothing.
        weighting = add_weights(table, sample_weight, classes=np.zeros(len(truths), int))
        with open_learner(table, options | weighting, keep_numbers=True) as learner:
            model, _ = learn(learner, options)
        self._keep(model, learner.schema)
        self._number_of_node = np.array([node.number for node in model.tree.nodes])
        return self

    def predict(self, X: Inputs) -> Array:
        leaves = self.apply(X)
        return self._number_of_node.take(leaves)
