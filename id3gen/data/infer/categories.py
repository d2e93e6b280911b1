"""Folding the spellings of a category column, and telling its markers from its real values."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from id3gen.arrays import Array
from id3gen.data.infer.headings import Heading
from id3gen.data.infer.vocabulary import AMERICA, REGIONS
from id3gen.data.tally import Tally
from id3gen.model.columns import MARKERS, TRUE_WORDS, WHOLE_NUMBER, Column, Kind
from id3gen.model.formats import PLAIN_NUMBER
from id3gen.text import tidy

DUMPED_NULL = "\\N"
_OPPOSITES = {"yes": "no", "true": "false", "t": "f", "no": "yes", "false": "true", "f": "t"}


def markers(given: Sequence[str]) -> tuple[str, ...]:
    """The texts that can mean missing. Naming the empty text turns the usual ones off."""
    usual = ("", "NaN", "nan") if "" in given else MARKERS
    return tuple(dict.fromkeys([*usual, *map(tidy, given)]))


def file_markers(given: Sequence[str]) -> tuple[str, ...]:
    """The texts that can mean missing in a file. A model lists the NULL of dumps only if training had one."""
    return markers(given if "" in given else [*given, DUMPED_NULL])


def _na_is_a_place(values: set[str], heading: Heading) -> bool:
    """Among EU and US, or among EMEA and APAC, NA is Namibia or North America."""
    words = {text.lower() for text in values}
    if any(re.fullmatch("[A-Z]{2}", text) for text in values) or (words & REGIONS and not words & AMERICA):
        return True
    return heading.says_place and all(re.fullmatch("[A-Z]{2,4}", text) for text in values)


def _missing_texts(tally: Tally, seen: set[str], given: Sequence[str]) -> tuple[str, ...]:
    possible = file_markers(given) if DUMPED_NULL in seen else markers(given)
    gaps = seen.intersection(possible)
    values = seen - gaps
    are_not_words = all(PLAIN_NUMBER.fullmatch(text) or text.lower() in _OPPOSITES for text in values)
    if values and are_not_words and "" not in gaps:
        return possible
    doubtful = gaps - {"", DUMPED_NULL, *map(tidy, given)}
    # Two ways of marking a gap in one column may mean two things, so they stay apart.
    real = set(doubtful) if len(gaps) > 1 else set()
    # A type that lists its categories has another way to mark a gap.
    if tally.is_enum:
        real |= doubtful - {"?", "NaN", "nan"}
    if "NA" in doubtful and values and _na_is_a_place(values, Heading(tally.name)):
        real.add("NA")
    return tuple(marker for marker in possible if marker not in real)


def _opposite(word: str) -> str:
    opposite = _OPPOSITES[word.lower()]
    if word.isupper():
        return opposite.upper()
    return opposite.title() if word.istitle() else opposite


def boolean_words(rows: Counter[str]) -> tuple[str, str] | None:
    """The commonest spelling of false and of true, if the values are one such pair of words."""
    words = {text.lower() for text in rows}
    if not words or not words <= set(_OPPOSITES) or not words <= {min(words), _OPPOSITES[min(words)]}:
        return None
    commonest_last = sorted(rows, key=lambda text: (rows[text], text))
    spelling = {text.lower() in TRUE_WORDS: text for text in commonest_last}
    if len(spelling) == 1:
        ((truth, text),) = spelling.items()
        spelling[not truth] = _opposite(text)
    return spelling[False], spelling[True]


def infer_categories(
    tally: Tally, given: Sequence[str], names: Sequence[str] | None = None
) -> tuple[Column, Array]:
    """The column, and each text's code: 0 for missing, then the categories in order.

    `names` gives each text's category outright, for numbers that serve as codes.
    """
    cells: list[str] = tally.unpadded.to_list()
    folded = list(names) if names else [tidy(text) for text in cells]
    missing = markers(given) if tally.type.is_number else _missing_texts(tally, set(folded), given)
    if all(WHOLE_NUMBER.fullmatch(text) for text in folded if text not in missing):
        folded = [text if text in missing else text.split(".")[0] for text in folded]
    rows: Counter[str] = Counter()
    for text, count in zip(folded, tally.counts.tolist(), strict=True):
        if text not in missing:
            rows[text] += count
    words = boolean_words(rows)
    if words:
        folded = [text if text in missing else words[text.lower() in TRUE_WORDS] for text in folded]
    code_of = {category: code for code, category in enumerate(words or sorted(rows), 1)}

    other_markers, spellings = [], {}
    for cell, category in sorted(set(zip(cells, folded, strict=True))):
        # A boolean is read in any letter case without being told.
        is_known = cell in code_of or (words and cell.lower() in _OPPOSITES)
        if category not in code_of and cell not in missing:
            other_markers.append(cell)
        elif category in code_of and not is_known:
            spellings[cell] = category
    column = Column(
        name=tally.name,
        kind=Kind.BOOLEAN if words else Kind.CATEGORY,
        missing=(*missing, *other_markers),
        categories=tuple(code_of),
        spellings=spellings,
    )
    return column, np.array([code_of.get(text, 0) for text in folded], int)
