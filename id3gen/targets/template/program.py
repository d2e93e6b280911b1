"""The program as a user's template sees it: plain records, whose names `docs/templates.md` promises."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from id3gen.lower import program as lowered
from id3gen.lower.category_texts import category_texts
from id3gen.lower.layout import Semantics, lower
from id3gen.lower.predicates import Missing
from id3gen.model.bare import BareModel
from id3gen.model.columns import Column, Kind
from id3gen.model.outputs import Output, Probabilities
from id3gen.model.values import Label

_SEMANTICS = Semantics(missing=dict.fromkeys(Kind, Missing.RAISES), has_typed_cells=True)


class UserText(str):
    """A text from the table or from the user, which a template must pass through a filter to print."""


def marked(value: Label | float) -> Label | float:
    return UserText(value) if isinstance(value, str) else value


@dataclass(frozen=True)
class Input:
    name: UserText
    kind: str
    categories: list[str | bool]
    sentinels: list[float]
    column: UserText
    part: str | None


@dataclass(frozen=True)
class Compare:
    input: Input
    operator: str
    bound: float | str
    kind: str = "compare"


@dataclass(frozen=True)
class In:
    input: Input
    values: list[str | bool]
    negated: bool
    kind: str = "in"


@dataclass(frozen=True)
class IsMissing:
    input: Input
    negated: bool
    kind: str = "missing"


@dataclass(frozen=True)
class Joined:
    kind: str
    operands: list["Test"]


Test = Compare | In | IsMissing | Joined


@dataclass(frozen=True)
class Step:
    kind: str
    depth: int
    test: Test | None
    answer: Mapping[str, object] | None
    comment: str
    test_comment: str
    override: UserText | None


@dataclass(frozen=True)
class Program:
    inputs: list[Input]
    outputs: list[str]
    steps: list[Step]
    can_abstain: bool


def lowered_for_templates(model: BareModel, outputs: Sequence[str]) -> lowered.Program:
    return lower(model, outputs, _SEMANTICS)


def _input(column: Column) -> Input:
    return Input(
        name=UserText(column.name),
        kind=str(column.kind),
        categories=[False, True] if column.kind is Kind.BOOLEAN else list(map(UserText, column.categories)),
        sentinels=list(column.sentinels),
        column=UserText(column.name_in_table),
        part=column.part and str(column.part),
    )


def _output(value: Output) -> object:
    if isinstance(value, Probabilities):
        return {marked(label): probability for label, probability in value.items()}
    assert value is not None
    return marked(value)


class _Translator:
    def __init__(self, program: lowered.Program, inputs: str) -> None:
        self._columns = {column.name: column for column in program.columns}
        self._texts = {column.name: category_texts(column, inputs) for column in program.columns}
        self.inputs = {column.name: _input(column) for column in program.columns}

    def _values(self, name: str, categories: Sequence[str | None]) -> list[str | bool]:
        if self._columns[name].kind is Kind.BOOLEAN:
            return list(map(self._columns[name].is_true, categories))
        return list(map(UserText, self._texts[name].listed(categories)))

    def _test(self, predicate: lowered.Predicate) -> Test:
        match predicate:
            case lowered.Compare(column, operator, bound):
                return Compare(
                    self.inputs[column], operator, str(bound) if isinstance(bound, date) else bound
                )
            case lowered.In(column, values, negated):
                return In(self.inputs[column], self._values(column, values), negated)
            case lowered.IsMissing(column, negated):
                return IsMissing(self.inputs[column], negated)
            case lowered.OrMissing(operand):
                return Joined("or", [IsMissing(self.inputs[operand.column], False), self._test(operand)])
        return Joined("and", list(map(self._test, lowered.single_bounds(predicate))))

    def step(self, step: lowered.Step) -> Step:
        answer = {output: _output(value) for output, value in step.answer.items()} if step.answer else None
        test = self._test(step.test) if step.test else None
        override = None if step.override is None else UserText(step.override)
        return Step(step.kind, step.depth, test, answer, step.comment, step.test_comment, override)


def for_a_template(program: lowered.Program, inputs: str) -> Program:
    translator = _Translator(program, inputs)
    steps = list(map(translator.step, program.steps))
    return Program(list(translator.inputs.values()), list(program.outputs), steps, program.can_abstain)
