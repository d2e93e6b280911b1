"""The Python API, which the command line also calls. NumPy and Polars load only when there is data."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from id3gen import targets
from id3gen.engines.urls import database_files
from id3gen.errors import InputError, counted, quoted
from id3gen.files import STANDARD_STREAM, write_files
from id3gen.interface import option
from id3gen.model import storage
from id3gen.model.columns import Value
from id3gen.model.rules import Rule, rules
from id3gen.model.tree import Tree
from id3gen.options import (
    CodeOptions,
    ColumnOptions,
    EngineOptions,
    FileOptions,
    LearnOptions,
    pick,
    refuse_unknown,
)
from id3gen.overwriting import check_output
from id3gen.review.warnings import warnings

if TYPE_CHECKING:
    from id3gen.learn.train import Learner
    from id3gen.score.table import ScoringTable

TRAINING_OPTIONS = (FileOptions, ColumnOptions, LearnOptions, EngineOptions)
Progress = Callable[[str], None]


@dataclass(frozen=True, repr=False)
class Model(Tree):
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What training left out or found worrying. Notes are not saved."""
    sources: tuple[Path, ...] = field(default=(), compare=False)
    """The files that training read, which `save` must not replace."""

    def rules(self) -> list[Rule]:
        return list(rules(self).values())

    def save(self, path: str | os.PathLike[str]) -> None:
        check_output(Path(path), self.sources)
        write_files({Path(path): storage.dumps(self)})

    def read(self, row: Mapping[str, Any]) -> dict[str, Value]:
        if hasattr(type(row), "columns"):
            raise InputError("predict() takes one row. For a frame, use predict_table().")
        return super().read(row)

    def predict_table(self, data: Any, **options: Any) -> list[str | None]:
        """The label for each row of a file or frame."""
        refuse_unknown(options, FileOptions)
        return list(map(self.label, read_for([self], data, pick(FileOptions, options)).leaves(self)))

    def summary(self) -> str:
        size = f"{counted(self.nodes[0].rows, 'row')}, {counted(len(self.leaves), 'rule')}"
        lines = [
            f"Target {quoted(self.target)}: {size}.",
            *[f"Held-out accuracy {self.held_out}."] * bool(self.held_out),
            *self.notes,
        ]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<id3gen.Model {self.summary()}>"

    def _repr_html_(self) -> str:
        from id3gen.review.drawing import tree_svg

        return f'<div style="max-height: 600px; overflow: auto">{tree_svg(self)}</div>'


def _as_model(tree: Tree, **more: Any) -> Model:
    return Model(**{each.name: getattr(tree, each.name) for each in fields(Tree)} | more)


@contextmanager
def _learner(
    data: Any, db: str | None, table: str | None, options: Mapping[str, Any], progress: Progress | None
) -> Iterator["Learner"]:
    from id3gen.data.memory import read_table
    from id3gen.learn.train import Learner, memory_counter

    refuse_unknown(options, *TRAINING_OPTIONS)
    file, columns = pick(FileOptions, options), pick(ColumnOptions, options)
    learning, engine = pick(LearnOptions, options), pick(EngineOptions, options)
    textbook, report = learning.algorithm != "compact", progress or (lambda message: None)
    if (data is None) == (db is None):
        raise InputError(f"Give either the data, or {option('db')} with {option('table')}.")
    is_spark = type(data).__module__.startswith("pyspark.sql")
    report("Reading")
    if db is None and not is_spark and engine.engine == "memory":
        read = read_table(data, file, columns, codes=textbook)
        yield Learner(read.schema, memory_counter(read, exact=textbook), learning, report)
        return
    from id3gen.engines import sources
    from id3gen.engines.counter import engine_counter
    from id3gen.engines.survey import survey

    if db is not None:
        opened = sources.open_table(db, table)
    else:
        opened = sources.open_spark(data, table or "data") if is_spark else sources.open_file(data, file)
    with opened as relation:
        found = survey(relation, file, columns, textbook=textbook)
        yield Learner(
            found.schema,
            engine_counter(relation, found, exact=textbook, fetch_rows=engine.fetch_rows),
            learning,
            report,
        )
        queries, values = relation.database.queries, relation.database.values_returned
        found.schema.notes.append(f"The engine answered {queries:,} queries with {values:,} values.")


def train(
    data: Any = None,
    *,
    db: str | None = None,
    table: str | None = None,
    previous: Tree | str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Model:
    """Learn from a file, a pandas, Polars or Spark frame, or a database table.

    Options are the command line's, as keywords. With `previous`, its splits are kept where they
    still serve, and its options apply unless they are given again.
    """
    old = previous if previous is None or isinstance(previous, Tree) else load(previous)
    if old:
        options = {
            **old.options,
            "target": old.target,
            **{key: value for key, value in options.items() if value is not None},
        }
    with _learner(data, db, table, options, progress) as learner:
        tree, entropy = learner.learn(old)
    kept = pick(ColumnOptions, options).changed() | pick(LearnOptions, options).changed()
    kept |= {key: value for key, value in pick(FileOptions, options).changed().items() if key == "missing"}
    remembered = {key: value for key, value in kept.items() if key not in ("target", "folds")}
    notes = [*learner.schema.notes, *warnings(tree, entropy, learner.options.balance)]
    if old:
        before = {rule.id for rule in rules(old).values()}
        same = sum(rule.id in before for rule in rules(tree).values())
        notes.append(f"Kept {same:,} of the old model's {counted(len(before), 'rule')}.")
        notes += [
            "The held-out figure is for a fresh tree, since the old one may have seen these rows."
        ] * bool(tree.held_out)
    return _as_model(tree, options=remembered, notes=tuple(notes), sources=_files_read(data, db, table))


def _files_read(data: object, db: str | None, table: str | None) -> tuple[Path, ...]:
    if not isinstance(data, str | os.PathLike):
        return tuple(database_files(db, table))
    path = Path(data)
    return (path if path == STANDARD_STREAM else path.absolute(),)


def gains(
    data: Any = None,
    *,
    db: str | None = None,
    table: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> dict[str, Any]:
    """The labels' entropy, each column's information gain from best to worst, and notes on reading."""
    with _learner(data, db, table, {**options, "algorithm": "id3"}, progress) as learner:
        entropy, ranking = learner.gains()
    columns = [{"name": name, "gain": gain} for name, gain in ranking]
    return {
        "target": learner.schema.target.name,
        "entropy": entropy,
        "columns": columns,
        "notes": learner.schema.notes,
    }


def load(path: str | os.PathLike[str]) -> Model:
    return _as_model(storage.load(Path(path)))


def compile(model: Tree, lang: str = "python", **options: Any) -> str:
    """The generated code, as one text. Options are the command line's, as keywords."""
    if not isinstance(model, Tree):
        raise InputError("compile() takes a model, from id3gen.train() or id3gen.load().")
    refuse_unknown(options, CodeOptions)
    chosen = pick(CodeOptions, options)
    targets.check_options(targets.language_of(lang, None), chosen)
    arguments = "".join(f", {key}={value!r}" for key, value in chosen.changed().items())
    return targets.generate(model, lang, chosen, f"id3gen.compile(model, lang={lang!r}{arguments})")[""]


def read_for(models: list[Tree], data: Any, options: FileOptions) -> "ScoringTable":
    """A file or frame, read by the kinds that the models have stored."""
    from id3gen.score.table import ScoringTable

    return ScoringTable(data, options, list(dict.fromkeys(name for model in models for name in model.column)))
