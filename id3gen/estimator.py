"""A scikit-learn classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike

from id3gen.api.keywords import FrameLike, Texts
from id3gen.api.learner import open_learner
from id3gen.api.model import Model, open_for
from id3gen.api.stand_ins import labels_of, relabelled, stand_ins_for, with_real_names
from id3gen.api.training import learn
from id3gen.arrays import Array
from id3gen.errors import import_extra
from id3gen.interface import warn
from id3gen.learn.classes.shrinkage import CLASS_TIE
from id3gen.limits import MAX_COUNTED_ROWS
from id3gen.model.probabilities import class_probability
from id3gen.model.schema import unused_name
from id3gen.model.values import Label
from id3gen.options import ColumnOptions, LearnOptions, options_from
from id3gen.review.importance import gains_in_tree
from id3gen.review.warnings import direction_notes

import_extra("sklearn", "sklearn")
from sklearn.base import BaseEstimator, ClassifierMixin  # noqa: E402
from sklearn.utils import check_consistent_length, column_or_1d  # noqa: E402
from sklearn.utils.class_weight import compute_class_weight  # noqa: E402
from sklearn.utils.multiclass import check_classification_targets  # noqa: E402
from sklearn.utils.validation import check_array, check_is_fitted, validate_data  # noqa: E402

Inputs = ArrayLike | FrameLike


class ID3Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A decision tree for frames with text, numbers, dates and blanks. Parameters are as in `id3gen.train`.

    Once fitted, it can be given to `id3gen.compile`, and `model_` is its model. The columns of an array are
    x0, x1, ...
    """

    def __init__(
        self,
        *,
        algorithm: Literal["compact", "id3", "ranked"] = "compact",
        max_depth: int | None = None,
        max_rules: int | None = None,
        min_rows: int = 1,
        balance: bool = False,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
        positive: Label | None = None,
        cost: float = 1.0,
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
        self.balance = balance
        self.class_weight = class_weight
        self.positive = positive
        self.cost = cost
        self.increasing = increasing
        self.decreasing = decreasing
        self.exact = exact
        self.categorical = categorical
        self.numeric = numeric
        self.ignore = ignore
        self.missing = missing

    def __sklearn_tags__(self) -> object:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _columns(self, X: Any, *, reset: bool) -> dict[str, Any]:
        if hasattr(X, "columns"):
            by_position = getattr(X, "iloc", X)
            columns = [by_position[:, position] for position in range(X.shape[1])]
        else:
            # NumPy would make text of the numbers in a list of rows that also holds text.
            is_mixed = isinstance(X, list) and np.asarray(X).dtype.kind in "US"
            X = check_array(X, dtype=object if is_mixed else None, ensure_all_finite=False)
            columns = list(X.T)
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", [f"x{position}" for position in range(len(columns))])
        return dict(zip(names, columns, strict=True))

    def fit(self, X: Inputs, y: ArrayLike | None, sample_weight: ArrayLike | None = None) -> Self:
        if y is None:
            raise ValueError("ID3Classifier requires y to be passed, but the target y is None.")
        table = self._columns(X, reset=True)
        target = unused_name(str(getattr(y, "name", None) or "label"), list(table))
        truths = column_or_1d(y, warn=True)
        check_consistent_length(X, truths, sample_weight)
        check_classification_targets(check_array(truths, dtype=None, ensure_2d=False, input_name="y"))
        self.classes_, codes = np.unique(truths, return_inverse=True)
        stand_ins = stand_ins_for(self.classes_)
        table[target] = np.array(stand_ins, object)[codes]
        labels = labels_of(self.classes_)
        options = self._options(target, stand_ins)
        weighting = {}
        if sample_weight is not None:
            weights = column_or_1d(np.asarray(sample_weight, float))
            role, name = _role_of(weights, codes), unused_name("weight", list(table))
            weighting[role], table[name] = name, weights
        class_weights, label_of = self._class_weights(truths), dict(zip(stand_ins, labels, strict=True))
        with (
            with_real_names(label_of),
            open_learner(table, options | weighting, keep_numbers=True) as learner,
        ):
            # A class whose rows all weigh 0 may be unknown to the learner.
            known = [stand_ins.index(str(name)) for name in learner.schema.labels]
            model, learned = learn(learner, options, class_weights=class_weights[known])
        model = _with_cost_recorded(
            relabelled(model, label_of), dict(zip(labels, class_weights, strict=True))
        )
        directions = direction_notes(model, learner.schema.directions)
        for column in sorted(directions.keys() - model.schema.column.keys()):
            warn(directions[column])
        self.model_ = replace(model, notes=(*learner.schema.notes, *directions.values()))
        self._names_in_model = learner.schema.table_columns[: self.n_features_in_]
        factors = np.zeros(len(labels))
        factors[known] = learned.class_factors
        self._class_of_node, self._shares_of_node = _node_answers(self.model_, labels, factors)
        return self

    def _options(self, target: str, stand_ins: list[str]) -> dict[str, object]:
        options = self.get_params() | {"target": target, "folds": 0}
        options["categorical"] = [*options_from(ColumnOptions, options).categorical, target]
        if self.class_weight == "balanced":
            options["balance"] = True
        if self.positive is not None:
            is_named = self.classes_ == self.positive
            if not is_named.any():
                raise ValueError(
                    f"positive={self.positive!r} is not one of the classes {self.classes_.tolist()}."
                )
            options["positive"] = stand_ins[is_named.argmax()]
        return dict(options)

    def _class_weights(self, truths: Array) -> Array:
        given = None if self.class_weight == "balanced" else self.class_weight
        weights: Array = compute_class_weight(given, classes=self.classes_, y=truths)
        if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
            raise ValueError("Class weights must be numbers, 0 or more, and not all zero.")
        return weights

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the information that the tree's splits gain."""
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

    def predict(self, X: Inputs) -> Array:
        leaves = self.apply(X)
        labels: Array = self.classes_.take(self._class_of_node).take(leaves)
        return labels

    def predict_proba(self, X: Inputs) -> Array:
        """Class weights scale these, as in scikit-learn, so that the largest is the class predicted."""
        leaves = self.apply(X)
        return self._shares_of_node.take(leaves, axis=0)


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


def _with_cost_recorded(model: Model, class_weights: Mapping[Label, float]) -> Model:
    """Weights of two classes are a cost, which evaluating and retraining can then follow."""
    if model.positive is None or len(class_weights) != 2 or not all(class_weights.values()):
        return model
    (other,) = class_weights.keys() - {model.positive}
    ratio = float(class_weights[model.positive] / class_weights[other])
    if ratio == 1:
        return model
    options = model.provenance.options
    cost = ratio * options_from(LearnOptions, options).cost
    return replace(model, provenance=structs.replace(model.provenance, options=options | {"cost": cost}))


def _node_answers(model: Model, labels: list[Label], factors: Array) -> tuple[Array, Array]:
    """Each node's class, and its probabilities as the labels weigh them."""
    values = [node.value for node in model.tree.nodes]
    classes = np.array([labels.index(value.label) for value in values])
    scores = factors * [
        [class_probability(model.schema, value, label) for label in labels] for value in values
    ]
    # After a tie or rounding, the largest score must still be that of the class that is predicted.
    scores[np.arange(len(classes)), classes] = np.maximum(
        scores.max(axis=1) * (1 + CLASS_TIE), np.finfo(float).tiny
    )
    return classes, scores / scores.sum(axis=1, keepdims=True)
