"""Turning the shared option groups into command-line parameters, and back into a command."""

import inspect
import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import Field, fields
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from id3gen import api
from id3gen.cli.console import progress, tell
from id3gen.errors import InputError, unknown
from id3gen.interface import flag
from id3gen.model.storage import FORMAT
from id3gen.options import FileOptions, Options, pick

Command = TypeVar("Command", bound=Callable[..., int | None])
_GROUPS: dict[Callable[..., Any], tuple[type[Options], ...]] = {}


def file_to_write(given: str | Path) -> Path:
    # Path drops the final slash that shows a folder to be meant.
    if str(given).endswith(("/", os.sep)):
        raise typer.BadParameter(f"Cannot write {given}: it is a folder. Name a file.")
    return Path(given)


Source = Annotated[
    Path, typer.Argument(help="A data file (- for standard input) or a saved model.", show_default=False)
]
SourceOrDatabase = Annotated[
    Path | None,
    typer.Argument(help="A data file (- for standard input) or a saved model.", show_default=False),
]
Data = Annotated[Path, typer.Argument(help="A data file, or - for standard input.", show_default=False)]
DataOrDatabase = Annotated[
    Path | None, typer.Argument(help="A data file, or - for standard input.", show_default=False)
]
ModelFile = Annotated[Path, typer.Argument(help="A saved model.", show_default=False)]
Output = Annotated[
    Path,
    typer.Option(
        "--output",
        "-o",
        help="Write here, not to standard output.",
        metavar="FILE",
        show_default=False,
        parser=file_to_write,
    ),
]
DataOption = Annotated[
    Path | None, typer.Option("--data", help="Also run on the rows of this file.", metavar="DATA")
]
Url = Annotated[
    str | None,
    typer.Option("--db", help="A database, such as duckdb:///file or postgresql://...", metavar="URL"),
]
TableName = Annotated[str | None, typer.Option("--table", help="The table in that database.", metavar="NAME")]


def style_option(*styles: str) -> Any:
    def checked(style: str) -> str:
        if style not in styles:
            raise unknown("format", style, styles)
        return style

    return typer.Option("--format", callback=checked, metavar="|".join(styles), help="How to print.")


Style = Annotated[str, style_option("text", "markdown", "json")]


def with_options(*groups: type[Options]) -> Callable[[Command], Command]:
    """The command's `**options` receives those of these groups that the user gave."""

    def remember(command: Command) -> Command:
        _GROUPS[command] = groups
        return command

    return remember


def _parameter(option: Field[Any]) -> inspect.Parameter:
    kinds: dict[Any, Any] = {bool: bool, int: int, int | None: int, Sequence[str]: list[str]}
    text = option.metadata["help"]
    if option.default and option.type != Sequence[str]:
        text += f" Default: {option.default}."
    declared = typer.Option(
        flag(option.name), help=text, metavar=option.metadata["metavar"] or None, show_default=False
    )
    annotation = Annotated[kinds.get(option.type, str) | None, declared]  # type: ignore[valid-type]
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def register(app: typer.Typer, name: str, command: Callable[..., int | None]) -> None:
    *own, _ = inspect.signature(command).parameters.values()
    shared = {option.name: _parameter(option) for group in _GROUPS[command] for option in fields(group)}

    def call(**given: Any) -> int | None:
        return command(
            **{key: value for key, value in given.items() if key not in shared or value is not None}
        )

    call.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    call.__annotations__ = {each.name: each.annotation for each in (*own, *shared.values())}
    app.command(name, help=command.__doc__)(call)


def training_options(options: Mapping[str, Any]) -> dict[str, Any]:
    names = [option.name for group in api.TRAINING_OPTIONS for option in fields(group)]
    return {name: options[name] for name in names if name in options}


def is_model_file(path: Path) -> bool:
    if path.suffix.lower() == ".json":
        return True
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return f'"{FORMAT}"'.encode() in file.read(200)
    except OSError:
        return False


def trained(data: Path | None, options: Mapping[str, Any], **more: Any) -> api.Model:
    if data and is_model_file(data):
        raise InputError(f"{data} is JSON. Training reads CSV, TSV, Parquet or Excel.")
    with progress() as report:
        return api.train(data, progress=report, **training_options(options), **more)


def model_from(
    source: Path | None, options: Mapping[str, Any], *, reads_data: bool = False, **more: Any
) -> api.Model:
    """The saved model, or one trained on the spot. With `reads_data`, file options have another use."""
    if not (source and is_model_file(source)) or more.get("db"):
        return trained(source, options, **more)
    for name in training_options(options):
        if not (reads_data and hasattr(FileOptions, name)):
            raise InputError(f"{flag(name)} is for training, but {source} is a saved model.")
    return api.load(source)


def summarise(model: api.Model, source: Path | None) -> None:
    if not (source and is_model_file(source)):
        tell(model.summary())


def regenerating_command(
    source: Path | None, lang: str, options: Mapping[str, Any], groups: Sequence[type[Options]]
) -> str:
    """The command for a generated header: no folders and no URL, so that it is the same everywhere."""
    words = ["id3gen", "compile", *([source.name] if source else ["--db", "URL"]), "--lang", lang]
    for group in groups:
        for name, value in pick(group, options).changed().items():
            values = (
                [",".join(value)] if name == "outputs" else value if isinstance(value, tuple) else [value]
            )
            for each in values if name != "folds" else ():
                words += [flag(name)] if each is True else [flag(name), str(each)]
    return shlex.join(words)
