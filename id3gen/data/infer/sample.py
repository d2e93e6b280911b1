"""A column's distinct texts, as the rules for leaving it out see them."""

from collections.abc import Callable
from dataclasses import dataclass

from id3gen.arrays import Array
from id3gen.data.tally import Tally

HANDFUL = 5
"""So few different values are as likely to be categories as anything else."""
_SAMPLE_SIZE = 500


@dataclass(frozen=True)
class TextSample:
    sample: list[str]
    """Enough of the texts to show what most of them are like."""
    counts: Array
    """The rows that hold each text, of all and not only the sample."""

    @classmethod
    def of(cls, tally: Tally, present: Array) -> "TextSample":
        texts = tally.texts.filter(present)
        sample = texts[:: len(texts) // _SAMPLE_SIZE + 1]
        return cls([text.strip() for text in sample], tally.counts[present])

    @property
    def are_many(self) -> bool:
        return len(self.counts) > HANDFUL

    def count(self, test: Callable[[str], object]) -> int:
        return sum(1 for text in self.sample if test(text))

    def most(self, test: Callable[[str], object]) -> bool:
        return 2 * self.count(test) > len(self.sample)
