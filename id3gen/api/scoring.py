"""Running models on tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from id3gen.api.keywords import Data, FileKeywords, Texts, with_keywords
from id3gen.api.model import AnyModel, as_model, open_for
from id3gen.errors import InputError, quoted
from id3gen.garbage import collecting_seldom
from id3gen.interface import option
from id3gen.model.values import Label
from id3gen.options import CodeOptions, above_zero, options_from
from id3gen.review.diff import Diff
from id3gen.review.drift import USUAL_LIMIT, Drift
from id3gen.review.evaluation import Evaluation, evaluation_of
from id3gen.review.explanations import Explanations
from id3gen.review.number_evaluation import NumberEvaluation, number_evaluation_of
from id3gen.review.risks import stakes_for

if TYPE_CHECKING:
    from id3gen.score.predictions import Predictions


def _in_order(outputs: Texts) -> Sequence[str]:
    return options_from(CodeOptions, {"outputs": outputs}).outputs


@with_keywords
def predict(
    model: AnyModel, data: Data, *, outputs: Texts = "label", **options: Unpack[FileKeywords]
) -> "Predictions":
    """Score a file or frame. `result["label"]` has each row's label, and `result.csv()` the whole table."""
    from id3gen.score.predictions import Predictions

    model, wanted = as_model(model), _in_order(outputs)
    table = open_for([model], data, options)
    return Predictions(model, table, table.leaves(model.router), wanted)


@with_keywords
def explain(
    model: AnyModel, data: Data, *, row: int | None = None, **options: Unpack[FileKeywords]
) -> Explanations:
    """Say why each row of a file or frame gets its answer, or only the one whose number from 1 is `row`."""
    model = as_model(model)
    table = open_for([model], data, options)
    return Explanations(model, table, table.leaves(model.router), row)


@with_keywords
def evaluate(
    model: AnyModel,
    data: Data,
    *,
    positive: Label | None = None,
    cost: float | None = None,
    **options: Unpack[FileKeywords],
) -> Evaluation | NumberEvaluation:
    """Measure a model on labelled rows. A regression tree gives a NumberEvaluation.

    `positive` and `cost` replace the model's own in the measures of risk. They change no label.
    """
    model = as_model(model)
    stakes = stakes_for(model, positive, cost)
    table = open_for([model], data, options)
    leaves = table.leaves(model.router)
    if not model.schema.predicts_numbers:
        return evaluation_of(model, leaves, table.labels(model.schema), table, stakes)
    if evaluation := number_evaluation_of(model, leaves, table):
        return evaluation
    raise InputError(f"No row has a value in {quoted(model.target)}.")


@with_keywords
@collecting_seldom()
def diff(
    old: AnyModel,
    new: AnyModel,
    data: Data | None = None,
    *,
    outputs: Texts = "label",
    **options: Unpack[FileKeywords],
) -> Diff:
    """The regions of input whose outputs changed and, with `data`, the rows that did."""
    old, new = as_model(old), as_model(new)
    result = Diff(old, new, _in_order(outputs))
    if data is not None:
        result.count(open_for([old, new], data, options))
    return result


@with_keywords
def drift(
    model: AnyModel, data: Data, *, fail_above: float = USUAL_LIMIT, **options: Unpack[FileKeywords]
) -> Drift:
    """How the rows of a file or frame differ from the training rows. Look at `result.passed`."""
    model, limit = as_model(model), above_zero(fail_above, option("fail_above"))
    table = open_for([model], data, options)
    return Drift(model, table, table.leaves(model.router), limit)
