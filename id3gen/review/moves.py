"""By how much the numbers of two regression trees differ."""

from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from id3gen.review.comparing import Answer, first_output
from id3gen.text import approximate, plain_number


def move(old: Answer, new: Answer) -> float | None:
    """The new number less the old. None unless both answers have one."""
    was, now = first_output(old), first_output(new)
    if not (isinstance(was, float) and isinstance(now, float)):
        return None
    # In doubles, 0.3 - 0.1 is 0.19999999999999998.
    return float(Decimal(repr(now)) - Decimal(repr(was)))


def move_text(amount: float | None) -> str:
    if amount is None:
        return "-"
    return f"+{plain_number(amount)}" if amount > 0 else plain_number(amount)


class Moves(NamedTuple):
    """Over all of a table's rows. One that has no answer from either model counts as not moving."""

    mean: float
    mean_absolute: float
    largest: float
    """With its sign."""

    @classmethod
    def of(cls, flips: Mapping[tuple[Answer, Answer], int], rows: int) -> "Moves":
        moved = [(move(*pair) or 0.0, count) for pair, count in flips.items()]
        return cls(
            mean=sum(amount * count for amount, count in moved) / max(rows, 1),
            mean_absolute=sum(abs(amount) * count for amount, count in moved) / max(rows, 1),
            largest=max((amount for amount, _ in moved), key=abs, default=0.0),
        )

    def __str__(self) -> str:
        return (
            f"Over all rows, the number moves by {approximate(self.mean_absolute)} on average and by "
            f"{approximate(abs(self.largest))} at most, and its mean "
            f"{'falls' if self.mean < 0 else 'rises'} by {approximate(abs(self.mean))}."
        )
