"""Running models on tables."""

from typing import TYPE_CHECKING, Unpack

from id3gen.api.keywords import Data, FileKeywords, Texts, with_keywords
from id3gen.api.model import AnyModel, as_model, open_for
from id3gen.options import CodeOptions, options_from
from id3gen.review.diff import Diff
from id3gen.review.evaluation import Evaluation

if TYPE_CHECKING:
    from id3gen.score.predictions import Predictions


@with_keywords
def predict(
    model: AnyModel, data: Data, *, outputs: Texts = "label", **options: Unpack[FileKeywords]
) -> "Predictions":
    """Score a file or frame. `result["label"]` has each row's label, and `result.csv()` the whole table."""
    from id3gen.score.predictions import Predictions

    model, wanted = as_model(model), options_from(CodeOptions, {"outputs": outputs}).outputs
    table = open_for([model], data, options)
    return Predictions(model, table, table.leaves(model.router), wanted)


@with_keywords
def evaluate(model: AnyModel, data: Data, **options: Unpack[FileKeywords]) -> Evaluation:
    """Measure a model on labelled rows."""
    from id3gen.score.counts import count_by_leaf_and_label

    model = as_model(model)
    table = open_for([model], data, options)
    leaf_label_counts = count_by_leaf_and_label(table.leaves(model.router), table.labels(model.schema))
    return Evaluation(model, leaf_label_counts, table.rows, table.notes)


@with_keywords
def diff(old: AnyModel, new: AnyModel, data: Data | None = None, **options: Unpack[FileKeywords]) -> Diff:
    """The regions of input whose answer changed and, with `data`, the rows that did."""
    old, new = as_model(old), as_model(new)
    result = Diff(old, new)
    if data is not None:
        result.count(open_for([old, new], data, options))
    return result
