"""Estimators for scikit-learn."""

from id3gen.errors import import_extra

import_extra("sklearn", "sklearn")
from id3gen.estimator.classifier import ID3Classifier  # noqa: E402
from id3gen.estimator.regressor import ID3Regressor  # noqa: E402

__all__ = ["ID3Classifier", "ID3Regressor"]
