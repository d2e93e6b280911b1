"""Models to source code."""

import importlib
from dataclasses import dataclass
from pathlib import Path, PurePath

from id3gen.errors import InputError, unknown
from id3gen.interface import option
from id3gen.model.tree import Tree
from id3gen.options import CodeOptions


@dataclass(frozen=True)
class Language:
    module: str
    suffix: str
    options: tuple[str, ...]
    companion_suffixes: tuple[str, ...] = ()
    """The files that are written beside the one that the user names."""


LANGUAGES = {
    "python": Language("id3gen.targets.python", ".py", ()),
    "sql": Language("id3gen.targets.sql.query", ".sql", ("dialect", "table", "form")),
    "c": Language("id3gen.targets.c.source", ".c", ("main", "numbers"), (".h",)),
}


def language_of(lang: str | None, file_name: str | None) -> str:
    implied = [
        name for name, each in LANGUAGES.items() if each.suffix == PurePath(file_name or "").suffix.lower()
    ]
    if lang is None and not implied:
        raise InputError(f"Say which language: --lang {'|'.join(LANGUAGES)}, or -o with its extension.")
    if lang is not None and lang not in LANGUAGES:
        raise unknown("language", lang, LANGUAGES)
    if lang and implied and implied != [lang]:
        raise InputError(f"{option('lang', lang)} does not fit the extension of {file_name}.")
    return lang or implied[0]


def companions(lang: str, file: Path) -> list[Path]:
    return [file.parent / (file.stem + suffix) for suffix in LANGUAGES[lang].companion_suffixes]


def check_options(lang: str, options: CodeOptions) -> None:
    for name, language in LANGUAGES.items():
        for own in language.options:
            if name != lang and own in options.changed():
                raise InputError(f"{option(own)} is for {option('lang', name)}.")


def generate(
    tree: Tree, lang: str, options: CodeOptions, command: str = "", file_name: str = ""
) -> dict[str, str]:
    """File names and their texts. Without `file_name` there is one text, under the empty name."""
    emitter = importlib.import_module(LANGUAGES[language_of(lang, None)].module)
    files: dict[str, str] = emitter.emit(tree, options, command, file_name)
    return files
