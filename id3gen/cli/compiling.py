"""The commands for generated code: compile and verify."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

import id3gen
from id3gen.api.verifying import languages_to_verify
from id3gen.cli.console import progress, put, show, tell
from id3gen.cli.parameters import (
    DataOption,
    OptionalSourceArgument,
    OutputOption,
    SourceArgument,
    StyleOption,
    UrlOption,
    file_to_write,
)
from id3gen.cli.sources import model_from, regenerating_command, summarise, trained
from id3gen.engines.urls import database_files, engine_of
from id3gen.errors import InputError
from id3gen.extensions import check_code_extension, format_for
from id3gen.files import STANDARD_STREAM, is_stream, write_files
from id3gen.options import CodeOptions, FileOptions, keywords_for, options_from
from id3gen.overwriting import check_output
from id3gen.staleness import staleness
from id3gen.targets import TARGETS, TEMPLATE, check_options, companions, language_of, target_of

_LANGUAGES = ", ".join(TARGETS)


def compile(
    source: OptionalSourceArgument = None,
    lang: Annotated[
        str | None, typer.Option(help=f"One of {_LANGUAGES}. Implied by -o's extension.", metavar="NAME")
    ] = None,
    output: OutputOption = STANDARD_STREAM,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit 1 if the -o file is stale.")
    ] = False,
    db: UrlOption = None,
    **options: Any,
) -> int:
    """Generate code from a table or a saved model."""
    language = language_of(lang, output.name, options.get("template"))
    table, code_options = options.get("table"), keywords_for(options, CodeOptions)
    if db and not source and language != "sql":
        # --table then only names the rows to train on.
        code_options.pop("table", None)
    check_options(language, CodeOptions(**code_options))
    # A stream gets all of the code as one text, with no companion beside it.
    to_file = not is_stream(output)
    inputs = [source, *database_files(db, table)]
    inputs += _files_in(options)
    if not check:
        check_output(output, inputs, companions(language, output) if to_file else ())
    elif to_file:
        check_output(STANDARD_STREAM, [*inputs, output])
    else:
        raise InputError("--check needs -o FILE, the committed code to compare with.")
    if language != TEMPLATE:
        check_code_extension(output, target_of(language).suffixes)
    model = model_from(source, options) if source else trained(None, options, db, table if db else None)
    if db and (source or _is_written_for_its_training_table(language, db, options)):
        code_options["db"] = db
    command = regenerating_command(source, language, options, has_db=bool(db))
    stale = []
    if not to_file:
        put(id3gen.compile(model, language, command=command, **code_options), output, exact=True)
    else:
        files = id3gen.compile_files(model, output, language, command=command, **code_options)
        if check:
            stale = [path for path, text in files.items() if _is_stale(path, text)]
        else:
            write_files(files)
    summarise(model, source)
    if not check:
        tell(target_of(language).hint)
    return 1 if stale else 0


def _files_in(options: Mapping[str, Any]) -> list[Path]:
    return [Path(options[name]) for name in ("banner", "template") if name in options]


def _is_written_for_its_training_table(language: str, db: str, options: Mapping[str, Any]) -> bool:
    """Rows from one engine may also train a query for another, or for columns of other names."""
    from id3gen.targets.sql.dialects import dialect_key

    is_same_engine = "dialect" not in options or dialect_key(options["dialect"]) == engine_of(db)
    return language == "sql" and is_same_engine and "rename" not in options


def _is_stale(path: Path, fresh: str) -> bool:
    """Also shows how."""
    if stale := staleness(path, fresh):
        put(stale.difference)
        tell(f"{stale} Run the command again without --check.")
    return stale is not None


def verify(
    source: SourceArgument,
    lang: Annotated[
        list[str] | None,
        typer.Option(help=f"Any of {_LANGUAGES}, or all. Default: python, sql and c.", metavar="LIST"),
    ] = None,
    data: DataOption = None,
    db: UrlOption = None,
    code: Annotated[
        Path | None, typer.Option(help="Check this generated file, not fresh code.", metavar="FILE")
    ] = None,
    probes: Annotated[
        Path | None,
        typer.Option(
            help="Write the rows and expected answers as CSV.", metavar="FILE", parser=file_to_write
        ),
    ] = None,
    style: StyleOption = None,
    **options: Any,
) -> int:
    """Compare the generated code, in real engines, with the model."""
    languages = languages_to_verify(lang, code, db, options)
    inputs = [source, data, *database_files(db, options_from(CodeOptions, options).table)]
    inputs += _files_in(options)
    if code:
        inputs += [code, *companions(languages[0], code.resolve())]
    check_output(STANDARD_STREAM, inputs)
    if probes:
        check_output(probes, inputs)
        format_for(probes, ["csv"])
    model = model_from(source, options, reads_data=bool(data))
    with progress() as report:
        keywords = keywords_for(options, CodeOptions, FileOptions)
        result = id3gen.verify(model, languages, data=data, db=db, code=code, progress=report, **keywords)
    if probes:
        put(result.probes_csv(), probes)
    show(style or "text", result.blocks, result.fields)
    summarise(model, source)
    tell("\n".join(result.notes))
    # For a template, the probes are all that was asked for.
    if result.not_run and not result.failed and not (probes and "template" in options):
        raise InputError(f"Asked for, but not run: {', '.join(result.not_run)}.")
    return 1 if result.failed else 0
