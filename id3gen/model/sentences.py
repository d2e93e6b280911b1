"""Conditions in words."""

import calendar
import json
import math
import re
from collections.abc import Iterable, Mapping
from datetime import date
from functools import lru_cache

from id3gen.model.columns import Column, Kind
from id3gen.model.conditions import Among, Condition, Range, is_empty, is_everything
from id3gen.model.mentions import Mentions
from id3gen.model.times import duration_text, time_text
from id3gen.model.values import Prediction, Threshold, as_number, label_text
from id3gen.text import joined, plain_number, visible

_BARE_WORDS = re.compile(r"[\w<>=+./%$-]+( [\w<>=+./%$-]+)*")
_SENTENCE_WORDS = {"and", "or", "not", "is", "missing", "other", "then"}


def spoken(value: Prediction) -> str:
    """A name or value in a sentence, quoted where it could be taken for part of the sentence."""
    return _spoken_text(label_text(value))


@lru_cache(maxsize=2**14)
def _spoken_text(text: str) -> str:
    if _BARE_WORDS.fullmatch(text) and _SENTENCE_WORDS.isdisjoint(text.split()):
        return text
    return visible(json.dumps(text, ensure_ascii=False))


class Describer:
    """For the rules of a tree or the regions of a diff, which share most of their conditions."""

    def __init__(self, columns: Mapping[str, Column], mentions: Mentions | None = None) -> None:
        self._columns, self._mentions = columns, mentions
        self._words: dict[Condition, str] = {}

    def describe_all(self, conditions: Iterable[Condition]) -> str:
        return " and ".join(map(self._describe, conditions)) or "always"

    def _describe(self, condition: Condition) -> str:
        if condition not in self._words:
            self._words[condition] = describe(condition, self._columns[condition.column], self._mentions)
        return self._words[condition]


def describe(condition: Condition, column: Column, mentions: Mentions | None = None) -> str:
    """With `mentions`, missing and unseen values are mentioned only in those columns."""
    name = spoken(column.name)
    if is_everything(condition):
        return f"{name} is anything"
    if is_empty(condition):
        return f"{name} is impossible"
    if condition.no_value:
        return f"{name} is missing"
    if condition.any_value:
        return f"{name} is not missing"
    also = []
    if condition.missing and (mentions is None or column.name in mentions.missing):
        also.append("missing")
    if isinstance(condition, Range):
        sentence = _bounds(condition, column, name)
    elif _is_shorter_as_the_rest(condition, column):
        sentence = f"{name} is {_any_of(column, set(column.categories) - condition.values)}"
        if mentions is None or column.name in mentions.unseen:
            also.append("other")
    else:
        sentence = f"{name} {'is not' if condition.negated else 'is'} {_any_of(column, condition.values)}"
    return f"{sentence} (or {', '.join(also)})" if also else sentence


def _bound(column: Column, threshold: Threshold) -> str:
    if column.kind is Kind.TIME:
        return time_text(as_number(threshold))
    if not isinstance(threshold, date):
        return duration_text(threshold) if column.kind is Kind.DURATION else plain_number(threshold)
    ends_a_month = threshold.day == calendar.monthrange(threshold.year, threshold.month)[1]
    return (
        threshold.isoformat()[:7] if column.date_format.has_year_months and ends_a_month else str(threshold)
    )


def value_text(column: Column, value: str | Threshold) -> str:
    if isinstance(value, str):
        return spoken(value)
    if isinstance(value, date) and column.date_format.has_year_months and value.day == 1:
        return value.isoformat()[:7]
    return str(value) if isinstance(value, date) else _bound(column, value)


def bounds_in_words(condition: Range, column: Column) -> str:
    """Such as `over 5 and at most 10`."""
    words = {">": "over", ">=": "at least", "<=": "at most", "<": "under"}
    if column.kind in (Kind.DATE, Kind.TIME):
        words = {">": "after", ">=": "no earlier than", "<=": "no later than", "<": "before"}
    parts = []
    for operator, threshold in ((">", condition.above), ("<=", condition.at_most)):
        if threshold is not None:
            operator, bound = _comparison(column, operator, threshold)
            parts.append(f"{words[operator]} {bound}")
    return " and ".join(parts) or "not missing"


def _comparison(column: Column, operator: str, threshold: Threshold) -> tuple[str, str]:
    operator, bound = column.as_written(operator, threshold)
    return operator, _bound(column, bound)


def _bounds(condition: Range, column: Column, name: str) -> str:
    above, at_most = condition.above, condition.at_most
    if isinstance(at_most, float) and above == math.nextafter(at_most, -math.inf):
        return f"{name} = {_bound(column, at_most)}"
    if at_most is None:
        assert above is not None
        return " ".join((name, *_comparison(column, ">", above)))
    upper = " ".join((name, *_comparison(column, "<=", at_most)))
    if above is None:
        return upper
    operator, lowest = _comparison(column, ">", above)
    return f"{lowest} {operator.replace('>', '<')} {upper}"


def _is_shorter_as_the_rest(condition: Among, column: Column) -> bool:
    excluded = len(condition.values)
    return condition.negated and not column.is_partial and 0 < len(column.categories) - excluded <= excluded


def _any_of(column: Column, categories: Iterable[str]) -> str:
    return joined(list(map(spoken, column.in_order(categories))), "or")
