"""A scikit-learn classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array

from id3gen.api.keywords import Texts
from id3gen.api.learner import open_learner
from id3gen.api.model import Model
from id3gen.api.stand_ins import labels_of, relabelled, stand_ins_for, with_real_names
from id3gen.api.training import learn
from id3gen.arrays import Array
from id3gen.estimator.base import Inputs, TreeEstimator, add_weights
from id3gen.learn.classes.shrinkage import CLASS_TIE
from id3gen.model.probabilities import class_probability
from id3gen.model.values import Label
from id3gen.options import ColumnOptions, LearnOptions, options_from


class ID3Classifier(ClassifierMixin, TreeEstimator):  # type: ignore[misc]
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

    def fit(self, X: Inputs, y: ArrayLike | None, sample_weight: ArrayLike | None = None) -> Self:
        table, target, truths = self._table_and_truths(X, y, sample_weight, "label")
        check_classification_targets(check_array(truths, dtype=None, ensure_2d=False, input_name="y"))
        self.classes_, codes = np.unique(truths, return_inverse=True)
        stand_ins = stand_ins_for(self.classes_)
        table[target] = np.array(stand_ins, object)[codes]
        labels = labels_of(self.classes_)
        options = self._options(target, stand_ins)
        weighting = add_weights(table, sample_weight, codes)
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
        self._keep(model, learner.schema)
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

    def predict(self, X: Inputs) -> Array:
        leaves = self.apply(X)
        labels: Array = self.classes_.take(self._class_of_node).take(leaves)
        return labels

    def predict_proba(self, X: Inputs) -> Array:
        """Class weights scale these, as in scikit-learn, so that the largest is the class predicted."""
        leaves = self.apply(X)
        return self._shares_of_node.take(leaves, axis=0)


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
    values = [node.classification for node in model.tree.nodes]
    classes = np.array([labels.index(value.label) for value in values])
    scores = factors * [
        [class_probability(model.schema, value, label) for label in labels] for value in values
    ]
    # After a tie or rounding, the largest score must still be that of the class that is predicted.
    scores[np.arange(len(classes)), classes] = np.maximum(
        scores.max(axis=1) * (1 + CLASS_TIE), np.finfo(float).tiny
    )
    return classes, scores / scores.sum(axis=1, keepdims=True)
