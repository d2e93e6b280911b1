"""A program's tests and answers, spelled by a language's record."""

from collections.abc import Mapping
from datetime import date

from id3gen.lower.program import (
    And,
    Between,
    Compare,
    In,
    IsMissing,
    OrMissing,
    Predicate,
    Program,
    Step,
    single_bounds,
)
from id3gen.model.columns import Column, Kind
from id3gen.model.outputs import Output
from id3gen.model.times import hours_minutes_seconds
from id3gen.model.values import Threshold
from id3gen.targets.code import Code
from id3gen.targets.syntax import SpelledStep, Syntax
from id3gen.targets.typed.language import Language
from id3gen.targets.typed.results import Results
from id3gen.targets.typed.row import Row

HELPERS_OF_TESTS = ("hms", "is_one_of", "is_true", "is_false")
_LARGEST_CLOCK = 10**6
"""In seconds. A longer duration reads no better as hours."""


class TypedSyntax(Syntax):
    and_operator, or_operator = "&&", "||"

    def __init__(self, program: Program, language: Language, row: Row, results: Results) -> None:
        self._language, self._row, self._results = language, row, results
        self._columns = {column.name: column for column in program.columns}
        self.indentation = language.layout.indent
        self.uses: set[str] = set()
        """Those of the helpers that the tests have."""

    def _bound(self, column: Column, bound: Threshold) -> str:
        if isinstance(bound, date):
            return f"ymd({bound.year}, {bound.month}, {bound.day})"
        # A sum with a fraction in it might round to another double than the model's.
        if column.kind.is_seconds and bound.is_integer() and abs(bound) < _LARGEST_CLOCK:
            self.uses.add("hms")
            hours, minutes, seconds = hours_minutes_seconds(abs(bound))
            return f"{'-' if bound < 0 else ''}hms({hours}, {minutes}, {seconds:.0f})"
        return self._language.number(bound)

    def compare(self, test: Compare) -> str:
        column = self._columns[test.column]
        operator, bound = column.as_written(test.operator, test.bound)
        return f"{self._row.values[test.column]} {operator} {self._bound(column, bound)}"

    def _is_boolean_in(self, test: In) -> str:
        """Of false, true and missing, the test lists either one or all but one."""
        false, true = self._columns[test.column].categories
        state_of: dict[str | None, bool | None] = {false: False, true: True, None: None}
        listed = {state_of[value] for value in test.values}
        is_all_but_one = len(listed) > 1
        (state,) = {False, True, None} - listed if is_all_but_one else listed
        if state is not None:
            self.uses.add("is_true" if state else "is_false")
        negated = test.negated != is_all_but_one
        return self._language.tests.booleans[state].spelled(negated, self._row.values[test.column])

    def is_in(self, test: In, depth: int) -> str:
        if self._columns[test.column].kind is Kind.BOOLEAN:
            return self._is_boolean_in(test)
        tests, value = self._language.tests, self._row.values[test.column]
        texts = self._row.texts[test.column].listed(test.values)
        literals = list(map(self._language.string, texts))
        if texts == [""]:
            return tests.is_empty.spelled(test.negated, value)
        if len(texts) == 1:
            return tests.equals.spelled(test.negated, value, *literals)
        self.uses.add("is_one_of")
        return ("!" if test.negated else "") + tests.is_one_of(value, literals, depth)

    def is_missing(self, test: IsMissing) -> str:
        return self._language.tests.is_nan.spelled(test.negated, self._row.values[test.column])

    def conjunction(self, operands: list[str], depth: int) -> str:
        layout, line = self._language.layout, " && ".join(operands)
        if "\n" not in line and len(f"{layout.indent * depth}if {line}") <= layout.width:
            return line
        first, *others = operands
        deeper = layout.indent * layout.continuation
        lines = (f"\n{layout.indent * depth}&& {each}".replace("\n", f"\n{deeper}") for each in others)
        return first + "".join(lines)

    def comment(self, line: str) -> str:
        return self._language.comment(line)

    def answer(self, outputs: Mapping[str, Output] | None, depth: int) -> str:
        return self._results.answer(outputs, depth)

    def test(self, predicate: Predicate, depth: int) -> str:
        if isinstance(predicate, IsMissing) and not self._columns[predicate.column].kind.ordered:
            predicate = predicate.as_in
        # Formatters wrap the two bounds of a column as they wrap any other two tests.
        if isinstance(predicate, And | Between):
            predicate = And(single_bounds(predicate))
        return super().test(predicate, depth)

    def or_missing(self, test: OrMissing, depth: int) -> str:
        operand = test.operand
        if not isinstance(operand, Between):
            return super().or_missing(test, depth)
        bounds = f"{self.compare(operand.above)} && {self.compare(operand.at_most)}"
        return f"{self.is_missing(IsMissing(test.column))} || ({bounds})"

    def step(self, step: Step, depth: int) -> SpelledStep:
        spelled = super().step(step, depth)
        if step.calls is None:
            return spelled
        return spelled._replace(answer=Code(self._language.answers.call.format(step.calls + 1)))
