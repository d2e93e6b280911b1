"""A colour for each node: along a scale for a risk or a number, and otherwise that of its class."""

from id3gen.model.bare import BareModel
from id3gen.model.probabilities import known_risk
from id3gen.model.values import label_text
from id3gen.text import percent

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
_CLASS_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c8c8c", "#c9b700")
_GOLDEN_ANGLE = 137
_SCALE = ((250, 235, 180), (242, 150, 70), (205, 70, 50))
"""From low to high. It darkens all the way, so it needs no colour vision. Black text reads on all of it."""


def _class_colour(index: int) -> str:
    if index < len(_CLASS_COLOURS):
        return _CLASS_COLOURS[index]
    return f"hsl({index * _GOLDEN_ANGLE % 360} 55% 45%)"


def _on_the_scale(share: float) -> str:
    position = min(max(share, 0), 1) * (len(_SCALE) - 1)
    step = min(int(position), len(_SCALE) - 2)
    pairs = zip(_SCALE[step], _SCALE[step + 1], strict=True)
    return "#" + bytes(round(low + (high - low) * (position - step)) for low, high in pairs).hex()


def heights(model: BareModel) -> list[float] | None:
    """Each node's number or risk. None if the model has neither."""
    if model.schema.predicts_numbers:
        return [node.number for node in model.nodes]
    risks = [known_risk(model.schema, node.classification) for node in model.nodes]
    return None if None in risks else [risk or 0.0 for risk in risks]


def colours(model: BareModel) -> list[str]:
    """The scale runs from the lowest leaf to the highest."""
    if (by_node := heights(model)) is None:
        of_label = {label: _class_colour(index) for index, label in enumerate(model.schema.labels)}
        return [of_label[node.classification.label] for node in model.nodes]
    lowest, highest = (extreme(by_node[leaf] for leaf in model.leaves) for extreme in (min, max))
    return [_on_the_scale((height - lowest) / (highest - lowest or 1)) for height in by_node]


def legend(model: BareModel) -> list[tuple[str, str]]:
    """Each text with its colour: every class, or the lowest, the middle and the highest of the leaves."""
    if (by_node := heights(model)) is None:
        return [(label_text(label), _class_colour(index)) for index, label in enumerate(model.schema.labels)]
    leaves, colour_of = sorted(model.leaves, key=by_node.__getitem__), colours(model)

    def text(leaf: int) -> str:
        return (
            label_text(by_node[leaf]) if model.schema.predicts_numbers else f"risk {percent(by_node[leaf])}"
        )

    return list(
        {text(leaf): colour_of[leaf] for leaf in (leaves[0], leaves[len(leaves) // 2], leaves[-1])}.items()
    )
