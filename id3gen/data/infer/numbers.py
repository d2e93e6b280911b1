"""How a column spells its numbers, and their values."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from id3gen.data.raw import Array, Tally
from id3gen.errors import InputError, quoted
from id3gen.interface import option

LARGEST = sys.float_info.max
_MARKS = {"point": (".", ","), "comma": (",", ".")}
_CURRENCIES = "$€£¥₹"
_UNIT = r"^[-+]?[0-9.,]+( ?%| ?[A-Za-zµ°][A-Za-z/²³]{0,7})$"
_EITHER = r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"


@dataclass
class Reading:
    """A column's texts read as numbers or as days; NaN where a text is neither."""

    values: Array
    replacements: tuple[tuple[str, str], ...] = ()
    date_formats: tuple[str, ...] = ()
    doubt: InputError | None = None
    """Raised only if the column is really used as this kind."""


@dataclass
class DecimalMark:
    """What settles `1,234` and `1.234` where a column alone cannot."""

    given: str | None
    columns: Sequence[Tally]
    separator: str
    trained: str | None = None

    def settle(self, mark_seen: str) -> str | None:
        shown = {name for name, (mark, _) in _MARKS.items() if self._shows(mark)}
        if len(shown) == 1:
            return shown.pop()
        return self.trained or ("point" if mark_seen == "." and self.separator != ";" else None)

    def _shows(self, mark: str) -> bool:
        proof = rf"^ *[-+]?([0-9]+[{mark}]([0-9]{{1,2}}|[0-9]{{4,}})|0[{mark}][0-9]+) *$"
        return any(
            not column.typed
            and column.texts.head(1000).str.contains(proof).sum() > min(len(column.texts), 1000) / 4
            for column in self.columns
        )


def finite(numbers: Any) -> Array:
    """Infinity sorts with the largest double, so that a finite threshold can always be found."""
    values: Array = np.clip(np.array(numbers, float), -LARGEST, LARGEST) + 0.0
    return values


def _floats(texts: pl.Series) -> Array:
    values = texts.cast(pl.Float64, strict=False).to_numpy()
    return finite(values)


def replaced(texts: pl.Series, replacements: Sequence[tuple[str, str]]) -> pl.Series:
    for old, new in replacements:
        texts = texts.str.replace_all(old, new, literal=True)
    return texts.str.strip_chars(" ")


def odd_characters(texts: pl.Series) -> list[tuple[str, str]]:
    """Replacements for typographic minus signs, special spaces and full-width digits."""
    found = texts.str.extract_all(r"[^ -~]").explode().drop_nulls().unique().sort().to_list()
    plain = {c: " " if c.isspace() else unicodedata.normalize("NFKC", c).replace("−", "-") for c in found}
    return [
        (c, new)
        for c, new in plain.items()
        if re.fullmatch(r"[-+.,/ 0-9]", new) and unicodedata.category(c) != "No"
    ]


def _decorations(texts: pl.Series) -> list[tuple[str, str]]:
    """Replacements that take off a currency sign, a unit that every cell has, or accountants' brackets."""
    figures = texts.filter(texts.str.contains("[0-9]"))
    signs = [sign for sign in _CURRENCIES if figures.str.contains(sign, literal=True).any()]
    result = [(signs[0], "")] if len(signs) == 1 else []
    units = figures.str.extract(_UNIT).drop_nulls()
    # A few values with a unit, such as `36 months` and `60 months`, are better categories.
    if len(units) == len(figures) and units.n_unique() == 1 and (len(units) > 10 or "%" in units[0]):
        result.append((units[0], ""))
    if figures.str.contains(r"^\([^()]*[0-9]\)$").any():
        result += [("(", "-"), (")", "")]
    return result


def _pattern(decimal: str, thousands: str) -> str:
    in_threes = rf"[1-9][0-9]{{0,2}}([{thousands} '’][0-9]{{3}})+"
    indian = rf"[1-9][0-9]?([{thousands}][0-9]{{2}})+[{thousands}][0-9]{{3}}"
    whole = f"([0-9]+|{in_threes}|{indian})"
    return rf"^[-+]?(({whole}([{decimal}][0-9]*)?|[{decimal}][0-9]+)([eE][-+]?[0-9]+)?|(?i:inf|infinity))$"


def read_numbers(tally: Tally, present: Array, decimal: DecimalMark) -> Reading:
    texts = tally.texts.str.strip_chars(" ")
    values = _floats(texts)
    if tally.typed:
        return Reading(values)
    if not np.isnan(values[present]).any() and decimal.given != "comma":
        fractions = texts.filter(present & texts.str.contains(".", literal=True).to_numpy())
        if decimal.given or fractions.is_empty() or not fractions.str.contains(_EITHER).all():
            return Reading(values)
    replacements = odd_characters(texts.filter(present))
    replacements += _decorations(replaced(texts.filter(present), replacements))
    texts = replaced(texts, replacements)
    fits = {name: texts.str.contains(_pattern(*marks)).to_numpy() & present for name, marks in _MARKS.items()}
    rows = {name: tally.counts[fit].sum() for name, fit in fits.items()}
    style, doubt = decimal.given or max(rows, key=lambda name: rows[name]), None
    either = np.flatnonzero(texts.str.contains(_EITHER).to_numpy() & present)
    if len(either) and not decimal.given and rows["point"] == rows["comma"]:
        settled = decimal.settle("," if "," in texts[int(either[0])] else ".")
        style = settled or style
        if not settled:
            doubt = InputError(
                f"In column {quoted(tally.name)}, {tally.example(int(either[0]))} could have a decimal "
                "mark or a thousands separator. Say which mark is decimal: "
                f"{option('decimal', 'point')} or {option('decimal', 'comma')}."
            )
    mark, thousands = _MARKS[style]
    fitting = texts.filter(fits[style])
    changes = [(old, "") for old in thousands + " '’"] + ([(",", ".")] if mark == "," else [])
    changes = [change for change in changes if fitting.str.contains(change[0], literal=True).any()]
    values = np.where(fits[style], _floats(replaced(texts, changes)), np.nan)
    return Reading(values, tuple(replacements + changes), doubt=doubt)
