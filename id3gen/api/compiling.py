"""Generating code, and the report that shows it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from id3gen.api.keywords import (
    CodeKeywords,
    Data,
    FileKeywords,
    FilePath,
    with_keywords,
)
from id3gen.api.model import AnyModel, as_model
from id3gen.api.scoring import evaluate
from id3gen.errors import InputError
from id3gen.files import read_text
from id3gen.interface import option
from id3gen.limits import MAX_TEXT_FILE_CHARACTERS
from id3gen.options import CodeOptions, options_from
from id3gen.targets import (
    TEMPLATE,
    USUAL_LANGUAGES,
    Request,
    StoredColumn,
    check_options,
    generate,
    language_of,
)


def _read_text(path: str | None, what: str) -> str:
    return read_text(Path(path), what, MAX_TEXT_FILE_CHARACTERS) if path else ""


def _for_database(options: CodeOptions, lang: str, db: str) -> tuple[CodeOptions, list[StoredColumn]]:
    from id3gen.engines.stored import stored_columns
    from id3gen.engines.urls import dialect_for, table_beside_url

    if lang != "sql":
        raise InputError(f"Only SQL is written for a table in {option('db')}.")
    table = table_beside_url(options.table)
    return replace(options, dialect=dialect_for(db, options.dialect)), stored_columns(db, table)


def _generate(
    model: AnyModel, lang: str, options: CodeOptions, db: str | None, command: str | None, file_name: str = ""
) -> dict[str, str]:
    check_options(lang, options)
    if command is None:
        keywords = "" if lang == TEMPLATE else f", lang={lang!r}"
        keywords += ", db=URL" if db else ""
        keywords += "".join(f", {name}={value!r}" for name, value in options.for_a_header().items())
        command = f"id3gen.compile(model{keywords})"
    banner, template = _read_text(options.banner, "banner"), _read_text(options.template, "template")
    options, stored = _for_database(options, lang, db) if db else (options, [])
    return generate(lang, Request(as_model(model), options, command, file_name, banner, stored, template))


@with_keywords
def compile(
    model: AnyModel,
    lang: str | None = None,
    *,
    db: str | None = None,
    command: str | None = None,
    **options: Unpack[CodeKeywords],
) -> str:
    """The generated code, as one text. Its header says to regenerate it with `command`, or with this call.

    Without `lang` or `template`, it is Python.
    With `db`, SQL is written for the real names and types of the columns of `table`.
    """
    chosen = options_from(CodeOptions, options)
    if lang is None and chosen.template is None:
        lang = "python"
    return _generate(model, language_of(lang, template=chosen.template), chosen, db, command)[""]


@with_keywords
def compile_files(
    model: AnyModel,
    path: FilePath,
    lang: str | None = None,
    *,
    db: str | None = None,
    command: str | None = None,
    **options: Unpack[CodeKeywords],
) -> dict[Path, str]:
    """The texts for `path` and any file beside it, such as a C header. Nothing is written."""
    path = Path(path)
    chosen = options_from(CodeOptions, options)
    language = language_of(lang, path.name, chosen.template)
    texts = _generate(model, language, chosen, db, command, path.name)
    return {path.parent / name: text for name, text in texts.items()}


@with_keywords
def report(
    model: AnyModel,
    data: Data | None = None,
    *,
    command_for: Callable[[str], str] | None = None,
    **options: Unpack[FileKeywords],
) -> str:
    """One HTML page about a model. With `data`, it also has an evaluation on those rows.

    `command_for` gives the `command` of each language's code.
    """
    from id3gen.review.report.page import page

    model, code = as_model(model), {}
    for lang in USUAL_LANGUAGES:
        try:
            code[lang] = compile(model, lang, command=command_for(lang) if command_for else None)
        except InputError as error:
            code[lang] = str(error)
    if data is None:
        return page(model, code, model.notes, [])
    evaluation = evaluate(model, data, **options)
    return page(model, code, model.notes, [*evaluation.notes, *evaluation.blocks()])
