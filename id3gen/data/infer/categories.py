"""Folding the spellings of a category column, and telling its markers from its real values."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from id3gen.data.raw import Array, Tally
from id3gen.model.columns import FALSE_WORDS, MARKERS, NUMBER, TRUE_WORDS, Column, Kind
from id3gen.text import plain_number, tidy

WHOLE = re.compile(r"(-?(?:0|[1-9][0-9]*))(?:\.0*)?")
_TIME = re.compile(r"([0-9]{1,2}):([0-9]{2})(:[0-9]{2})?")
_OPPOSITES = {"yes": "no", "true": "false", "t": "f", "no": "yes", "false": "true", "f": "t"}


def markers(given: Sequence[str]) -> tuple[str, ...]:
    """The texts that can mean missing. Naming the empty text turns the usual ones off."""
    usual = ("", "NaN", "nan") if "" in given else MARKERS
    return tuple(dict.fromkeys([*usual, *map(tidy, given)]))


def _missing_texts(seen: set[str], given: Sequence[str]) -> tuple[str, ...]:
    always = {"", *map(tidy, given)}
    gaps = seen.intersection(markers(given))
    values = seen - gaps
    if (
        values
        and all(NUMBER.fullmatch(text) or text.lower() in _OPPOSITES for text in values)
        and "" not in gaps
    ):
        return markers(given)
    # Two ways of marking a gap in one column may mean two things, so they stay apart.
    real = gaps - always if len(gaps) > 1 else set()
    if "NA" in gaps - always and any(re.fullmatch("[A-Z]{2}", text) for text in values):
        real.add("NA")  # Among EU and US, it is a region or Namibia.
    return tuple(marker for marker in markers(given) if marker not in real)


def _boolean_words(rows: Counter[str]) -> tuple[str, str] | None:
    """The commonest spelling of false and of true, if the values are one such pair of words."""
    words = {text.lower() for text in rows}
    if not words or not words <= set(_OPPOSITES) or not words <= {min(words), _OPPOSITES[min(words)]}:
        return None
    spelled = {text.lower() in TRUE_WORDS: text for text in sorted(rows, key=lambda text: (rows[text], text))}
    if len(spelled) == 1:
        ((truth, text),) = spelled.items()
        other = _OPPOSITES[text.lower()]
        spelled[not truth] = other.upper() if text.isupper() else other.title() if text.istitle() else other
    return spelled[False], spelled[True]


def _typed_spellings(category: str) -> set[str]:
    """How a number or a time of day prints, since loading a file can turn the text into one."""
    if time := _TIME.fullmatch(category):
        return {f"{int(time[1]):02}:{time[2]}{time[3] or ':00'}"}
    if NUMBER.fullmatch(category) and not re.match(r"[-+]?0\d", category) and len(category) < 16:
        return {repr(float(category)), plain_number(float(category))}
    return set()


def read_categories(
    tally: Tally, given: Sequence[str], names: Sequence[str] | None = None
) -> tuple[Column, Array]:
    """The column, and each text's code: 0 for missing, then the categories in order.

    `names` gives each text's category outright, for numbers that serve as codes.
    """
    raw: list[str] = tally.texts.to_list()
    folded = list(names) if names else [tidy(text) for text in raw]
    missing = _missing_texts(set(folded), given)
    if all(WHOLE.fullmatch(text) for text in folded if text not in missing):
        folded = [text if text in missing else text.split(".")[0] for text in folded]
    rows: Counter[str] = Counter()
    for text, count in zip(folded, tally.counts.tolist(), strict=True):
        if text not in missing:
            rows[text] += count
    words = _boolean_words(rows)
    categories = words or tuple(sorted(rows))
    if words:
        folded = [text if text in missing else words[text.lower() not in FALSE_WORDS] for text in folded]
    spellings = {}
    if all(map(NUMBER.fullmatch, categories)) or all(map(_TIME.fullmatch, categories)):
        spellings = {
            text: category for category in reversed(categories) for text in _typed_spellings(category)
        }
    spellings |= dict(zip(raw, folded, strict=True))
    code = {category: number for number, category in enumerate(categories, 1)}
    blanks = sorted(text for text in raw if spellings[text] not in code and text not in missing)
    column = Column(
        name=tally.name,
        kind=Kind.BOOLEAN if words else Kind.CATEGORY,
        header=tally.header if tally.header != tally.name else "",
        missing=(*missing, *blanks),
        categories=categories,
        spellings={
            text: category
            for text, category in sorted(spellings.items())
            if category in code and text not in code and not (words and text.lower() in _OPPOSITES)
        },
    )
    return column, np.array([code.get(text, 0) for text in folded], int)
