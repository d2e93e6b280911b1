"""A training table in memory: a schema, and a code for every cell."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from id3gen.cores import on_two_cores
from id3gen.data.infer.kinds import present_texts
from id3gen.data.infer.numbers import DecimalMark, read_numbers
from id3gen.data.infer.roles import (
    Schema,
    assign_roles,
    case_notes,
    dropped_note,
    profile_inputs,
    profile_target,
    weight_scale,
)
from id3gen.data.raw import Array, RawTable, look_up, narrow
from id3gen.data.sources.reader import read_raw
from id3gen.errors import InputError, quoted
from id3gen.options import ColumnOptions, FileOptions


@dataclass
class Table:
    schema: Schema
    codes: list[Array]
    """For each input, each row's code as its profile defines them."""
    labels: Array
    weights: Array | None = None
    """Whole numbers, so that their sums do not depend on row order."""


def _weights(raw: RawTable, index: int, options: FileOptions) -> Array:
    tally = raw.tally(raw.columns[index])
    decimal = DecimalMark(options.decimal, [raw.tally(column) for column in raw.columns], raw.separator)
    reading = read_numbers(tally, present_texts(tally, options.missing), decimal)
    if reading.doubt:
        raise reading.doubt
    unfit = ~((reading.values >= 0) & (reading.values < 1e300))
    if unfit.any():
        raise InputError(
            f"Weights must be numbers, 0 or more, but column {quoted(tally.name)} has "
            f"{tally.example(int(np.argmax(unfit)))}."
        )
    return reading.values[raw.columns[index].codes]


def read_table(source: Any, file: FileOptions, columns: ColumnOptions, *, codes: bool = False) -> Table:
    """With `codes`, a column of a few whole numbers is read as categories."""
    raw = read_raw(source, file)
    notes = list(raw.notes)
    if raw.lines is not None and (blank := raw.blank_rows()).any():
        raw.keep(~blank)
    if not raw.rows:
        raise InputError("The table has column names but no rows.")
    names = [column.name for column in raw.columns]
    roles = assign_roles(names, columns)
    target_tally = raw.tally(raw.columns[roles.target])
    target = profile_target(target_tally, file, roles)
    notes += case_notes(target_tally, target)
    labels = look_up(narrow(target.code_of_text, len(target.counts)), raw.columns[roles.target].codes)
    if target.counts[0]:
        notes += dropped_note(int(target.counts[0]), f"no label in {quoted(target.column.name)}")
        raw.keep(labels > 0)
        labels = labels[labels > 0]
    weights, scale = None, 1.0
    if roles.weight is not None:
        weights = _weights(raw, roles.weight, file)
        if not weights.any():
            raise InputError(f"Every weight in {quoted(names[roles.weight])} is 0.")
        notes += dropped_note(int((weights == 0).sum()), "weight 0")
        raw.keep(weights > 0)
        labels, weights = labels[weights > 0], weights[weights > 0]
        scale, note = weight_scale(names[roles.weight], weights.min(), weights.max(), not (weights % 1).any())
        weights = np.ceil(weights * scale)
        notes += note
    large = raw.rows > 100_000
    tallies = dict(
        zip(roles.inputs, on_two_cores(raw.tally, [raw.columns[i] for i in roles.inputs], large), strict=True)
    )
    profiles, input_notes = profile_inputs(
        tallies,
        roles,
        file,
        separator=raw.separator,
        codes=codes,
        has_header=raw.has_header,
        keep_numbers=raw.keep_numbers,
    )

    def recoded(index: int) -> Array:
        return look_up(
            narrow(profiles[index].code_of_text, len(profiles[index].counts)), raw.columns[index].codes
        )

    cells = list(on_two_cores(recoded, profiles, large))
    schema = Schema(raw.name, target.column, list(profiles.values()), raw.rows, names, notes + input_notes)
    if weights is not None:
        schema.weight_unit = 1.0 if scale == 1 else float(weights.sum()) / raw.rows
    return Table(schema, cells, labels - 1, weights)
