"""What the model makes of the rows that the code was given."""

from typing import cast

import numpy as np

from id3gen.errors import InputError
from id3gen.model.columns import Column
from id3gen.model.values import Value
from id3gen.score.router import NO_LEAF, Router
from id3gen.score.values import CodedColumn, TypedColumn
from id3gen.verification.rows import Rows, or_error


def leaves_of(router: Router, rows: Rows) -> list[int | InputError | None]:
    """For each row, its leaf, None where the model abstains, or why the model refuses it."""
    values: dict[str, CodedColumn] = {}
    refusals: dict[int, InputError] = {}
    for column in router.columns:
        distinct, places = rows.columns[column.name_in_table]
        read = [or_error(Column.read, column, cell) for cell in distinct]
        errors = {place: value for place, value in enumerate(read) if isinstance(value, InputError)}
        for row in np.flatnonzero(np.isin(places, list(errors))).tolist():
            refusals.setdefault(row, errors[places[row]])
        readable = [None if isinstance(value, InputError) else cast(Value, value) for value in read]
        values[column.name] = CodedColumn(TypedColumn.of(readable), places)
    leaves: list[int] = router.leaves(values, len(rows)).tolist()
    return [refusals.get(row) or (None if leaf == NO_LEAF else leaf) for row, leaf in enumerate(leaves)]
