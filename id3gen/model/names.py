"""Names for the columns that id3gen adds to a table, made so that every engine can hold them apart."""

from collections.abc import Sequence

from id3gen.text import tidy

_MOST_BYTES = 63
"""PostgreSQL silently cuts a longer name."""
_LAST_MYSQL_CHARACTER = "\uffff"


def _cut(name: str, most_bytes: int = _MOST_BYTES) -> str:
    # MySQL refuses a name that ends in a space.
    return name.encode()[:most_bytes].decode(errors="ignore").rstrip(" ")


def _storable(name: str, barred: str) -> str:
    def is_allowed(character: str) -> bool:
        return character.isprintable() and character <= _LAST_MYSQL_CHARACTER and character not in barred

    # Spark substitutes ${name} even inside a quoted name.
    return _cut("".join(each if is_allowed(each) else "_" for each in name.replace("${", "_{")))


def _folded(name: str) -> str:
    """Names that fold alike are one name to some engine."""
    return tidy(_cut(name.strip())).casefold()


def distinct_names(wanted: Sequence[str], taken: Sequence[str], barred: str = "") -> list[str]:
    """Each wanted name, with `_` for a character that it cannot hold, and a number if it is in use."""
    used = set(map(_folded, taken))
    names: dict[int, str] = {}
    # Names that need no change go first, so that a changed name never passes for another's.
    for place, name in enumerate(wanted):
        if name == _storable(name, barred) and _folded(name) not in used:
            names[place] = name
            used.add(_folded(name))
    for place, name in enumerate(wanted):
        if place not in names:
            names[place] = _numbered(_storable(name, barred), used)
            used.add(_folded(names[place]))
    return [names[place] for place in range(len(wanted))]


def _numbered(wanted: str, used: set[str]) -> str:
    name, number = wanted, 1
    while _folded(name) in used:
        number += 1
        suffix = f"_{number}"
        name = _cut(wanted, _MOST_BYTES - len(suffix)) + suffix
    return name
