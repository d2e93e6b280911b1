"""From any source of rows to a learner that is ready to run."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from id3gen.api.keywords import Progress
from id3gen.data.infer.inputs import InputWishes
from id3gen.data.memory import MemoryTable
from id3gen.data.prepare import TrainingSchema, prepare
from id3gen.data.sources.reader import read_raw
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.learn.algorithms import ALGORITHMS
from id3gen.learn.features import Features
from id3gen.learn.histogram import RowCounter
from id3gen.learn.memory import MemoryCounter
from id3gen.learn.train import Learner
from id3gen.options import ColumnOptions, EngineOptions, FileOptions, LearnOptions, pick

Counted = tuple[TrainingSchema, RowCounter]


class Opener:
    def __init__(self, options: Mapping[str, object], *, keep_numbers: bool = False) -> None:
        self._file, self._columns = pick(FileOptions, options), pick(ColumnOptions, options)
        self._learning, self._engine = pick(LearnOptions, options), pick(EngineOptions, options)
        self._algorithm = algorithm = ALGORITHMS[self._learning.algorithm]
        self._wishes = InputWishes(algorithm.reads_codes, not algorithm.merges_values, keep_numbers)

    @contextmanager
    def learner(
        self, data: object, db: str | None, table: str | None, progress: Progress | None
    ) -> Iterator[Learner]:
        if (data is None) == (db is None):
            raise InputError(f"Give either the data, or {option('db')} with {option('table')}.")
        tell = progress or (lambda message: None)
        tell("Reading")
        is_spark = type(data).__module__.startswith("pyspark.sql")
        if db is None and not is_spark and self._engine.engine == "memory":
            yield Learner(*self._in_memory(data), self._learning, tell)
            return
        with self._in_engine(data, db, table, is_spark) as counted:
            yield Learner(*counted, self._learning, tell)

    def _in_memory(self, data: object) -> Counted:
        table = MemoryTable(read_raw(data, self._file))
        schema, inputs = prepare(table, self._file, self._columns, self._wishes)
        features = Features(schema.inputs, may_merge_values=self._algorithm.merges_values)
        values, codes = [profile.values for profile in schema.inputs], table.codes(inputs)
        labels, weights = table.labels, table.weights
        # The texts can take more memory than all that the learner needs.
        del table, inputs
        return schema, MemoryCounter(features, values, codes, labels, len(schema.labels), weights)

    @contextmanager
    def _in_engine(self, data: object, db: str | None, name: str | None, is_spark: bool) -> Iterator[Counted]:
        from id3gen.engines.counter import engine_counter
        from id3gen.engines.sources import open_file, open_spark, open_table

        if db is not None:
            opened = open_table(db, name)
        elif is_spark:
            opened = open_spark(data, name or "data")
        else:
            opened = open_file(data, self._file)
        with opened as table:
            schema, inputs = prepare(table, self._file, self._columns, self._wishes)
            features = Features(schema.inputs, may_merge_values=self._algorithm.merges_values)
            yield schema, engine_counter(table, schema, inputs, features, self._engine.fetch_rows)
            database = table.relation.database
            schema.notes.append(
                f"The engine answered {database.queries:,} queries with {database.values_returned:,} values."
            )
