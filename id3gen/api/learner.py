"""From any source of rows to a learner that is ready to run."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from id3gen.api.keywords import Progress
from id3gen.data.infer.inputs import InputRequirements
from id3gen.data.memory import MemoryTable
from id3gen.data.prepare import Profiled, Table, TrainingSchema, prepare
from id3gen.data.sources.reader import read_raw
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.learn.algorithms import ALGORITHMS
from id3gen.learn.features import Features
from id3gen.learn.memory import MemoryCounter
from id3gen.learn.train import Learner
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
) -> Iterator[Learner]:
    """With `keep_numbers`, no column of a number type is left out."""
    file, columns = options_from(FileOptions, options), options_from(ColumnOptions, options)
    learning, engine = options_from(LearnOptions, options), options_from(EngineOptions, options)
    algorithm = ALGORITHMS[learning.algorithm]
    requirements = InputRequirements(
        codes=algorithm.reads_codes, every_value=not algorithm.merges_values, keep_numbers=keep_numbers
    )
    tell = progress or (lambda message: None)

    def prepared(rows: Table) -> tuple[TrainingSchema, list[Profiled], Features]:
        schema, inputs = prepare(rows, file, columns, requirements)
        return schema, inputs, Features(schema.inputs, may_merge_values=algorithm.merges_values)

    tell("Reading")
    if opened := _in_engine(data, db, table, file, engine):
        from id3gen.engines.counter import engine_counter

        with opened as remote:
            schema, inputs, features = prepared(remote)
            yield Learner(
                schema, engine_counter(remote, schema, inputs, features, engine.fetch_rows), learning, tell
            )
            queries, values = remote.relation.database.queries, remote.relation.database.values_returned
            schema.notes.append(f"The engine answered {queries:,} queries with {values:,} values.")
    else:
        local = MemoryTable(read_raw(data, file))
        schema, inputs, features = prepared(local)
        codes, labels, weights = local.codes(inputs), local.labels, local.weights
        # The texts can take more memory than all that the learner needs.
        del local, inputs
        numbers = [profile.values for profile in schema.inputs]
        yield Learner(
            schema,
            MemoryCounter(features, numbers, codes, labels, len(schema.labels), weights),
            learning,
            tell,
        )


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
