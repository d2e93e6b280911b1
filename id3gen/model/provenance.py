"""How a model was trained, and what was measured. None of it affects a prediction."""

from id3gen.errors import counted, quoted
from id3gen.model.distributions import Distribution
from id3gen.model.error_measures import ErrorMeasures
from id3gen.model.measures import Band, RiskMeasures
from id3gen.model.stored import Count, Finite, Share, Size, Stored
from id3gen.text import percent

OptionValue = str | int | float | bool | tuple[str, ...]
IMPORTED = "scikit-learn"
"""The algorithm of a tree that id3gen did not learn."""
NO_ANSWER = ""
"""It stands for abstaining among the texts of labels, none of which is empty."""


class SizeScore(Stored, frozen=True, array_like=True):
    """Of the folds' trees, cut back to at most so many rules."""

    rules: Count
    score: Finite
    """The accuracy or, for a number, R²."""
    auc: Share | None = None


class HeldOut(Stored, frozen=True, kw_only=True):
    """Results on rows that were kept out of training: `accuracy` for classes, and `errors` for a number."""

    rows: Count
    accuracy: Share | None = None
    baseline: Share | None = None
    """The accuracy of always guessing the commonest class."""
    errors: ErrorMeasures | None = None
    folds: Count
    folds_run: Count
    risk: RiskMeasures | None = None
    """For a model that has a positive class."""
    group: str | None = None
    """The column whose groups were held out whole."""
    time: str | None = None
    """The column whose latest rows were held out."""
    has_copies: bool = False
    """Whether rows that repeat each other were held out together."""
    confusion: dict[str, dict[str, Count | Size]] = {}
    """Rows by their true class and then by the answer, as texts. With weights, the mean row counts as 1."""
    bands: tuple[Band, ...] = ()
    """Without a positive class, they are about the probability of the label, and how often it was right."""
    by_size: tuple[SizeScore, ...] = ()

    @property
    def method(self) -> str:
        if self.time is not None:
            text = f"the latest {counted(self.rows, 'row')} by {quoted(self.time)}"
        elif self.folds_run < self.folds:
            text = f"{self.rows:,} rows set aside"
        else:
            text = f"{self.folds}-fold cross-validation"
        if self.group is not None:
            return f"{text}, for new values of {quoted(self.group)}"
        return f"{text}, with repeated rows kept together" if self.has_copies else text

    def __str__(self) -> str:
        if self.errors:
            return self.errors.with_method(f" ({self.method})")
        return (
            f"{percent(self.accuracy)} ({self.method}); always guessing the commonest class gives "
            f"{percent(self.baseline)}"
        )


Order = tuple[str | None, ...]
"""Texts in the order of their numbers. None stands for any text that is not listed."""


class Enumerators(Stored, frozen=True):
    """The orders that earlier models have fixed. Texts that they lack follow them."""

    labels: Order = ()
    rules: Order = ()
    categories: dict[str, Order] = {}


class Provenance(Stored, frozen=True):
    algorithm: str | None = None
    options: dict[str, OptionValue] = {}
    """The training options that were not defaults, for retraining."""
    gains: dict[str, Finite] = {}
    """Each input's information gain or, for a number, the share of the variance explained, best first."""
    held_out: HeldOut | None = None
    enumerators: Enumerators | None = None
    distributions: dict[str, Distribution] = {}
    """Of the columns in use."""
    built_with: dict[str, OptionValue] | None = None
    """From `id3gen.toml`: the keys that say which rows to read and how, so that a change can be seen."""
