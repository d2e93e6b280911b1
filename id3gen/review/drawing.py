"""The tree as SVG, with its root at the top. Sizes are in pixels."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from markupsafe import Markup

from id3gen.model.bare import BareModel
from id3gen.review.colours import colours
from id3gen.review.markup import render_markup
from id3gen.review.outline import Box, Outliner, largest_that_fits
from id3gen.text import visible, width

_LINE, _PADDING, _GAP = 14, 6, 8
_PAGE_SLOT, _WIDEST_SLOT = 136, 400
"""The room for a box and the gap beside it: at the top of a tree, and at most."""
_LETTER, _BOLD = 6.3, 1.14
_MOST_LINES = 3
_PIECES = re.compile(r"[^ _/-]*[ _/-]|[^ _/-]+")
"""A line may end after each."""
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


def _pixels(text: str) -> float:
    """No font is at hand to measure, so this allows for a wide one."""
    return _LETTER * (width(text) + 0.3 * sum(map(str.isupper, text)) + 0.4 * sum(map(text.count, "mwMW")))


def _wrapped(text: str, room: float) -> list[str]:
    """A text that is too long loses its middle, since names often differ only at their ends."""
    lines = [""]
    for piece in _PIECES.findall(visible(text)):
        if lines[-1] and _pixels(lines[-1] + piece.rstrip()) > room >= _pixels(piece.rstrip()):
            lines.append("")
        for character in piece:
            if character != " " and _pixels(lines[-1] + character) > room:
                lines.append("")
            lines[-1] += character
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 2 : -1] = [lines[_MOST_LINES - 2][:-1] + "…"]
    return [line.strip() for line in lines if line]


def _texts(box: Box, slot: int) -> _Texts:
    room = slot - _GAP - _PADDING
    details = [line for text in box.details for line in _wrapped(text, room)]
    return _Texts(_wrapped(box.title, room / _BOLD), details, _wrapped(box.arrow, room))


def _slot_for(boxes: Sequence[Box]) -> int:
    """One in which every text fits its lines, as far as that can be had."""
    longest = max(_pixels(text) for box in boxes for text in (box.title, box.arrow, *box.details))
    return min(max(round(longest * _BOLD / (_MOST_LINES - 1)), _PAGE_SLOT), _WIDEST_SLOT)


def _middles(boxes: Sequence[Box], slot: int) -> list[float]:
    """The last box of each path has a slot of its own, and any other is centred over its children."""
    middles, ends = [0.0] * len(boxes), [place for place, box in enumerate(boxes) if box.leaves]
    for number, place in enumerate(ends):
        middles[place] = (number + 0.5) * slot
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


def _placed(model: BareModel, boxes: Sequence[Box], slot: int) -> list[_Placed]:
    texts, colour_of = [_texts(box, slot) for box in boxes], colours(model)
    tallest_box = _tallest(boxes, (each.height for each in texts))
    tallest_arrow = _tallest(boxes, (len(each.arrow) * _LINE for each in texts))
    tops = [_PADDING]
    for depth in range(1, len(tallest_box)):
        tops.append(tops[-1] + tallest_box[depth - 1] + tallest_arrow[depth] + 3 * _LINE)
    placed: list[_Placed] = []
    for box, text, x in zip(boxes, texts, _middles(boxes, slot), strict=True):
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


def top_svg(model: BareModel, boxes: Sequence[Box]) -> Markup:
    return _svg(model, boxes, _PAGE_SLOT)


def tree_svg(model: BareModel) -> Markup:
    boxes = Outliner(model).boxes()
    return _svg(model, boxes, _slot_for(boxes))


def _svg(model: BareModel, boxes: Sequence[Box], slot: int) -> Markup:
    placed = _placed(model, boxes, slot)
    return render_markup(
        "tree.jinja",
        placed=placed,
        width=slot * sum(bool(each.box.leaves) for each in placed),
        height=max(each.y + each.texts.height for each in placed) + _PADDING,
        box_width=slot - _GAP,
        line=_LINE,
        padding=_PADDING,
    )
