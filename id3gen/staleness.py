"""Whether a committed file still has the text that would be generated now."""

import difflib
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from id3gen.errors import InputError
from id3gen.text import visible

_LONGEST_DIFF = 400


class Stale(NamedTuple):
    path: Path
    cause: str
    """It follows the path in a sentence."""
    difference: str = ""
    """The start of a unified diff."""

    def __str__(self) -> str:
        return f"{self.path} {self.cause}."


def staleness(path: Path, fresh: str) -> Stale | None:
    try:
        committed = path.read_bytes().decode(errors="replace")
    except FileNotFoundError:
        committed = ""
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    # Git may have changed the line ends on checkout.
    old, new = (text.replace("\r\n", "\n").split("\n") for text in (committed, fresh))
    if old == new:
        return None
    lines = difflib.unified_diff(old, new, str(path), f"{path} (regenerated)", lineterm="")
    shown = [visible(line) for line in islice(lines, _LONGEST_DIFF)]
    if next(lines, None) is not None:
        shown.append("...")
    return Stale(path, "is stale" if committed else "is missing", "\n".join(shown) + "\n")
