"""Which column is predicted, which are inputs, and which have another role."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from id3gen.data.names import find_column, find_columns, separate_names
from id3gen.errors import InputError, listed, quoted
from id3gen.interface import option
from id3gen.model.columns import Kind
from id3gen.options import ColumnOptions
from id3gen.text import tidy


@dataclass(frozen=True)
class Roles:
    """Columns by position."""

    target: int
    weight: int | None
    inputs: list[int]
    forced: dict[int, Kind]
    target_named: bool
    count: int | None = None
    group: int | None = None
    time: int | None = None
    ignored: Set[int] = frozenset()
    ignored_parts: Set[tuple[int, str]] = frozenset()
    """Of timestamps, each with `date`, `hour` or `weekday`."""
    directions: Mapping[int, int] = field(default_factory=dict)
    """1 where the answer may only rise with an input, and -1 where it may only fall."""

    def is_leading(self, position: int) -> bool:
        """Whether the column comes first, with other inputs after it."""
        return position == 0 and len(self.inputs) > 1


def _special_columns(names: Sequence[str], options: ColumnOptions) -> dict[str, int]:
    """By the option that names each."""
    special: dict[str, int] = {}
    for role in ("weight", "count", "group", "time"):
        if (name := getattr(options, role)) is None:
            continue
        position = find_column(name, names)
        for other, taken in special.items():
            if taken == position:
                raise _named_twice(names[position], other, role)
        special[role] = position
    return special


def _without_parts(wanted: Sequence[str], names: Sequence[str]) -> tuple[list[str], set[tuple[int, str]]]:
    """Sets texts such as `hour of arrival` apart from the names of whole columns."""
    columns, parts = [], set()
    for text in separate_names(wanted, names):
        found = re.fullmatch("(?:UTC )?(date|hour|weekday) of (.+)", tidy(text), re.DOTALL | re.IGNORECASE)
        if found and tidy(text).casefold() not in map(str.casefold, names):
            parts.add((find_column(found[2], names), found[1].lower()))
        else:
            columns.append(text)
    return columns, parts


def _named_twice(name: str, first: str, second: str) -> InputError:
    return InputError(f"Column {quoted(name)} is named in both {option(first)} and {option(second)}.")


def _directions(
    names: Sequence[str], inputs: list[int], increasing: Sequence[str], decreasing: Sequence[str]
) -> dict[int, int]:
    rising, falling = find_columns(increasing, names), find_columns(decreasing, names)
    if both := rising & falling:
        raise _named_twice(names[min(both)], "increasing", "decreasing")
    if strays := (rising | falling).difference(inputs):
        position = min(strays)
        given = option("increasing" if position in rising else "decreasing")
        raise InputError(f"Column {quoted(names[position])} is named in {given}, but is not an input.")
    return dict.fromkeys(rising, 1) | dict.fromkeys(falling, -1)


def assign_roles(
    names: Sequence[str], options: ColumnOptions, increasing: Sequence[str], decreasing: Sequence[str]
) -> Roles:
    ignored_columns, ignored_parts = _without_parts(options.ignore, names)
    special, ignored = _special_columns(names, options), find_columns(ignored_columns, names)
    taken = ignored.union(special.values())
    free = [position for position in range(len(names)) if position not in taken]
    if len(names) < 2 or not free:
        raise InputError(
            f"The table needs a column to predict and one to learn from, but has only {listed(names)}. "
            f"If that is several columns, set {option('separator')}."
        )
    target = free[-1] if options.target is None else find_column(options.target, names)
    if target not in free:
        role = next((role for role, position in special.items() if position == target), "ignore")
        raise _named_twice(names[target], "target", role)
    categorical, numeric = find_columns(options.categorical, names), find_columns(options.numeric, names)
    if both := categorical & numeric:
        raise _named_twice(names[min(both)], "categorical", "numeric")
    inputs = [position for position in free if position != target]
    return Roles(
        target=target,
        weight=special.get("weight"),
        inputs=inputs,
        forced=dict.fromkeys(categorical, Kind.CATEGORY) | dict.fromkeys(numeric, Kind.NUMBER),
        target_named=options.target is not None,
        count=special.get("count"),
        group=special.get("group"),
        time=special.get("time"),
        ignored=ignored,
        ignored_parts=ignored_parts,
        directions=_directions(names, inputs, increasing, decreasing),
    )
