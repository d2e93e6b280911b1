"""`id3gen.toml`: the models of a repository, how each is trained, and the code that is written from it."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from id3gen.engines.urls import relative_to
from id3gen.errors import InputError, quoted, refuse_unknown_keys
from id3gen.extensions import check_code_extension, format_for
from id3gen.files import is_stream, read_text
from id3gen.interface import naming_keys
from id3gen.limits import MAX_PROJECT_CHARACTERS
from id3gen.model.provenance import OptionValue
from id3gen.model.values import label_text
from id3gen.model.written import parse_overrides
from id3gen.options import (
    TRAINING_OPTIONS,
    CodeOptions,
    FileOptions,
    Options,
    keywords_for,
    options_from,
    value_type,
)
from id3gen.targets import TEMPLATE, check_options, language_of, target_of

USUAL_NAME = "id3gen.toml"
_MODEL_KEYS = ("model", "data", "db", "table", "overrides", "code")
_CODE_KEYS = ("file", "lang", "db")


@dataclass(frozen=True)
class CodeEntry:
    place: str
    """Where it stands, for messages."""
    file: Path
    lang: str
    db: str | None
    options: dict[str, Any]

    @property
    def inputs(self) -> list[Path]:
        return [self.options[name] for name in ("banner", "template") if name in self.options]


@dataclass(frozen=True)
class ModelEntry:
    place: str
    name: str
    model: Path
    data: Path | None
    db: str | None
    table: str | None
    options: dict[str, Any]
    overrides: list[Mapping[str, object]]
    code: list[CodeEntry]
    reading: dict[str, OptionValue]
    """The keys that decide the model, beside those that it remembers as its options."""

    @property
    def has_rows(self) -> bool:
        """Without any, the model is made elsewhere, as an imported one is."""
        return self.data is not None or self.db is not None


@contextmanager
def within(place: str) -> Iterator[None]:
    """Messages inside this say where they are about, and name options as keys."""
    try:
        with naming_keys():
            yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _table(given: object, own_keys: Sequence[str], groups: Sequence[type[Options]]) -> Mapping[str, object]:
    if not isinstance(given, dict):
        raise InputError(f"This needs to be a table of keys, not {quoted(given)}.")
    refuse_unknown_keys(given, [*own_keys, *(each.name for group in groups for each in fields(group))])
    return given


def _options(table: Mapping[str, object], groups: Sequence[type[Options]]) -> dict[str, Any]:
    """Those of the groups that the table has. TOML's own types must not turn into odd texts."""
    options = keywords_for(table, *groups)
    for declared in (each for group in groups for each in fields(group) if each.name in options):
        name, kind, value = declared.name, value_type(declared), options[declared.name]
        if isinstance(value, dict) and name != "rename":
            raise InputError(f"`{name}` cannot be a table.")
        if isinstance(value, list) and kind is not tuple:
            raise InputError(f"`{name}` takes one value, not a list.")
        if isinstance(value, bool) and kind is str:
            options[name] = label_text(value)
    for group in groups:
        options_from(group, options)
    return options


def _text(table: Mapping[str, object], key: str) -> str | None:
    value = table.get(key)
    if value is not None and not (isinstance(value, str) and value and "\0" not in value):
        raise InputError(f"`{key}` needs a text in quotes, not {quoted(value)}.")
    return value


def _tables(table: Mapping[str, object], key: str) -> list[Any]:
    items = table.get(key, [])
    if not isinstance(items, list):
        raise InputError(
            f"`{key}` is a list, so each of its headings needs double brackets: [[models.NAME.{key}]]."
        )
    return items


def _reading(table: Mapping[str, object], options: Mapping[str, object]) -> dict[str, OptionValue]:
    """Not the URL, which may hold a password."""
    given = {key: str(table[key]) for key in ("data", "table", "target", "folds") if key in table}
    return options_from(FileOptions, options).changed() | given


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path

    def _file(self, table: Mapping[str, object], key: str) -> Path | None:
        if (name := _text(table, key)) is None:
            return None
        path = self._path.parent / name
        if is_stream(path):
            raise InputError(f"`{key}` needs to name a file, not {quoted(name)}.")
        return path

    def _needed_file(self, table: Mapping[str, object], key: str) -> Path:
        if path := self._file(table, key):
            return path
        raise InputError(f"The key `{key}` is missing. It names the file to write.")

    def _url(self, table: Mapping[str, object]) -> str | None:
        url = _text(table, "db")
        return url and relative_to(self._path.parent, url)

    def _code(self, given: object, place: str) -> CodeEntry:
        with within(place):
            table = _table(given, _CODE_KEYS, [CodeOptions])
            file, options = self._needed_file(table, "file"), _options(table, [CodeOptions])
            options |= {key: self._file(table, key) for key in ("banner", "template") if key in table}
            lang = language_of(_text(table, "lang"), file.name, options.get("template"))
            check_options(lang, options_from(CodeOptions, options))
            if lang != TEMPLATE:
                check_code_extension(file, target_of(lang).suffixes)
            return CodeEntry(place, file, lang, self._url(table), options)

    def model(self, name: str, given: object) -> ModelEntry:
        place = f"{self._path}, models.{name}"
        with within(place):
            table = _table(given, _MODEL_KEYS, TRAINING_OPTIONS)
            model, data, db = self._needed_file(table, "model"), self._file(table, "data"), self._url(table)
            format_for(model, ["json"])
            options, overrides = _options(table, TRAINING_OPTIONS), _tables(table, "overrides")
            parse_overrides(overrides)
            if data is None and db is None and (training_keys := sorted(table.keys() - {"model", "code"})):
                raise InputError(
                    f"`{training_keys[0]}` is for training, which needs `data`, or `db` and `table`."
                )
            table_name, code_tables = _text(table, "table"), _tables(table, "code")
        code = [
            self._code(each, f"{place}.code, entry {number}") for number, each in enumerate(code_tables, 1)
        ]
        return ModelEntry(
            place, name, model, data, db, table_name, options, overrides, code, _reading(table, options)
        )


def read_project(path: Path) -> list[ModelEntry]:
    text = read_text(path, "project file", MAX_PROJECT_CHARACTERS)
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    with within(str(path)):
        models = _table(document, ["models"], []).get("models")
        if not models or not isinstance(models, dict):
            raise InputError("It lists no model. Start one with a heading such as [models.churn].")
    return [_Reader(path).model(name, table) for name, table in models.items()]
