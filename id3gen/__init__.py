"""Learn a decision tree from a table, and compile it to Python, SQL or C."""

import importlib
from typing import TYPE_CHECKING

from id3gen.api.compiling import compile, compile_files, report
from id3gen.api.model import Model, load, rules
from id3gen.api.scoring import diff, evaluate, predict
from id3gen.api.training import gains, train
from id3gen.api.verifying import verify
from id3gen.errors import InputError
from id3gen.model.rules import Rule
from id3gen.review.diff import Diff
from id3gen.review.evaluation import Evaluation

if TYPE_CHECKING:
    from id3gen.score.predictions import Predictions
    from id3gen.verification.results import Verification
else:
    # These bring in NumPy or Jinja, so they load only when they are asked for.
    _LAZY = {"Predictions": "id3gen.score.predictions", "Verification": "id3gen.verification.results"}

    def __getattr__(name: str) -> type:
        if name not in _LAZY:
            raise AttributeError(f"module 'id3gen' has no attribute {name!r}")
        return getattr(importlib.import_module(_LAZY[name]), name)


__all__ = [
    "Diff",
    "Evaluation",
    "InputError",
    "Model",
    "Predictions",
    "Rule",
    "Verification",
    "compile",
    "compile_files",
    "diff",
    "evaluate",
    "gains",
    "load",
    "predict",
    "report",
    "rules",
    "train",
    "verify",
]
