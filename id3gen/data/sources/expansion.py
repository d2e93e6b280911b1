"""The limit on how far a compressed file may expand."""

from id3gen.errors import InputError
from id3gen.limits import EXPANSION_ALLOWANCE, MAX_EXPANSION


def check_expansion(title: str, expanded: int, packed: int, advice: str = "Unpack it first.") -> None:
    """The sizes are in bytes, and may be those of the part that has been read so far."""
    if expanded > MAX_EXPANSION * packed + EXPANSION_ALLOWANCE:
        raise InputError(
            f"{title} expands past the limit of {MAX_EXPANSION} times its size, plus "
            f"{EXPANSION_ALLOWANCE // 10**6} MB. {advice}"
        )
