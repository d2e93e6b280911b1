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
_MINOR_VERSION = r"^[12]?[0-9]$"
"""Cents such as 05 and 75 are none."""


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


def _merging_counts(texts: pl.Series, values: Array, counts: Array) -> list[int]:
    """For each number that has several spellings, the rows of its second commonest."""
    rows = pl.DataFrame({"text": texts, "value": values, "rows": counts}).group_by("value", "text").sum()
    runners_up = rows.group_by("value").agg(pl.col("rows").sort(descending=True).slice(1, 1).first())
    return runners_up["rows"].drop_nulls().to_list()


def _are_long_codes(texts: pl.Series, values: Array, counts: Array) -> bool:
    is_huge = np.abs(values) >= _EXACT_INTEGERS
    huge = texts.filter(is_huge)
    if huge.is_empty() or not huge.str.contains(r"^-?[0-9]+$").all():
        return False
    return bool(_merging_counts(huge, values[is_huge], counts[is_huge]))


def _are_versions(texts: pl.Series, values: Array, counts: Array, heading: Heading) -> bool:
    """Prices are also typed as 2.5 and 2.50, so without a word from the heading it takes more to tell."""
    is_dotted = texts.str.contains(r"^[0-9]+\.[0-9]+$").to_numpy()
    dotted, minors = texts.filter(is_dotted), texts.filter(is_dotted).str.extract(r"\.(.*)")
    # A final zero that only some of the cells have is what a number would lose.
    if not (minors.str.contains("[0-9]0$").any() and minors.str.len_chars().n_unique() > 1):
        return False
    if heading.says_version:
        return True
    if heading.says_quantity or not minors.str.contains(_MINOR_VERSION).all():
        return False
    return max(_merging_counts(dotted, values[is_dotted], counts[is_dotted]), default=0) > HANDFUL


def would_merge_as_numbers(tally: Tally, values: Array) -> bool:
    """Whether codes such as 3.1 and 3.10, or two of 19 digits, would become one. NaN is no number."""
    is_number, heading = ~np.isnan(values), Heading(tally.name)
    counts = tally.counts[is_number]
    # Among measurements, which seldom repeat, such a pair is a slip of spelling and loses nothing.
    if seldom_repeat(len(counts), int(counts.sum())) and not heading.says_version:
        return False
    texts, values = tally.unpadded.filter(is_number), values[is_number]
    return _are_long_codes(texts, values, counts) or _are_versions(texts, values, counts, heading)
