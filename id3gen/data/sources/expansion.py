"""The limit on how far a compressed or sparse file may expand."""

from id3gen.errors import InputError
from id3gen.limits import EMPTY_CELL_ALLOWANCE, EXPANSION_ALLOWANCE, MAX_EXPANSION


def check_expansion(title: str, expanded: int, packed: int, advice: str = "Unpack it first.") -> None:
    """The sizes are in bytes, and may be those of the part that has been read so far."""
    if expanded > MAX_EXPANSION * packed + EXPANSION_ALLOWANCE:
        raise InputError(
            f"{title} expands past the limit of {MAX_EXPANSION} times its size, plus "
            f"{EXPANSION_ALLOWANCE // 10**6} MB. {advice}"
        )


def check_density(title: str, rows: int, columns: int, filled: int, advice: str) -> None:
    """Empty cells cost as much time and memory as any others."""
    if rows * columns > MAX_EXPANSION * filled + EMPTY_CELL_ALLOWANCE:
        raise InputError(
            f"{title} reaches to row {rows:,} and column {columns:,}, but is nearly empty. The limit is "
            f"{MAX_EXPANSION} cells for each filled one, plus {EMPTY_CELL_ALLOWANCE:,}. {advice}"
        )
