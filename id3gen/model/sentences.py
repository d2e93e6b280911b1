"""Conditions in words."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from datetime import date

from id3gen.model.columns import Column
from id3gen.model.conditions import Among, Condition, Range, is_empty, is_everything
from id3gen.model.mentions import Mentions
from id3gen.model.values import Label, Threshold, label_text
from id3gen.text import joined, plain_number, visible

_BARE_WORDS = re.compile(r"[\w<>=+./%$-]+( [\w<>=+./%$-]+)*")
_SENTENCE_WORDS = {"and", "or", "not", "is", "missing", "other", "then"}


def spoken(value: Label) -> str:
    """A name or value in a sentence, quoted where it could be taken for part of the sentence."""
    text = label_text(value)
    if _BARE_WORDS.fullmatch(text) and _SENTENCE_WORDS.isdisjoint(text.split()):
        return text
    return visible(json.dumps(text, ensure_ascii=False))


def describe_all(
    conditions: Iterable[Condition], columns: Mapping[str, Column], mentions: Mentions | None = None
) -> str:
    return " and ".join(describe(each, columns[each.column], mentions) for each in conditions) or "always"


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
        sentence = _bounds(condition, name)
    elif _is_shorter_as_the_rest(condition, column):
        sentence = f"{name} is {_any_of(set(column.categories) - condition.values)}"
        if mentions is None or column.name in mentions.unseen:
            also.append("other")
    else:
        sentence = f"{name} {'is not' if condition.negated else 'is'} {_any_of(condition.values)}"
    return f"{sentence} (or {', '.join(also)})" if also else sentence


def _bound(threshold: Threshold | None) -> str:
    assert threshold is not None
    return threshold.isoformat() if isinstance(threshold, date) else plain_number(threshold)


def _bounds(condition: Range, name: str) -> str:
    above, at_most = condition.above, condition.at_most
    if isinstance(at_most, float) and above == math.nextafter(at_most, -math.inf):
        return f"{name} = {_bound(at_most)}"
    if above is None:
        return f"{name} <= {_bound(at_most)}"
    if at_most is None:
        return f"{name} > {_bound(above)}"
    return f"{_bound(above)} < {name} <= {_bound(at_most)}"


def _is_shorter_as_the_rest(condition: Among, column: Column) -> bool:
    excluded = len(condition.values)
    return condition.negated and 0 < len(column.categories) - excluded <= excluded


def _any_of(categories: Iterable[str]) -> str:
    return joined(list(map(spoken, sorted(categories))), "or")
