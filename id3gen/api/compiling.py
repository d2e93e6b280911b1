"""Generating code, and the report that shows it."""

from collections.abc import Callable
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
from id3gen.limits import MAX_BANNER_CHARACTERS
from id3gen.options import CodeOptions, options_from
from id3gen.targets import TARGETS, Request, check_options, generate, language_of


def _read_banner(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(MAX_BANNER_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"Cannot read the banner {path}: {error.strerror}.") from error
    except UnicodeError:
        raise InputError(f"The banner {path} is not UTF-8 text.") from None
    if len(text) > MAX_BANNER_CHARACTERS:
        raise InputError(f"The banner {path} is over the limit of {MAX_BANNER_CHARACTERS:,} characters.")
    return text


def _generate(
    model: AnyModel, lang: str, options: CodeOptions, command: str | None, file_name: str = ""
) -> dict[str, str]:
    check_options(lang, options)
    if command is None:
        keywords = "".join(f", {name}={value!r}" for name, value in options.for_a_header().items())
        command = f"id3gen.compile(model, lang={lang!r}{keywords})"
    banner = _read_banner(options.banner) if options.banner else ""
    return generate(lang, Request(as_model(model), options, command, file_name, banner))


@with_keywords
def compile(
    model: AnyModel, lang: str = "python", *, command: str | None = None, **options: Unpack[CodeKeywords]
) -> str:
    """The generated code, as one text. Its header says to regenerate it with `command`, or with this call."""
    return _generate(model, language_of(lang), options_from(CodeOptions, options), command)[""]


@with_keywords
def compile_files(
    model: AnyModel,
    path: FilePath,
    lang: str | None = None,
    *,
    command: str | None = None,
    **options: Unpack[CodeKeywords],
) -> dict[Path, str]:
    """The texts for `path` and any file beside it, such as a C header. Nothing is written."""
    path = Path(path)
    texts = _generate(
        model, language_of(lang, path.name), options_from(CodeOptions, options), command, path.name
    )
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
    from id3gen.review.report import page

    model, code = as_model(model), {}
    for lang in TARGETS:
        try:
            code[lang] = compile(model, lang, command=command_for(lang) if command_for else None)
        except InputError as error:
            code[lang] = str(error)
    if data is None:
        return page(model, code, model.notes, [])
    evaluation = evaluate(model, data, **options)
    return page(model, code, model.notes, [*evaluation.notes, *evaluation.blocks()])
