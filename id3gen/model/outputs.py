"""What each leaf answers: by output, and as the columns of a table."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from id3gen.interface import option
from id3gen.model.bare import BareModel
from id3gen.model.names import distinct_names
from id3gen.model.probabilities import class_probabilities, needs_classes, risk
from id3gen.model.rules import rules
from id3gen.model.schema import Schema
from id3gen.model.values import Label, label_text


class Probabilities(dict[Label, float]):
    """For each class, in the schema's order. It is never changed, so answers can be grouped by it."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


Scalar = Label | float | None
"""A label, a number, a probability, or a rule's id or words; None where the model abstains."""
Output = Scalar | Probabilities


class OutputColumn(NamedTuple):
    output: str
    label: Label | None = None
    """The class, in a column of `probabilities`."""

    @property
    def plain_name(self) -> str:
        if self.label is not None:
            return f"probability_{label_text(self.label)}"
        return "prediction" if self.output == "label" else self.output


def _at_each_leaf(model: BareModel, output: str) -> list[Output]:
    if output == "rule":
        return [rule.id for rule in rules(model).values()]
    if output == "reason":
        return [rule.reason for rule in rules(model).values()]
    if output == "label":
        return [model.label(leaf) for leaf in model.leaves]
    if model.schema.predicts_numbers:
        raise needs_classes(option("outputs", output), model.schema.target)
    values = [model.nodes[leaf].classification for leaf in model.leaves]
    if output == "probability":
        return [value.probability for value in values]
    schema = model.schema
    if output == "risk":
        return [risk(schema, value) for value in values]
    return [
        Probabilities(zip(schema.labels, class_probabilities(schema, value), strict=True)) for value in values
    ]


def answers(model: BareModel, outputs: Sequence[str]) -> dict[int | None, tuple[Output, ...]]:
    """The outputs of each leaf. Abstaining, under None, gives None for each."""
    by_leaf = zip(*(_at_each_leaf(model, output) for output in outputs), strict=True)
    result: dict[int | None, tuple[Output, ...]] = {None: (None,) * len(outputs)}
    result.update(zip(model.leaves, by_leaf, strict=True))
    return result


def output_columns(schema: Schema, outputs: Sequence[str]) -> list[OutputColumn]:
    """A table has a column for each output, except that `probabilities` has one for each class."""
    columns = []
    for output in outputs:
        if output == "probabilities":
            columns += [OutputColumn(output, label) for label in schema.labels]
        else:
            columns.append(OutputColumn(output))
    return columns


def output_names(schema: Schema, outputs: Sequence[str], taken: Sequence[str], barred: str = "") -> list[str]:
    """The names of the output columns, which avoid the `taken` names and the `barred` characters."""
    return distinct_names([column.plain_name for column in output_columns(schema, outputs)], taken, barred)


def in_columns(outputs: Iterable[Output]) -> list[Scalar]:
    """One answer's outputs, with a value for each output column."""
    values: list[Scalar] = []
    for output in outputs:
        values += output.values() if isinstance(output, Probabilities) else [output]
    return values


def answers_in_columns(model: BareModel, outputs: Sequence[str]) -> dict[int | None, list[Scalar]]:
    """As `answers`, with a value for each output column."""
    result = {leaf: in_columns(answer) for leaf, answer in answers(model, outputs).items()}
    result[None] = [None] * len(output_columns(model.schema, outputs))
    return result
