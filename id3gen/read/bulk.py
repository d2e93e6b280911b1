"""The fast way through a large file that has one regular record on each line."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from id3gen.read.layout import Layout
from id3gen.read.raw import Array, RawColumn, RawTable, column_names, narrow

_PIECE_CHARACTERS = 4_000_000


def _pieces(text: str, start: int) -> Iterator[tuple[int, int]]:
    end = len(text)
    while end > start and text[end - 1] in "\r\n":
        end -= 1
    while start < end:
        stop = text.find("\n", start + _PIECE_CHARACTERS, end) + 1 or end
        yield start, stop
        start = stop


def read_regular(name: str, text: str, start: int, separator: str, layout: Layout) -> RawTable | None:
    """None if anything is irregular: the careful reader then handles it, or names the line."""
    names = column_names(layout.headers)
    dictionaries = [pl.Categories.random() for _ in names]
    as_text = dict.fromkeys(map(str, range(len(names))), pl.String)
    as_codes = [pl.nth(i).cast(pl.Categorical(each)).to_physical() for i, each in enumerate(dictionaries)]
    # Polars empties a dictionary as soon as no column uses it.
    holders = [pl.Series([""], dtype=pl.Categorical(each)) for each in dictionaries]

    def parse(span: tuple[int, int]) -> tuple[list[Array], int] | None:
        piece = text[span[0] : span[1]].encode()
        try:
            frame = pl.read_csv(
                piece, has_header=False, separator=separator, schema=as_text, empty_string_is_null=False
            )
        except pl.exceptions.PolarsError:
            return None
        octets = np.frombuffer(piece, np.uint8)
        lines = np.count_nonzero(octets == ord("\n")) + (not piece.endswith(b"\n"))
        lone_return = b"\r" in piece and piece.count(b"\r") != piece.count(b"\r\n")
        if frame.height != lines or lone_return or any(frame.null_count().row(0)):
            return None
        codes = [column.to_numpy() for column in frame.select(as_codes)]
        return [narrow(each, each.max()) for each in codes], int(np.count_nonzero(octets == ord(separator)))

    with ThreadPoolExecutor(2) as pool:
        parsed = list(pool.map(parse, _pieces(text, start)))
    pieces = [piece for piece in parsed if piece]
    if not pieces or len(pieces) < len(parsed):
        return None
    columns = []
    separators = sum(count for _, count in pieces)
    for index, dictionary in enumerate(dictionaries):
        texts, codes = dictionary.to_series(), np.concatenate([codes[index] for codes, _ in pieces])
        if texts.str.contains('"', literal=True).any():
            return None
        inside = texts.str.count_matches(separator, literal=True).to_numpy()
        separators -= int(inside[codes].sum()) if inside.any() else 0
        columns.append(RawColumn(names[index], layout.headers[index], texts, codes))
    del holders
    rows = len(columns[0].codes)
    # Polars pads a short row without a word; counting the separators finds it.
    if separators != rows * (len(names) - 1):
        return None
    lines = np.arange(layout.first_line, layout.first_line + rows, dtype=np.uint32)
    return RawTable(name, columns, lines, has_header=layout.has_header, notes=layout.notes)
