"""A command's help, with its options under headings, as plain text."""

from typing import Any

from typer.core import TyperArgument, TyperCommand

HelpRow = tuple[str, str]
"""A parameter as it is typed, and what it does."""


class CommandWithHeadings(TyperCommand):
    """Typer itself shows headings only through rich, which is slow to import and draws boxes."""

    # Typer does not export the types of the context and the formatter.
    def format_options(self, ctx: Any, formatter: Any) -> None:
        rows_under: dict[str, list[HelpRow]] = {}
        for parameter in self.get_params(ctx):
            row = parameter.get_help_record(ctx)
            if row is not None:
                rows_under.setdefault(_heading_of(parameter), []).append(row)
        for heading, rows in rows_under.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


def _heading_of(parameter: object) -> str:
    if isinstance(parameter, TyperArgument):
        return "Arguments"
    return getattr(parameter, "rich_help_panel", None) or "Options"
