"""Comparing scored rows with their true numbers."""

import math
from typing import NamedTuple

import numpy as np

from id3gen.arrays import Array
from id3gen.errors import InputError, quoted
from id3gen.limits import LARGEST_TARGET
from id3gen.model.bare import BareModel
from id3gen.model.error_measures import ErrorMeasures, measure_errors
from id3gen.score.router import NO_LEAF


class LeafErrors(NamedTuple):
    rows: int
    rmse: float


class Errors(NamedTuple):
    """Of the rows that have a true number."""

    rows: int
    measures: ErrorMeasures
    abstained: int
    by_leaf: dict[int, LeafErrors]


def _rmse_and_mae(errors: Array, counts: Array) -> tuple[float, float]:
    return math.sqrt(np.average(errors**2, weights=counts)), float(np.average(np.abs(errors), weights=counts))


def errors_on(model: BareModel, leaves: Array, truths: Array, counts: Array | None) -> Errors | None:
    """None if no row has a true number. A row without an answer counts as if it had the root's."""
    counts = np.ones(len(truths)) if counts is None else counts
    is_known = ~np.isnan(truths) & (counts > 0)
    leaves, truths, counts = leaves[is_known], truths[is_known], counts[is_known]
    if not len(truths):
        return None
    if np.abs(truths).max() > LARGEST_TARGET:
        raise InputError(
            f"Column {quoted(model.schema.target)} has a number that is infinite, "
            f"or over the limit of {LARGEST_TARGET:g}."
        )
    has_answer = leaves != NO_LEAF
    errors = np.array([node.number for node in model.nodes])[np.where(has_answer, leaves, 0)] - truths
    # Distances from one of the numbers keep their digits, however large the numbers are.
    distances = truths - truths[0]
    distances -= np.average(distances, weights=counts)
    rows = np.bincount(leaves[has_answer], counts[has_answer])
    squares = np.bincount(leaves[has_answer], (counts * errors**2)[has_answer])
    return Errors(
        rows=int(counts.sum()),
        measures=measure_errors(*_rmse_and_mae(errors, counts), *_rmse_and_mae(distances, counts)),
        abstained=int(counts[~has_answer].sum()),
        by_leaf={
            leaf: LeafErrors(int(rows[leaf]), math.sqrt(squares[leaf] / rows[leaf]))
            for leaf in np.flatnonzero(rows).tolist()
        },
    )
