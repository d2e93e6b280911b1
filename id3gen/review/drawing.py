"""The tree as SVG, with its root at the top. Sizes are in pixels."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from markupsafe import Markup

from id3gen.model.bare import BareModel
from id3gen.review.colours import colours
from id3gen.review.markup import render_markup
from id3gen.review.outline import Box, Outliner, largest_that_fits
from id3gen.text import visible, width

_SLOT, _BOX_WIDTH, _LINE, _PADDING = 136, 128, 14, 6
_COLUMNS = 19
"""Of text, in a box or on an arrow."""
_TITLE_LINES, _DETAIL_LINES, _ARROW_LINES = 2, 2, 3
_TOP_ENDS = 8
"""The top of a tree has so many boxes side by side, which fill a page."""


class _Texts(NamedTuple):
    """Each as lines."""

    title: list[str]
    details: list[str]
    arrow: list[str]

    @property
    def height(self) -> int:
        """Of the box."""
        return (len(self.title) + len(self.details)) * _LINE + 2 * _PADDING


class _Placed(NamedTuple):
    box: Box
    texts: _Texts
    x: float
    """Of its middle."""
    y: int
    colour: str | None
    way: str
    """The SVG path from its parent."""


def _wrapped(text: str, most_lines: int) -> list[str]:
    """By the columns that characters take, which `textwrap` does not know."""
    lines = [""]
    for word in visible(text).split(" "):
        if lines[-1] and width(f"{lines[-1]} {word}") > _COLUMNS >= width(word):
            lines.append("")
        for character in f" {word}" if lines[-1] else word:
            if width(lines[-1] + character) > _COLUMNS:
                lines.append("")
            lines[-1] += character
        if len(lines) > most_lines:
            return [*lines[: most_lines - 1], lines[most_lines - 1][: _COLUMNS - 1] + "…"]
    return lines


def _texts(box: Box) -> _Texts:
    details = [line for text in box.details for line in _wrapped(text, _DETAIL_LINES)]
    return _Texts(
        _wrapped(box.title, _TITLE_LINES), details, _wrapped(box.arrow, _ARROW_LINES) if box.arrow else []
    )


def _middles(boxes: Sequence[Box]) -> list[float]:
    """The last box of each path has a slot of its own, and any other is centred over its children."""
    middles, ends = [0.0] * len(boxes), [place for place, box in enumerate(boxes) if box.leaves]
    for slot, place in enumerate(ends):
        middles[place] = (slot + 0.5) * _SLOT
    below: list[list[float]] = [[] for _ in boxes]
    for place, box in reversed(list(enumerate(boxes))):
        if below[place]:
            middles[place] = (min(below[place]) + max(below[place])) / 2
        if box.parent is not None:
            below[box.parent].append(middles[place])
    return middles


def _tallest(boxes: Sequence[Box], heights: Iterable[int]) -> list[int]:
    """At each depth."""
    tallest = [0] * (1 + max(box.depth for box in boxes))
    for box, height in zip(boxes, heights, strict=True):
        tallest[box.depth] = max(tallest[box.depth], height)
    return tallest


def _placed(model: BareModel, boxes: Sequence[Box]) -> list[_Placed]:
    texts, colour_of = list(map(_texts, boxes)), colours(model)
    tallest_box = _tallest(boxes, (each.height for each in texts))
    tallest_arrow = _tallest(boxes, (len(each.arrow) * _LINE for each in texts))
    tops = [_PADDING]
    for depth in range(1, len(tallest_box)):
        tops.append(tops[-1] + tallest_box[depth - 1] + tallest_arrow[depth] + 3 * _LINE)
    placed: list[_Placed] = []
    for box, text, x in zip(boxes, texts, _middles(boxes), strict=True):
        way, top = "", tops[box.depth]
        if box.parent is not None:
            above, fork = placed[box.parent], tops[box.depth - 1] + tallest_box[box.depth - 1] + _LINE
            way = f"M{above.x} {above.y + above.texts.height}V{fork}H{x}V{top}"
        colour = colour_of[box.node] if box.leaves and box.node is not None else None
        placed.append(_Placed(box, text, x, top, colour, way))
    return placed


def top_of_tree(model: BareModel) -> list[Box]:
    def fits(boxes: list[Box]) -> bool:
        return sum(bool(box.leaves) for box in boxes) <= _TOP_ENDS

    return largest_that_fits(Outliner(model, level_by_level=True), 2 * _TOP_ENDS, fits)


def tree_svg(model: BareModel, boxes: Sequence[Box] | None = None) -> Markup:
    """Without `boxes`, it is the whole tree."""
    placed = _placed(model, boxes or Outliner(model).boxes())
    return render_markup(
        "tree.jinja",
        placed=placed,
        width=_SLOT * sum(bool(each.box.leaves) for each in placed),
        height=max(each.y + each.texts.height for each in placed) + _PADDING,
        box_width=_BOX_WIDTH,
        line=_LINE,
        padding=_PADDING,
    )
