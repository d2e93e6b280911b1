"""The commands that look at new rows without labels: explain and drift."""

from typing import Annotated, Any

import typer

import id3gen
from id3gen.cli.console import progress, show, tell
from id3gen.cli.parameters import STYLES, DataArgument, ModelArgument, OutputOption, StyleOption
from id3gen.extensions import format_for
from id3gen.files import STANDARD_STREAM
from id3gen.overwriting import check_output
from id3gen.review.drift import USUAL_LIMIT


def explain(
    model: ModelArgument,
    data: DataArgument,
    row: Annotated[int | None, typer.Option(help="Only this row. The first is 1.", metavar="N")] = None,
    style: StyleOption = None,
    output: OutputOption = STANDARD_STREAM,
    **options: Any,
) -> None:
    """Say why each row gets its answer."""
    check_output(output, [model, data])
    style = format_for(output, STYLES, style)
    with progress("Scoring"):
        result = id3gen.explain(model, data, row=row, **options)
    show(style, result.blocks, result.fields, output)
    tell("\n".join(result.notes))


def drift(
    model: ModelArgument,
    data: DataArgument,
    fail_above: Annotated[
        float, typer.Option(help="Exit 1 if a population stability index is over this.", metavar="X")
    ] = USUAL_LIMIT,
    style: StyleOption = None,
    output: OutputOption = STANDARD_STREAM,
    **options: Any,
) -> int:
    """Show how new rows differ from the training rows. It needs no labels."""
    check_output(output, [model, data])
    style = format_for(output, STYLES, style)
    with progress("Scoring"):
        result = id3gen.drift(model, data, fail_above=fail_above, **options)
    show(style, result.blocks, result.fields, output)
    tell("\n".join(result.notes))
    return 0 if result.passed else 1
