"""Columns' names, and finding the column that a user means."""

from collections.abc import Iterable, Sequence

from id3gen.errors import InputError, quoted, unknown
from id3gen.interface import option
from id3gen.limits import MAX_COLUMNS
from id3gen.text import tidy


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns or more; the limit is {MAX_COLUMNS:,}.")


def column_names(headers: Sequence[str]) -> list[str]:
    check_width(len(headers))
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


def merged_order(name_lists: Iterable[Sequence[str]]) -> list[str]:
    """All names of parts or records that each have only some. A name follows the one that it followed there.

    So the last column, which is the default target, stays last when the first record lacks another one.
    """
    order: list[str] = []
    known: set[str] = set()
    for names in dict.fromkeys(map(tuple, name_lists)):
        check_width(max(len(order), len(names)))
        for place, name in enumerate(names):
            if name not in known:
                order.insert(order.index(names[place - 1]) + 1 if place else 0, name)
                known.add(name)
    return order


def find_column(wanted: str, names: Sequence[str]) -> int:
    """The column that a name means: the exact one, else the only one that differs just in case."""
    wanted = tidy(wanted)
    if wanted in names:
        return names.index(wanted)
    alike = [index for index, name in enumerate(names) if name.casefold() == wanted.casefold()]
    if len(alike) != 1:
        raise unknown("column", wanted, names)
    return alike[0]


def separate_names(wanted: Sequence[str], names: Sequence[str]) -> list[str]:
    """Each text is a name or, failing that, a comma-separated list of names."""
    return [part for text in wanted for part in ([text] if tidy(text) in names else text.split(","))]


def find_columns(wanted: Sequence[str], names: Sequence[str]) -> set[int]:
    return {find_column(name, names) for name in separate_names(wanted, names)}
