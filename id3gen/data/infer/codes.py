"""Texts that look like numbers, but are the codes of categories."""

import numpy as np
import polars as pl

from id3gen.arrays import Array
from id3gen.data.infer.headings import Heading
from id3gen.data.infer.identifiers import Span, seldom_repeat
from id3gen.data.infer.sample import HANDFUL
from id3gen.data.tally import Tally

MOST_CODES = 10
_LARGEST_CODE = 1e15
_EXACT_INTEGERS = 2**53


def are_zero_padded(texts: pl.Series) -> bool:
    """Whether the texts are codes such as 007, whose zeros a number would lose."""
    if texts.str.contains(r"\.[0-9]").any():
        return False
    return bool(texts.str.contains(r"^\s*0[0-9]+\s*$").any())


def are_few_codes(span: Span) -> bool:
    """For textbook ID3. Ten temperatures in fourteen rows are few too, but neither repeat nor count up."""
    if span.distinct > MOST_CODES or max(-span.low, span.high) >= _LARGEST_CODE:
        return False
    return (
        span.distinct <= HANDFUL
        or span.fills_most_of_its_range
        or not seldom_repeat(span.distinct, span.rows)
    )


def _some_merge(texts: pl.Series, values: Array) -> bool:
    return texts.n_unique() > len(np.unique(values))


def _are_long_codes(texts: pl.Series, values: Array) -> bool:
    is_huge = np.abs(values) >= _EXACT_INTEGERS
    huge = texts.filter(is_huge)
    return bool(huge.str.contains(r"^-?[0-9]+$").all()) and _some_merge(huge, values[is_huge])


def _are_versions(texts: pl.Series, values: Array, heading: Heading) -> bool:
    """Prices are also typed as 2.5 and 2.50, so without a word from the heading it takes more to tell."""
    has_fraction = values % 1 != 0
    fractions = texts.filter(has_fraction)
    if not fractions.str.contains(r"^[0-9]+\.[0-9]+$").all() or not _some_merge(
        fractions, values[has_fraction]
    ):
        return False
    return heading.says_version or not (heading.says_quantity or texts.str.contains(r"\.0[0-9]").any())


def would_merge_as_numbers(tally: Tally, values: Array) -> bool:
    """Whether codes such as 3.1 and 3.10, or two of 19 digits, would become one. NaN is no number."""
    is_number, heading = ~np.isnan(values), Heading(tally.name)
    # Among measurements, which seldom repeat, such a pair is a slip of spelling and loses nothing.
    if seldom_repeat(int(is_number.sum()), int(tally.counts[is_number].sum())) and not heading.says_version:
        return False
    texts, values = tally.unpadded.filter(is_number), values[is_number]
    return _are_long_codes(texts, values) or _are_versions(texts, values, heading)
