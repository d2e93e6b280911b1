"""The command that keeps a repository's models and code up to date: build."""

import textwrap
from pathlib import Path
from typing import Annotated, Any

import typer

import id3gen
from id3gen.api.project import USUAL_NAME
from id3gen.cli.console import progress, put, show, tell
from id3gen.cli.parameters import StyleOption
from id3gen.text import joined


def build(
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit 1 if anything is stale.")
    ] = False,
    retrain: Annotated[
        bool, typer.Option("--retrain", help="Learn from the rows as they are now, and show what changes.")
    ] = False,
    config: Annotated[Path, typer.Option(help="The project file.", metavar="FILE")] = Path(USUAL_NAME),
    style: StyleOption = None,
    **options: Any,
) -> int:
    """Train the models that id3gen.toml lists, where needed, and write their code."""
    with progress() as report:
        result = id3gen.build(config, check=check, retrain=retrain, progress=report)
    tell("\n".join(result.notes))
    if result.diffs or style == "json":
        show(style or "text", result.blocks, result.fields)
    elif difference := "".join(each.difference for each in result.stale):
        put(textwrap.indent(difference, "    ") if style == "markdown" else difference)
    if result.stale:
        tell("\n".join([*map(str, result.stale), "Run the command again without --check."]))
    elif result.written:
        tell(f"Wrote {joined(list(map(str, result.written)), 'and')}.")
    else:
        tell("Everything is up to date.")
    return 0 if result.passed else 1
