"""How a model was trained, and what was measured. None of it affects a prediction."""

from id3gen.model.measures import RiskMeasures
from id3gen.model.stored import Count, Finite, Share, Stored

OptionValue = str | int | float | bool | tuple[str, ...]


class HeldOut(Stored, frozen=True):
    """Accuracy on rows that were kept out of training, beside always guessing one class."""

    rows: Count
    accuracy: Share
    baseline: Share
    folds: Count
    folds_run: Count
    risk: RiskMeasures | None = None
    """For a model that has a positive class."""

    def __str__(self) -> str:
        method = f"{self.folds}-fold cross-validation"
        if self.folds_run < self.folds:
            method = f"{self.rows:,} rows set aside"
        return (
            f"{self.accuracy:.1%} ({method}); always guessing the commonest class gives {self.baseline:.1%}"
        )


class Provenance(Stored, frozen=True):
    algorithm: str | None = None
    options: dict[str, OptionValue] = {}
    """The training options that were not defaults, for retraining."""
    gains: dict[str, Finite] = {}
    """Each input's information gain, best first."""
    held_out: HeldOut | None = None
