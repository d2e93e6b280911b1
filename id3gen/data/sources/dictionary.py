"""Cells as texts and codes, so that each distinct text is examined only once."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from id3gen.arrays import Array, narrow

Piece = Array | pl.Series
_SAMPLE = 2000


def _precise_measurements(cells: pl.Series) -> bool:
    if len(cells) < _SAMPLE or not any("." in text and len(text) > 6 for text in cells.head(20).to_list()):
        return False
    numbers = cells.head(_SAMPLE).cast(pl.Float64, strict=False).drop_nulls()
    return len(numbers) > _SAMPLE / 2 and numbers.n_unique() > 0.995 * len(numbers)


class Dictionary:
    """Numbers the texts of one column a piece at a time, from any number of threads."""

    def __init__(self) -> None:
        self._type = pl.Categorical(pl.Categories.random())
        # Polars forgets the numbering as soon as no column uses it.
        self._holder = pl.Series([None], dtype=self._type)

    def codes_of(self, cells: pl.Expr) -> pl.Expr:
        return cells.cast(self._type).to_physical()

    def _texts(self, codes: Array) -> pl.Series:
        return pl.Series(codes, dtype=pl.UInt32).cat.to(self._type).cast(pl.String)

    def finish(self, pieces: Sequence[Piece]) -> tuple[pl.Series, Array]:
        """The texts, and each cell's place among them."""
        if any(isinstance(piece, pl.Series) for piece in pieces):
            texts = pl.concat(each if isinstance(each, pl.Series) else self._texts(each) for each in pieces)
            return texts, np.arange(len(texts), dtype=np.uint32)
        codes = np.concatenate(pieces)
        return self._texts(np.arange(int(codes.max()) + 1 if len(codes) else 0)), codes


def pieces_of(frame: pl.DataFrame, dictionaries: Sequence[Dictionary]) -> list[Piece]:
    """For each column its codes or, where numbering would only cost time and memory, its cells."""
    pieces: dict[str, Piece] = {}
    numbered = []
    for cells, dictionary in zip(frame, dictionaries, strict=True):
        if _precise_measurements(cells):
            pieces[cells.name] = cells
        else:
            numbered.append(dictionary.codes_of(pl.col(cells.name)))
    # One call serves all the columns, since in a wide table a call takes longer than its cells.
    for column in frame.select_seq(numbered):
        codes = column.to_numpy()
        pieces[column.name] = narrow(codes, codes.max(initial=0))
    return [pieces[name] for name in frame.columns]


def encode(cells: pl.Series) -> tuple[pl.Series, Array]:
    dictionary = Dictionary()
    return dictionary.finish(pieces_of(cells.fill_null("").to_frame("cells"), [dictionary]))
