"""The held-out results as line charts. Sizes are in pixels."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from id3gen.errors import counted
from id3gen.model.measures import Band
from id3gen.model.provenance import HeldOut, SizeScore
from id3gen.text import decimals, percent

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 324, 12, 222
_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 1.0)
_MOST_TICKS = 5


class Axis(NamedTuple):
    title: str
    ticks: dict[float, str]
    """The first and the last are its ends."""

    def share(self, value: float) -> float:
        low, high = min(self.ticks), max(self.ticks)
        return (min(max(value, low), high) - low) / (high - low)


class Point(NamedTuple):
    x: float
    y: float
    text: str


class Line(NamedTuple):
    name: str
    points: Sequence[Point]


class Chart(NamedTuple):
    title: str
    caption: str
    x_axis: Axis
    y_axis: Axis
    lines: Sequence[Line]
    has_diagonal: bool = False

    def x(self, value: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * self.x_axis.share(value), 1)

    def y(self, value: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * self.y_axis.share(value), 1)


def _whole_percent(share: float) -> str:
    return f"{share:.0%}"


def _axis(title: str, values: Sequence[float], text: Callable[[float], str] = _whole_percent) -> Axis:
    """For values of at most 1. It stops at -1, below which a score is of no interest."""
    low, high = max(min(values), -1.0), max(*values, -0.5)
    step = next(step for step in _STEPS if math.ceil(high / step) - math.floor(low / step) <= _MOST_TICKS)
    last = math.ceil(high / step)
    places = range(min(math.floor(low / step), last - 1), last + 1)
    return Axis(title, {place * step: text(place * step) for place in places})


def _gains(bands: Sequence[Band]) -> Chart:
    found = list(accumulate(band.actual for band in bands))
    points = [Point(0, 0, "")]
    for place, each in enumerate(found, 1):
        rows, share = place / len(bands), each / found[-1]
        points.append(
            Point(rows, share, f"The riskiest {rows:.0%} of the rows hold {share:.0%} of the cases.")
        )
    return Chart(
        "Gains",
        f"{points[len(bands) // 5].text} The dashed line is picking rows at random.",
        _axis("Rows, from the riskiest down", [0, 1]),
        _axis("Share of the cases found", [0, 1]),
        [Line("", points)],
        has_diagonal=True,
    )


def _calibration(bands: Sequence[Band], positive: str | None) -> Chart:
    outcome, points = "right" if positive is None else positive, []
    for first, second in zip(bands[::2], bands[1::2], strict=False):
        predicted, actual = (first.predicted + second.predicted) / 2, (first.actual + second.actual) / 2
        points.append(
            Point(predicted, actual, f"Predicted {percent(predicted)}; {percent(actual)} were {outcome}.")
        )
    values = [value for point in points for value in point[:2]]
    return Chart(
        "Calibration",
        "Each point is a tenth of the rows. On the dashed line, the estimate is just what happened.",
        _axis("Probability of the label" if positive is None else "Predicted risk", values),
        _axis(f"Share that was {outcome}", values),
        [Line("", points)],
        has_diagonal=True,
    )


def _size_line(name: str, scores: dict[int, float | None], text: Callable[[float], str]) -> Line:
    points = [
        Point(math.log2(rules), score, f"{counted(rules, 'rule')}: {name} {text(score)}")
        for rules, score in scores.items()
        if score is not None
    ]
    return Line(name, points)


def size_scores(held_out: HeldOut, rules: int) -> list[SizeScore]:
    """The last is that of the model itself, which has so many `rules`."""
    score = held_out.errors.r2 if held_out.errors else held_out.accuracy
    if score is None or not held_out.by_size:
        return []
    smaller = [each for each in held_out.by_size if 0 < each.rules < rules]
    return [*smaller, SizeScore(rules, score, held_out.risk.auc if held_out.risk else None)]


def _by_size(scores: Sequence[SizeScore], of_number: bool) -> Chart:
    name, text = ("R²", decimals) if of_number else ("accuracy", percent)
    lines = [_size_line(name, {each.rules: each.score for each in scores}, text)]
    lines += [
        line
        for line in [_size_line("AUC", {each.rules: each.auc for each in scores}, decimals)]
        if line.points
    ]
    powers = max(math.ceil(math.log2(scores[-1].rules)), 1)
    stride = math.ceil(powers / 7)
    values = [point.y for line in lines for point in line.points]
    return Chart(
        f"{name[0].upper()}{name[1:]} by the number of rules",
        "The last point is this model. Where the line is flat, --max-rules "
        "gives a smaller one at little cost."
        + (" Where cases are rare, go by AUC." if len(lines) > 1 else ""),
        Axis("Rules", {power: f"{2**power:,}" for power in range(0, powers + stride, stride)}),
        _axis(
            " and ".join(line.name for line in lines),
            values,
            (lambda each: decimals(each, 2)) if of_number else _whole_percent,
        ),
        lines,
    )


def charts(held_out: HeldOut, rules: int, positive: str | None) -> list[Chart]:
    result = []
    if positive is not None and any(band.actual for band in held_out.bands):
        result.append(_gains(held_out.bands))
    if len(held_out.bands) > 1:
        result.append(_calibration(held_out.bands, positive))
    if scores := size_scores(held_out, rules):
        result.append(_by_size(scores, of_number=held_out.errors is not None))
    return result
