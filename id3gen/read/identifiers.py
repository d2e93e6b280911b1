"""Columns that name a row or a person. A tree would memorise them and copy them into code."""

import re
from typing import NamedTuple

from id3gen.read.raw import Array, Tally

FEWEST_ROWS = 10
PERSONAL = ("email addresses", "free text", "names")
_ID_WORDS = {"id", "uuid", "guid", "key", "ssn", "phone", "mobile", "telephone", "iban", "rowid", "rownum"}
_ID_ENDINGS = {"no", "nr", "num", "number", "index", "idx", "row", "ref", "serial"}
_PERSON_WORDS = {"name", "surname", "firstname", "lastname", "fullname", "username", "email", "address"}
_TEXT_WORDS = {"comment", "comments", "note", "notes", "remark", "remarks", "description", "feedback"}


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)] or [""]


def _named_as_id(name: str) -> bool:
    words = _words(name)
    return words[-1] in _ID_WORDS or words[0] == "id" or bool(re.search("编号|序号|学号|工号|番号|^#$", name))


class Span(NamedTuple):
    """A column of whole numbers, over the rows that have one."""

    low: float
    high: float
    distinct: int
    rows: int


def why_number_is_id(name: str, span: Span, alone: bool) -> str | None:
    low, high, distinct, rows = span
    if _named_as_id(name) and distinct > max(5, 0.3 * rows):
        return "an id"
    if distinct < max(FEWEST_ROWS, 0.3 * rows):
        return None
    dense = high - 1.25 * distinct < low
    unique = distinct == rows
    counted_off = _words(name)[-1] in _ID_ENDINGS
    if counted_off and (dense or (unique and low >= 1000)):
        return "an id"
    if alone or not unique:
        return None
    years = low >= 1800 and high <= 2200
    if dense and (low in (0, 1) or (not years and (low >= 1000 or distinct > 150))):
        return "row numbers"
    # Equally long and too long to be a count of anything, unless they are seconds or milliseconds since 1970.
    moments = any(1e9 * scale <= low and high < 2.2e9 * scale for scale in (1, 1e3, 1e6, 1e9))
    if low >= 1e9 and len(f"{low:.0f}") == len(f"{high:.0f}") and not moments:
        return "an id"
    return None


def why_text_is_id(tally: Tally, present: Array) -> str | None:
    counts, texts = tally.counts[present], tally.texts.filter(present)
    rows, distinct = int(counts.sum()), len(counts)
    if distinct < 2:
        return None
    words = set(_words(tally.name))
    spaces = texts.head(5000).str.strip_chars().str.count_matches(" ").to_numpy().mean()
    lone_share = (counts == 1).sum() / rows
    if texts.str.contains(r"^\s*[^@\s]+@[^@\s]+\.\w+\s*$").sum() > distinct / 2:
        return "email addresses"
    if spaces >= 2 and (words & _TEXT_WORDS and distinct > 5 or spaces >= 4 and lone_share > 0.25):
        return "free text"
    personal = words & _PERSON_WORDS or re.search("姓名|名字|氏名", tally.name)
    if distinct > 5 and (personal or _named_as_id(tally.name)) and distinct >= 0.2 * rows:
        return "names" if personal else "an id"
    if distinct > 5 and lone_share >= 0.6:
        return "nearly every value differs, as ids and names do"
    return None
