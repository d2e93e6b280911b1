"""A program's tests and answers as Python expressions."""

import keyword
from collections.abc import Mapping, Sequence
from datetime import date

from id3gen.lower.program import Between, Compare, In, IsMissing, OrMissing, Predicate
from id3gen.model.columns import Column, Kind
from id3gen.model.outputs import Output, Probabilities
from id3gen.model.times import hours_minutes_seconds, time_text
from id3gen.targets.code import LINE_WIDTH, bracketed, indent
from id3gen.targets.names import Names
from id3gen.targets.python.text import literal, string
from id3gen.targets.syntax import Syntax
from id3gen.text import plain_number

# Names that `predict` itself uses, and one that linters find ambiguous.
_TAKEN = [
    *keyword.kwlist,
    "row",
    "predict",
    "date",
    "timedelta",
    "isnan",
    "nan",
    "re",
    "float",
    "getattr",
    "hasattr",
    "l",
]


def _timedelta(seconds: float) -> str:
    amounts = zip(("hours", "minutes", "seconds"), hours_minutes_seconds(abs(seconds)), strict=True)
    arguments = ", ".join(f"{unit}={plain_number(amount)}" for unit, amount in amounts if amount)
    return f"{'-' if seconds < 0 else ''}timedelta({arguments})"


class PythonSyntax(Syntax):
    and_operator, or_operator = "and", "or"

    def __init__(self, columns: Sequence[Column], is_typed: bool) -> None:
        scope = Names(_TAKEN)
        self.variables = {column.name: scope.variable(column.name) for column in columns}
        self.word_sets: set[str] = set()
        """Those of _YES and _NO that the tests use."""
        self._columns, self._is_typed = {column.name: column for column in columns}, is_typed

    def _comparison(self, test: Compare) -> tuple[str, str]:
        """The operator and the bound."""
        column = self._columns[test.column]
        operator, bound = column.as_written(test.operator, test.bound)
        if isinstance(bound, date):
            typed = f"date({bound.year}, {bound.month}, {bound.day})"
            return operator, typed if self._is_typed else string(str(bound))
        if column.kind is Kind.TIME:
            return operator, string(time_text(bound))
        return operator, _timedelta(bound) if column.kind is Kind.DURATION else plain_number(bound)

    def compare(self, test: Compare) -> str:
        return " ".join((self.variables[test.column], *self._comparison(test)))

    def between(self, test: Between, depth: int) -> str:
        operator, lowest = self._comparison(test.above)
        return f"{lowest} {operator.replace('>', '<')} {self.compare(test.at_most)}"

    def _items(self, column: Column, category: str | None) -> list[str]:
        """The items of a set that stand for one category."""
        if category is None:
            return ["None"]
        if column.kind is Kind.BOOLEAN:
            is_true = column.is_true(category)
            if self._is_typed:
                return [repr(is_true), string(category)]
            self.word_sets.add("_YES" if is_true else "_NO")
            return ["*_YES" if is_true else "*_NO"]
        if self._is_typed and column.holds_codes:
            return [plain_number(float(category)), string(category)]
        return [string(category)]

    def is_in(self, test: In, depth: int) -> str:
        name, column = self.variables[test.column], self._columns[test.column]
        items = [item for value in test.values for item in self._items(column, value)]
        is_in = f"{name} {'not in' if test.negated else 'in'}"
        if len(items) > 1:
            return bracketed(f"{is_in} {{", items, "}", depth, last_comma=True)
        if items[0].startswith("*"):
            return f"{is_in} {items[0][1:]}"
        return f"{name} {'!=' if test.negated else '=='} {items[0]}"

    def is_missing(self, test: IsMissing) -> str:
        name = self.variables[test.column]
        if self._columns[test.column].kind is Kind.NUMBER:
            return f"not isnan({name})" if test.negated else f"isnan({name})"
        return f"{name} is not None" if test.negated else f"{name} is None"

    def needs_brackets(self, operand: Predicate, is_in_or: bool) -> bool:
        return isinstance(operand, OrMissing)

    def conjunction(self, operands: list[str], depth: int) -> str:
        line = " and ".join(operands)
        if len(f"{indent(depth)}if {line}:") <= LINE_WIDTH:
            return line
        lines = "\nand ".join(operands).replace(f"\n{indent(depth)}", "\n")
        return "(" + f"\n{lines}".replace("\n", f"\n{indent(depth + 1)}") + f"\n{indent(depth)})"

    def comment(self, line: str) -> str:
        return line

    def answer(self, outputs: Mapping[str, Output] | None, depth: int) -> str:
        if outputs is None:
            return "None"
        pattern = "{}" if len(outputs) == 1 else "Prediction({})"
        values = {output: literal(value) for output, value in outputs.items()}
        line, shares = pattern.format(", ".join(values.values())), outputs.get("probabilities")
        if isinstance(shares, Probabilities) and len(indent(depth) + line) > LINE_WIDTH:
            items = [f"{literal(label)}: {share!r}" for label, share in shares.items()]
            values["probabilities"] = bracketed("{", items, "}", depth, last_comma=True)
        return pattern.format(", ".join(values.values()))
