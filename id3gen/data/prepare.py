"""The one way from a table to what is learned from it, for files, frames and databases alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from id3gen.cores import on_all_cores
from id3gen.data.distributions import distribution_of
from id3gen.data.infer.groups_and_times import (
    GroupColumn,
    likeliest_grouping,
    may_be_id,
    named_grouping,
    profile_times,
)
from id3gen.data.infer.inputs import InputRules, Requirements, left_out_note, spelling_notes
from id3gen.data.infer.kinds import Profile
from id3gen.data.infer.numbers import DecimalMarks
from id3gen.data.infer.roles import Roles, assign_roles
from id3gen.data.infer.source import with_spellings_of
from id3gen.data.infer.target import profile_target, typed_labels
from id3gen.data.overriding import TrainingOverride, take_overrides
from id3gen.data.scaling import Scaling, scaling_for
from id3gen.data.table import Profiled, Table
from id3gen.data.tally import Tally
from id3gen.data.weighing import WeightUnits, weigh
from id3gen.errors import InputError, counted, quoted
from id3gen.interface import option, warn
from id3gen.model.columns import Column, Kind
from id3gen.model.distributions import Distribution
from id3gen.model.values import Label
from id3gen.options import ColumnOptions, FileOptions

_FEWEST_TEXTS_FOR_THREADS = 50_000


@dataclass
class TrainingSchema:
    name: str
    target: str
    labels: tuple[Label, ...]
    """In the order of their codes. There are none if a number is predicted."""
    target_column: Column | None
    scaling: Scaling | None
    """These two are for a number."""
    inputs: list[Profile]
    rows: int
    """With counts, their sum."""
    table_columns: list[str]
    notes: list[str]
    has_counts: bool
    weights: WeightUnits | None
    grouping: GroupColumn | None
    time: Profile | None
    directions: dict[str, int]
    """1 for an input in which the answer may only rise, and -1 where it may only fall."""
    overrides: list[TrainingOverride]
    tested_by_overrides: list[Profile]
    """These columns need not be among the inputs."""

    @property
    def predicts_numbers(self) -> bool:
        return self.target_column is not None

    def distributions(self, columns: Sequence[Column]) -> dict[str, Distribution]:
        """Of a model's columns."""
        inputs = {each.column.name: each for each in self.inputs}
        profiles = inputs | {each.column.name: each for each in self.tested_by_overrides}
        return {
            each.name: distribution_of(profiles[each.name], each, each.name in inputs) for each in columns
        }


class Prepared(NamedTuple):
    """The schema, and the places of its columns in the table."""

    schema: TrainingSchema
    inputs: list[Profiled]
    group: int | None
    time: Profiled | None


class _TalliesBeforeDropping:
    """Rows that teach nothing are still in the table that generated code will score."""

    def __init__(self, table: Table, positions: list[int]) -> None:
        self._table, self._positions = table, positions
        self._tallies: dict[int, Tally] = {}

    def keep(self) -> None:
        if not self._tallies:
            self._tallies = dict(zip(self._positions, self._table.tallies(self._positions), strict=True))

    def added_to(self, column: Profiled) -> Profiled:
        if not self._tallies:
            return column
        widened = with_spellings_of(self._tallies[column.position], column.profile.column)
        return column._replace(profile=replace(column.profile, column=widened))


def prepare(table: Table, file: FileOptions, columns: ColumnOptions, requirements: Requirements) -> Prepared:
    notes = list(table.origin.notes)
    roles = assign_roles(table.names, columns, requirements.increasing, requirements.decreasing)
    before_dropping = _TalliesBeforeDropping(table, roles.inputs)
    target = _take_target(table, roles, file, requirements.target_kind, notes, before_dropping.keep)
    rows, weights = int(target.profile.counts[1:].sum()), None
    if roles.count is not None or roles.weight is not None:
        rows, weights = weigh(table, roles, file, notes, before_dropping.keep)
    tallies = table.tallies(roles.inputs)
    marks = DecimalMarks(file.decimal, table.origin.separator, lambda: tallies)
    rules = InputRules(roles, file, marks, requirements, table.origin.has_header)
    inputs, ids = _take_inputs(rules, tallies, notes)
    _check_ignored_parts(inputs, roles, table.names)
    inputs = list(map(before_dropping.added_to, _with_parts(inputs, roles, table.names)))
    labels = typed_labels(target.tally, target.profile)
    overrides, tested = take_overrides(table, rules, inputs, target, labels, notes)
    if roles.count is not None:
        inputs, tested = ([_with_counts(table, each) for each in group] for group in (inputs, tested))
    target_column, scaling = None, None
    if target.profile.column.kind.ordered:
        target_column = target.profile.column
        scaling = scaling_for(table, requirements.target_view)
    time = None
    if roles.time is not None:
        (tally,) = table.tallies([roles.time])
        time = Profiled(roles.time, tally, profile_times(tally, file, marks))
    grouping = _take_grouping(table, roles, file, ids, notes)
    schema = TrainingSchema(
        name=table.origin.name,
        target=target.tally.name,
        labels=labels,
        target_column=target_column,
        scaling=scaling,
        inputs=[each.profile for each in inputs],
        rows=rows,
        table_columns=table.names,
        notes=notes,
        has_counts=roles.count is not None,
        weights=weights,
        grouping=grouping,
        time=time.profile if time else None,
        directions=_directions(table.names, roles, inputs),
        overrides=overrides,
        tested_by_overrides=[each.profile for each in tested],
    )
    return Prepared(schema, inputs, table.names.index(grouping.column) if grouping else None, time)


