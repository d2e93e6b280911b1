"""A learned tree, with the overrides that stand before it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from id3gen.data.infer.kinds import Profile
from id3gen.data.prepare import TrainingSchema
from id3gen.learn.finish import Finisher
from id3gen.learn.graph import TrainingNode
from id3gen.learn.histogram import LEFT_TO_THE_TREE, RowCounter
from id3gen.learn.thresholds import fits_float
from id3gen.model.bare import BareModel
from id3gen.model.columns import Column, Kind
from id3gen.model.conditions import Among, Condition
from id3gen.model.overrides import Override, clauses_of


class DividedRows(NamedTuple):
    """Rows, and those of them that the overrides leave to the tree. Each has a node that holds them."""

    counter: RowCounter
    whole: TrainingNode
    left: RowCounter
    root: TrainingNode

    @classmethod
    def of(cls, counter: RowCounter) -> "DividedRows":
        whole, left = counter.root(), counter.taken_by(LEFT_TO_THE_TREE)
        return cls(counter, whole, left, whole if left is counter else left.root())


def _fit_for(conditions: Sequence[Condition], column: Column, profile: Profile, is_input: bool) -> Column:
    """The column, as these conditions need it."""
    named: set[str] = set()
    for condition in conditions:
        if isinstance(condition, Among):
            named |= condition.values
            continue
        for bound in (condition.above, condition.at_most):
            if isinstance(bound, float) and not fits_float(bound, profile.values):
                column = replace(column, fits_float=False)
    if column.kind is not Kind.CATEGORY or column.part:
        return column
    if is_input:
        unseen = sorted(named.difference(column.categories))
        return replace(column, categories=tuple(sorted([*column.categories, *unseen])), unseen=tuple(unseen))
    # It may have been left out because it holds people's names or ids, and those must not reach the model.
    spellings = {text: category for text, category in column.spellings.items() if category in named}
    return replace(column, categories=tuple(sorted(named)), spellings=spellings, is_partial=True)


def _columns(model: BareModel, schema: TrainingSchema) -> tuple[Column, ...]:
    """Those of the tree and of the overrides, in the table's order."""
    columns, inputs = dict(model.schema.column), {profile.column.name for profile in schema.inputs}
    for profile in schema.tested_by_overrides:
        name = profile.column.name
        conditions = [each.region[name] for each in schema.overrides if name in each.region]
        columns[name] = _fit_for(conditions, columns.get(name, profile.column), profile, name in inputs)
    return tuple(
        sorted(columns.values(), key=lambda column: schema.table_columns.index(column.name_in_table))
    )


def with_overrides(
    model: BareModel, schema: TrainingSchema, rows: DividedRows, finisher: Finisher[Any]
) -> BareModel:
    if not schema.overrides:
        return model
    overrides = []
    for number, (name, region, answer) in enumerate(schema.overrides, 1):
        node = finisher.override_node(rows.whole, answer, rows.counter.taken_by(number))
        overrides.append(Override(name, clauses_of(region), node.value, node.evidence))
    return BareModel(
        replace(model.schema, columns=_columns(model, schema)), model.tree, overrides=tuple(overrides)
    )
