"""A program's outputs as what a C function returns."""

from collections.abc import Mapping
from typing import NamedTuple

from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.lower.program import Program
from id3gen.model.bare import BareModel
from id3gen.model.enumerators import label_order, rule_order
from id3gen.model.outputs import Output, Scalar, in_columns
from id3gen.model.values import label_text
from id3gen.targets.c import text as c_text
from id3gen.targets.c.fields import INTEGER_BITS
from id3gen.targets.c.predicted_number import PredictedNumber
from id3gen.targets.c.symbols import Symbols
from id3gen.targets.code import Code

_ENUMS = ("label", "rule")
_NUMBER = "number"
"""What the output `label` is, for a regression tree."""
_MILLION = 1e6


class ResultField(NamedTuple):
    """An output, as a field of the result."""

    output: str
    type: Code
    name: Code
    note: Code
    is_array: bool = False


class ResultValue(NamedTuple):
    """A field, or one element of a field that is an array."""

    output: str
    type: Code
    parameter: Code
    """Its name in the function that builds a result."""
    place: Code
    """Where it is in a variable called `result`."""


class Results:
    def __init__(self, model: BareModel, program: Program, symbols: Symbols, numbers: str) -> None:
        self._program, self._own, self._numbers = program, symbols.own, numbers
        self.number: PredictedNumber | None = None
        """For a program that returns a regression tree's number."""
        if model.schema.predicts_numbers and "label" in program.outputs:
            self.number = PredictedNumber([model.nodes[leaf].number for leaf in model.leaves], numbers)
        labels = map(label_text, model.schema.labels)
        self.labels = symbols.enumeration("label", labels, label_order(model), "unknown")
        ids = [str(step.answer["rule"]) for step in program.steps if step.answer and "rule" in step.answer]
        self.rules = symbols.enumeration("rule", ids, rule_order(model) if ids else (None,), "unknown")
        self._enumerations = {"label": self.labels, "rule": self.rules}
        numbers_in_use = {label.number for label in self.labels.members.values()}
        self.class_places = max(numbers_in_use, default=-1) + 1
        self.unused_places = [Code(each) for each in range(self.class_places) if each not in numbers_in_use]
        """Those of `probabilities` whose numbers an earlier model had other uses for."""
        self.reason_type = symbols.lower("reason") if "reason" in program.outputs else None
        """It is named only if it is needed, since a column may well be called so."""
        self.fields = [self._field(output) for output in program.outputs]
        # C cannot return a bare array.
        self.is_struct = len(self.fields) > 1 or self.fields[0].is_array
        self.values = [value for field in self.fields for value in self._values(field)]
        self._refuse_ambiguous_zero()

    def _field(self, output: str) -> ResultField:
        if self.number and output == "label":
            note = f"times {self._own['SCALE']}" if self.number.scale else ""
            return ResultField(_NUMBER, self.number.type, Code(output), Code(note))
        if output in _ENUMS:
            return ResultField(output, self._own[output], Code(output), Code(""))
        if self.reason_type and output == "reason":
            return ResultField(output, self.reason_type, Code(output), Code(""))
        is_array = output == "probabilities"
        notes = [f"indexed by {self._own['label']}"] if is_array else []
        type_name, name = self._numbers, output
        if self._numbers in INTEGER_BITS:
            # The others are signed, since they are negative where the model abstains.
            type_name = "uint32_t" if output == "probability" else "int32_t"
            name = f"{output}_ppm"
            notes.append("in millionths")
        return ResultField(output, Code(type_name), Code(name), Code(", ".join(notes)), is_array)

    def _values(self, field: ResultField) -> list[ResultValue]:
        place = f"result.{field.name}" if self.is_struct else "result"
        if not field.is_array:
            return [ResultValue(field.output, field.type, field.name, Code(place))]
        return [
            ResultValue(field.output, field.type, Code(f"p{number}"), Code(f"{place}[{label.symbol}]"))
            for number, label in enumerate(self.labels.members.values())
        ]

    def _literals(self, outputs: Mapping[str, Output] | None) -> list[str]:
        """One for each of the `values`. None abstains."""
        if outputs is None:
            return [self._abstention(value.output) for value in self.values]
        scalars = in_columns(outputs.values())
        return [self._literal(value.output, each) for value, each in zip(self.values, scalars, strict=True)]

    def answer(self, outputs: Mapping[str, Output] | None) -> str:
        literals = self._literals(outputs)
        return f"{self._own['answer']}({', '.join(literals)})" if self.is_struct else literals[0]

    def initializer(self, outputs: Mapping[str, Output] | None) -> Code:
        """The answer as constant data."""
        literals = self._literals(outputs)
        for start, field in enumerate(self.fields):
            if field.is_array:
                places, array = slice(start, start + len(self.labels.members)), ["0"] * self.class_places
                for label, literal in zip(self.labels.members.values(), literals[places], strict=True):
                    array[label.number] = literal
                literals[places] = ["{" + ", ".join(array) + "}"]
        return Code("{" + ", ".join(literals) + "}" if self.is_struct else literals[0])

    def is_answered(self) -> Code | None:
        """The test that a variable called `result` holds an answer. None if it always does."""
        if not self._program.can_abstain:
            return None
        # The label's probability tells only when it is alone: see `_refuse_ambiguous_zero`.
        witness = next((value for value in self.values if value.output != "probability"), self.values[0])
        if self.number and not self.number.scale:
            # Only NaN fails both, and this needs no <math.h>.
            return Code(f"{witness.place} <= 0 || {witness.place} > 0")
        if witness.output == "reason":
            return Code(f"{witness.place}[0]")
        if witness.output in (*_ENUMS, _NUMBER):
            return Code(f"{witness.place} != {self._abstention(witness.output)}")
        return Code(f"{witness.place} {'>' if witness.output == 'probability' else '>='} 0")

    def _abstention(self, output: str) -> str:
        if output in _ENUMS:
            return self._enumerations[output].others.symbol
        if output == "reason":
            return '""'
        return self._probability(0.0) if output == "probability" else self._own["UNKNOWN"]

    def _literal(self, output: str, value: Scalar) -> str:
        assert value is not None
        if self.number and output == _NUMBER:
            return self.number.literal(float(value))
        if output == "reason":
            return c_text.string(str(value))
        if output not in _ENUMS:
            return self._probability(float(value))
        assert not isinstance(value, float)
        return self._enumerations[output].members[label_text(value)].symbol

    def _probability(self, share: float) -> str:
        if self._numbers in INTEGER_BITS:
            return str(round(share * _MILLION))
        return c_text.float_literal(c_text.single(share)) if self._numbers == "float" else repr(share)

    def _refuse_ambiguous_zero(self) -> None:
        if self._program.outputs != ("probability",) or not self._program.can_abstain:
            return
        if any(
            step.answer and self._literals(step.answer) == self._literals(None)
            for step in self._program.steps
        ):
            raise InputError(
                "A rule's label has a probability of 0, which C also gives where the model abstains. "
                f"Use {option('outputs', 'label,probability')}."
            )
