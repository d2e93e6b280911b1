"""Generating code, checking it, and showing it in a report."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from id3gen.api.keywords import (
    CodeKeywords,
    Data,
    FileKeywords,
    FilePath,
    Progress,
    Texts,
    VerifyKeywords,
    with_keywords,
)
from id3gen.api.model import AnyModel, Model, as_model, open_for
from id3gen.api.scoring import evaluate
from id3gen.errors import InputError
from id3gen.options import CodeOptions, FileOptions, among, pick
from id3gen.targets import TARGETS, Request, check_options, generate, language_of

if TYPE_CHECKING:
    from id3gen.verification.results import Verification


def _python_call(lang: str, options: CodeOptions) -> str:
    keywords = "".join(f", {name}={value!r}" for name, value in options.changed().items())
    return f"id3gen.compile(model, lang={lang!r}{keywords})"


@with_keywords
def compile(model: AnyModel, lang: str = "python", **options: Unpack[CodeKeywords]) -> str:
    """The generated code, as one text."""
    model, chosen = as_model(model), pick(CodeOptions, options)
    check_options(language_of(lang), chosen)
    return generate(lang, Request(model, chosen, _python_call(lang, chosen)))[""]


def languages_to_verify(
    lang: Texts, code: FilePath | None, db: str | None, options: Mapping[str, object]
) -> list[str]:
    """Those that were asked for: by name, by a file, or through an option that only one of them has."""
    lists = [lang] if isinstance(lang, str) else lang or ()
    named = [language_of(name.strip()) for names in lists for name in names.split(",")]
    if code:
        if not os.access(code, os.R_OK) or not os.path.isfile(code):
            raise InputError(f"Cannot read {code}.")
        return [language_of(named[0] if named else None, Path(code).name)]
    given = {name for name, value in options.items() if value is not None}
    implied = [
        name
        for name, target in TARGETS.items()
        if given.intersection(target.options) or (db and name == "sql")
    ]
    return list(dict.fromkeys(named + implied))


@with_keywords
def verify(
    model: AnyModel,
    lang: Texts = None,
    *,
    data: Data | None = None,
    db: str | None = None,
    code: FilePath | None = None,
    progress: Progress | None = None,
    **options: Unpack[VerifyKeywords],
) -> "Verification":
    """Run the generated code in real engines, and compare it with the model. Look at `result.passed`.

    With `code`, that file is run in place of fresh code, so it must be one that you trust.
    """
    from id3gen.verification.check import check, check_sql
    from id3gen.verification.job import Job
    from id3gen.verification.probes import probe_rows
    from id3gen.verification.results import Result, Verification

    model, chosen, tell = as_model(model), pick(CodeOptions, options), progress or (lambda message: None)
    asked = languages_to_verify(lang, code, db, options)
    tell("Deriving probe rows")
    rows, table = probe_rows(model), None
    if data is not None:
        table = open_for([model], data, options)
        rows += table.rows_for_code(model.schema.columns)
    job = Job(model, chosen, rows, Path(code) if code else None, own_table=bool(db and chosen.table))
    results = []
    for name in asked or TARGETS:
        tell(f"Checking {name}")
        results.append(check_sql(job, db) if name == "sql" else check(job, name, name))
    # The code may take a cell just as the model does, and both for something that the file does not mean.
    if table and table.misreadings:
        results.append(Result("data", len(model.tree.leaves), problem=" ".join(table.misreadings)))
    not_run = [result.target for result in results if asked and not result.ran]
    notes = [note for note in table.notes if note not in table.misreadings] if table else []
    return Verification(results, not_run, notes, job)


@with_keywords
def report(model: AnyModel, data: Data | None = None, **options: Unpack[FileKeywords]) -> str:
    """One HTML page about a model. With `data`, it also has an evaluation on those rows."""
    return report_page(as_model(model), data, options, lambda lang: _python_call(lang, CodeOptions()))


def report_page(
    model: Model, data: Data | None, options: Mapping[str, object], command_for: Callable[[str], str]
) -> str:
    """`command_for` gives what regenerates the code of a language."""
    from id3gen.review.report import page

    code = {}
    for lang in TARGETS:
        try:
            code[lang] = generate(lang, Request(model, CodeOptions(), command_for(lang)))[""]
        except InputError as error:
            code[lang] = str(error)
    if data is None:
        return page(model, code, model.notes, [])
    evaluation = evaluate(model, data, **among(options, FileOptions))
    return page(model, code, model.notes, [*evaluation.notes, *evaluation.blocks()])