def _take_target(
    table: Table,
    roles: Roles,
    file: FileOptions,
    kind: Kind | None,
    notes: list[str],
    before_dropping: Callable[[], None],
) -> Profiled:
    (tally,) = table.tallies([roles.target])
    if not len(tally.counts):
        raise InputError("The table has column names but no rows.")
    if not roles.target_named and tally.header in table.origin.partial:
        raise InputError(
            f"Only some of the table's parts or records have its last column, {quoted(tally.name)}. "
            f"Name the column to predict with {option('target')}."
        )
    marks = DecimalMarks(file.decimal, table.origin.separator, lambda: [tally, *table.tallies(roles.inputs)])
    target = Profiled(roles.target, tally, profile_target(tally, file, roles, marks, kind))
    notes += [*target.profile.notes, *spelling_notes(tally, target.profile)]
    if unlabelled := int(target.profile.counts[0]):
        notes.append(_unlabelled_note(target, unlabelled))
        before_dropping()
    table.keep_labelled(target)
    return target


def _unlabelled_note(target: Profiled, rows: int) -> str:
    column = target.profile.column
    lacking = "value" if column.kind.ordered else "label"
    note = f"Dropped {counted(rows, 'row')} with no {lacking} in {quoted(column.name)}."
    if not column.kind.ordered and column.source and "NA" in column.source.gaps:
        note += f" If 'NA' is a class, add {option('missing', '')}."
    return note


def _take_inputs(
    rules: InputRules, tallies: list[Tally], notes: list[str]
) -> tuple[list[Profiled], list[Tally]]:
    """The inputs, and the columns that were left out because they tell whom a row is about."""
    columns = list(zip(rules.roles.inputs, tallies, strict=True))
    is_large = sum(len(tally.counts) for tally in tallies) > _FEWEST_TEXTS_FOR_THREADS
    verdicts = list(on_all_cores(lambda column: rules.judge(*column), columns, is_large))
    inputs, ids = [], []
    for (position, tally), verdict in zip(columns, verdicts, strict=True):
        if tally.whole_column and isinstance(verdict, Profile):
            tally, verdict = rules.judge_whole(position, tally, verdict)
        if isinstance(verdict, Profile):
            notes += [*verdict.notes, *spelling_notes(tally, verdict)]
            inputs.append(Profiled(position, tally, verdict))
            continue
        notes.append(left_out_note(tally.name, verdict))
        warn(notes[-1])
        if verdict.identifies:
            ids.append(tally)
    return inputs, ids


def _check_ignored_parts(columns: list[Profiled], roles: Roles, names: list[str]) -> None:
    dates = {column.position for column in columns if column.profile.column.kind is Kind.DATE}
    for position, part_name in sorted(roles.ignored_parts):
        if position not in dates and position not in roles.ignored:
            raise InputError(
                f"{option('ignore')} names the {part_name} of {quoted(names[position])}, "
                "but that is no input of dates or timestamps."
            )


def _with_parts(columns: list[Profiled], roles: Roles, names: list[str]) -> list[Profiled]:
    """A timestamp is up to three inputs. A part gives way to a column that has its name."""
    inputs = []
    for column in columns:
        for profile in (column.profile, *column.profile.parts):
            part = profile.column.part
            is_ignored = (column.position, part or profile.column.kind) in roles.ignored_parts
            if not is_ignored and not (part and profile.column.name in names):
                inputs.append(column._replace(profile=profile))
    return inputs


def _directions(names: list[str], roles: Roles, inputs: list[Profiled]) -> dict[str, int]:
    kinds = {each.position: each.profile.column.kind for each in inputs}
    for position, direction in sorted(roles.directions.items()):
        given = option("increasing" if direction > 0 else "decreasing")
        named = f"Column {quoted(names[position])} is named in {given}"
        if position not in kinds:
            raise InputError(f"{named}, but is left out. Name it in {option('numeric')} too, to keep it.")
        if kinds[position] is Kind.CATEGORY:
            raise InputError(f"{named}, but holds categories, which have no order.")
    return {names[position]: direction for position, direction in roles.directions.items()}


def _with_counts(table: Table, column: Profiled) -> Profiled:
    """A category that has one line can still have many rows. Numbers are put in bins by their lines."""
    profile, rows = column.profile, table.counts_by_code(column)
    counts = profile.counts if profile.column.kind.ordered else rows
    return column._replace(profile=replace(profile, counts=counts, rows=rows))


def _take_grouping(
    table: Table, roles: Roles, file: FileOptions, ids: list[Tally], notes: list[str]
) -> GroupColumn | None:
    """With no word on what to hold out, an id that repeats and is no input stands in for the group."""
    if roles.group is not None:
        return named_grouping(table.tallies([roles.group])[0], file)
    ignored = [position for position in sorted(roles.ignored) if may_be_id(table.names[position])]
    grouping = likeliest_grouping([*ids, *table.tallies(ignored)], file)
    if grouping and roles.time is not None:
        notes.append(
            f"Values of {quoted(grouping.column)} repeat, so training has seen some of the latest. "
            f"To hold out only new ones, add {option('group', grouping.column)}."
        )
        return None
    return grouping
