"""The commands that explain a model: gains, rules, evaluate, diff and report."""

from pathlib import Path
from typing import Annotated, Any

import typer

from id3gen import api, targets
from id3gen.cli.console import progress, put, show, tell
from id3gen.cli.parameters import (
    Data,
    DataOption,
    DataOrDatabase,
    ModelFile,
    Output,
    Source,
    Style,
    TableName,
    Url,
    is_model_file,
    model_from,
    regenerating_command,
    style_option,
    summarise,
    with_options,
)
from id3gen.engines.urls import database_files
from id3gen.errors import InputError
from id3gen.files import STANDARD_STREAM
from id3gen.options import CodeOptions, ColumnOptions, EngineOptions, FileOptions, pick
from id3gen.overwriting import check_output
from id3gen.review import diagrams
from id3gen.review.diff import Diff
from id3gen.review.evaluation import Evaluation
from id3gen.review.listings import gains_grid, rules_grid


@with_options(FileOptions, ColumnOptions, EngineOptions)
def gains(
    data: DataOrDatabase = None,
    style: Style = "text",
    output: Output = STANDARD_STREAM,
    db: Url = None,
    table: TableName = None,
    **options: Any,
) -> None:
    """Show each column's information gain, best first."""
    check_output(output, [data, *database_files(db, table)])
    if data and is_model_file(data):
        raise InputError(
            f"{data} is JSON, and gains needs a table. `id3gen report` shows a saved model's gains."
        )
    with progress() as report:
        result = api.gains(data, db=db, table=table, progress=report, **options)
    notes, ranking = result.pop("notes"), [(each["name"], each["gain"]) for each in result["columns"]]
    title = f"Entropy of {result['target']}: {result['entropy']:.3f} bits"
    show(style, lambda: [title, gains_grid(ranking)], lambda: result, output)
    tell("\n".join(notes))


@with_options(*api.TRAINING_OPTIONS)
def rules(
    source: Source,
    style: Annotated[str, style_option("text", "markdown", "json", "mermaid", "dot")] = "text",
    output: Output = STANDARD_STREAM,
    **options: Any,
) -> None:
    """List the rules, or draw the tree as Mermaid or Graphviz DOT."""
    check_output(output, [source])
    model = model_from(source, options)
    if style in ("mermaid", "dot"):
        put(getattr(diagrams, style)(model), output)
    else:
        show(
            style,
            lambda: [rules_grid(model.rules())],
            lambda: [rule.fields() for rule in model.rules()],
            output,
        )
    summarise(model, source)


def _evaluation(model: api.Model, data: Path, options: dict[str, Any]) -> Evaluation:
    with progress() as report:
        report("Scoring")
        table = api.read_for([model], data, pick(FileOptions, options))
        result = Evaluation(model, table.leaves(model), table.labels(model))
    tell("\n".join(table.notes))
    return result


@with_options(FileOptions)
def evaluate(
    model: ModelFile, data: Data, style: Style = "text", output: Output = STANDARD_STREAM, **options: Any
) -> None:
    """Measure a model on labelled rows."""
    check_output(output, [model, data])
    result = _evaluation(api.load(model), data, options)
    show(style, result.blocks, result.fields, output)


@with_options(FileOptions)
def diff(
    old: ModelFile,
    new: ModelFile,
    data: DataOption = None,
    style: Style = "text",
    output: Output = STANDARD_STREAM,
    **options: Any,
) -> int:
    """Show the inputs whose answer changed. Exits 1 if there are any."""
    check_output(output, [old, new, data])
    with progress() as report:
        report("Comparing")
        result = Diff(api.load(old), api.load(new))
        table = api.read_for([result.old, result.new], data, pick(FileOptions, options)) if data else None
        if table:
            result.count(table)
    show(style, result.blocks, result.fields, output)
    tell("\n".join(table.notes if table else ()))
    return int(not result.equal)


@with_options(*api.TRAINING_OPTIONS)
def report(
    source: Source,
    output: Output = STANDARD_STREAM,
    data: Annotated[
        Path | None, typer.Option("--data", help="Also evaluate on these labelled rows.", metavar="DATA")
    ] = None,
    **options: Any,
) -> None:
    """Write one HTML page about a model."""
    from id3gen.review.report import report as page

    check_output(output, [source, data])
    model = model_from(source, options, reads_data=bool(data))
    code = {}
    for lang in targets.LANGUAGES:
        command = regenerating_command(
            source, lang, {} if is_model_file(source) else options, api.TRAINING_OPTIONS
        )
        try:
            code[lang] = targets.generate(model, lang, CodeOptions(), command)[""]
        except InputError as error:
            code[lang] = str(error)
    put(page(model, code, model.notes, _evaluation(model, data, options).blocks() if data else []), output)
    summarise(model, source)
