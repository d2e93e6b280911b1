"""Conditions in words."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from datetime import date

from id3gen.model.columns import Column
from id3gen.model.conditions import Among, Condition, Range, is_empty, is_everything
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


def describe_all(conditions: Iterable[Condition], columns: Mapping[str, Column]) -> str:
    return " and ".join(describe(each, columns[each.column]) for each in conditions) or "always"


def describe(condition: Condition, column: Column) -> str:
    name = spoken(column.name)
    if is_everything(condition):
        return f"{name} is anything"
    if is_empty(condition):
        return f"{name} is impossible"
    if condition.no_value:
        return f"{name} is missing"
    if condition.any_value:
        return f"{name} is not missing"
    if isinstance(condition, Among):
        return _among(condition, name, column)
    bounds = _bounds(condition, name)
    return f"{bounds} (or missing)" if condition.missing else bounds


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


def _among(condition: Among, name: str, column: Column) -> str:
    verb, values = "is", sorted(condition.values)
    also = ["missing"] if condition.missing else []
    if condition.negated:
        if 0 < len(column.categories) - len(values) <= len(values):
            # Naming the rest is shorter.
            values = sorted(set(column.categories) - condition.values)
            also.append("other")
        else:
            verb = "is not"
    sentence = f"{name} {verb} {joined(list(map(spoken, values)), 'or')}"
    return f"{sentence} (or {', '.join(also)})" if also else sentence
