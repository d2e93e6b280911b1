"""Working out how a column spells its numbers, and reading many of them at once."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl
from msgspec.structs import replace

from id3gen.arrays import Array, finite
from id3gen.data.tally import Tally
from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.model.columns import Kind
from id3gen.model.edits import Edit
from id3gen.model.formats import DateFormat, DecimalMark, NumberFormat, ThousandsMark
from id3gen.model.times import DurationFormat

_MARKS: dict[str, DecimalMark] = {"point": ".", "comma": ","}
_THOUSANDS: dict[DecimalMark, tuple[ThousandsMark, ...]] = {".": (",", " ", "'"), ",": (".", " ", "'")}
_CURRENCIES = "$€£¥₹"
_UNIT = r"^[-+]?[0-9.,]+ ?(%|[A-Za-zµ°][A-Za-z/²³]{0,7})$"
_AMBIGUOUS = r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
_MOST_CATEGORIES_WITH_A_UNIT = 10
_SAMPLE = 1000


@dataclass
class ParsedColumn:
    """A column's texts read as numbers, day numbers or seconds; NaN where a text is junk."""

    kind: Kind
    values: Array
    number_format: NumberFormat = field(default_factory=NumberFormat)
    date_format: DateFormat = field(default_factory=DateFormat)
    duration_format: DurationFormat = field(default_factory=DurationFormat)
    hours: Array = field(default_factory=lambda: np.empty(0))
    """For dates. NaN where what follows the day is no time."""
    has_zones: bool = False
    ambiguity: InputError | None = None
    """Raised only if the column is really used as this kind."""
    notes: Sequence[str] = ()
    """For the summary, on the same terms."""


@dataclass
class DecimalMarks:
    """What settles `1,234` and `1.234` where a column alone cannot."""

    option: str | None
    separator: str
    all_columns: Callable[[], Sequence[Tally]]

    @property
    def given(self) -> DecimalMark | None:
        return _MARKS[self.option] if self.option else None

    def settle(self, example: str, trained: DecimalMark | None) -> DecimalMark | None:
        if len(self._in_use) == 1:
            return self._in_use[0]
        if trained:
            return trained
        # Semicolons are a sign of a country that writes decimal commas.
        return "." if "." in example and self.separator != ";" else None

    @cached_property
    def _in_use(self) -> list[DecimalMark]:
        """The marks that some column of the table clearly uses for decimals."""
        samples = [tally.texts.head(_SAMPLE) for tally in self.all_columns() if not tally.type.is_number]
        in_use = []
        for mark in _MARKS.values():
            proof = rf"^ *[-+]?([0-9]+[{mark}]([0-9]{{1,2}}|[0-9]{{4,}})|0[{mark}][0-9]+) *$"
            if any(sample.str.contains(proof).sum() > len(sample) / 4 for sample in samples):
                in_use.append(mark)
        return in_use


def all_edited(texts: pl.Series, edits: Sequence[Edit]) -> pl.Series:
    for old, new in edits:
        texts = texts.str.replace_all(old, new, literal=True)
    return texts.str.strip_chars(" ")


def parse_numbers(texts: pl.Series, format: NumberFormat, exponent: str = "") -> Array:
    """`format.parse` for every text, with NaN for junk. An `exponent` such as `e-2` scales them exactly."""
    texts = all_edited(texts, format.edits)
    if format.thousands:
        ungrouped = all_edited(texts, [(mark, "") for mark in format.thousands])
        texts = ungrouped.zip_with(texts.str.contains(format.grouped_pattern), texts)
    if format.decimal != ".":
        texts = texts.str.replace_all(format.decimal, ".", literal=True)
    if exponent:
        texts += exponent
    return finite(texts.cast(pl.Float64, strict=False).to_numpy())


def find_lookalikes(texts: pl.Series) -> dict[str, str]:
    """Typographic minus signs and apostrophes, special spaces and full-width digits."""
    lookalikes = {}
    for odd in texts.str.extract_all(r"[^ -~]").explode().drop_nulls().unique().sort():
        plain = (
            " " if odd.isspace() else unicodedata.normalize("NFKC", odd).replace("−", "-").replace("’", "'")
        )
        # A superscript digit is no digit.
        if re.fullmatch(r"[-+.,/' 0-9]", plain) and unicodedata.category(odd) != "No":
            lookalikes[odd] = plain
    return lookalikes


