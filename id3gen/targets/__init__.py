"""Spelling a lowered program in each language."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Protocol, cast

from id3gen.errors import InputError, unknown
from id3gen.garbage import collecting_seldom
from id3gen.interface import option
from id3gen.model.bare import BareModel
from id3gen.model.columns import SourceType
from id3gen.options import CodeOptions


@dataclass(frozen=True)
class StoredColumn:
    """A column of the table that SQL is written for."""

    name: str
    type: SourceType | None
    """None where any column may hold any type."""
    as_number: str = "{}"
    """A pattern, for a type that has to be cast before it can be compared with a number."""


@dataclass(frozen=True)
class Request:
    model: BareModel
    options: CodeOptions
    command: str = ""
    """What regenerates the code, for its header."""
    file_name: str = ""
    """Without one, all of the code is one text, under the empty name."""
    banner: str = ""
    """The text of the banner's file."""
    stored_columns: Sequence[StoredColumn] = ()
    template: str = ""
    """The text of the user's template."""


class _Emitter(Protocol):
    def emit(self, request: Request) -> dict[str, str]:
        """File names, and their texts."""


@dataclass(frozen=True)
class Target:
    """Modules are named and not imported, so that a command loads only the language that it writes."""

    suffixes: tuple[str, ...]
    """The usual one comes first."""
    emitter: str
    """A module with `emit(request)`."""
    runner: str
    """A module with `run(job)`, for `verify`."""
    options: tuple[str, ...] = ()
    """The code options that only this language has."""
    forms: tuple[str, ...] = ()
    """The values of `--form` that only this language has."""
    companion_suffixes: tuple[str, ...] = ()
    """The files that are written beside the one that the user names."""
    reads_text: bool = False
    """Whether it reads numbers and dates as a file spells them. Other code takes typed values."""
    digits: int | None = None
    """The significant digits of an answer, if they are fewer than those of a double."""
    hint: str = ""
    """How to use code that has no place for a header."""


def _typed(name: str, *suffixes: str) -> Target:
    return Target(suffixes, f"id3gen.targets.typed.{name}", f"id3gen.verification.runners.{name}")


SHEET_DIGITS = 15
TARGETS = {
    "python": Target(
        (".py",), "id3gen.targets.python.module", "id3gen.verification.runners.python", reads_text=True
    ),
    "sql": Target(
        (".sql",),
        "id3gen.targets.sql.query",
        "id3gen.verification.runners.sql",
        options=("dialect", "table", "rename"),
        forms=("select", "case", "view", "dbt"),
        reads_text=True,
    ),
    "c": Target(
        (".c", ".h", ".cpp", ".ino"),
        "id3gen.targets.c.source",
        "id3gen.verification.runners.c",
        options=("main", "numbers"),
        forms=("table",),
        companion_suffixes=(".h",),
        reads_text=True,
    ),
    "javascript": _typed("javascript", ".js", ".mjs"),
    "typescript": _typed("typescript", ".ts", ".mts"),
    "java": _typed("java", ".java"),
    "go": _typed("go", ".go"),
    "rust": _typed("rust", ".rs"),
    "spreadsheet": Target(
        (".formula",),
        "id3gen.targets.spreadsheet.formula",
        "id3gen.verification.runners.spreadsheet",
        digits=SHEET_DIGITS,
        hint="Paste this into row 2, beside a table that has the training table's columns from A on, with "
        "their headings in row 1. Then fill down. #N/A means another heading, or a number or a date that the "
        "sheet holds as text. Check that the sheet has read any dates as their file meant them.",
    ),
}
TEMPLATE = "template"
"""It stands for the language of the user's own template, which `--lang` does not name."""
_OF_A_TEMPLATE = Target((), "id3gen.targets.template.rendering", "id3gen.verification.runners.template")
USUAL_LANGUAGES = ("python", "sql", "c")
"""For `verify` and `report`, unless others are named. They are quick, and need little installed."""


def target_of(lang: str) -> Target:
    return _OF_A_TEMPLATE if lang == TEMPLATE else TARGETS[lang]


def languages_with(name: str, value: object) -> list[str]:
    """Those that a code option is for. There are none if it is for all."""
    return [
        lang
        for lang, target in TARGETS.items()
        if name in target.options or (name == "form" and value in target.forms)
    ]


def language_of(lang: str | None, file_name: str = "", template: object = None) -> str:
    """The language that is named, or that the file's extension implies. A template may write any file."""
    if template is not None:
        if lang not in (None, TEMPLATE):
            raise InputError(f"Give {option('lang')} or {option('template')}, not both.")
        return TEMPLATE
    suffix = PurePath(file_name).suffix.lower()
    implied = next((name for name, target in TARGETS.items() if suffix in target.suffixes), None)
    if lang is None:
        if implied is None:
            raise InputError(
                f"Say which language in {option('lang')}, one of {', '.join(TARGETS)}, "
                "or name a file with its extension."
            )
        return implied
    if lang not in TARGETS:
        raise unknown("language", lang, TARGETS)
    if implied not in (None, lang):
        raise InputError(f"{option('lang', lang)} does not fit the extension of {file_name}.")
    return lang


def companions(lang: str, file: Path) -> list[Path]:
    suffixes = [suffix for suffix in target_of(lang).companion_suffixes if suffix != file.suffix.lower()]
    return [file.parent / (file.stem + suffix) for suffix in suffixes]


def check_options(lang: str, options: CodeOptions) -> None:
    for name, value in options.changed().items():
        owners = languages_with(name, value)
        if owners and lang not in owners:
            given = option(name, value) if name == "form" else option(name)
            raise InputError(f"{given} is for {' or '.join(option('lang', owner) for owner in owners)}.")


@collecting_seldom()
def generate(lang: str, request: Request) -> dict[str, str]:
    return cast(_Emitter, importlib.import_module(target_of(lang).emitter)).emit(request)
