"""The fast way through a large file that has one regular record on each line."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from id3gen.cores import on_all_cores
from id3gen.data.names import column_names
from id3gen.data.raw import Origin, RawColumn, RawTable
from id3gen.data.sources.dictionary import Dictionary, Piece, pieces_of

_CACHED_BYTES = 2**19


class _Parsed(NamedTuple):
    columns: list[Piece]
    spare_separators: int
    """Those beyond what complete rows need. They must all be inside quoted cells."""


def read_regular(
    origin: Origin, headers: list[str], texts: Iterable[str], first_line: int
) -> RawTable | None:
    """None if anything is irregular: the careful reader then handles it, or names the line."""
    names, separator = column_names(headers), origin.separator
    if separator == " ":
        return None
    dictionaries = [Dictionary() for _ in names]
    pieces = []
    for piece in on_all_cores(lambda text: _parse(text, separator, dictionaries), texts, large=True):
        if piece is None:
            return None
        pieces.append(piece)

    def finish(position: int) -> tuple[RawColumn, int | None]:
        texts, codes = dictionaries[position].finish([piece.columns[position] for piece in pieces])
        column = RawColumn(names[position], headers[position], texts, codes)
        return column, _separators_inside(column, separator)

    columns, inside = zip(*on_all_cores(finish, range(len(names)), large=True), strict=True)
    # Polars pads a short row without a word; counting the separators finds it.
    if None in inside or sum(inside) != sum(piece.spare_separators for piece in pieces):
        return None
    return RawTable(
        origin, list(columns), np.arange(first_line, first_line + len(columns[0].codes), dtype=np.uint32)
    )


def _parse(text: str, separator: str, dictionaries: list[Dictionary]) -> _Parsed | None:
    content = text.encode()
    if content.endswith((b"\n\n", b"\n\r\n")):
        content = content.rstrip(b"\r\n")
    as_text = {str(position): pl.String for position in range(len(dictionaries))}
    try:
        frame = pl.read_csv(
            content, has_header=False, separator=separator, schema=as_text, empty_string_is_null=False
        )
    except pl.exceptions.PolarsError:
        return None
    lines = _count(content, "\n")
    if not content.endswith(b"\n"):
        lines += 1
    has_lone_return = b"\r" in content and _count(content, "\r") != content.count(b"\r\n")
    if frame.height != lines or has_lone_return or any(frame.null_count().row(0)):
        return None
    columns = pieces_of(frame, dictionaries)
    return _Parsed(columns, _count(content, separator) - lines * (len(columns) - 1))


def _separators_inside(column: RawColumn, separator: str) -> int | None:
    """None if a cell holds a quote, which needs more care."""
    all_texts = column.texts.str.join().item()
    if '"' in all_texts:
        return None
    if separator not in all_texts:
        return 0
    return int(column.texts.str.count_matches(separator, literal=True).to_numpy()[column.codes].sum())


def _count(content: bytes, character: str) -> int:
    octets = np.frombuffer(content, np.uint8)
    parts = (octets[start : start + _CACHED_BYTES] for start in range(0, len(octets), _CACHED_BYTES))
    return sum(int(np.count_nonzero(part == ord(character))) for part in parts)
