"""What a training column really held, from which generated code learns how much cleaning it needs."""

import numpy as np
from msgspec.structs import replace

from id3gen.arrays import LARGEST, Array
from id3gen.data.tally import Tally
from id3gen.model.columns import Column, Kind, Source, SourceType

_USUAL_TIME = r"([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?"
_USUAL_TEXT = {
    Kind.DATE: rf"^\d{{4}}-\d\d-\d\d([ T]{_USUAL_TIME})?$",
    Kind.TIME: f"^{_USUAL_TIME}$",
    Kind.DURATION: r"^-?\d+:\d\d:\d\d(\.\d{1,6})?$",
}
"""What every engine's own casts read."""
_INTEGER_BITS = (8, 16, 32)


def integer_bits(lowest: float, highest: float) -> int:
    """The smallest value of each width is kept free, to mean missing."""
    size = max(-lowest, highest)
    return next((bits for bits in _INTEGER_BITS if size < 2 ** (bits - 1)), 64)


def _is_irregular(tally: Tally, column: Column, is_present: Array, values: Array) -> bool:
    if column.cell_kind is Kind.NUMBER:
        return tally.type is SourceType.TEXT and bool((np.abs(values) == LARGEST).any())
    texts = tally.unpadded.filter(is_present)
    if column.cell_kind in _USUAL_TEXT:
        is_plain_text = tally.type is SourceType.TEXT and not column.date_format.patterns
        return is_plain_text and not texts.str.contains(_USUAL_TEXT[column.cell_kind]).all()
    return column.kind is Kind.BOOLEAN and not set(texts) <= {*column.categories, *column.spellings}


def source_of(tally: Tally, column: Column, is_present: Array, values: Array) -> Source:
    """`is_present` has an entry for each text. `values` are the distinct numbers or days, sorted."""
    return Source(
        type=SourceType.ENUM if tally.is_enum else tally.type,
        gaps=tuple(sorted(set(tally.unpadded.filter(~is_present)))),
        padded=not tally.unpadded.equals(tally.texts),
        declared_text=column.kind.ordered and tally.has_declared_type and tally.type is SourceType.TEXT,
        irregular=_is_irregular(tally, column, is_present, values),
        bits=integer_bits(values[0], values[-1]) if column.whole and len(values) else None,
    )


def with_spellings_of(tally: Tally, column: Column) -> Column:
    """The column, with a source that also has what this tally of more rows shows."""
    source = column.source
    assert source
    more = source_of(tally, column, ~tally.unpadded.is_in(column.missing).to_numpy(), values=np.empty(0))
    widened = replace(
        source,
        gaps=tuple(sorted({*source.gaps, *more.gaps})),
        padded=source.padded or more.padded,
        irregular=source.irregular or more.irregular,
    )
    return replace(column, source=widened)
