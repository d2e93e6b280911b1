"""How far predicted numbers are from the true ones."""

from id3gen.model.stored import Finite, Size, Stored
from id3gen.text import approximate, decimals

_LARGEST_RATIO = 1e150
"""Its square is still finite."""


class ErrorMeasures(Stored, frozen=True):
    """The baseline is always guessing the mean of the rows that were measured."""

    r2: Finite | None
    """The share of the baseline's squared error that the model avoids. None if the numbers are all equal."""
    rmse: Size
    mae: Size
    baseline_rmse: Size
    baseline_mae: Size

    def __str__(self) -> str:
        return self.with_method("")

    def with_method(self, method: str) -> str:
        return (
            f"R² {decimals(self.r2)}, RMSE {approximate(self.rmse)}, MAE {approximate(self.mae)}{method}; "
            f"always guessing the mean gives RMSE {approximate(self.baseline_rmse)} "
            f"and MAE {approximate(self.baseline_mae)}"
        )


def measure_errors(rmse: float, mae: float, baseline_rmse: float, baseline_mae: float) -> ErrorMeasures:
    ratio = min(rmse / baseline_rmse, _LARGEST_RATIO) if baseline_rmse else None
    return ErrorMeasures(None if ratio is None else 1 - ratio**2, rmse, mae, baseline_rmse, baseline_mae)
