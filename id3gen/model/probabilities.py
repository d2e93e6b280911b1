"""The probability of each class at a node, and the risk, which is that of the positive class."""

from decimal import Decimal

from id3gen.errors import InputError, listed, quoted
from id3gen.interface import option
from id3gen.model.bare import BareModel
from id3gen.model.columns import FALSE_WORDS, TRUE_WORDS
from id3gen.model.schema import Schema
from id3gen.model.tree import Classification
from id3gen.model.values import Label, label_text


def needs_classes(given: str, target: str) -> InputError:
    return InputError(f"{given} is about classes, but {quoted(target)} is predicted as a number.")


def knows_every_class(schema: Schema, value: Classification) -> bool:
    return value.others is not None or len(schema.labels) <= 2


def model_knows_every_class(model: BareModel) -> bool:
    return all(knows_every_class(model.schema, node.classification) for node in model.nodes)


def class_probability(schema: Schema, value: Classification, label: Label) -> float:
    if label == value.label:
        return value.probability
    if not knows_every_class(schema, value):
        raise InputError("This model holds the probability of each rule's own label only. Train it again.")
    if value.others is not None:
        return value.others.get(label_text(label), 0.0)
    # In doubles, 1 - 0.97 is 0.030000000000000027.
    return float(1 - Decimal(repr(value.probability)))


def class_probabilities(schema: Schema, value: Classification) -> tuple[float, ...]:
    """In the order of the schema's labels."""
    return tuple(class_probability(schema, value, label) for label in schema.labels)


def risk(schema: Schema, value: Classification) -> float:
    if schema.positive is None:
        raise InputError(
            f"This model has no positive class for a risk to be about. Train it with {option('positive')} "
            f"and one of {listed(map(label_text, schema.labels))}."
        )
    return class_probability(schema, value, schema.positive)


def known_risk(schema: Schema, value: Classification) -> float | None:
    """None where `risk` would raise."""
    if schema.positive is None or not knows_every_class(schema, value):
        return None
    return risk(schema, value)


def risk_at(model: BareModel, leaf: int | None, positive: Label) -> float:
    """Rows without an answer have the root's risk, which is that of any row that reaches the tree."""
    return class_probability(model.schema, model.nodes[0 if leaf is None else leaf].classification, positive)


def find_label(text: str, labels: tuple[Label, ...], target: str) -> Label:
    """The class that a user has named. A boolean class answers to any word for it."""
    for label in labels:
        if label_text(label) == text.strip(" "):
            return label
    for label in labels:
        if isinstance(label, bool) and text.lower() in (TRUE_WORDS if label else FALSE_WORDS):
            return label
    raise InputError(
        f"{quoted(target)} has no class {quoted(text)}. It has {listed(map(label_text, labels), 12)}."
    )
