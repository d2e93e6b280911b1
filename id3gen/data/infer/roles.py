"""The role and kind of every column: what is predicted, from what, and what is left out."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from id3gen.cores import on_two_cores
from id3gen.data.infer.headings import Heading
from id3gen.data.infer.identifiers import FEWEST_ROWS, why_free_text
from id3gen.data.infer.kinds import LeftOut, Profile, category_profile, profile
from id3gen.data.infer.numbers import DecimalMark
from id3gen.data.infer.personal import why_personal_number, why_personal_text
from id3gen.data.infer.values import Values
from id3gen.data.raw import Tally, find_column, find_columns
from id3gen.errors import InputError, counted, listed, quoted
from id3gen.interface import option
from id3gen.limits import MAX_CLASSES
from id3gen.model.columns import NUMBER, Column, Kind
from id3gen.options import ColumnOptions, FileOptions


@dataclass(frozen=True)
class Roles:
    """Columns by position."""

    target: int
    weight: int | None
    inputs: list[int]
    forced: dict[int, Kind]
    target_named: bool

    def is_leading(self, index: int) -> bool:
        """Whether the column comes first, with other inputs after it."""
        return index == 0 and len(self.inputs) > 1


@dataclass
class Schema:
    name: str
    target: Column
    inputs: list[Profile]
    rows: int
    table_columns: list[str]
    notes: list[str]
    weight_unit: float | None = None
    """The weight that counts as one row; None without weights."""

    @property
    def labels(self) -> tuple[str, ...]:
        return self.target.categories


def assign_roles(names: Sequence[str], options: ColumnOptions) -> Roles:
    weight = None if options.weight is None else find_column(options.weight, names)
    ignored = find_columns(options.ignore, names)
    free = [index for index in range(len(names)) if index != weight and index not in ignored]
    if len(names) < 2 or not free:
        raise InputError(
            f"The table needs a column to predict and one to learn from, but has only {listed(names)}. "
            f"If that is several columns, set {option('separator')}."
        )
    target = free[-1] if options.target is None else find_column(options.target, names)
    if target not in free:
        raise InputError(f"The target {quoted(names[target])} cannot also be ignored or be the weight.")
    categorical, numeric = find_columns(options.categorical, names), find_columns(options.numeric, names)
    if both := categorical & numeric:
        raise InputError(
            f"Column {quoted(names[min(both)])} is named in both {option('categorical')} and "
            f"{option('numeric')}."
        )
    forced = dict.fromkeys(categorical, Kind.CATEGORY) | dict.fromkeys(numeric, Kind.NUMBER)
    return Roles(
        target, weight, [index for index in free if index != target], forced, options.target is not None
    )


def profile_target(tally: Tally, options: FileOptions, roles: Roles) -> Profile:
    forced = roles.forced.get(roles.target) is Kind.CATEGORY
    result = category_profile(tally, options.missing)
    labels, rows = result.column.categories, result.counts[1:].sum()
    name = quoted(tally.name)
    if not labels:
        raise InputError(
            f"No row has a label in the target column {name}. Choose another with {option('target')}."
        )
    if not forced and all(NUMBER.fullmatch(label.replace(",", ".")) for label in labels):
        fractions = any("." in label or "," in label for label in labels)
        varied = len(labels) > max(2 if fractions else 20, rows / (2 if len(labels) <= 20 else 10))
        if varied or len(labels) > (20 if fractions else 100):
            raise InputError(
                f"The target {name} is a continuous number ({len(labels):,} different values), and id3gen "
                f"predicts classes. Choose another column with {option('target')}, "
                "or group the numbers into classes. "
                f"If each number is a class, add {option('categorical', tally.name)}."
            )
    if not forced and not roles.target_named:
        _refuse_private_labels(tally, Values.of(tally, result.code_of_text > 0))
    if len(labels) > MAX_CLASSES:
        raise InputError(
            f"The target {name} has {len(labels):,} classes; the limit is {MAX_CLASSES:,}. "
            f"Choose another column with {option('target')}."
        )
    return result


def _refuse_private_labels(tally: Tally, values: Values) -> None:
    """Labels go into the code, so a column is not taken for the target just because it comes last."""
    for why_private in (why_personal_number, why_personal_text, why_free_text):
        if reason := why_private(Heading(tally.name), values):
            raise InputError(
                f"The last column, {quoted(tally.name)}, holds {reason}. "
                f"Name the column to predict with {option('target')}."
            )


def profile_inputs(
    tallies: dict[int, Tally],
    roles: Roles,
    options: FileOptions,
    *,
    separator: str,
    codes: bool,
    has_header: bool,
    sampled: Collection[int] = (),
    keep_numbers: bool = False,
) -> tuple[dict[int, Profile], list[str]]:
    """The inputs that are worth learning from, by position, and notes on the others."""
    decimal = DecimalMark(options.decimal, list(tallies.values()), separator)

    def judged(index: int) -> Profile | LeftOut:
        tally, forced = tallies[index], roles.forced.get(index)
        unnamed = index == 0 and has_header and tally.header.strip() in ("", "Unnamed: 0")
        kept = bool(forced) or (keep_numbers and tally.typed)
        if unnamed and not kept and len(tally.counts) == tally.counts.sum() >= FEWEST_ROWS:
            return LeftOut("row names")
        return profile(
            tally,
            options,
            decimal,
            forced=forced,
            kept=kept,
            codes=codes,
            leading=roles.is_leading(index),
            sampled=index in sampled,
        )

    profiles, notes = {}, []
    large = sum(len(tally.counts) for tally in tallies.values()) > 50_000
    for (index, tally), result in zip(tallies.items(), on_two_cores(judged, tallies, large), strict=True):
        if isinstance(result, LeftOut):
            notes.append(left_out_note(tally.name, result.reason))
        else:
            profiles[index] = result
            notes += case_notes(tally, result)
    return profiles, notes


def case_notes(tally: Tally, result: Profile) -> list[str]:
    """A note on categories that are probably one, typed in two ways."""
    column = result.column
    if column.kind.ordered:
        return []
    texts = {text.strip() for text in tally.texts} if column.kind is Kind.BOOLEAN else column.categories
    alike = defaultdict(list)
    for text in sorted(texts):
        alike[unicodedata.normalize("NFKC", text).casefold().removesuffix(".")].append(text)
    clash = next((group for key, group in alike.items() if key and len(group) > 1), None)
    if not clash:
        return []
    how = "letter case" if len(set(map(str.casefold, clash))) == 1 else "letter form or a full stop"
    outcome = "read as one" if column.kind is Kind.BOOLEAN else "kept apart"
    return [f"In {quoted(column.name)}, {listed(clash)} differ only in {how} and are {outcome}."]


def left_out_note(name: str, reason: str) -> str:
    return (
        f"Left out {quoted(name)}: {reason}. "
        f"Name it in {option('categorical')} or {option('numeric')} to keep it."
    )


def dropped_note(rows: int, why: str) -> list[str]:
    return [f"Dropped {counted(rows, 'row')} with {why}."] if rows else []


def weight_scale(name: str, smallest: float, largest: float, whole: bool) -> tuple[float, list[str]]:
    """What to multiply weights by, before rounding, so that sums are exact in any order.

    Whole numbers that start low are counts of rows, and stay as they are.
    """
    if whole and smallest <= 10 and largest <= 2**20:
        return 1.0, [f"Weights in {quoted(name)} are taken as counts of rows."]
    return float(2.0**20 / max(largest, np.finfo(float).tiny * 2**30)), [
        f"Weights in {quoted(name)} are taken as relative, and scaled to average 1."
    ]