def _find_decorations(texts: pl.Series) -> NumberFormat:
    """A format with all but the marks: one currency sign, a unit that every cell has, and brackets."""
    lookalikes = find_lookalikes(texts)
    figures = all_edited(texts, list(lookalikes.items()))
    figures = figures.filter(figures.str.contains("[0-9]"))
    signs = [sign for sign in _CURRENCIES if figures.str.contains(sign, literal=True).any()]
    units, unit = figures.str.extract(_UNIT).drop_nulls(), ""
    # A few values with a unit, such as `36 months` and `60 months`, are better categories.
    all_have_one_unit = len(units) == len(figures) and units.n_unique() == 1
    if all_have_one_unit and (len(units) > _MOST_CATEGORIES_WITH_A_UNIT or units[0] == "%"):
        unit = units[0]
    return NumberFormat(
        currency=signs[0] if len(signs) == 1 else "",
        unit=unit,
        brackets=bool(figures.str.contains(r"^\([^()]*[0-9]\)$").any()),
        lookalikes=lookalikes,
    )


def _usual_pattern(decimal: DecimalMark) -> str:
    """Numbers as people write them with this decimal mark. It is stricter than reading them is."""
    marks = "".join(_THOUSANDS[decimal])
    in_threes = rf"[1-9][0-9]{{0,2}}([{marks}][0-9]{{3}})+"
    indian = rf"[1-9][0-9]?([{marks[0]}][0-9]{{2}})+[{marks[0]}][0-9]{{3}}"
    grouped = f"({in_threes}|{indian})([{decimal}][0-9]*)?"
    ungrouped = f"([0-9]+([{decimal}][0-9]*)?|[{decimal}][0-9]+)([eE][-+]?[0-9]+)?"
    return f"^[-+]?({grouped}|{ungrouped}|(?i:inf|infinity))$"


def _are_surely_plain(texts: pl.Series, given: DecimalMark | None) -> bool:
    """Of texts that all read as plain numbers: whether their points cannot be thousands marks."""
    if given:
        return given == "."
    with_points = texts.filter(texts.str.contains(".", literal=True))
    return with_points.is_empty() or not with_points.str.strip_chars(" ").str.contains(_AMBIGUOUS).all()


def _with_marks(format: NumberFormat, decimal: DecimalMark, texts: pl.Series) -> NumberFormat:
    """The format with those marks that the texts really use."""
    thousands = tuple(mark for mark in _THOUSANDS[decimal] if texts.str.contains(mark, literal=True).any())
    if "." in thousands or texts.str.contains(decimal, literal=True).any():
        return replace(format, decimal=decimal, thousands=thousands)
    return replace(format, thousands=thousands)


def read_numbers(
    tally: Tally, present: Array, marks: DecimalMarks, trained: DecimalMark | None = None
) -> ParsedColumn:
    values = parse_numbers(tally.texts, NumberFormat())
    if tally.type.is_number:
        return ParsedColumn(Kind.NUMBER, values)
    if not np.isnan(values[present]).any() and _are_surely_plain(tally.texts.filter(present), marks.given):
        return ParsedColumn(Kind.NUMBER, values)

    format = _find_decorations(tally.texts.filter(present))
    texts = all_edited(tally.texts, format.edits)
    fits = {mark: texts.str.contains(_usual_pattern(mark)).to_numpy() & present for mark in _MARKS.values()}
    rows = {mark: tally.counts[fit].sum() for mark, fit in fits.items()}
    decimal, ambiguity = marks.given or max(rows, key=rows.__getitem__), None
    ambiguous = np.flatnonzero(texts.str.contains(_AMBIGUOUS).to_numpy() & present).tolist()
    if ambiguous and not marks.given and rows["."] == rows[","]:
        if settled := marks.settle(texts[ambiguous[0]], trained):
            decimal = settled
        else:
            ambiguity = InputError(
                f"In column {quoted(tally.name)}, {tally.example(ambiguous[0])} could have a decimal "
                "mark or a thousands separator. Say which mark is decimal: "
                f"{option('decimal', 'point')} or {option('decimal', 'comma')}."
            )
    format = _with_marks(format, decimal, texts.filter(fits[decimal]))
    values = np.where(fits[decimal], parse_numbers(tally.texts, format), np.nan)
    return ParsedColumn(Kind.NUMBER, values, number_format=format, ambiguity=ambiguity)
