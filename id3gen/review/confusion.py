"""A confusion matrix as a table."""

from collections.abc import Mapping, Sequence

from id3gen.model.provenance import NO_ANSWER, HeldOut
from id3gen.review.blocks import MOST_SHOWN, Grid, answer_text

Confusion = Mapping[tuple[str, str | None], float]
"""Rows by their true label and the model's, which is None where it abstains."""


def held_out_confusion(held_out: HeldOut) -> Confusion:
    return {
        (truth, None if answer == NO_ANSWER else answer): rows
        for truth, by_answer in held_out.confusion.items()
        for answer, rows in by_answer.items()
    }


def _answers(confusion: Confusion, labels: Sequence[str]) -> list[str | None]:
    return [*labels, None] if any(answer is None for _, answer in confusion) else [*labels]


def fits_a_matrix(confusion: Confusion, labels: Sequence[str]) -> bool:
    return len(_answers(confusion, labels)) <= MOST_SHOWN


def confusion_grid(confusion: Confusion, labels: Sequence[str]) -> Grid:
    """With many classes, it lists only the commonest mistakes."""
    answers = _answers(confusion, labels)
    if fits_a_matrix(confusion, labels):
        rows = [(truth, *(f"{confusion.get((truth, each), 0):,.0f}" for each in answers)) for truth in labels]
        return Grid(("actual, then predicted", *map(answer_text, answers)), rows)
    mistakes = [
        (f"{count:,.0f}", answer_text(truth), answer_text(answer))
        for (truth, answer), count in sorted(confusion.items(), key=lambda each: -each[1])
        if truth != answer
    ]
    return Grid(("rows", "actual", "mistaken for"), mistakes[:MOST_SHOWN])
