"""The parameters that commands share, and the option groups as command-line options."""

import inspect
import os
from collections.abc import Callable
from dataclasses import Field, dataclass, fields
from pathlib import Path
from typing import Annotated, Any

import typer

from id3gen.cli.help import CommandWithHeadings
from id3gen.errors import unknown
from id3gen.interface import flag
from id3gen.options import Options, declaration, value_type


def file_to_write(given: str | Path) -> Path:
    # Path drops the final slash that shows a folder to be meant.
    if str(given).endswith(("/", os.sep)):
        raise typer.BadParameter(f"Cannot write {given}: it is a folder. Name a file.")
    return Path(given)


def style_option(*styles: str) -> Any:
    def checked(style: str | None) -> str | None:
        if style is not None and style not in styles:
            raise unknown("format", style, styles)
        return style

    return typer.Option(
        "--format",
        callback=checked,
        metavar="|".join(styles),
        help="How to print. Default: text, or what the extension of any output file names.",
    )


_SOURCE = typer.Argument(help="A data file (- for standard input) or a saved model.", show_default=False)
_DATA = typer.Argument(help="A data file, or - for standard input.", show_default=False)

SourceArgument = Annotated[Path, _SOURCE]
OptionalSourceArgument = Annotated[Path | None, _SOURCE]
DataArgument = Annotated[Path, _DATA]
OptionalDataArgument = Annotated[Path | None, _DATA]
ModelArgument = Annotated[Path, typer.Argument(help="A saved model.", show_default=False)]
OutputOption = Annotated[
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
UrlOption = Annotated[
    str | None,
    typer.Option("--db", help="A database, such as duckdb:///file or postgresql://...", metavar="URL"),
]
TableOption = Annotated[
    str | None, typer.Option("--table", help="The table in that database.", metavar="NAME")
]
STYLES = ("text", "markdown", "json")
StyleOption = Annotated[str | None, style_option(*STYLES)]


@dataclass(frozen=True)
class Command:
    function: Callable[..., int | None]
    """Its `**options` gets those of the groups' options that were given. It returns the exit status."""
    groups: tuple[type[Options], ...]

    def register(self, app: typer.Typer, name: str) -> None:
        *own, _ = inspect.signature(self.function).parameters.values()
        shared = {each.name: _parameter(each, group) for group in self.groups for each in fields(group)}

        def call(**given: object) -> int | None:
            return self.function(
                **{key: value for key, value in given.items() if key not in shared or value is not None}
            )

        parameters = [*own, *shared.values()]
        call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        call.__annotations__ = {each.name: each.annotation for each in parameters}
        summary = self.function.__doc__
        # Without a short help, the list of commands cuts a summary off at the end of its first line.
        app.command(name, cls=CommandWithHeadings, help=summary, short_help=summary)(call)


def _parameter(declared: Field[Any], group: type[Options]) -> inspect.Parameter:
    """Its default is None, so that a command can tell whether it was given."""
    kind = value_type(declared)
    described = declaration(declared)
    text = described.help
    if declared.default and kind is not tuple:
        text += f" Default: {declared.default}."
    option = typer.Option(
        flag(declared.name),
        help=text,
        metavar=described.metavar or None,
        show_default=False,
        rich_help_panel=described.heading or group.HEADING,
    )
    given_type = list[str] if kind is tuple else kind
    annotation = Annotated[given_type | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(
        declared.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
