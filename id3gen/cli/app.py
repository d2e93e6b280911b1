"""The commands as one program, and its exit statuses."""

import typer

from id3gen.cli import building, compiling, learning, reviewing, watching
from id3gen.cli.console import tell
from id3gen.cli.parameters import Command
from id3gen.errors import InputError
from id3gen.interface import command_line
from id3gen.options import TRAINING_OPTIONS, CodeOptions, ColumnOptions, EngineOptions, FileOptions

COMMANDS = {
    "compile": Command(compiling.compile, (CodeOptions, *TRAINING_OPTIONS)),
    "train": Command(learning.train, TRAINING_OPTIONS),
    "build": Command(building.build, ()),
    "predict": Command(reviewing.predict, (FileOptions,)),
    "explain": Command(watching.explain, (FileOptions,)),
    "evaluate": Command(reviewing.evaluate, (FileOptions,)),
    "drift": Command(watching.drift, (FileOptions,)),
    "gains": Command(learning.gains, (FileOptions, ColumnOptions, EngineOptions)),
    "rules": Command(reviewing.rules, TRAINING_OPTIONS),
    "diff": Command(reviewing.diff, (FileOptions,)),
    "verify": Command(compiling.verify, (CodeOptions, *TRAINING_OPTIONS)),
    "report": Command(reviewing.report, TRAINING_OPTIONS),
}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"id3gen {version('id3gen')}")
        raise typer.Exit


def _top_level(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Print the version."
    ),
) -> None:
    """Learn a decision tree from a table, and compile it to readable code: Python, SQL, C and more."""


def _app(first_word: str) -> typer.Typer:
    app = typer.Typer(
        callback=_top_level,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    # Declaring hundreds of options takes time, so only the command that is asked for gets them.
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        COMMANDS[name].register(app, name)
    return app


def run(arguments: list[str]) -> int:
    """The exit status: 0 for success, 1 where a check found a difference, 2 for bad input."""
    try:
        words = arguments or ["--help"]
        with command_line():
            status: int | None = _app(words[0])(words, prog_name="id3gen", standalone_mode=False)
        return (status or 0) if arguments else 2
    except (KeyboardInterrupt, typer.Abort):
        return 130
    except InputError as error:
        message = str(error)
    except MemoryError:
        message = "Out of memory. For a large file, try --engine duckdb."
    except Exception as error:
        # Typer does not export the base class of its usage errors.
        if not hasattr(error, "format_message"):
            raise
        message = f"{error.format_message()} See --help."
    tell(f"error: {message}", arguments)
    return 2
