"""The commands that learn from a table: train and gains."""

from pathlib import Path
from typing import Annotated, Any

import typer

import id3gen
from id3gen.cli.console import progress, put, show, tell
from id3gen.cli.parameters import (
    STYLES,
    OptionalDataArgument,
    OutputOption,
    StyleOption,
    TableOption,
    UrlOption,
)
from id3gen.cli.sources import trained
from id3gen.engines.urls import database_files
from id3gen.extensions import format_for
from id3gen.files import STANDARD_STREAM, is_stream
from id3gen.overwriting import check_output
from id3gen.review.derivation import derivation_blocks
from id3gen.review.listings import gains_grid
from id3gen.text import approximate


def train(
    data: OptionalDataArgument = None,
    output: OutputOption = STANDARD_STREAM,
    previous: Annotated[
        Path | None,
        typer.Option(
            "--from", help="Keep this model's splits and options where they still serve.", metavar="OLD.json"
        ),
    ] = None,
    without: Annotated[
        list[str] | None,
        typer.Option(help="Options of that model to drop, such as balance. Repeatable.", metavar="OPTIONS"),
    ] = None,
    db: UrlOption = None,
    table: TableOption = None,
    **options: Any,
) -> None:
    """Learn a model and save it as JSON."""
    inputs = [data, *database_files(db, table)]
    # A model may be replaced by the one that is retrained from it, but appending would ruin it.
    if is_stream(output):
        inputs.append(previous)
    check_output(output, inputs)
    format_for(output, ["json"])
    model = trained(data, options, db, table, previous, without)
    put(model.to_json(), output)
    tell(model.summary())


def gains(
    data: OptionalDataArgument = None,
    steps: Annotated[
        bool, typer.Option("--steps", help="Work through ID3 at every node, as a textbook does.")
    ] = False,
    max_depth: Annotated[
        int | None, typer.Option(help="With --steps: stop after this many levels.", metavar="N")
    ] = None,
    style: StyleOption = None,
    output: OutputOption = STANDARD_STREAM,
    db: UrlOption = None,
    table: TableOption = None,
    **options: Any,
) -> None:
    """Show each column's information gain, or the variance that it explains, best first."""
    check_output(output, [data, *database_files(db, table)])
    style = format_for(output, STYLES, style)
    with progress() as report:
        result = id3gen.gains(
            data, db=db, table=table, steps=steps, max_depth=max_depth, progress=report, **options
        )
    of_number = "variance" in result
    if of_number:
        title = f"Variance of {result['target']}: {approximate(result['variance'])}"
    else:
        title = f"Entropy of {result['target']}: {result['entropy']:.3f} bits"
    grid = gains_grid(((each["name"], each["gain"]) for each in result["columns"]), of_number=of_number)
    fields = {key: value for key, value in result.items() if key != "notes"}
    derivation = derivation_blocks(result["steps"], max_depth) if steps and style != "json" else []
    show(style, lambda: [title, grid, *derivation], lambda: fields, output)
    tell("\n".join(result["notes"]))
