"""From the options to the positive class, and to what each class counts for."""

from dataclasses import dataclass

import numpy as np

from id3gen.arrays import Array
from id3gen.data.prepare import TrainingSchema
from id3gen.errors import InputError, counted, listed, quoted
from id3gen.interface import option
from id3gen.model.formats import PLAIN_NUMBER
from id3gen.model.probabilities import find_label
from id3gen.model.values import Label, label_text
from id3gen.options import LearnOptions


@dataclass(frozen=True)
class Priorities:
    """They choose labels, and have no say in the tree or its probabilities."""

    positive: int | None
    weights: Array
    """By class."""
    balance: bool

    def factors(self, totals: Array) -> Array:
        """What each class's probability is multiplied by, given the table's weight in each."""
        if not self.balance:
            return self.weights
        result: Array = self.weights / np.where(totals > 0, totals, np.inf)
        return result


def _positive(schema: TrainingSchema, named: str | None, totals: Array, earlier: Label | None) -> int | None:
    if named is not None:
        return schema.labels.index(find_label(named, schema.labels, schema.target))
    # A retrained model's risk must not come to mean the opposite because the classes' shares have moved.
    texts = list(map(label_text, schema.labels))
    if earlier is not None and label_text(earlier) in texts:
        return texts.index(label_text(earlier))
    if len(schema.labels) == 2:
        return 0 if totals[0] < totals[1] else 1
    return None


def _or_numeric(schema: TrainingSchema) -> str:
    if not all(PLAIN_NUMBER.fullmatch(label_text(label)) for label in schema.labels):
        return ""
    return f" To predict it as a number, add {option('numeric', schema.target)}."


def priorities_for(
    schema: TrainingSchema, options: LearnOptions, totals: Array, earlier_positive: Label | None
) -> Priorities:
    positive = _positive(schema, options.positive, totals, earlier_positive)
    needing_it = sorted(options.changed().keys() & {"cost", "increasing", "decreasing"})
    if positive is None and needing_it:
        raise InputError(
            f"{option(needing_it[0])} is about the positive class, and {quoted(schema.target)} has "
            f"{counted(len(schema.labels), 'label')}. "
            f"Name one of {listed(map(label_text, schema.labels))} in {option('positive')}."
            f"{_or_numeric(schema)}"
        )
    weights = np.ones(len(schema.labels))
    if positive is not None:
        weights[positive] = options.cost
    return Priorities(positive, weights, options.balance)
