"""The verify command."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from id3gen import api, targets
from id3gen.cli.console import progress, put, show, tell
from id3gen.cli.parameters import (
    DataOption,
    Source,
    Style,
    Url,
    file_to_write,
    model_from,
    summarise,
    with_options,
)
from id3gen.engines.urls import database_files
from id3gen.errors import InputError
from id3gen.files import STANDARD_STREAM
from id3gen.options import CodeOptions, FileOptions, pick
from id3gen.overwriting import check_output


def _languages(
    lang: list[str] | None, code: Path | None, db: str | None, options: dict[str, Any]
) -> list[str]:
    """The languages that were asked for by name, or through an option that only one of them has."""
    asked = [targets.language_of(name.strip(), None) for names in lang or () for name in names.split(",")]
    if code:
        if not os.access(code, os.R_OK) or not code.is_file():
            raise InputError(f"Cannot read {code}.")
        return [targets.language_of(asked[0] if asked else None, code.name)]
    implied = [
        name
        for name, each in targets.LANGUAGES.items()
        if options.keys() & each.options or (db and name == "sql")
    ]
    return list(dict.fromkeys(asked + implied))


@with_options(CodeOptions, *api.TRAINING_OPTIONS)
def verify(
    source: Source,
    lang: Annotated[
        list[str] | None, typer.Option(help="Repeatable. Default: all.", metavar="|".join(targets.LANGUAGES))
    ] = None,
    data: DataOption = None,
    db: Url = None,
    code: Annotated[
        Path | None, typer.Option(help="Check this generated file, not fresh code.", metavar="FILE")
    ] = None,
    probes: Annotated[
        Path | None,
        typer.Option(
            help="Write the rows and expected answers as CSV.", metavar="FILE", parser=file_to_write
        ),
    ] = None,
    style: Style = "text",
    **options: Any,
) -> int:
    """Compare the generated code, in real engines, with the model."""
    from id3gen.verification import check
    from id3gen.verification.job import Job
    from id3gen.verification.probes import probe_rows

    asked, chosen = _languages(lang, code, db, options), pick(CodeOptions, options)
    inputs = [source, data, *database_files(db, chosen.table)]
    if code:
        inputs += [code, *targets.companions(asked[0], code.resolve())]
    check_output(STANDARD_STREAM, inputs)
    if probes:
        check_output(probes, inputs)
    model = model_from(source, options, reads_data=bool(data))
    with progress() as report:
        report("Deriving probe rows")
        rows = probe_rows(model)
        table = api.read_for([model], data, pick(FileOptions, options)) if data else None
        rows += table.inputs(model) if table else []
        job = Job(model, chosen, rows, code, own_table=bool(db and chosen.table))
        results = check.check_all(job, asked or list(targets.LANGUAGES), db, report)
    if probes:
        put(check.probes_csv(job), probes)
    show(style, lambda: check.blocks(results), lambda: [result.fields() for result in results])
    summarise(model, source)
    tell("\n".join(table.notes if table else ()))
    if any(result.status == "FAILED" for result in results):
        return 1
    if asked and (absent := [result.target for result in results if not result.ran]):
        raise InputError(f"Asked for, but not run: {', '.join(absent)}.")
    return 0
