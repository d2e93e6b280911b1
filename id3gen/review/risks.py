"""How well a model picks out one class on labelled rows."""

from collections import Counter
from typing import NamedTuple

from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.model.bare import BareModel
from id3gen.model.measures import RiskMeasures, Segment, measure_risks
from id3gen.model.probabilities import find_label, model_knows_every_class, needs_classes, risk_at
from id3gen.model.values import Label, label_text
from id3gen.options import above_zero


class Stakes(NamedTuple):
    positive: Label
    miss_cost: float
    """How many false alarms a missed positive costs."""


def stakes_for(model: BareModel, positive: Label | None, cost: float | None) -> Stakes | None:
    """The model's own, where they are not given. None if there is no risk to measure."""
    schema = model.schema
    if schema.predicts_numbers and (positive is not None or cost is not None):
        raise needs_classes(option("cost" if positive is None else "positive"), schema.target)
    chosen = schema.positive if positive is None else find_label(str(positive), schema.labels, schema.target)
    if positive is None and cost is None and (chosen is None or not model_knows_every_class(model)):
        return None
    if chosen is None:
        raise InputError(
            f"{option('cost')} is that of missing the positive class, and this model has none. "
            f"Name one in {option('positive')}."
        )
    if cost is not None:
        return Stakes(chosen, above_zero(cost, option("cost")))
    return Stakes(chosen, above_zero(model.provenance.options.get("cost", 1), "The model file's cost"))


def measure(
    model: BareModel, leaf_label_counts: Counter[tuple[int | None, str]], stakes: Stakes
) -> RiskMeasures:
    segments = []
    for (leaf, truth), rows in leaf_label_counts.items():
        positives = rows if truth == label_text(stakes.positive) else 0
        is_flagged = model.label(leaf) == stakes.positive
        segments.append(
            Segment(risk_at(model, leaf, stakes.positive), is_flagged, positives, rows - positives)
        )
    return measure_risks([segments], stakes.miss_cost)
