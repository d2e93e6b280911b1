"""What `predict` returns: the labels, the type of each output, and each leaf's answer."""

from collections.abc import Mapping
from typing import NamedTuple

from id3gen.errors import InputError
from id3gen.lower.program import Program
from id3gen.model.bare import BareModel
from id3gen.model.enumerators import label_order
from id3gen.model.outputs import Output, Probabilities
from id3gen.model.values import Label, label_text
from id3gen.targets.code import Code
from id3gen.targets.names import Names
from id3gen.targets.typed.language import Language

_LARGEST_WHOLE_LABEL = 2**53


class Enumerator(NamedTuple):
    name: Code
    text: Code
    """A string literal."""


def _enumerators(model: BareModel, language: Language) -> dict[Label, Enumerator]:
    naming, labels = language.naming, model.schema.labels
    if naming.labels is None or not all(isinstance(label, str) for label in labels):
        return {}
    scope, names = Names(naming.reserved), {}
    # In the order that `--from` keeps, so that a new label never takes an old one's name.
    for text in filter(None, label_order(model)):
        names[text] = scope.identifier(
            text, naming.labels, ascii_only=naming.is_ascii, prefix=naming.label_prefix, noun="value"
        )
    return {each: Enumerator(Code(names[str(each)]), Code(language.string(str(each)))) for each in labels}


class Results:
    def __init__(self, model: BareModel, program: Program, language: Language) -> None:
        self._language, self._program, self._schema = language, program, model.schema
        self.enumerators = _enumerators(model, language)
        self.labels = {label: Code(self._label(label)) for label in model.schema.labels}
        self.has_labels = bool(self.labels) and bool({"label", "probabilities"} & set(program.outputs))
        """Whether the outputs name any class."""
        self.types = {Code(output): Code(self._type(output)) for output in program.outputs}
        self._answer_type = "Prediction" if len(self.types) > 1 else self._type(program.outputs[0])

    @property
    def label_type(self) -> Code:
        types = self._language.types
        if self._schema.predicts_numbers:
            return Code(types.number)
        label = self._schema.labels[0]
        if isinstance(label, str):
            return Code("Label")
        return Code(types.boolean if isinstance(label, bool) else types.whole)

    @property
    def return_type(self) -> Code:
        if self._program.can_abstain:
            return Code(self._language.types.optional(self._answer_type))
        return Code(self._answer_type)

    def _type(self, output: str) -> str:
        types = self._language.types
        if output == "label":
            return self.label_type
        if output == "probabilities":
            return types.probabilities(self.label_type, len(self.labels))
        return types.text if output in ("rule", "reason") else types.number

    def _label(self, label: Label) -> str:
        answers = self._language.answers
        if label in self.enumerators:
            return answers.label.format(self.enumerators[label].name)
        if isinstance(label, str):
            return self._language.string(label)
        if isinstance(label, bool):
            return label_text(label)
        if abs(label) > _LARGEST_WHOLE_LABEL:
            raise InputError(f"The label {label} is too large a number for this code. Train on it as text.")
        return answers.whole_label.format(label)

    def _value(self, output: str, value: Output, depth: int) -> str:
        language = self._language
        assert value is not None
        if isinstance(value, Probabilities):
            shares: dict[str, str] = {self.labels[each]: language.number(value[each]) for each in value}
            return language.answers.probabilities(shares, depth)
        if isinstance(value, float):
            return language.number(value)
        return self.labels[value] if output == "label" else language.string(str(value))

    def answer(self, outputs: Mapping[str, Output] | None, depth: int) -> str:
        answers = self._language.answers
        if outputs is None:
            return answers.absent(self._answer_type)
        if len(outputs) == 1:
            ((output, value),) = outputs.items()
            text = self._value(output, value, depth)
        else:
            values = {output: self._value(output, value, depth + 1) for output, value in outputs.items()}
            text = answers.prediction(values, depth)
        return answers.present.format(text) if self._program.can_abstain else text
