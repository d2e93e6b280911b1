"""Bringing the models and the code that `id3gen.toml` lists up to date."""

import os
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from id3gen.api.compiling import compile_files
from id3gen.api.inheriting import options_to_remember
from id3gen.api.keywords import FilePath, Progress
from id3gen.api.model import Model, load
from id3gen.api.project import USUAL_NAME, ModelEntry, read_project, within
from id3gen.api.scoring import diff
from id3gen.api.training import train
from id3gen.data.names import find_column
from id3gen.engines.urls import database_files
from id3gen.errors import InputError, listed
from id3gen.files import write_files
from id3gen.model.written import answer_of, parse_overrides, region_of
from id3gen.options import FileOptions, keywords_for
from id3gen.overwriting import check_output
from id3gen.review.blocks import Block, Findings
from id3gen.review.diff import Diff
from id3gen.review.overrides import idle_override_notes
from id3gen.staleness import Stale, staleness
from id3gen.targets import companions
from id3gen.text import tidy


class Build(Findings):
    def __init__(self) -> None:
        self.models: dict[str, Model] = {}
        self.diffs: dict[str, Diff] = {}
        """For each model that was retrained."""
        self.stale: list[Stale] = []
        """What a check found out of date."""
        self.written: list[Path] = []
        self.notes: list[str] = []

    @property
    def passed(self) -> bool:
        return not self.stale

    def blocks(self) -> list[Block]:
        return [block for name, each in self.diffs.items() for block in (f"Model {name}:", *each.blocks())]

    def fields(self) -> dict[str, object]:
        return {
            "written": list(map(str, self.written)),
            "stale": [str(each.path) for each in self.stale],
            "diffs": {name: each.fields() for name, each in self.diffs.items()},
        }


def _has_its_overrides(model: Model, entry: ModelEntry) -> bool:
    schema, written = model.schema, parse_overrides(entry.overrides)
    wanted = []
    try:
        for each in written:
            columns = {
                condition.column: schema.columns[find_column(condition.column, list(schema.column))]
                for condition in each.when
            }
            answer = answer_of(each, schema.target, schema.labels, schema.target_column)
            wanted.append((each.name, region_of(each, columns), answer))
    except InputError:  # It names a column or a label that is new to the model.
        return False
    return wanted == [(each.name, each.region, each.node.label) for each in model.overrides]


def _has_its_target(model: Model, entry: ModelEntry) -> bool:
    if "target" not in entry.options:
        return "target" not in (model.provenance.built_with or {})
    return tidy(str(entry.options["target"])).casefold() == model.target.casefold()


def _differing(wanted: Mapping[str, object], stored: Mapping[str, object]) -> list[str]:
    return [key for key in {**wanted, **stored} if wanted.get(key) != stored.get(key)]


def _changed_keys(model: Model, entry: ModelEntry) -> list[str]:
    """Those that say otherwise than when the model was trained."""
    if not entry.has_rows:
        return []
    keys = _differing(options_to_remember(entry.options), model.provenance.options)
    if model.provenance.built_with is not None:
        keys += _differing(entry.reading, model.provenance.built_with)
    if not _has_its_target(model, entry):
        keys.append("target")
    if not _has_its_overrides(model, entry):
        keys.append("overrides")
    return list(dict.fromkeys(keys))


def _trained(entry: ModelEntry, old: Model | None, progress: Progress | None) -> Model:
    if not entry.has_rows:
        raise InputError(f"{entry.model} is absent, and training it needs `data`, or `db` and `table`.")
    if old and (not _has_its_target(old, entry) or entry.options.get("algorithm") == "ranked"):
        old = None
    model = train(
        entry.data,
        db=entry.db,
        table=entry.table,
        previous=old,
        # The file says all that there is to say, so nothing is inherited.
        without=list(old.provenance.options) if old else None,
        overrides=entry.overrides,
        progress=progress,
        **entry.options,
    )
    return replace(model, provenance=structs.replace(model.provenance, built_with=entry.reading))


