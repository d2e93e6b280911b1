"""A colour for each class or, along a scale, for each number."""

from id3gen.model.bare import BareModel
from id3gen.model.values import Prediction, label_text
from id3gen.targets.code import Code

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
_CLASS_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c8c8c", "#c9b700")
_GOLDEN_ANGLE = 137
_SCALE = ((250, 220, 120), (242, 150, 70), (205, 70, 50))
"""From low to high. It darkens all the way, so it needs no colour vision. Black text reads on all of it."""


def _class_colour(index: int) -> Code:
    if index < len(_CLASS_COLOURS):
        return Code(_CLASS_COLOURS[index])
    return Code(f"hsl({index * _GOLDEN_ANGLE % 360} 55% 45%)")


def _on_the_scale(share: float) -> Code:
    position = min(max(share, 0), 1) * (len(_SCALE) - 1)
    step = min(int(position), len(_SCALE) - 2)
    pairs = zip(_SCALE[step], _SCALE[step + 1], strict=True)
    return Code("#" + bytes(round(low + (high - low) * (position - step)) for low, high in pairs).hex())


def _leaf_numbers(model: BareModel) -> list[float]:
    return sorted({model.nodes[leaf].number for leaf in model.leaves})


def colours(model: BareModel) -> dict[Prediction, Code]:
    """For whatever a node answers. The scale runs from the lowest leaf to the highest."""
    if not model.schema.predicts_numbers:
        return {label: _class_colour(index) for index, label in enumerate(model.schema.labels)}
    numbers = _leaf_numbers(model)
    lowest, span = numbers[0], numbers[-1] - numbers[0] or 1
    return {node.number: _on_the_scale((node.number - lowest) / span) for node in model.nodes}


def legend(model: BareModel) -> list[tuple[str, Code]]:
    """Every class, or the lowest, the middle and the highest of the leaves' numbers."""
    shown: list[Prediction] = list(model.schema.labels)
    if model.schema.predicts_numbers:
        numbers = _leaf_numbers(model)
        shown += sorted({numbers[0], numbers[len(numbers) // 2], numbers[-1]})
    colour_of = colours(model)
    return [(label_text(each), colour_of[each]) for each in shown]
