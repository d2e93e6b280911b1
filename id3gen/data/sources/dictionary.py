"""Cells as texts and codes, so that each distinct text is examined only once."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from id3gen.arrays import Array, narrow

Piece = Array | pl.Series
_SAMPLE = 2000


def _precise_measurements(cells: pl.Series) -> bool:
    sample = cells.head(_SAMPLE)
    if len(sample) < _SAMPLE or not any("." in text and len(text) > 6 for text in sample.head(20).to_list()):
        return False
    numbers = sample.cast(pl.Float64, strict=False).drop_nulls()
    return len(numbers) > _SAMPLE / 2 and numbers.n_unique() > 0.995 * len(numbers)


class Dictionary:
    """Numbers the texts of one column a piece at a time, from any number of threads."""

    def __init__(self) -> None:
        self._type = pl.Categorical(pl.Categories.random())
        # Polars forgets the numbering as soon as no column uses it.
        self._holder = pl.Series([None], dtype=self._type)

    def add(self, cells: pl.Series) -> Piece:
        """Codes or, where numbering would only cost time and memory, the cells themselves."""
        if _precise_measurements(cells):
            return cells
        codes = cells.cast(self._type).to_physical().to_numpy()
        return narrow(codes, codes.max(initial=0))

    def _texts(self, codes: Array) -> pl.Series:
        return pl.Series(codes, dtype=pl.UInt32).cat.to(self._type).cast(pl.String)

    def finish(self, pieces: Sequence[Piece]) -> tuple[pl.Series, Array]:
        """The texts, and each cell's place among them."""
        if any(isinstance(piece, pl.Series) for piece in pieces):
            texts = pl.concat(each if isinstance(each, pl.Series) else self._texts(each) for each in pieces)
            return texts, np.arange(len(texts), dtype=np.uint32)
        codes = np.concatenate(pieces)
        return self._texts(np.arange(int(codes.max()) + 1 if len(codes) else 0)), codes


def encode(cells: pl.Series) -> tuple[pl.Series, Array]:
    dictionary = Dictionary()
    return dictionary.finish([dictionary.add(cells.fill_null(""))])
