"""Taking regions out of each other, as overrides take their rows from the rules that follow them."""

from collections.abc import Iterator, Mapping, Sequence

from id3gen.model.conditions import Among, Condition, Range, Region, is_empty, narrowed
from id3gen.model.values import Value


def holds(region: Region, values: Mapping[str, Value]) -> bool:
    return all(values[name] in condition for name, condition in region.items())


def opposites(condition: Condition) -> list[Condition]:
    """Conditions that do not overlap, and that hold every other value of the column."""
    if isinstance(condition, Among):
        return [] if is_empty(~condition) else [~condition]
    name, missing = condition.column, not condition.missing
    if condition.no_value:
        return [Range(name, missing=missing)]
    sides = []
    if condition.above is not None:
        sides.append(Range(name, at_most=condition.above, missing=missing))
    if condition.at_most is not None:
        sides.append(Range(name, above=condition.at_most, missing=missing and not sides))
    if missing and not sides:
        sides.append(Range(name, present=False, missing=True))
    return list(sides)


def intersection(first: Region, second: Region) -> Region | None:
    """None if no input lies in both."""
    for name, condition in second.items():
        first = narrowed(first, condition)
        if is_empty(first[name]):
            return None
    return first


def _overlap(first: Region, second: Region) -> bool:
    return not any(is_empty(first[name] & condition) for name, condition in second.items() if name in first)


def _covers(outer: Region, inner: Region) -> bool:
    # No condition of an override holds everything, so a column that the inner region leaves open escapes it.
    if not outer.keys() <= inner.keys():
        return False
    return all(inner[name] & condition == inner[name] for name, condition in outer.items())


def _without_one(region: Region, other: Region) -> Iterator[Region]:
    """The inputs that fail the other's first condition, then those that fail only its second, and so on."""
    for name, condition in other.items():
        for opposite in opposites(condition):
            piece = narrowed(region, opposite)
            if not is_empty(piece[name]):
                yield piece
        region = narrowed(region, condition)


def without(region: Region, others: Sequence[Region]) -> Iterator[Region]:
    """Regions that do not overlap, and that hold the inputs of `region` which lie in none of the others.

    There can be very many, so they are made only as they are asked for.
    """
    stack = [(region, others, region.keys())]
    while stack:
        region, others, narrowed_columns = stack.pop()
        # The others overlapped the region that this was cut from, so only a cut column can part them.
        others = [other for other in others if narrowed_columns.isdisjoint(other) or _overlap(region, other)]
        if not others:
            yield region
        elif not any(_covers(other, region) for other in others):
            pieces = list(_without_one(region, others[0]))
            stack += [(piece, others[1:], others[0].keys()) for piece in reversed(pieces)]
