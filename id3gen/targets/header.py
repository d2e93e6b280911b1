"""The opening comment, in plain words; each language wraps it in its own comment syntax."""

import re
import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

from id3gen.errors import counted
from id3gen.lower.program import Program, columns_tested
from id3gen.model.bare import BareModel
from id3gen.model.columns import MARKERS, Column, Kind, Part, one_for_each_cell
from id3gen.model.formats import NumberFormat
from id3gen.model.provenance import IMPORTED
from id3gen.model.schema import Schema
from id3gen.model.seals import edited_leaves
from id3gen.model.sentences import spoken
from id3gen.model.times import DurationFormat
from id3gen.model.values import Label
from id3gen.targets import Request
from id3gen.text import joined, plain_number, visible

USUAL_MARKERS = joined([text for text in MARKERS if text], "and")
_WIDTH = 80
_LONGEST_VALUE = 200
_LONGEST_LINE = 1000
_WIDEST_ALIGNED_NAME = 30
_OUTPUT_WORDS = {
    "label": "the label",
    "probability": "the estimated probability of the label",
    "rule": "the rule's id",
    "risk": "the risk",
    "probabilities": "the estimated probability of each class",
    "reason": "the rule in words",
}


def _some(values: Sequence[Label], most: int) -> str:
    if len(values) == most + 1:
        most += 1  # Naming the last is shorter than "1 more".
    shown = [spoken(value) for value in values[:most]]
    shown = [textwrap.shorten(text, _LONGEST_VALUE) if len(text) > _LONGEST_VALUE else text for text in shown]
    if len(values) > most:
        shown.append(f"{len(values) - most:,} more")
    return joined(shown, "or")


def _number_example(format: NumberFormat) -> str:
    figure = f"1{format.thousands[0] if format.thousands else ''}234{format.decimal}5"
    example = f"{format.currency}{figure}{format.unit}"
    return f"{example} or ({example})" if format.brackets else example


def _duration_examples(format: DurationFormat) -> str:
    examples = ["26:30:00", "1 day 02:30:00"]
    if format.minutes_first:
        examples.append("MM:SS")
    if format.units:
        examples.append(f"numbers with {joined(format.units, 'and')}")
    if format.iso:
        examples.append("PT26H30M")
    return joined(examples, "or")


def as_typed(column: Column) -> str:
    """What a cell holds, for code that takes no text for an ordered column."""
    if column.part is Part.HOUR:
        return "timestamp in UTC" if column.date_format.utc else "timestamp"
    if column.cell_kind is Kind.DATE:
        return "day in UTC" if column.date_format.utc else "date"
    if column.kind.is_seconds:
        return "time of day" if column.kind is Kind.TIME else "duration"
    if column.kind is Kind.NUMBER:
        words = "number, as 45 for 45%" if column.number_format.is_percentage else "number"
        return words + also_missing(list(map(plain_number, column.sentinels)))
    if column.is_partial:
        return f"text, such as {_some(column.categories[:1], 1)}" if column.categories else "text"
    for most in (4, 3, 2):
        if len(categories := _some(column.categories, most)) <= _WIDTH - _WIDEST_ALIGNED_NAME:
            return categories
    return _some(column.categories, 1)


def as_text(column: Column) -> str:
    """What a column holds, for code that reads it as the model does."""
    if column.cell_kind is Kind.DATE:
        takes = f"{as_typed(column)}, as " + " or ".join(["YYYY-MM-DD", *column.date_format.patterns])
        takes += ", then HH:MM" if column.part is Part.HOUR else ""
        takes += "; an offset is converted" if column.date_format.utc else ""
    elif column.kind is Kind.TIME:
        takes = "time of day, as 20:30, 20:30:00 or 8:30 PM"
    elif column.kind is Kind.DURATION:
        takes = f"duration, as {_duration_examples(column.duration_format)}"
    elif column.kind is Kind.NUMBER:
        format = column.number_format
        takes = "number" if format.is_plain else f"number, also as {_number_example(format)}"
    else:
        takes = as_typed(column)
    if values := [text for text in MARKERS if text not in column.missing]:
        takes += f"; {_some(values, len(values))} is not missing"
    return takes + also_missing([text for text in column.missing if text not in MARKERS])


def also_missing(texts: Sequence[str]) -> str:
    return f"; {_some(texts, 6)} is missing" if texts else ""


def where_missing_goes(columns: Sequence[Column]) -> str:
    """True of any language whose missing number fails comparisons, and whose missing category is a value."""
    parts = []
    if any(column.kind.ordered for column in columns):
        parts.append("a missing value fails every comparison")
    if not all(column.kind.ordered for column in columns):
        parts.append("a missing or unseen category equals none of those named")
    return f"{', and '.join(parts).capitalize()}." if parts else ""


