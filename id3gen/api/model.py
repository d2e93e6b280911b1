"""The model that users hold."""

import os
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol, Unpack, cast

from id3gen.api.keywords import Data, FileKeywords, FilePath, with_keywords
from id3gen.errors import InputError, counted, quoted
from id3gen.extensions import format_for
from id3gen.files import write_files
from id3gen.interface import warn
from id3gen.model import file
from id3gen.model.bare import BareModel
from id3gen.model.explanation import Explanation
from id3gen.model.provenance import HeldOut
from id3gen.model.rules import Rule
from id3gen.model.rules import rules as rules_by_leaf
from id3gen.model.values import Label, Prediction, Value, label_text
from id3gen.options import FileOptions, options_from
from id3gen.overwriting import check_output
from id3gen.review.listings import sorted_rules

if TYPE_CHECKING:
    from id3gen.score.router import Router
    from id3gen.score.table import ScoringTable

_USUAL_READING = FileOptions()


@dataclass(frozen=True, repr=False)
class Model(BareModel):
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What training left out or found worrying. Notes are not saved."""
    sources: tuple[Path, ...] = field(default=(), compare=False)
    """The files that training read, which `save` must not replace."""

    @property
    def target(self) -> str:
        return self.schema.target

    @property
    def labels(self) -> tuple[Label, ...]:
        """A regression tree has none."""
        return self.schema.labels

    @property
    def positive(self) -> Label | None:
        """The class that the risk is about."""
        return self.schema.positive

    @property
    def held_out(self) -> HeldOut | None:
        return self.provenance.held_out

    @cached_property
    def router(self) -> "Router":
        """The tree as arrays, which are made only once however many tables are scored."""
        from id3gen.score.router import Router

        return Router(self)

    def rules(self) -> list[Rule]:
        return list(self._rule_of.values())

    @cached_property
    def _rule_of(self) -> dict[int, Rule]:
        return rules_by_leaf(self)

    def to_json(self) -> str:
        """The text of the model file."""
        return file.dumps(self)

    def save(self, path: FilePath) -> None:
        check_output(Path(path), self.sources)
        format_for(Path(path), ["json"])
        write_files({Path(path): self.to_json()})

    def predict(self, row: Mapping[str, object]) -> Prediction | None:
        """The label or number for one row of typed values or raw text. None where the model abstains."""
        return self.label(self.leaf_of_values(self._read(row, "predict", "predict_table")))

    def explain(self, row: Mapping[str, object]) -> str:
        """In words: the answer for one row, and the tests that it met, with its own values."""
        values = self._read(row, "explain", "id3gen.explain")
        leaf = self.leaf_of_values(values)
        return str(Explanation(self, None if leaf is None else self._rule_of[leaf], values))

    def _read(self, row: Mapping[str, object], method: str, for_frames: str) -> dict[str, Value]:
        if hasattr(type(row), "columns"):
            raise InputError(f"{method}() takes one row. For a frame, use {for_frames}().")
        if not isinstance(row, Container) or isinstance(row, str | tuple | list):
            raise InputError(
                f"{method}() takes a mapping from column names to values, not a {type(row).__name__}."
            )
        values = self.schema.read(row)
        for column in self.schema.columns:
            name = column.name
            if isinstance(values[name], str) and column.is_unseen(values[name]):
                # Without the value, Python shows this once and not for every row.
                warn(f"In {quoted(name)}, a row had a value that training never saw.")
        return values

    @with_keywords
    def predict_table(self, data: Data, **options: Unpack[FileKeywords]) -> list[Prediction | None]:
        """The label or number for each row of a file or frame."""
        from id3gen.score.predictions import Predictions

        table = open_for([self], data, options)
        predictions = Predictions(self, table, table.leaves(self.router), ["label"])
        return cast(list[Prediction | None], predictions["label"])

    def summary(self) -> str:
        sizes = [counted(len(self.tree.leaves), "rule")]
        if self.overrides:
            sizes.insert(0, counted(len(self.overrides), "override"))
        if self.rows is not None:
            sizes.insert(0, counted(self.rows, "row"))
        kind = ", a number" if self.schema.predicts_numbers else ""
        lines = [f"Target {quoted(self.target)}{kind}: {', '.join(sizes)}."]
        if self.held_out:
            lines.append(f"Held-out {'' if self.held_out.errors else 'accuracy '}{self.held_out}.")
            if self.held_out.risk and self.positive is not None:
                lines.append(f"For {quoted(label_text(self.positive))}: {self.held_out.risk}.")
        return "\n".join([*lines, *self.notes])

    def to_mermaid(self) -> str:
        from id3gen.review.diagrams import mermaid

        return mermaid(self).text

    def to_dot(self) -> str:
        from id3gen.review.diagrams import dot

        return dot(self)

    def to_svg(self) -> str:
        from id3gen.review.drawing import tree_svg

        return str(tree_svg(self))

    def __repr__(self) -> str:
        return f"<id3gen.Model {self.summary()}>"

    def _repr_html_(self) -> str:
        from id3gen.review.drawing import top_of_tree, top_svg

        return f'<div style="overflow: auto">{top_svg(self, top_of_tree(self))}</div>'


class Estimator(Protocol):
    """A fitted ID3Classifier or ID3Regressor, or a fitted search over one."""

    def fit(self, X: object, y: object) -> object: ...


AnyModel = BareModel | Estimator | FilePath


def load(path: FilePath) -> Model:
    return as_model(file.load(Path(path)))


def as_model(given: AnyModel) -> Model:
    """What the public functions take for a model: one itself, a fitted estimator, or a model file."""
    if isinstance(given, str | os.PathLike):
        return load(given)
    estimator = getattr(given, "best_estimator_", given)
    model = getattr(estimator, "model_", estimator)
    if isinstance(model, Model):
        return model
    if isinstance(model, BareModel):
        return Model(model.schema, model.tree, model.provenance, model.overrides)
    raise InputError(
        f"This {type(given).__name__} is not a model. Give one from id3gen.train() or "
        "id3gen.from_sklearn(), a model file, "
        "or an ID3Classifier or ID3Regressor that has been fitted on the columns that the code will get."
    )


def rules(model: AnyModel, *, sort: Literal["rows", "risk"] | None = None) -> list[Rule]:
    """With `sort`, the learned rules come by falling rows or risk. The overrides always stay first."""
    model = as_model(model)
    return model.rules() if sort is None else sorted_rules(model, model.rules(), sort)


def open_for(models: list[Model], data: Data, options: Mapping[str, object]) -> "ScoringTable":
    from id3gen.score.table import ScoringTable

    columns = [column for model in models for column in model.schema.columns]
    return ScoringTable(data, options_from(FileOptions, options) if options else _USUAL_READING, columns)
