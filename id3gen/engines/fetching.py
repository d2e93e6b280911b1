"""Bringing an engine's rows into memory, coded as those of a file are."""

from dataclasses import replace

import numpy as np

from id3gen.arrays import Array, finite, narrow
from id3gen.data.prepare import TrainingSchema
from id3gen.engines.databases import ResultRow
from id3gen.engines.rows import TrainingRows
from id3gen.learn.features import Features
from id3gen.learn.rows import CodedRows

FETCHED_COLUMNS = ("seen_y", "n", "w", "g", "at_time", "y", "o")


def _codes_of_numbers(numbers: Array) -> tuple[Array, Array]:
    """The distinct numbers in order, and each one's code."""
    is_missing = np.isnan(numbers)
    values = np.unique(numbers[~is_missing])
    return values, narrow(np.where(is_missing, 0, values.searchsorted(numbers) + 1), len(values) + 1)


def _numbered(groups: Array) -> Array:
    """From 1, in the order of the texts. Empty text is 0."""
    return np.unique(np.append("", groups), return_inverse=True)[1][1:]


def _as_arrays(batch: list[ResultRow], source: TrainingRows, features: Features) -> list[Array]:
    nodes, seen, counts, weights, groups, times, targets, overrides, *columns = zip(*batch, strict=True)
    arrays = [np.array(nodes), np.array(seen), np.array(counts, np.int64), np.array(weights, float)]
    arrays += [np.array(groups, object), finite(times), finite(targets), np.array(overrides)]
    for feature, cells in zip(features, columns, strict=True):
        arrays.append(finite(cells) if feature.ordered else source.codes(feature.index, cells))
    return arrays


def fetch_coded_rows(
    sql: str, source: TrainingRows, schema: TrainingSchema, features: Features
) -> tuple[Array, CodedRows]:
    """Each row's node, and the rows. The query gives the node, the `FETCHED_COLUMNS` and the inputs."""
    pieces = (_as_arrays(batch, source, features) for batch in source.relation.database.batches(sql))
    node_of_row, seen, counts, weights, groups, times, targets, overrides, *columns = map(
        np.concatenate, zip(*pieces, strict=True)
    )
    coded = [
        _codes_of_numbers(column) if feature.ordered else (np.empty(0), column)
        for feature, column in zip(features, columns, strict=True)
    ]
    rows = CodedRows(
        values=[values for values, _ in coded],
        codes=[codes for _, codes in coded],
        labels=seen,
        counts=counts if source.has_counts else None,
        weights=weights if schema.weights else None,
        groups=None if schema.grouping is None else _numbered(groups),
        times=times if schema.time else None,
        overrides=overrides if schema.overrides else None,
    )
    if schema.predicts_numbers:
        codes = np.unique(targets, return_inverse=True)[1]
        rows = replace(rows, labels=codes, targets=targets, seen_targets=seen)
    return node_of_row, rows
