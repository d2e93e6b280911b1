"""Learn a decision tree from a table, and compile it to Python, SQL or C."""

from id3gen.api import Model, compile, gains, load, train
from id3gen.errors import InputError

__all__ = ["InputError", "Model", "compile", "gains", "load", "train"]
