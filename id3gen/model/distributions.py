"""How a column's training values were spread, for telling whether new rows are like them."""

from id3gen.model.stored import Count, Finite, Stored


class Distribution(Stored, frozen=True):
    """Rows in bins. An ordered column has a bin up to each of the `edges`, and one above them. Any other
    has a bin for each of the `categories`, and one for all other texts.
    """

    missing: Count
    counts: tuple[Count, ...]
    edges: tuple[Finite, ...] = ()
    categories: tuple[str, ...] = ()
