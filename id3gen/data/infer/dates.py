"""How a column spells its dates, and their day numbers."""

import re
from datetime import date

import numpy as np
import polars as pl

from id3gen.data.infer.numbers import Reading, odd_characters, replaced
from id3gen.data.raw import Array, Tally
from id3gen.data.sources.dictionary import encode
from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.model.columns import ISO_FORMAT, parse_date

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    name[:length]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for length in (3, 4, 9)
}
_DAY = r"([0-9]{1,4}|[A-Za-z]{3,9})([-/., ]{1,2})([0-9]{1,2}|[A-Za-z]{3,9})([-/., ]{1,2})([0-9]{1,4})"
_ORDERS = ("dmy", "mdy", "ymd")


def _reading(text: str, order: str) -> tuple[str, str] | None:
    """The ISO day and the format of a text, if it is a date in that order."""
    found = re.fullmatch(_DAY, text)
    if not found:
        return None
    parts = dict(zip(order, found.group(1, 3, 5), strict=True))
    named = parts["m"].isalpha()
    if len(found[1]) == 4 and found[1].isdigit() and order != "ymd":
        return _reading(text, "ymd")
    if named:
        parts["m"] = str(_MONTHS.get(parts["m"].lower(), 0))
    short_year = len(parts["y"]) == 2
    if short_year and (named and order == "ymd" or not named and found[2] != "/" and len(text) < 8):
        return None  # 25-Dec-24 is never year first, and 1.2.10 is a version.
    letters = {"d": "D", "m": "M", "y": "y" if short_year else "Y"}
    first, second, third = list(order)
    date_format = letters[first] + found[2] + letters[second] + found[4] + letters[third]
    day = parse_date(parts[first] + found[2] + parts[second] + found[4] + parts[third], date_format)
    return (day, date_format) if day else None


def read_dates(tally: Tally, present: Array, order: str | None, trained: str | None = None) -> Reading:
    replacements = odd_characters(tally.texts.filter(present))
    with_time = f"^({_DAY})(?:$|[ T][0-9]{{1,2}}:[0-9]{{2}})"
    days, codes = encode(replaced(tally.texts, replacements).str.extract(with_time))
    texts: list[str] = days.to_list()
    readings = {each: [_reading(text, each) for text in texts] for each in ([order] if order else _ORDERS)}
    fitting = {each: sum(map(bool, found)) for each, found in readings.items()}
    best = [each for each in readings if fitting[each] == max(fitting.values())]
    chosen, doubt = readings[trained if trained in best else best[0]], None
    differing = [i for i in range(len(texts)) if len({(readings[each][i] or ("",))[0] for each in best}) > 1]
    if differing and trained not in best:
        doubt = InputError(
            f"In column {quoted(tally.name)}, the day and month of "
            f"{tally.example(int(np.argmax(codes == differing[0])))} could be either way round. "
            f"Say which: {' or '.join(option('dates', each) for each in best)}."
        )
    dated = [text for text, found in zip(texts, chosen, strict=True) if found]
    words = {word for text in dated for word in re.findall("[A-Za-z]+", text)}
    # Months that training lacked must read too, in the same style.
    for word in list(words):
        style = str.upper if word.isupper() else str.lower if word.islower() else str.title
        words.update(style(name[: 3 if len(word) == 3 else None]) for name in _MONTH_NAMES.split())
    replacements += [(word, str(_MONTHS[word.lower()])) for word in sorted(words, key=lambda w: (-len(w), w))]
    values = np.array([date.fromisoformat(found[0]).toordinal() if found else np.nan for found in chosen])
    formats = sorted({found[1] for found in chosen if found} - {ISO_FORMAT})
    return Reading(values[codes].astype(float), tuple(replacements), tuple(formats), doubt)


def may_be_dates(texts: pl.Series) -> bool:
    return bool(texts.str.contains(_DAY).any())
