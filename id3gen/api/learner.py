"""From any source of rows to a learner that is ready to run."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from id3gen.api.keywords import Progress
from id3gen.data.infer.inputs import Requirements
from id3gen.data.memory import MemoryTable
from id3gen.data.prepare import Prepared, TrainingSchema, prepare
from id3gen.data.sources.reader import read_raw
from id3gen.errors import InputError, counted, quoted
from id3gen.interface import option
from id3gen.learn.algorithms import COMPACT, SPECIFICATION, algorithm_for
from id3gen.learn.classes.objective import Entropy
from id3gen.learn.features import Features
from id3gen.learn.histogram import RowCounter
from id3gen.learn.memory import MemoryCounter
from id3gen.learn.numbers.objective import SquaredError, least_share
from id3gen.learn.objective import Objective
from id3gen.learn.repeats import independent_rows, is_truth_table
from id3gen.learn.rows import CodedRows
from id3gen.learn.train import Learner
from id3gen.model.columns import Kind
from id3gen.model.written import parse_overrides
from id3gen.options import ColumnOptions, EngineOptions, FileOptions, LearnOptions, options_from

if TYPE_CHECKING:
    from id3gen.engines.table import EngineTable


@contextmanager
def open_learner(
    data: object,
    options: Mapping[str, object],
    *,
    db: str | None = None,
    table: str | None = None,
    progress: Progress | None = None,
    keep_numbers: bool = False,
    target_kind: Kind | None = None,
    grows_a_tree: bool = True,
) -> Iterator[Learner]:
    """With `keep_numbers`, no column of a number type is left out. `target_kind` is as in `Requirements`.

    Without `grows_a_tree` the rows are counted only once, so an engine does not copy them.
    """
    file, columns = options_from(FileOptions, options), options_from(ColumnOptions, options)
    learning, engine = options_from(LearnOptions, options), options_from(EngineOptions, options)
    algorithm = algorithm_for(learning)
    requirements = Requirements(
        codes=algorithm.reads_codes,
        every_value=not algorithm.merges_values,
        keep_numbers=keep_numbers,
        overrides=parse_overrides(options.get("overrides") or ()),
        increasing=learning.increasing,
        decreasing=learning.decreasing,
        target_kind=target_kind,
        target_view=algorithm.target_view,
    )
    tell = progress or (lambda message: None)
    tell("Reading")
    if opened := _in_engine(data, db, table, file, engine):
        from id3gen.engines.counter import engine_counter

        with opened as remote:
            prepared = prepare(remote, file, columns, requirements)
            schema, database = prepared.schema, remote.relation.database
            new_counter = partial(
                engine_counter, remote, prepared, file, engine.fetch_rows, grows_a_tree=grows_a_tree
            )
            yield _learner(schema, new_counter, learning, tell)
            schema.notes.append(
                f"The engine answered {database.queries:,} queries with {database.values_returned:,} values."
            )
    else:
        local = MemoryTable(read_raw(data, file))
        prepared = prepare(local, file, columns, requirements)
        schema, rows = prepared.schema, _coded_rows(local, prepared, file)
        # The texts can take more memory than all that the learner needs.
        del local, prepared
        yield _learner(schema, partial(MemoryCounter, rows), learning, tell)


def _coded_rows(table: MemoryTable, prepared: Prepared, file: FileOptions) -> CodedRows:
    return CodedRows(
        values=[profile.values for profile in prepared.schema.inputs],
        codes=table.codes(prepared.inputs),
        labels=table.labels,
        targets=table.targets,
        seen_targets=table.seen_targets(),
        counts=table.counts,
        weights=table.weights,
        groups=None if prepared.group is None else table.groups(prepared.group, file),
        times=table.numbers(prepared.time) if prepared.time else None,
        overrides=table.overrides,
    )


def _objective(schema: TrainingSchema, options: LearnOptions) -> Objective:
    unit = schema.weights.evidence if schema.weights else 1.0
    has_row_channel = bool(schema.weights) and options.min_rows > 1
    if schema.scaling:
        return SquaredError(
            scaling=schema.scaling,
            least_share=least_share(options.max_rules),
            doubts_small_sides=algorithm_for(options) is COMPACT,
            unit=unit,
            min_rows=options.min_rows,
            has_row_channel=has_row_channel,
        )
    return Entropy(
        classes=len(schema.labels), unit=unit, min_rows=options.min_rows, has_row_channel=has_row_channel
    )


def _learner(
    schema: TrainingSchema,
    new_counter: Callable[[Features, Objective], RowCounter],
    options: LearnOptions,
    progress: Progress,
) -> Learner:
    algorithm, objective = algorithm_for(options), _objective(schema, options)
    features = Features(
        schema.inputs, schema.directions, objective.channels, may_merge_values=algorithm.merges_values
    )
    counter = new_counter(features, objective)
    is_complete = algorithm in (COMPACT, SPECIFICATION) and is_truth_table(schema, counter)
    # A survey has one number for each year and region too, noise and all.
    if is_complete and not schema.predicts_numbers:
        algorithm = SPECIFICATION
        if any(feature.pool for feature in features):
            counter = new_counter(
                Features(schema.inputs, schema.directions, objective.channels, may_merge_values=False),
                objective,
            )
    if schema.grouping and (independent := independent_rows(schema, counter, objective)) < schema.rows:
        objective = replace(objective, unit=objective.unit * schema.rows / independent)
        schema.notes.append(
            f"Rows with the same {quoted(schema.grouping.column)} tend to "
            f"{'have like numbers' if schema.predicts_numbers else 'share a label'}, "
            f"and leave as much evidence as {counted(independent, 'separate row')}."
        )
    return Learner(schema, counter, algorithm, objective, options, progress, is_complete)


def _in_engine(
    data: object, db: str | None, table: str | None, file: FileOptions, engine: EngineOptions
) -> "AbstractContextManager[EngineTable] | None":
    """None if the rows are to be read into memory."""
    is_spark = type(data).__module__.startswith("pyspark.sql")
    if (data is None) == (db is None):
        raise InputError(f"Give either the data, or {option('db')} with {option('table')}.")
    if table and db is None and not is_spark:
        raise InputError(f"{option('table')} needs {option('db')}.")
    if db is None and not is_spark and engine.engine == "memory":
        return None
    from id3gen.engines.sources import open_file, open_spark, open_table

    if db is not None:
        return open_table(db, table)
    return open_spark(data, table or "data") if is_spark else open_file(data, file)