class Contract(NamedTuple):
    """What the code takes, in the words of its language."""

    usage: str
    """It leads up to the list of columns."""
    takes: Callable[[Column], str]
    terms: str
    """It follows the list: what counts as missing, where that goes, and what junk does."""
    takes_parts: bool = False
    """Whether it takes a timestamp's hour and weekday, and not the timestamp."""


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, break_on_hyphens=False)


def outputs_in_words(schema: Schema, outputs: Sequence[str]) -> str:
    words = _OUTPUT_WORDS | ({"label": "the number"} if schema.predicts_numbers else {})
    return joined([words[output] for output in outputs], "and")


def result_in_words(schema: Schema, program: Program, abstaining: str) -> str:
    """The end of a sentence that says what the code returns."""
    outputs = outputs_in_words(schema, program.outputs)
    return (
        f"{outputs}, or {abstaining} for a value not seen in training."
        if program.can_abstain
        else f"{outputs}."
    )


def _number_in_words(target: Column) -> str:
    if target.kind is Kind.DURATION:
        return "a duration, in seconds"
    unit = target.number_format.unit or target.number_format.currency
    return f"a number, in {unit.strip()}" if unit else "a number"


def _purpose(request: Request) -> str:
    schema = request.model.schema
    if schema.target_column:
        return f"Predicts {spoken(schema.target)}: {_number_in_words(schema.target_column)}."
    purpose = f"Predicts {spoken(schema.target)}: {_some(schema.labels, 6)}."
    if "risk" in request.options.outputs and schema.positive is not None:
        positive = _some([schema.positive], 1)
        purpose += f" The risk is the estimated probability of the positive class, {positive}."
    return purpose


def _what_comments_count(programs: Sequence[Program]) -> str:
    outputs_of: dict[str, dict[str, None]] = {}
    for program in programs:
        outputs_of.setdefault(program.comments_count, {}).update(dict.fromkeys(program.outputs))
    if len(outputs_of) == 1:
        return programs[0].comments_count
    meanings = [f"{meaning} (for {joined(list(outputs), 'and')})" for meaning, outputs in outputs_of.items()]
    return joined(meanings, "or")


def _origin(model: BareModel, programs: Sequence[Program]) -> list[str]:
    """It leads up to the command that regenerates the code."""
    lines = ["The overrides were written by hand, and are tried first."] if model.overrides else []
    if edited_leaves(model):
        lines.append("The model was edited by hand. An answer that this affects shows no counts.")
    learner = IMPORTED if model.provenance.algorithm == IMPORTED else "id3gen"
    if model.rows is None:
        return [*lines, f"Learned by {learner} from a table. Do not edit; regenerate with:"]
    counts = f"that end there {_what_comments_count(programs)}"
    if model.schema.predicts_numbers:
        counts = "end there, and their root mean squared error"
    return [
        *lines,
        f"Learned by {learner} from {counted(model.rows, 'row')}. Beside each answer: how many of the",
        *_wrapped(f"training rows {counts}. Do not edit; regenerate with:"),
    ]


def banner_lines(request: Request) -> list[str]:
    """Like those of the header, they have no control characters."""
    text = request.banner.expandtabs().rstrip().lstrip("\n")
    return [visible(re.sub(r"\s", " ", line)).rstrip() for line in text.splitlines()]


def header(request: Request, contract: Contract, programs: Sequence[Program]) -> list[str]:
    """Lines without control characters. They may hold anything else, such as the end of a comment."""
    lines = [*_wrapped(_purpose(request)), "", *_wrapped(contract.usage)]
    columns = columns_tested(request.model.schema, programs)
    if not contract.takes_parts:
        columns = one_for_each_cell(columns)
    names = [spoken(column.name if contract.takes_parts else column.name_in_table) for column in columns]
    width = min(max(map(len, names), default=0), _WIDEST_ALIGNED_NAME)
    for name, column in zip(names, columns, strict=True):
        lines.append(f"    {name:{width}}  {contract.takes(column)}"[:_LONGEST_LINE])
    if columns:
        lines += _wrapped(contract.terms)
    lines.append("")
    lines += _origin(request.model, programs)
    lines.append(f"    {request.command or 'id3gen.compile(model, ...)'}")
    return [visible(line).rstrip() for line in lines]


def is_generated(c_header: str) -> bool:
    """Whether a C header's first comment holds the one above, even after a formatter has wrapped it."""
    comment = c_header.partition("*/")[0]
    words = " ".join(word for word in comment.split() if word != "*")
    return words.startswith("/* ") and bool(
        re.search(r"Predicts .* Learned by \S+ from .{,200} Do not edit; regenerate with:", words)
    )
