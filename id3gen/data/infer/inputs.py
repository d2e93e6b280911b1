"""The verdict on each input column: how it is read, or why it is left out."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from id3gen.arrays import Array
from id3gen.data.infer.codes import are_few_codes, would_merge_as_numbers
from id3gen.data.infer.headings import Heading
from id3gen.data.infer.identifiers import FEWEST_ROWS, why_free_text, why_number_is_id, why_text_is_id
from id3gen.data.infer.kinds import (
    Profile,
    category_profile,
    in_quantiles,
    ordered_profile,
    ordered_reading,
    present_texts,
    refuse_words,
)
from id3gen.data.infer.numbers import DecimalMarks, ParsedColumn, read_numbers
from id3gen.data.infer.personal import why_contact_or_id_number, why_personal_text
from id3gen.data.infer.roles import Roles
from id3gen.data.infer.sample import TextSample
from id3gen.data.infer.timestamp_parts import with_parts, with_whole_parts
from id3gen.data.scaling import View
from id3gen.data.tally import Tally
from id3gen.errors import InputError, listed, quoted
from id3gen.interface import option
from id3gen.model.columns import Column, Kind, SourceType
from id3gen.model.formats import PLAIN_NUMBER
from id3gen.model.written import WrittenOverride
from id3gen.options import FileOptions


@dataclass(frozen=True)
class Requirements:
    """What the caller needs of the columns."""

    codes: bool = False
    """Read a column of a few whole numbers as categories."""
    every_value: bool = False
    """List all numbers of a column, however many, and not its quantiles."""
    keep_numbers: bool = False
    """Leave out no column of a number type: the caller has chosen its columns already."""
    keep_all: bool = False
    """Leave out no column that can be read."""
    overrides: Sequence[WrittenOverride] = ()
    increasing: Sequence[str] = ()
    decreasing: Sequence[str] = ()
    target_kind: Kind | None = None
    """CATEGORY or NUMBER, unless an option says otherwise."""
    target_view: View = View.NUMBERS


@dataclass(frozen=True)
class LeftOut:
    reason: str
    can_be_kept: bool = True
    identifies: bool = False
    """Whether the column tells whom or what a row is about."""


@dataclass(frozen=True)
class InputRules:
    roles: Roles
    options: FileOptions
    marks: DecimalMarks
    requirements: Requirements
    has_header: bool

    def judge(self, position: int, tally: Tally) -> Profile | LeftOut:
        if tally.type is SourceType.COLLECTION:
            return LeftOut("lists, records or bytes", can_be_kept=False)
        forced, is_kept = self.roles.forced.get(position), self._is_kept(position, tally)
        if forced is Kind.CATEGORY:
            return _forced_categories(tally, self.options)
        if not is_kept and self._holds_row_names(position, tally):
            return LeftOut("row names")
        present = present_texts(tally, self.options.missing)
        heading, values = Heading(tally.name), TextSample.of(tally, present)
        # This comes before the kind is decided, since phones can look like numbers with a few strays.
        if not is_kept and (reason := why_contact_or_id_number(heading, values)):
            return LeftOut(reason, identifies=True)
        if reading := self._ordered_reading(tally, present, is_forced=bool(forced)):
            way_out = f". If the column holds categories, add {option('categorical', tally.name)}"
            refuse_words(tally, present & np.isnan(reading.values), reading.kind, "" if forced else way_out)
            profile = ordered_profile(tally, reading, present, self.options.missing)
            # With its weekday beside it, a risk could not be held to rise with a date.
            if reading.kind is Kind.DATE and position not in self.roles.directions:
                profile = with_parts(tally, profile, reading)
            return profile if tally.whole_column else self._judge_numbers(position, tally, profile)
        for why_left_out in (why_personal_text, why_free_text, why_text_is_id):
            if not is_kept and (reason := why_left_out(heading, values)):
                return LeftOut(reason, identifies=why_left_out is not why_free_text)
        return category_profile(tally, self.options.missing)

    def _ordered_reading(self, tally: Tally, present: Array, *, is_forced: bool) -> ParsedColumn | None:
        if is_forced:
            return read_numbers(tally, present, self.marks)
        reading = ordered_reading(tally, present, self.options, self.marks)
        if reading and reading.kind is Kind.NUMBER and would_merge_as_numbers(tally, reading.values):
            return None
        return reading

    def judge_whole(self, position: int, sample: Tally, profile: Profile) -> tuple[Tally, Profile | LeftOut]:
        """The final verdict on a column that was kept on the strength of a sample."""
        assert sample.whole_column
        if profile.column.kind.ordered and not self.requirements.every_value:
            whole = with_whole_parts(in_quantiles(profile, sample.whole_column), profile, sample.whole_column)
            return sample, self._judge_numbers(position, sample, whole)
        tally = sample.whole_column.tally()
        return tally, self.judge(position, tally)

    def _is_kept(self, position: int, tally: Tally) -> bool:
        if self.requirements.keep_all or position in self.roles.forced:
            return True
        return self.requirements.keep_numbers and tally.type.is_number

    def _holds_row_names(self, position: int, tally: Tally) -> bool:
        is_unnamed = position == 0 and self.has_header and tally.header.strip() in ("", "Unnamed: 0")
        return is_unnamed and len(tally.counts) == tally.counts.sum() >= FEWEST_ROWS

    def _judge_numbers(self, position: int, tally: Tally, profile: Profile) -> Profile | LeftOut:
        """Whole numbers may be ids, or codes."""
        is_whole_number = profile.column.kind is Kind.NUMBER and profile.column.whole
        if not is_whole_number or not len(profile.values) or position in self.roles.forced:
            return profile
        reason = why_number_is_id(Heading(tally.name), profile.span, leading=self.roles.is_leading(position))
        if reason and not self._is_kept(position, tally):
            return LeftOut(reason, identifies=True)
        if self.requirements.codes and are_few_codes(profile.span) and position not in self.roles.directions:
            names = ["", *(f"{value:.0f}" for value in profile.values)]
            return category_profile(
                tally, self.options.missing, [names[code] for code in profile.code_of_text]
            )
        return profile


def _forced_categories(tally: Tally, options: FileOptions) -> Profile:
    if tally.type in (SourceType.TIMESTAMP, SourceType.ZONED_TIMESTAMP, SourceType.DURATION):
        held = "durations" if tally.type is SourceType.DURATION else "timestamps"
        raise InputError(
            f"Column {quoted(tally.name)} holds {held}, which cannot be categories, since each language "
            f"prints them in its own way. Take it out of {option('categorical')}, "
            "or convert it to text."
        )
    return category_profile(tally, options.missing)


def left_out_note(name: str, verdict: LeftOut) -> str:
    note = f"Left out {quoted(name)}: {verdict.reason}."
    if verdict.can_be_kept:
        note += f" Name it in {option('categorical')} or {option('numeric')} to keep it."
    return note


def _merging_note(column: Column) -> list[str]:
    if not all(map(PLAIN_NUMBER.fullmatch, column.categories)):
        return []
    first_of: dict[float, str] = {}
    for category in column.categories:
        if (first := first_of.setdefault(float(category), category)) != category:
            return [
                f"In {quoted(column.name)}, {listed([first, category])} would be one number, and are kept "
                f"apart. To read an input as numbers, name it in {option('numeric')}."
            ]
    return []


def spelling_notes(tally: Tally, profile: Profile) -> list[str]:
    """A note on categories that are probably one, typed in two ways."""
    column = profile.column
    if column.kind.ordered:
        return []
    texts = {text.strip() for text in tally.texts} if column.kind is Kind.BOOLEAN else column.categories
    alike = defaultdict(list)
    for text in sorted(texts):
        alike[unicodedata.normalize("NFKC", text).casefold().removesuffix(".")].append(text)
    clash = next((group for key, group in alike.items() if key and len(group) > 1), None)
    if not clash:
        return _merging_note(column)
    how = "letter case" if len(set(map(str.casefold, clash))) == 1 else "letter form or a full stop"
    outcome = "read as one" if column.kind is Kind.BOOLEAN else "kept apart"
    return [f"In {quoted(column.name)}, {listed(clash)} differ only in {how} and are {outcome}."]
