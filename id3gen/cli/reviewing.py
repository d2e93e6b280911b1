"""The commands that run or explain a model: predict, evaluate, diff, rules and report."""

import gzip
from pathlib import Path
from typing import Annotated, Any

import typer

import id3gen
from id3gen.cli.console import progress, put, show, tell
from id3gen.cli.parameters import (
    STYLES,
    DataArgument,
    DataOption,
    ModelArgument,
    OutputOption,
    SourceArgument,
    StyleOption,
    style_option,
)
from id3gen.cli.sources import is_model_file, model_from, regenerating_command, summarise
from id3gen.errors import InputError
from id3gen.extensions import format_for, is_markdown
from id3gen.files import STANDARD_STREAM, write_files
from id3gen.options import OUTPUTS, FileOptions, keywords_for
from id3gen.overwriting import check_output
from id3gen.review.diagrams import indented, mermaid
from id3gen.review.listings import ORDERS, rules_blocks, rules_csv

_DRAWINGS = ("tree", "mermaid", "dot", "svg")
_RULE_STYLES = (*STYLES, "csv", *_DRAWINGS)
_OutputsOption = Annotated[
    str, typer.Option(help=f"Any of {', '.join(OUTPUTS)}, comma-separated.", metavar="LIST")
]


def predict(
    model: ModelArgument,
    data: DataArgument,
    output: OutputOption = STANDARD_STREAM,
    outputs: _OutputsOption = "label",
    **options: Any,
) -> None:
    """Score a table: CSV of its columns, then the prediction."""
    check_output(output, [model, data])
    format = format_for(output, ("csv", "csv.gz"))
    with progress("Scoring"):
        predictions = id3gen.predict(model, data, outputs=outputs, **options)
        content = predictions.csv_bytes()
    if format == "csv.gz":
        write_files({output: gzip.compress(content, compresslevel=6, mtime=0)})
    else:
        put(content, output)
    tell("\n".join(predictions.notes))


def evaluate(
    model: ModelArgument,
    data: DataArgument,
    positive: Annotated[
        str | None,
        typer.Option(help="The class to measure the risk of. Default: the model's.", metavar="CLASS"),
    ] = None,
    cost: Annotated[
        float | None,
        typer.Option(help="A missed positive costs N false alarms. Default: the model's, or 1.", metavar="N"),
    ] = None,
    style: StyleOption = None,
    output: OutputOption = STANDARD_STREAM,
    **options: Any,
) -> None:
    """Measure a model on labelled rows."""
    check_output(output, [model, data])
    style = format_for(output, STYLES, style)
    with progress("Scoring"):
        result = id3gen.evaluate(model, data, positive=positive, cost=cost, **options)
    show(style, result.blocks, result.fields, output)
    tell("\n".join(result.notes))


def diff(
    old: ModelArgument,
    new: ModelArgument,
    data: DataOption = None,
    outputs: _OutputsOption = "label",
    style: StyleOption = None,
    output: OutputOption = STANDARD_STREAM,
    **options: Any,
) -> int:
    """Show the inputs whose answer changed. Exits 1 if there are any."""
    check_output(output, [old, new, data])
    style = format_for(output, STYLES, style)
    with progress("Comparing"):
        result = id3gen.diff(old, new, data, outputs=outputs, **options)
    show(style, result.blocks, result.fields, output)
    tell("\n".join(result.notes))
    return 0 if result.equal else 1


def rules(
    source: SourceArgument,
    style: Annotated[str | None, style_option(*_RULE_STYLES)] = None,
    sort: Annotated[
        str | None, typer.Option(help="Put the rules with the most first.", metavar="|".join(ORDERS))
    ] = None,
    output: OutputOption = STANDARD_STREAM,
    **options: Any,
) -> None:
    """List the rules, or draw the tree as text, Mermaid, Graphviz DOT or SVG."""
    check_output(output, [source])
    style = format_for(output, _RULE_STYLES, style)
    if sort is not None and style in _DRAWINGS:
        raise InputError(f"--sort is for a list of rules, and --format {style} draws the tree.")
    model = model_from(source, options)
    if style in _DRAWINGS:
        _draw(model, style, output)
    else:
        listed = id3gen.rules(model, sort=sort)  # type: ignore[arg-type]
        if style == "csv":
            put(rules_csv(model, listed), output)
        else:
            show(
                style, lambda: rules_blocks(model, listed), lambda: [rule.fields() for rule in listed], output
            )
    summarise(model, source)


def _draw(model: id3gen.Model, style: str, output: Path) -> None:
    if style == "mermaid":
        diagram, note = mermaid(model)
        put(f"```mermaid\n{diagram}```\n" if is_markdown(output) else diagram, output)
        tell(note)
    elif style == "tree":
        put(indented(model), output)
    else:
        put(model.to_dot() if style == "dot" else model.to_svg(), output)


def report(
    source: SourceArgument,
    output: OutputOption = STANDARD_STREAM,
    data: Annotated[
        Path | None, typer.Option("--data", help="Also evaluate on these labelled rows.", metavar="DATA")
    ] = None,
    **options: Any,
) -> None:
    """Write one HTML page about a model."""
    check_output(output, [source, data])
    format_for(output, ["html"])
    model = model_from(source, options, reads_data=bool(data))
    training = {} if is_model_file(source) else options
    with progress("Writing the report"):
        page = id3gen.report(
            model,
            data,
            command_for=lambda lang: regenerating_command(source, lang, training),
            **keywords_for(options, FileOptions),
        )
    put(page, output)
    summarise(model, source)
