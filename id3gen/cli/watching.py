"""The commands that look at new rows without labels: explain and drift."""

from typing import Annotated, Any

import typer

import id3gen
from id3gen.cli.console import progress, show, tell
from id3gen.cli.parameters import STYLES, DataArgument, ModelArgument, OutputOption, StyleOption
from id3gen.extensions import format_for
from id3gen.files import STANDARD_STREAM
from id3gen.overwriting import check_output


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
