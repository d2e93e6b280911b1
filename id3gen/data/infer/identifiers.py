"""Columns that only tell rows apart. A tree would memorise them, and learn nothing about new rows."""

from typing import NamedTuple

from id3gen.data.infer.headings import Heading
from id3gen.data.infer.sample import HANDFUL, TextSample

FEWEST_ROWS = 10
"""In a smaller table it is no surprise that values differ."""
_ROWS_TO_LEARN_FROM = 5
"""With fewer rows than this for each value, a rule about a value is mostly chance."""
_UNIQUE_SHARE = 0.6
"""A rule could hold for few new rows if this share of the cells were each the only one of their value."""
_PHRASE_WORDS = 3
_SENTENCE_WORDS = 5


class Span(NamedTuple):
    """A column of whole numbers, over the rows that have one."""

    low: float
    high: float
    distinct: int
    rows: int

    @property
    def fills_most_of_its_range(self) -> bool:
        return self.high - self.low < 2 * self.distinct


def _can_be_judged(distinct: int, rows: int) -> bool:
    return rows >= FEWEST_ROWS and distinct > HANDFUL


def seldom_repeat(distinct: int, rows: int) -> bool:
    return rows < _ROWS_TO_LEARN_FROM * distinct


def _is_named_id(heading: Heading, distinct: int, rows: int) -> bool:
    """A person's id is one however often it repeats. A store's, with many rows each, is a category."""
    return heading.says_person_id or (heading.says_id and seldom_repeat(distinct, rows))


def _is_row_number(heading: Heading, span: Span, leading: bool) -> bool:
    """Numbers that count the rows off, under a heading that allows it. Some rows may have been removed."""
    if span.distinct < span.rows or not span.fills_most_of_its_range:
        return False
    if heading.says_counter:
        return True
    return leading and span.low in (0, 1) and not heading.says_quantity


def why_number_is_id(heading: Heading, span: Span, *, leading: bool) -> str | None:
    """A `leading` column comes first, with other inputs after it, which is where row numbers stand."""
    if not _can_be_judged(span.distinct, span.rows):
        return None
    if _is_named_id(heading, span.distinct, span.rows):
        return "an id"
    if _is_row_number(heading, span, leading):
        return "row numbers"
    return None


def why_free_text(heading: Heading, values: TextSample) -> str | None:
    """Phrases under a heading such as `comments`, or sentences that seldom repeat."""
    distinct, rows = len(values.counts), int(values.counts.sum())
    if not _can_be_judged(distinct, rows):
        return None
    if heading.says_free_text and values.most(lambda text: len(text.split()) >= _PHRASE_WORDS):
        return "free text"
    # A designed study may repeat each of a few long labels only twice, so most must also occur just once.
    are_one_offs = seldom_repeat(distinct, rows) and 2 * (values.counts == 1).sum() > distinct
    if are_one_offs and values.most(lambda text: len(text.split()) >= _SENTENCE_WORDS):
        return "free text"
    return None


def why_text_is_id(heading: Heading, values: TextSample) -> str | None:
    distinct, rows = len(values.counts), int(values.counts.sum())
    if not _can_be_judged(distinct, rows):
        return None
    if _is_named_id(heading, distinct, rows):
        return "an id"
    if (values.counts == 1).sum() >= _UNIQUE_SHARE * rows:
        return "most cells are unique, as ids and names are"
    return None
