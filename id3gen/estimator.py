"""A scikit-learn classifier."""

from dataclasses import replace
from typing import Any, Self

import numpy as np

from id3gen import api
from id3gen.data.raw import Array
from id3gen.data.sources.frames import Features, cell_text
from id3gen.errors import import_extra
from id3gen.model.tree import unused_name
from id3gen.options import FileOptions

import_extra("sklearn", "sklearn")
from sklearn.base import BaseEstimator, ClassifierMixin  # noqa: E402
from sklearn.utils import check_consistent_length, column_or_1d  # noqa: E402
from sklearn.utils.multiclass import check_classification_targets  # noqa: E402
from sklearn.utils.validation import check_array, check_is_fitted, validate_data  # noqa: E402


class ID3Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A decision tree for frames with text, numbers, dates and blanks. Parameters are as in `id3gen.train`.

    After `fit`, `model_` is the model to give to `id3gen.compile`. The columns of an array are x0, x1, ...
    """

    def __init__(
        self,
        *,
        algorithm: str = "compact",
        max_depth: int | None = None,
        max_rules: int | None = None,
        min_rows: int = 1,
        balance: bool = False,
        categorical: Any = None,
        numeric: Any = None,
        ignore: Any = None,
        missing: Any = None,
    ) -> None:
        self.algorithm = algorithm
        self.max_depth = max_depth
        self.max_rules = max_rules
        self.min_rows = min_rows
        self.balance = balance
        self.categorical = categorical
        self.numeric = numeric
        self.ignore = ignore
        self.missing = missing

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _columns(self, X: Any, *, reset: bool) -> dict[str, Any]:
        if hasattr(X, "columns"):
            columns = [X.iloc[:, index] if hasattr(X, "iloc") else X[:, index] for index in range(X.shape[1])]
        else:
            mixed = isinstance(X, list) and np.asarray(X).dtype.kind in "US"
            X = check_array(X, dtype=object if mixed else None, ensure_all_finite=False)
            columns = list(X.T)
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", [f"x{index}" for index in range(len(columns))])
        return dict(zip(names, columns, strict=True))

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        if y is None:
            raise ValueError("ID3Classifier requires y to be passed, but the target y is None.")
        table = self._columns(X, reset=True)
        target = unused_name(str(getattr(y, "name", None) or "label"), list(table))
        y = column_or_1d(y, warn=True)
        check_consistent_length(X, y, sample_weight)
        check_classification_targets(check_array(y, dtype=None, ensure_2d=False, input_name="y"))
        self.classes_, codes = np.unique(y, return_inverse=True)
        options = self.get_params() | {"target": target, "folds": 0}
        options["categorical"] = [
            *([self.categorical] if isinstance(self.categorical, str) else self.categorical or ()),
            target,
        ]
        # Labels go in as numbers and get their text afterwards, so that none is tidied or taken for a marker.
        table[target] = np.array([f"class {code:04}" for code in range(len(self.classes_))])[codes]
        if sample_weight is not None:
            options["weight"] = unused_name("weight", list(table))
            table[options["weight"]] = column_or_1d(np.asarray(sample_weight, float))
            if not table[options["weight"]].any():
                raise ValueError("Sample weights must not all be zero.")
        model = api.train(Features(table), **options)
        texts = {f"class {code:04}": cell_text(each) or "(empty)" for code, each in enumerate(self.classes_)}
        nodes = tuple(replace(node, label=texts[node.label]) for node in model.nodes)
        self.model_ = replace(
            model,
            labels=tuple(sorted(map(texts.__getitem__, model.labels))),
            nodes=nodes,
            notes=tuple(note for note in model.notes if note.startswith("Left out")),
        )
        self._class_of_label = {text: code for code, text in enumerate(texts.values())}
        weights = np.ones(len(y)) if sample_weight is None else table[options["weight"]]
        if self.balance:
            weights = weights / np.maximum(np.bincount(codes, weights), 1e-300)[codes]
        self._shares = np.zeros((len(model.nodes), len(self.classes_)))
        np.add.at(self._shares, (self._leaves(table)[weights > 0], codes[weights > 0]), weights[weights > 0])
        return self

    def _leaves(self, table: dict[str, Any]) -> Array:
        return np.array(api.read_for([self.model_], table, FileOptions()).leaves(self.model_), int)

    def _classes(self, leaves: Array) -> Array:
        return np.array([self._class_of_label[node.label] for node in self.model_.nodes])[leaves]

    def predict(self, X: Any) -> Array:
        check_is_fitted(self)
        labels: Array = self.classes_[self._classes(self._leaves(self._columns(X, reset=False)))]
        return labels

    def predict_proba(self, X: Any) -> Array:
        """Each class's share of the training weight in the row's leaf."""
        check_is_fitted(self)
        leaves = self._leaves(self._columns(X, reset=False))
        shares = self._shares[leaves]
        # On a tie, the largest share must still be the class that is predicted.
        shares[np.arange(len(leaves)), self._classes(leaves)] *= 1 + 1e-12
        result: Array = shares / shares.sum(axis=1, keepdims=True)
        return result
