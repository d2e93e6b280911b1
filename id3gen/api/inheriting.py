"""The options that a model remembers, and hands on when it is retrained."""

from collections.abc import Mapping

from id3gen.api.model import Model
from id3gen.errors import InputError, listed, quoted
from id3gen.interface import option, option_with
from id3gen.model.provenance import OptionValue
from id3gen.model.written import as_written
from id3gen.options import LABEL_MOVERS, ColumnOptions, FileOptions, LearnOptions, as_texts, options_from

_OVERRIDES = "overrides"


def options_to_remember(options: Mapping[str, object]) -> dict[str, OptionValue]:
    """Those that say what to learn. How one file was saved says nothing about the next."""
    changed = options_from(ColumnOptions, options).changed() | options_from(LearnOptions, options).changed()
    if missing := options_from(FileOptions, options).missing:
        changed["missing"] = missing
    return {name: value for name, value in changed.items() if name not in ("target", "folds")}


def _names_in(without: object) -> set[str]:
    return {name.strip(" -").replace("-", "_") for text in as_texts(without) for name in text.split(",")}


def inherited_overrides(old: Model | None, without: object) -> list[dict[str, object]]:
    if old is None or _OVERRIDES in _names_in(without):
        return []
    return list(map(as_written, old.overrides))


def inherited_options(
    old: Model | None, given: Mapping[str, object], without: object
) -> dict[str, OptionValue]:
    """The old model's options that are neither given again nor named in `without`."""
    remembered = old.provenance.options if old else {}
    dropped = _names_in(without)
    if dropped and not old:
        raise InputError(f"{option('without')} needs {option('previous')}.")
    droppable = [*remembered, _OVERRIDES] if old and old.overrides else list(remembered)
    if strays := sorted(dropped.difference(droppable)):
        raise InputError(
            f"The old model has no option {quoted(strays[0])} to drop. It has {listed(droppable) or 'none'}."
        )
    # Two together would flag far more rows than either was meant to.
    if given.keys() & LABEL_MOVERS:
        dropped |= LABEL_MOVERS
    return {name: value for name, value in remembered.items() if name not in dropped and name not in given}


def inheritance_note(inherited: Mapping[str, OptionValue]) -> str:
    spelled = ", ".join(option_with(name, value) for name, value in inherited.items())
    return f"The old model's options apply: {spelled}. To drop one, name it in {option('without')}."
