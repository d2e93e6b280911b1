"""The one error and the one warning that users see, and helpers that word them."""

import importlib
from collections.abc import Iterable, Sequence
from types import ModuleType

_LONGEST_QUOTED = 60


class InputError(ValueError):
    """Bad input or usage. The message is complete, and the command line exits with 2."""


class DataWarning(UserWarning):
    """Something about the data that the command line would note, and that a program could overlook."""


def quoted(text: object) -> str:
    """Users' text in a message: quoted, short, and with control characters escaped."""
    whole = str(text)
    return repr(whole if len(whole) <= _LONGEST_QUOTED else whole[: _LONGEST_QUOTED - 3] + "...")


def listed(texts: Iterable[object], limit: int = 5) -> str:
    items = list(texts)
    more = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(map(quoted, items[:limit])) + more


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    """A further sentence, after a space. It is empty if no choice is near."""
    import difflib

    by_folded = {choice.casefold(): choice for choice in choices}
    near = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    return f" Did you mean {quoted(by_folded[near[0]])}?" if near else ""


def unknown(what: str, name: str, choices: Iterable[str]) -> InputError:
    choices = list(choices)
    hint = did_you_mean(name, choices) or f" There are: {listed(choices, 12)}."
    return InputError(f"No {what} named {quoted(name)}.{hint}")


def refuse_unknown_keys(given: Iterable[object], keys: Sequence[str]) -> None:
    for key in given:
        if key not in keys:
            raise unknown("key", str(key), keys)


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f'This needs the {extra} extra. In a clone of id3gen, run: pip install ".[{extra}]"'
        ) from error
