"""Learning from a table."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NotRequired, TypedDict, Unpack

from id3gen.api.inheriting import (
    inheritance_note,
    inherited_options,
    inherited_overrides,
    options_to_remember,
)
from id3gen.api.keywords import Data, Progress, TableKeywords, Texts, TrainKeywords, with_keywords
from id3gen.api.model import AnyModel, Model, as_model
from id3gen.engines.urls import database_files
from id3gen.errors import InputError
from id3gen.files import STANDARD_STREAM
from id3gen.interface import option, warn
from id3gen.model.columns import Kind
from id3gen.model.enumerators import inherited_enumerators
from id3gen.model.provenance import Provenance
from id3gen.model.steps import Step
from id3gen.review.derivation import BLANKS
from id3gen.review.overrides import idle_override_notes
from id3gen.review.retraining import retraining_notes
from id3gen.review.warnings import direction_notes, warnings

if TYPE_CHECKING:
    from id3gen.arrays import Array
    from id3gen.learn.train import Learned, Learner

_GAIN_PLACES = 6


class ColumnGain(TypedDict):
    name: str
    gain: float


class Gains(TypedDict):
    """It has `entropy` for classes. For a number it has `variance`, and each gain is a share of that."""

    target: str
    entropy: NotRequired[float]
    variance: NotRequired[float]
    columns: list[ColumnGain]
    notes: list[str]
    steps: NotRequired[list[Step]]
    blanks: NotRequired[str]
    """How the steps count missing values."""


@with_keywords
def train(
    data: Data | None = None,
    *,
    db: str | None = None,
    table: str | None = None,
    previous: AnyModel | None = None,
    without: Texts = None,
    overrides: Sequence[Mapping[str, object]] | None = None,
    progress: Progress | None = None,
    **options: Unpack[TrainKeywords],
) -> Model:
    """Learn from a file, a pandas, Polars or Spark frame, or a database table.

    Each of the `overrides` has a `name`, the conditions `when` it fires, and its answer `then`.

    With `previous`, its splits are kept where they still serve, and its options and overrides apply unless
    they are given again or named in `without`.
    """
    from id3gen.api.learner import open_learner

    old = None if previous is None else as_model(previous)
    given: dict[str, object] = {name: value for name, value in options.items() if value is not None}
    inherited = inherited_options(old, given, without)
    if overrides is None:
        overrides = inherited_overrides(old, without)
    all_options = {"target": old.target if old else None, **inherited, **given, "overrides": overrides}
    kind = None
    if old and all_options["target"] == old.target:
        kind = Kind.NUMBER if old.schema.predicts_numbers else Kind.CATEGORY
    try:
        with open_learner(
            data, all_options, db=db, table=table, progress=progress, target_kind=kind
        ) as learner:
            model, learned = learn(learner, all_options, old)
    except InputError as error:
        if not inherited:
            raise
        raise InputError(f"{error} {inheritance_note(inherited)}") from None
    notes = [*learner.schema.notes, *direction_notes(model, learner.schema.directions).values()]
    notes += warnings(model, learned.entropy, learner.is_truth_table)
    for note in idle_override_notes(model):
        notes.append(note)
        warn(note)
    if old:
        notes += retraining_notes(old, model)
    if inherited:
        notes.append(inheritance_note(inherited))
    return replace(model, notes=tuple(notes), sources=_files_read(data, db, table))


def learn(
    learner: "Learner",
    options: Mapping[str, object],
    old: Model | None = None,
    class_weights: "Array | None" = None,
) -> tuple[Model, "Learned"]:
    """The model with its provenance, and what else the learner found."""
    learned = learner.learn(old, class_weights)
    provenance = Provenance(
        algorithm=learner.options.algorithm,
        options=options_to_remember(options),
        gains={name: round(gain, _GAIN_PLACES) for name, gain in learned.gains.items()},
        held_out=learned.held_out,
        enumerators=inherited_enumerators(old, learned.model, learned.gains) if old else None,
        distributions=learner.schema.distributions(learned.model.schema.columns),
    )
    return Model(learned.model.schema, learned.model.tree, provenance, learned.model.overrides), learned


def _files_read(data: object, db: str | None, table: str | None) -> tuple[Path, ...]:
    if not isinstance(data, str | os.PathLike):
        return tuple(database_files(db, table))
    path = Path(data)
    return (path if path == STANDARD_STREAM else path.absolute(),)


@with_keywords
def gains(
    data: Data | None = None,
    *,
    db: str | None = None,
    table: str | None = None,
    steps: bool = False,
    max_depth: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[TableKeywords],
) -> Gains:
    """The target's entropy or variance, each column's gain from best to worst, and notes on reading.

    With `steps`, it also has the whole derivation of the ID3 tree, down to any `max_depth`.
    """
    from id3gen.api.learner import open_learner

    if max_depth is not None and not steps:
        raise InputError(f"{option('max_depth')} needs {option('steps')}.")
    as_id3 = {**options, "algorithm": "id3", "max_depth": max_depth}
    with open_learner(data, as_id3, db=db, table=table, progress=progress, grows_a_tree=steps) as learner:
        ranking, schema = learner.ranking(), learner.schema
        columns = [ColumnGain(name=name, gain=gain) for name, gain in ranking.by_name().items()]
        if schema.predicts_numbers:
            result = Gains(
                target=schema.target, variance=learner.variance(), columns=columns, notes=schema.notes
            )
        else:
            result = Gains(target=schema.target, entropy=ranking.entropy, columns=columns, notes=schema.notes)
        if steps:
            result["steps"], result["blanks"] = learner.steps(), BLANKS
    return result
