"""Columns' names, and finding the column that a user means."""

from collections.abc import Sequence

from id3gen.errors import InputError, quoted, unknown
from id3gen.interface import option
from id3gen.limits import MAX_COLUMNS
from id3gen.text import tidy


def column_names(headers: Sequence[str]) -> list[str]:
    if len(headers) > MAX_COLUMNS:
        raise InputError(f"The table has {len(headers):,} columns; the limit is {MAX_COLUMNS:,}.")
    places: dict[str, int] = {}
    for number, header in enumerate(headers, 1):
        name = tidy(header) or f"column_{number}"
        if name in places:
            raise InputError(
                f"Duplicate column name: columns {places[name]} and {number} are both {quoted(name)}. "
                f"Rename one, or go by position with {option('no_header', True)} and "
                f"{option('skip_lines')} for the header's line."
            )
        places[name] = number
    return list(places)


def find_column(wanted: str, names: Sequence[str]) -> int:
    """The column that a name means: the exact one, else the only one that differs just in case."""
    wanted = tidy(wanted)
    if wanted in names:
        return names.index(wanted)
    alike = [index for index, name in enumerate(names) if name.casefold() == wanted.casefold()]
    if len(alike) != 1:
        raise unknown("column", wanted, names)
    return alike[0]


def find_columns(wanted: Sequence[str], names: Sequence[str]) -> set[int]:
    """Each text is a name or, failing that, a comma-separated list of names."""
    found = set()
    for text in wanted:
        parts = [text] if tidy(text) in names else text.split(",")
        found |= {find_column(part, names) for part in parts}
    return found
