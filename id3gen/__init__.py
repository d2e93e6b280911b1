"""Learn a decision tree from a table, and compile it to Python, SQL or C."""

from id3gen.api.code import compile, report, verify
from id3gen.api.model import Model, load, rules
from id3gen.api.scoring import diff, evaluate, predict
from id3gen.api.training import gains, train
from id3gen.errors import InputError

__all__ = [
    "InputError",
    "Model",
    "compile",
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
