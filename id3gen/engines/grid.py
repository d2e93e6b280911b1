"""The steps of `data.grid.on_grid`, in SQL. Every engine rounds them as NumPy does."""

from collections.abc import Iterable

_NEGLIGIBLE_OFFSET = "1e-100"
"""Its square rounds to 0 on any grid, and PostgreSQL raises an error if a product underflows."""


def on_grid(number: str, weight: str, grid: Iterable[str], double: str) -> list[str]:
    """`grid` has an expression for each field of a Grid. `double` is the engine's name for that type."""
    centre, reach, sum_scale, square_scale = grid
    offset = f"(({number} - {centre}) / {reach})"
    weighted = f"({weight}) * {offset}"
    square = f"CASE WHEN ABS({offset}) < {_NEGLIGIBLE_OFFSET} THEN 0 ELSE {weighted} * {offset} END"
    scaled = (f"{weighted} * {sum_scale}", f"{square} * {square_scale}")
    return [f"CAST(FLOOR({each} + 0.5e0) AS {double})" for each in scaled]
