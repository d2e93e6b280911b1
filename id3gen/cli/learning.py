"""The commands that make and use a model: compile, train and predict."""

from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from id3gen import api, csv_text, targets
from id3gen.cli.console import progress, put, tell
from id3gen.cli.parameters import (
    Data,
    DataOrDatabase,
    ModelFile,
    Output,
    SourceOrDatabase,
    TableName,
    Url,
    model_from,
    regenerating_command,
    summarise,
    trained,
    with_options,
)
from id3gen.engines.urls import database_files
from id3gen.errors import InputError
from id3gen.files import STANDARD_STREAM, is_stream, write_files
from id3gen.model import storage
from id3gen.model.rules import answers
from id3gen.model.tree import output_names
from id3gen.options import CodeOptions, FileOptions, pick
from id3gen.overwriting import check_output
from id3gen.text import visible

_LONGEST_DIFF = 400


@with_options(CodeOptions, *api.TRAINING_OPTIONS)
def compile_code(
    source: SourceOrDatabase = None,
    lang: Annotated[
        str | None, typer.Option(help="Implied by -o's extension.", metavar="|".join(targets.LANGUAGES))
    ] = None,
    output: Output = STANDARD_STREAM,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit 1 if the -o file is stale.")
    ] = False,
    db: Url = None,
    **options: Any,
) -> int:
    """Generate Python, SQL or C from a table or a saved model."""
    # A stream gets all of the code as one text, with no companion beside it.
    to_file = not is_stream(output)
    language, chosen = targets.language_of(lang, output.name), pick(CodeOptions, options)
    if db and language != "sql":
        chosen = pick(CodeOptions, {**options, "table": None})
    targets.check_options(language, chosen)
    if check and not to_file:
        raise InputError("--check needs -o FILE, the committed code to compare with.")
    inputs = [source, *database_files(db, options.get("table"))]
    if check:
        check_output(STANDARD_STREAM, [*inputs, output])
    else:
        check_output(output, inputs, targets.companions(language, output) if to_file else ())
    model = model_from(source, options, db=db, table=options.get("table"))
    command = regenerating_command(source, language, options, (*api.TRAINING_OPTIONS, CodeOptions))
    texts = targets.generate(model, language, chosen, command, output.name if to_file else "")
    files = {output.parent / name: text for name, text in texts.items()}
    status = 0
    if check:
        status = _compare(files)
    elif to_file:
        write_files(files)
    else:
        put(texts[""], output, exact=True)
    summarise(model, source)
    return status


def _content(path: Path) -> str:
    try:
        return path.read_bytes().decode(errors="replace")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def _compare(texts: dict[Path, str]) -> int:
    import difflib

    stale = 0
    for path, text in texts.items():
        # Git may have changed the line ends on checkout.
        committed, fresh = (each.replace("\r\n", "\n") for each in (_content(path), text))
        if committed != fresh:
            stale = 1
            lines = difflib.unified_diff(
                committed.split("\n"), fresh.split("\n"), str(path), f"{path} (regenerated)", lineterm=""
            )
            put(
                "".join(visible(line) + "\n" for line in islice(lines, _LONGEST_DIFF))
                + "...\n" * bool(next(lines, ""))
            )
            tell(f"{path} is {'stale' if committed else 'missing'}. Run the command again without --check.")
    return stale


@with_options(*api.TRAINING_OPTIONS)
def train(
    data: DataOrDatabase = None,
    output: Output = STANDARD_STREAM,
    previous: Annotated[
        Path | None,
        typer.Option(
            "--from", help="Keep this model's splits and options where they still serve.", metavar="OLD.json"
        ),
    ] = None,
    db: Url = None,
    table: TableName = None,
    **options: Any,
) -> None:
    """Learn a model and save it as JSON."""
    inputs = [data, *database_files(db, table)]
    # A model may be replaced by the one that is retrained from it, but appending would ruin it.
    if is_stream(output):
        inputs.append(previous)
    check_output(output, inputs)
    if table and not db:
        raise InputError("--table needs --db URL.")
    model = trained(data, options, db=db, table=table, previous=previous)
    put(storage.dumps(model), output)
    tell(model.summary())


@with_options(FileOptions)
def predict(
    model: ModelFile,
    data: Data,
    output: Output = STANDARD_STREAM,
    outputs: Annotated[
        str, typer.Option(help="Any of label, probability and rule.", metavar="LIST")
    ] = "label",
    **options: Any,
) -> None:
    """Score a table: CSV of its columns, then the prediction."""
    check_output(output, [model, data])
    tree, wanted = api.load(model), CodeOptions(outputs=[outputs]).outputs
    with progress() as report:
        report("Scoring")
        table = api.read_for([tree], data, pick(FileOptions, options))
        endings = {
            leaf: csv_text.line(["", *csv_text.answer_cells(answer)])
            for leaf, answer in answers(tree, wanted).items()
        }
        columns = [
            table.cells(column, list(map(csv_text.cell, column.texts))) for column in table.raw.columns
        ]
        lines = [
            ",".join(cells) + endings[leaf] for leaf, *cells in zip(table.leaves(tree), *columns, strict=True)
        ]
    headers = [column.header if table.raw.has_header else column.name for column in table.raw.columns]
    put(csv_text.line([*headers, *output_names(wanted, table.names)]) + "".join(lines), output)
    tell("\n".join(table.notes))
