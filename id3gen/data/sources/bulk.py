"""The fast way through a large file that has one regular record on each line."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from id3gen.cores import on_two_cores
from id3gen.data.raw import RawColumn, RawTable, column_names
from id3gen.data.sources.dictionary import Dictionary, Piece
from id3gen.data.sources.header import Layout


def read_regular(name: str, texts: Iterable[str], separator: str, layout: Layout) -> RawTable | None:
    """None if anything is irregular: the careful reader then handles it, or names the line."""
    names = column_names(layout.headers)
    dictionaries = [Dictionary() for _ in names]
    as_text = dict.fromkeys(map(str, range(len(names))), pl.String)

    def parse(text: str) -> tuple[list[Piece], int] | None:
        """The codes of each column, and how many separators are left over."""
        piece = text.encode()
        if piece.endswith((b"\n\n", b"\n\r\n")):
            piece = piece.rstrip(b"\r\n")
        try:
            frame = pl.read_csv(
                piece, has_header=False, separator=separator, schema=as_text, empty_string_is_null=False
            )
        except pl.exceptions.PolarsError:
            return None
        lines = _count(piece, "\n") + (not piece.endswith(b"\n"))
        lone_return = b"\r" in piece and _count(piece, "\r") != piece.count(b"\r\n")
        if frame.height != lines or lone_return or any(frame.null_count().row(0)):
            return None
        codes = [dictionary.add(column) for dictionary, column in zip(dictionaries, frame, strict=True)]
        return codes, _count(piece, separator) - lines * (len(names) - 1)

    pieces = []
    for piece in on_two_cores(parse, texts, True):
        if piece is None:
            return None
        pieces.append(piece)

    def finish(index: int) -> tuple[RawColumn, int]:
        """A column, and the separators inside its cells: -1 if it has quotes, which need more care."""
        texts, codes = dictionaries[index].finish([columns[index] for columns, _ in pieces])
        column = RawColumn(names[index], layout.headers[index], texts, codes)
        joined = column.texts.str.join().item()
        inside = (
            column.texts.str.count_matches(separator, literal=True).to_numpy()[codes].sum()
            if separator in joined
            else 0
        )
        return column, -1 if '"' in joined else int(inside)

    columns, inside = zip(*on_two_cores(finish, range(len(names)), True), strict=True)
    # Polars pads a short row without a word; counting the separators finds it.
    if min(inside) < 0 or sum(inside) != sum(count for _, count in pieces):
        return None
    lines = np.arange(layout.first_line, layout.first_line + len(columns[0].codes), dtype=np.uint32)
    return RawTable(name, list(columns), lines, has_header=layout.has_header, notes=layout.notes)


def _count(content: bytes, character: str) -> int:
    octets = np.frombuffer(content, np.uint8)
    parts = (octets[start : start + 2**19] for start in range(0, len(octets), 2**19))
    return sum(int(np.count_nonzero(part == ord(character))) for part in parts)
