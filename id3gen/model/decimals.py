"""Which short decimals every engine reads as the same double."""

from decimal import Decimal
from fractions import Fraction


def reads_alike_everywhere(number: float) -> bool:
    """Whether the shortest spelling is safe to print.

    Older SQLite rounds a decimal to 64 bits and then to 53, which is one unit off for about one in
    ten thousand, such as 0.022454. Older DuckDB misreads decimals of more than 15 digits.
    """
    _, digits, exponent = Decimal(repr(number)).normalize().as_tuple()
    if len(digits) > 15 or abs(int(exponent)) > 22:
        return False
    exact = abs(Fraction(repr(number)))
    if not exact:
        return True
    power = exact.numerator.bit_length() - exact.denominator.bit_length()
    unit = Fraction(2) ** (power - 63 - (exact < Fraction(2) ** power))
    return float(round(exact / unit) * unit) == abs(number)
