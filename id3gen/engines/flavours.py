"""What the counting queries need to know of each engine, beyond its dialect."""

from dataclasses import dataclass
from typing import Any, Literal

SourceType = Literal["number", "float32", "date", "text"]
_DAYS_BEFORE_1970 = 719_163


@dataclass(frozen=True)
class Flavour:
    double: str
    distinct: str
    each: str
    """A row for each item of a list."""
    hash: str
    day_number: str = f"(CAST({{}} AS DATE) - DATE '1970-01-01' + {_DAYS_BEFORE_1970})"
    fence: str = ""
    """Ends a subquery whose columns should be computed once, not copied into each use."""
    setup: tuple[str, ...] = ()


FLAVOURS = {
    "duckdb": Flavour("DOUBLE", "approx_count_distinct({})", "UNNEST([{}])", "(hash({}) >> 8)"),
    "postgres": Flavour(
        "DOUBLE PRECISION",
        "COUNT(DISTINCT {})",
        "UNNEST(ARRAY[{}])",
        "(hashtext(CAST(ROW({}) AS TEXT)) & 2147483647)",
        fence=" OFFSET 0",
        # Compiling a large CASE takes longer than running it.
        setup=(
            "SET LOCAL jit = off",
            "SET LOCAL DateStyle = ISO",
            "SET LOCAL extra_float_digits = 1",
            "SET LOCAL cursor_tuple_fraction = 1",
        ),
    ),
    "spark": Flavour(
        "DOUBLE",
        "approx_count_distinct({})",
        "EXPLODE(ARRAY({}))",
        "(hash({}) & 2147483647)",
        f"(UNIX_DATE(CAST({{}} AS DATE)) + {_DAYS_BEFORE_1970})",
    ),
}
_POSTGRES_TYPES = {
    20: "int",
    21: "int",
    23: "int",
    700: "float",
    701: "double",
    1700: "decimal",
    1082: "date",
    1114: "timestamp",
    1184: "timestamp",
}


def source_type(described: Any) -> SourceType:
    """From the type in a result's description: PostgreSQL gives a number, the others a name."""
    name = _POSTGRES_TYPES.get(described, "text") if isinstance(described, int) else str(described).lower()
    base = name.partition("(")[0]
    if base in ("float", "real"):
        return "float32"
    if base in ("double", "decimal", "integer", "uinteger") or (base.endswith("int") and base.isalpha()):
        return "number"
    return "date" if base == "date" or (base.startswith("timestamp") and "[" not in name) else "text"
