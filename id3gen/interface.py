"""What differs between the command line and Python: how an option is named, and how a note is given."""

import inspect
import shlex
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from id3gen.errors import DataWarning
from id3gen.text import json_text, plain_number

_is_command_line = ContextVar("is_command_line", default=False)
_names_keys = ContextVar("names_keys", default=False)


@contextmanager
def _switched_on(switch: ContextVar[bool]) -> Iterator[None]:
    token = switch.set(True)
    try:
        yield
    finally:
        switch.reset(token)


def command_line() -> AbstractContextManager[None]:
    """Messages that are worded inside this name flags."""
    return _switched_on(_is_command_line)


def naming_keys() -> AbstractContextManager[None]:
    """Messages that are worded inside this name the keys of `id3gen.toml`."""
    return _switched_on(_names_keys)


def warn(note: str) -> None:
    """At the caller's own line. The command line prints its notes anyway."""
    if _is_command_line.get():
        return
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith(("id3gen.", "contextlib")):
        frame, level = frame.f_back, level + 1
    warnings.warn(note, DataWarning, stacklevel=level)


def flag(name: str) -> str:
    # `from` cannot be a keyword in Python.
    return "--from" if name == "previous" else "--" + name.replace("_", "-")


def option(name: str, *values: str | int | float) -> str:
    """`--decimal comma` or `decimal='comma'`. Several values repeat the flag, and True is a bare flag."""
    if _is_command_line.get() and not _names_keys.get():
        texts = [str(value) for value in values if value is not True]
        return " ".join(f"{flag(name)} {shlex.quote(text)}" for text in texts) or flag(name)
    if not values:
        return f"`{name}`"
    value = values[0] if len(values) == 1 else list(values)
    return f"`{name} = {json_text(value)}`" if _names_keys.get() else f"{name}={value!r}"


def option_with(name: str, value: str | int | float | tuple[str, ...]) -> str:
    """An option with a value of any of the types that options have."""
    if isinstance(value, tuple):
        return option(name, *value)
    if isinstance(value, float):
        return option(name, plain_number(value) if _is_command_line.get() else value)
    return option(name, value)
