"""The fast way through a pandas column that holds only texts."""

from typing import Any

import numpy as np

from id3gen.arrays import Array, narrow


def distinct_texts(column: Any) -> tuple[list[object], Array] | None:
    """The texts, and each row's place among them. A missing cell is empty. None for any other column."""
    is_pandas_column = hasattr(column, "iloc") and hasattr(column, "factorize")
    if not is_pandas_column or column.dtype.kind not in "OU":
        return None
    import pandas as pd

    cells = column.array
    if column.dtype == object or getattr(column.dtype, "storage", "") == "python":
        # Among texts alone, some versions of pandas compare each only up to a NUL. One None stops that.
        cells = np.append(np.asarray(cells), np.array([None]))
    try:
        places, distinct = pd.factorize(cells)
    except (TypeError, NotImplementedError):  # The cells are lists or records.
        return None
    texts = distinct.tolist()
    # Cells of other types can be equal and yet mean different things, as 1 and True do.
    if set(map(type, texts)) != {str} or not any(texts):
        return None
    if "" not in texts:
        texts.append("")
    # pandas gives a missing cell the place -1, which finds the last item.
    code_of_place = narrow(np.append(np.arange(len(distinct)), texts.index("")), len(texts))
    return texts, code_of_place.take(places[: len(column)])
