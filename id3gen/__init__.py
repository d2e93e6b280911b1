"""Learn a decision tree from a table, and compile it to code that needs nothing else to run."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from id3gen.api.building import Build, build
    from id3gen.api.compiling import compile, compile_files, report
    from id3gen.api.importing import from_sklearn
    from id3gen.api.model import Model, load, rules
    from id3gen.api.scoring import diff, drift, evaluate, explain, predict
    from id3gen.api.training import gains, train
    from id3gen.api.verifying import verify
    from id3gen.errors import DataWarning, InputError
    from id3gen.model.rules import Rule
    from id3gen.review.diff import Diff
    from id3gen.review.drift import Drift
    from id3gen.review.evaluation import Evaluation
    from id3gen.review.explanations import Explanations
    from id3gen.review.number_evaluation import NumberEvaluation
    from id3gen.score.predictions import Predictions
    from id3gen.verification.results import Verification
else:
    # Each name loads when it is asked for, so that the command line can catch Ctrl-C from its start.
    _NAMES_OF_MODULE = {
        "id3gen.api.building": ("Build", "build"),
        "id3gen.api.compiling": ("compile", "compile_files", "report"),
        "id3gen.api.importing": ("from_sklearn",),
        "id3gen.api.model": ("Model", "load", "rules"),
        "id3gen.api.scoring": ("diff", "drift", "evaluate", "explain", "predict"),
        "id3gen.api.training": ("gains", "train"),
        "id3gen.api.verifying": ("verify",),
        "id3gen.errors": ("DataWarning", "InputError"),
        "id3gen.model.rules": ("Rule",),
        "id3gen.review.diff": ("Diff",),
        "id3gen.review.drift": ("Drift",),
        "id3gen.review.evaluation": ("Evaluation",),
        "id3gen.review.explanations": ("Explanations",),
        "id3gen.review.number_evaluation": ("NumberEvaluation",),
        "id3gen.score.predictions": ("Predictions",),
        "id3gen.verification.results": ("Verification",),
    }

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_OF_MODULE.items():
            if name in names:
                return getattr(importlib.import_module(module), name)
        raise AttributeError(f"module 'id3gen' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Build",
    "DataWarning",
    "Diff",
    "Drift",
    "Evaluation",
    "Explanations",
    "InputError",
    "Model",
    "NumberEvaluation",
    "Predictions",
    "Rule",
    "Verification",
    "build",
    "compile",
    "compile_files",
    "diff",
    "drift",
    "evaluate",
    "explain",
    "from_sklearn",
    "gains",
    "load",
    "predict",
    "report",
    "rules",
    "train",
    "verify",
]