def _diff(old: Model, new: Model, entry: ModelEntry) -> Diff:
    """It counts the training rows, if they fit in memory and the old model can read them."""
    if entry.data and entry.options.get("engine", "memory") == "memory":
        with suppress(InputError):
            return diff(old, new, entry.data, **keywords_for(entry.options, FileOptions))
    return diff(old, new)


def _outputs(entries: list[ModelEntry]) -> Iterator[tuple[str, Path, list[Path]]]:
    """Each file that is listed, with its place in the project and the files that go beside it."""
    for entry in entries:
        yield entry.place, entry.model, []
        yield from ((code.place, code.file, companions(code.lang, code.file)) for code in entry.code)


def _refuse_shared_files(entries: list[ModelEntry]) -> None:
    claimed = set()
    for place, path, beside in _outputs(entries):
        for each in (path, *beside):
            if os.path.realpath(each) in claimed:
                raise InputError(f"{place}: {each} would be written twice. Choose another name.")
            claimed.add(os.path.realpath(each))


def _check_outputs(config: Path, entries: list[ModelEntry]) -> None:
    inputs: list[Path | None] = [config]
    for entry in entries:
        inputs += [entry.data, *(path for code in entry.code for path in code.inputs)]
        # A model that is up to date needs no rows, so its database may be absent.
        with suppress(InputError):
            inputs += database_files(entry.db, entry.table)
    for place, path, beside in _outputs(entries):
        with within(place):
            check_output(path, inputs, beside)


class _Builder:
    def __init__(self, config: Path, check: bool, retrain: bool, progress: Progress | None) -> None:
        self._check, self._retrain, self._progress = check, retrain, progress
        self._command = "id3gen build"
        if config.name != USUAL_NAME:
            self._command += f" --config {shlex.quote(config.name)}"
        self.result = Build()
        self.texts: dict[Path, str] = {}

    def _model(self, entry: ModelEntry) -> Model | None:
        """None where a check finds no model to write code from."""
        old = load(entry.model) if os.path.lexists(entry.model) else None
        changed = _changed_keys(old, entry) if old else []
        cause = f"was trained with other settings for {listed(changed)}" if old else "is missing"
        if self._retrain and entry.has_rows:
            return self._train(entry, old)
        if old and not changed:
            self.result.notes += idle_override_notes(old)
            return old
        if self._check:
            self.result.stale.append(Stale(entry.model, cause))
            return old
        self.result.notes.append(f"{entry.model} {cause}, so it is {'retrained' if old else 'trained'}.")
        return self._train(entry, old)

    def _train(self, entry: ModelEntry, old: Model | None) -> Model:
        model = _trained(entry, old, self._progress)
        self.texts[entry.model] = model.to_json()
        self.result.notes.append(model.summary())
        if old:
            try:
                self.result.diffs[entry.name] = _diff(old, model, entry)
            except InputError as error:
                self.result.notes.append(f"There is no diff. {error}")
        return model

    def add(self, entry: ModelEntry) -> None:
        with within(entry.place):
            model = self._model(entry)
        if model is None:
            return
        self.result.models[entry.name] = model
        for code in entry.code:
            with within(code.place):
                self.texts |= compile_files(
                    model, code.file, code.lang, db=code.db, command=self._command, **code.options
                )


def build(
    config: FilePath = USUAL_NAME,
    *,
    check: bool = False,
    retrain: bool = False,
    progress: Progress | None = None,
) -> Build:
    """Train each model that is absent, or whose settings have changed, and write every file that is listed.

    `retrain` also trains the others again, keeping their rules where it can. With `check`, nothing is
    written: look at `result.passed`.
    """
    config = Path(config)
    entries, builder = read_project(config), _Builder(config, check, retrain, progress)
    _refuse_shared_files(entries)
    if not check:
        _check_outputs(config, entries)
    for entry in entries:
        builder.add(entry)
    result = builder.result
    stale = [each for path, text in builder.texts.items() if (each := staleness(path, text))]
    if check:
        result.stale += stale
    else:
        result.written = [each.path for each in stale]
        write_files({path: builder.texts[path] for path in result.written})
    return result
