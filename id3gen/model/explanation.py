"""Why one row gets its answer: the tests that it met, with its own values, in words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from id3gen.errors import counted
from id3gen.model.bare import BareModel
from id3gen.model.branches import branches
from id3gen.model.columns import Column
from id3gen.model.conditions import Condition, Range, Region, is_everything, narrowed
from id3gen.model.rules import Rule
from id3gen.model.sentences import bounds_in_words, describe, spoken, value_text
from id3gen.model.tree import ERROR_DIGITS
from id3gen.model.values import Value
from id3gen.text import approximate, joined, percent


class Test(NamedTuple):
    column: Column
    value: Value
    condition: Condition

    def __str__(self) -> str:
        column, value, condition = self
        fact = f"{spoken(column.name)} is {'missing' if value is None else value_text(column, value)}"
        if condition.no_value:
            return fact
        if value is None:
            return f"{fact} (which goes with {describe(replace(condition, missing=False), column)})"
        if isinstance(condition, Range):
            return f"{fact} ({bounds_in_words(condition, column)})"
        if column.is_unseen(value):
            return f"{fact} (which training never saw)"
        return fact

    def fields(self) -> dict[str, object]:
        return {
            "column": self.column.name,
            "value": self.value,
            "condition": self.condition.fields(),
            "text": str(self),
        }


def _way_to_no_answer(model: BareModel, values: Mapping[str, Value]) -> list[Condition]:
    region: Region = {}
    index: int | None = 0
    while index is not None:
        condition, index = next(way for way in branches(model, index) if values[way[0].column] in way[0])
        # The test that stopped the row goes last.
        earlier = narrowed(region, condition)[condition.column]
        region = {
            **{name: each for name, each in region.items() if name != condition.column},
            condition.column: earlier,
        }
    return [condition for condition in region.values() if not is_everything(condition)]


def chances(model: BareModel, rule: Rule) -> list[str]:
    """A sentence on the rule's risk or probability. A number has none."""
    positive = model.schema.positive
    if positive is not None and rule.risk is not None:
        return [f"The risk of {spoken(positive)} is {percent(rule.risk)}."]
    return [] if rule.probability is None else [f"Its probability is {percent(rule.probability)}."]


@dataclass(frozen=True)
class Explanation:
    model: BareModel
    rule: Rule | None
    """None where the model abstains."""
    values: Mapping[str, Value]

    @property
    def tests(self) -> list[Test]:
        conditions = self.rule.conditions if self.rule else _way_to_no_answer(self.model, self.values)
        return [
            Test(self.model.schema.column[each.column], self.values[each.column], each) for each in conditions
        ]

    def __str__(self) -> str:
        tests, target = joined(list(map(str, self.tests)), "and"), spoken(self.model.schema.target)
        if self.rule is None:
            return f"There is no answer for {target}, because no training row was like this one: {tests}."
        answer = f"{target} is {spoken(self.rule.label)}"
        verdict = f"{answer} because {tests}." if tests else f"{answer} for every row that reaches the tree."
        return " ".join([verdict, *chances(self.model, self.rule), self._support(self.rule)])

    @staticmethod
    def _support(rule: Rule) -> str:
        source = f"This is rule {rule.id}" if rule.name is None else f'This is the override "{rule.name}"'
        if rule.rows is None:
            return f"{source}, whose figures the model has no counts for."
        if not rule.rows:
            return f"{source}."
        rows = counted(rule.rows, "training row")
        if rule.typical_error is None:
            return f"{source}, which was right for {rule.correct:,} of its {rows}."
        error = approximate(rule.typical_error, ERROR_DIGITS)
        return f"{source}, which was typically within {error} on its {rows}."

    def fields(self) -> dict[str, object]:
        rule = self.rule
        return {
            "label": rule and rule.label,
            "probability": rule and rule.probability,
            "risk": rule and rule.risk,
            "rule": rule and rule.id,
            "tests": [test.fields() for test in self.tests],
            "text": str(self),
        }
