"""The one way from a table to what is learned from it, for files, frames and databases alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from id3gen.cores import on_two_cores
from id3gen.data.infer.inputs import InputRequirements, InputRules, LeftOut, case_notes, left_out_note
from id3gen.data.infer.kinds import Profile
from id3gen.data.infer.numbers import DecimalMarks
from id3gen.data.infer.roles import Roles, assign_roles
from id3gen.data.infer.target import profile_target, typed_labels
from id3gen.data.infer.weights import profile_weights, weight_scale
from id3gen.data.raw import Origin
from id3gen.data.tally import Tally
from id3gen.errors import InputError, counted, quoted
from id3gen.model.values import Label
from id3gen.options import ColumnOptions, FileOptions

_FEWEST_TEXTS_FOR_THREADS = 50_000


class Profiled(NamedTuple):
    """A column, with how its texts are read."""

    position: int
    tally: Tally
    profile: Profile


class Table(Protocol):
    """Rows in memory or in an engine. Once some are dropped, every later answer is about the rest."""

    origin: Origin
    names: list[str]

    def tallies(self, positions: Sequence[int]) -> list[Tally]: ...

    def keep_labelled(self, target: Profiled) -> None:
        """Drop the rows whose label is missing."""

    def keep_positive(self, weights: Profiled) -> None:
        """Drop the rows whose weight is 0."""

    def weigh(self, weights: Profiled, scale: float) -> None:
        """Give each row its weight times `scale`, rounded up."""

    def total_weight(self) -> float: ...


@dataclass
class TrainingSchema:
    name: str
    target: str
    labels: tuple[Label, ...]
    """In the order of their codes."""
    inputs: list[Profile]
    rows: int
    table_columns: list[str]
    notes: list[str]
    weight_unit: float | None
    """The weight that counts as one row; None without weights."""


def prepare(
    table: Table, file: FileOptions, columns: ColumnOptions, requirements: InputRequirements
) -> tuple[TrainingSchema, list[Profiled]]:
    """The schema, and its inputs with their places in the table."""
    notes = list(table.origin.notes)
    roles = assign_roles(table.names, columns)
    target = _take_target(table, roles, file, notes)
    rows, weight_unit = int(target.profile.counts[1:].sum()), None
    if roles.weight is not None:
        rows, weight_unit = _take_weights(table, roles.weight, roles, file, notes)
    inputs = _take_inputs(table, roles, file, requirements, notes)
    schema = TrainingSchema(
        name=table.origin.name,
        target=target.tally.name,
        labels=typed_labels(target.tally, target.profile),
        inputs=[each.profile for each in inputs],
        rows=rows,
        table_columns=table.names,
        notes=notes,
        weight_unit=weight_unit,
    )
    return schema, inputs


def _take_target(table: Table, roles: Roles, file: FileOptions, notes: list[str]) -> Profiled:
    (tally,) = table.tallies([roles.target])
    if not len(tally.counts):
        raise InputError("The table has column names but no rows.")
    target = Profiled(roles.target, tally, profile_target(tally, file, roles))
    notes += case_notes(tally, target.profile)
    if unlabelled := int(target.profile.counts[0]):
        notes.append(f"Dropped {counted(unlabelled, 'row')} with no label in {quoted(tally.name)}.")
    table.keep_labelled(target)
    return target


def _take_weights(
    table: Table, position: int, roles: Roles, file: FileOptions, notes: list[str]
) -> tuple[int, float]:
    """The rows that have any weight, and the weight that counts as one row."""
    marks = DecimalMarks(
        file.decimal, table.origin.separator, lambda: table.tallies([position, *roles.inputs])
    )

    def profiled() -> Profiled:
        (tally,) = table.tallies([position])
        return Profiled(position, tally, profile_weights(tally, file, marks))

    weights = profiled()
    if weights.profile.span.low == 0:
        rows_before = weights.profile.span.rows
        table.keep_positive(weights)
        weights = profiled()
        notes.append(f"Dropped {counted(rows_before - weights.profile.span.rows, 'row')} with weight 0.")
    name, rows = quoted(weights.tally.name), weights.profile.span.rows
    scale = weight_scale(weights.profile)
    table.weigh(weights, scale or 1.0)
    if scale is None:
        notes.append(f"Weights in {name} are taken as counts of rows.")
        return rows, 1.0
    notes.append(f"Weights in {name} are taken as relative, and scaled to average 1.")
    return rows, table.total_weight() / rows


def _take_inputs(
    table: Table, roles: Roles, file: FileOptions, requirements: InputRequirements, notes: list[str]
) -> list[Profiled]:
    tallies = table.tallies(roles.inputs)
    marks = DecimalMarks(file.decimal, table.origin.separator, lambda: tallies)
    rules = InputRules(roles, file, marks, requirements, table.origin.has_header)
    columns = list(zip(roles.inputs, tallies, strict=True))
    is_large = sum(len(tally.counts) for tally in tallies) > _FEWEST_TEXTS_FOR_THREADS
    verdicts = list(on_two_cores(lambda column: rules.judge(*column), columns, is_large))
    inputs = []
    for (position, tally), verdict in zip(columns, verdicts, strict=True):
        if tally.whole_column and isinstance(verdict, Profile):
            tally, verdict = rules.judge_whole(position, tally, verdict)
        if isinstance(verdict, LeftOut):
            notes.append(left_out_note(tally.name, verdict))
        else:
            notes += case_notes(tally, verdict)
            inputs.append(Profiled(position, tally, verdict))
    return inputs
