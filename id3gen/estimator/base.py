"""What the classifier and the regressor share."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from id3gen.api.keywords import FrameLike
from id3gen.api.model import Model, open_for
from id3gen.arrays import Array
from id3gen.data.prepare import TrainingSchema
from id3gen.interface import warn
from id3gen.limits import MAX_COUNTED_ROWS
from id3gen.model.schema import unused_name
from id3gen.review.importance import gains_in_tree
from id3gen.review.warnings import direction_notes

Inputs = ArrayLike | FrameLike
Table = dict[str, Any]


class TreeEstimator(BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> object:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _columns(self, X: Any, *, reset: bool) -> Table:
        if hasattr(X, "iloc") and hasattr(X, "columns"):
            columns = [column for _, column in X.items()]
        elif hasattr(X, "columns"):
            columns = [X[:, position] for position in range(X.shape[1])]
        else:
            # NumPy would make text of the numbers in a list of rows that also holds text.
            is_mixed = isinstance(X, list) and np.asarray(X).dtype.kind in "US"
            X = check_array(X, dtype=object if is_mixed else None, ensure_all_finite=False)
            columns = list(X.T)
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", [f"x{position}" for position in range(len(columns))])
        return dict(zip(names, columns, strict=True))

    def _table_and_truths(
        self, X: Inputs, y: ArrayLike | None, sample_weight: ArrayLike | None, usual_name: str
    ) -> tuple[Table, str, Array]:
        """The inputs, a free name for the target, and its values."""
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        table = self._columns(X, reset=True)
        truths = column_or_1d(y, warn=True)
        check_consistent_length(X, truths, sample_weight)
        return table, unused_name(str(getattr(y, "name", None) or usual_name), list(table)), truths

    def _keep(self, model: Model, schema: TrainingSchema) -> None:
        directions = direction_notes(model, schema.directions)
        for column in sorted(directions.keys() - model.schema.column.keys()):
            warn(directions[column])
        self.model_ = replace(model, notes=(*schema.notes, *directions.values()))
        self._names_in_model = schema.table_columns[: self.n_features_in_]

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of what the tree's splits gain."""
        check_is_fitted(self)
        gains = gains_in_tree(self.model_)
        result = np.array([gains.get(name, 0.0) for name in self._names_in_model])
        return result / result.sum() if result.any() else result

    def get_n_leaves(self) -> int:
        check_is_fitted(self)
        return len(self.model_.tree.leaves)

    def get_depth(self) -> int:
        """The most tests on a path."""
        check_is_fitted(self)
        depths = [0] * len(self.model_.tree.nodes)
        for parent, children in enumerate(self.model_.tree.children):
            for child in children:
                depths[child] = depths[parent] + 1
        return max(depths)

    def apply(self, X: Inputs) -> Array:
        """Each row's leaf, as its place in `model_.tree.nodes`."""
        check_is_fitted(self)
        table = open_for([self.model_], self._columns(X, reset=False), {})
        return table.leaves(self.model_.router)


def add_weights(table: Table, sample_weight: ArrayLike | None, classes: Array) -> dict[str, str]:
    """Puts any weights in the table, and returns the option that names them. `classes` are codes."""
    if sample_weight is None:
        return {}
    weights, name = column_or_1d(np.asarray(sample_weight, float)), unused_name("weight", list(table))
    table[name] = weights
    return {_role_of(weights, classes): name}


def _role_of(weights: Array, codes: Array) -> str:
    """In scikit-learn, a whole weight is that many rows. Others, such as those of boosting, are relative.

    So are weights that depend only on the class. As counts, they would make every row many times surer.
    """
    if not weights.any():
        raise ValueError("Sample weights must not all be zero.")
    weight_of_class = np.empty(codes.max() + 1)
    weight_of_class[codes] = weights
    if (weights == weight_of_class[codes]).all():
        return "weight"
    are_counts = (weights == np.floor(weights)).all() and weights.sum() <= MAX_COUNTED_ROWS
    return "count" if are_counts else "weight"
