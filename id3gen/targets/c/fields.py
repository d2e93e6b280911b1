"""A model's columns as fields of a C struct, and its conditions as tests on them."""

import dataclasses
import math
from dataclasses import dataclass

from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.model.columns import Column, Kind
from id3gen.model.conditions import Among, Condition, Range, spoken
from id3gen.targets.c import text as c_text
from id3gen.targets.code import Code, filled, indent
from id3gen.targets.names import Names, words

_INT_LIMIT = 2**31 - 1


@dataclass(frozen=True)
class Member:
    """An enumerator, with the texts that stand for it."""

    symbol: Code
    texts: list[Code]
    note: Code | None = None


class Symbols:
    """Every name that a model's code declares, all under one prefix."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self._names = Names(c_text.RESERVED)

    def lower(self, name: str) -> Code:
        return Code(self._names.new(f"{self.prefix}_{name}"))

    def upper(self, name: str) -> Code:
        return Code(self._names.new(f"{self.prefix}_{name}".upper()))

    def field(self, text: str) -> Code:
        return Code(self._names.variable(text, ascii_only=True))

    def member(self, group: str, text: str, spellings: list[str]) -> Member:
        name = words(text, ascii_only=True) or "value"
        symbol = self.upper(f"{group}_{name}")
        plain = symbol.endswith("_" + text.upper().replace(" ", "_").replace("-", "_"))
        note = None if plain else c_text.comment(spoken(text)[:200])
        return Member(symbol, [c_text.string(each) for each in [text, *spellings]], note)


@dataclass
class Input:
    column: Column
    field: Code
    type: Code
    note: Code
    missing: Code
    """The constant that means missing."""
    value: Code
    """What tests look at: the field, or a local copy with sentinels made missing."""
    other: Code | None = None
    from_text: Code | None = None
    members: dict[str, Member] = dataclasses.field(default_factory=dict)
    sentinels: Code | None = None

    def literal(self, number: float) -> Code:
        """For every value that the field can hold, `<=` this is the same as `<=` the number."""
        if self.type == "float":
            return c_text.float_literal(c_text.floats_around(number)[0])
        return Code(repr(number) if self.type == "double" else math.floor(number))

    def test(self, condition: Condition, is_missing: Code, depth: int) -> tuple[Code, bool]:
        """The test, and whether it takes missing values without showing it."""
        value = self.value
        if isinstance(condition, Among):
            symbols = [self.members[each].symbol for each in sorted(condition.values)]
            symbols += [self.missing] * (condition.missing != condition.negated)
            operator, joiner = ("!=", " && ") if condition.negated else ("==", " || ")
            lines = filled((f"{value} {operator} {symbol}" for symbol in symbols), joiner, depth + 1)
            return Code(f"\n{indent(depth + 1)}".join(lines)[:-3]), False
        floating = self.type != "int32_t"
        absent = f"{is_missing}({value})" if floating else f"{value} == {self.missing}"
        present = f"!{absent}" if floating else f"{value} != {self.missing}"
        if condition.no_value or condition.any_value:
            return Code(absent if condition.missing else present), False
        at_most = condition.at_most is not None
        bound = condition.at_most if at_most else condition.above
        literal = str(int(bound.replace("-", ""))) if isinstance(bound, str) else self.literal(bound)
        test, opposite = (
            f"{value} {operator} {literal}" for operator in (("<=", ">") if at_most else (">", "<="))
        )
        if floating:
            return Code(f"!({opposite})" if condition.missing else test), condition.missing
        if condition.missing == at_most:  # The constant for missing is the smallest integer.
            return Code(test), at_most
        return Code(f"{absent} || {test}" if condition.missing else f"{present} && {test}"), False


def thresholds(column: Column, tests: list[Condition]) -> list[float]:
    own = (test for test in tests if test.column == column.name and isinstance(test, Range))
    return sorted({bound for test in own for bound in (test.above, test.at_most) if isinstance(bound, float)})


def refuse_inexact(column: Column, cuts: list[float], numbers: str) -> None:
    name = quoted(column.name)
    if numbers == "int" and not (column.whole and all(abs(each) < _INT_LIMIT for each in cuts)):
        why = "needs more than 32 bits" if column.whole else "has fractions"
        raise InputError(
            f"{option('numbers', 'int')} cannot be exact: column {name} {why}. "
            f"Use {option('numbers', 'double')}."
        )
    if numbers == "float":
        lows = [c_text.floats_around(each)[0] for each in cuts]
        distinct = len(set(lows)) == len(lows) and all(abs(each) < 3.4e38 for each in cuts)
        if not (
            column.fits_float and distinct and all(c_text.single(each) == each for each in column.sentinels)
        ):
            raise InputError(
                f"{option('numbers', 'float')} cannot be exact: "
                f"32 bits do not tell the values of column {name} apart. "
                f"Use {option('numbers', 'double')}."
            )


def make_input(column: Column, symbols: Symbols, numbers: str, missing: Code, no_date: Code) -> Input:
    name = symbols.field(column.name)
    note = "" if name == column.name else spoken(column.name)[:200]
    if column.kind is Kind.DATE:
        note = ": ".join(filter(None, [note, "a day as YYYYMMDD"]))
        return Input(column, name, Code("int32_t"), c_text.comment(note), no_date, Code(f"row->{name}"))
    if column.kind is Kind.NUMBER:
        kind = Code("int32_t" if numbers == "int" else numbers)
        result = Input(column, name, kind, c_text.comment(note), missing, Code(f"row->{name}"))
        sentinels = [n for n in column.sentinels if numbers != "int" or (n % 1 == 0 and abs(n) <= _INT_LIMIT)]
        if sentinels:
            result.sentinels = Code(
                " || ".join(f"row->{name} == {result.literal(each)}" for each in sentinels)
            )
            result.value = name
        return result
    group = name.rstrip("_")
    result = Input(
        column,
        name,
        symbols.lower(group),
        c_text.comment(note),
        symbols.upper(f"{group}_missing"),
        Code(f"row->{name}"),
    )
    result.other, result.from_text = symbols.upper(f"{group}_unseen"), symbols.lower(f"{group}_from_text")
    spellings: dict[str, list[str]] = {category: [] for category in column.categories}
    for text, category in column.spellings.items():
        spellings[category].append(text)
    result.members = {
        category: symbols.member(group, category, texts) for category, texts in spellings.items()
    }
    return result
