"""Paths and streams. In writing, a file is replaced whole or not at all, and a stream is written to."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from id3gen.errors import InputError
from id3gen.scratch import scratch_path

STANDARD_STREAM = Path("-")
"""Standard input where a file is read, and standard output where one is written."""


def check_readable(path: Path) -> None:
    """Raises with the system's own reason, such as a name that is too long."""
    if path == STANDARD_STREAM:
        return
    try:
        path.stat()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def read_text(path: Path, what: str, most_characters: int) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(most_characters + 1)
    except OSError as error:
        raise InputError(f"Cannot read the {what} {path}: {error.strerror}.") from error
    except UnicodeError:
        raise InputError(f"The {what} {path} is not UTF-8 text.") from None
    if len(text) > most_characters:
        raise InputError(f"The {what} {path} is over the limit of {most_characters:,} characters.")
    return text


def _descriptor(path: Path) -> int | None:
    """The open file descriptor that the path stands for, as /dev/stdout stands for 1."""
    descriptors, seen = os.path.realpath("/dev/fd"), set()
    while path not in seen:
        seen.add(path)
        folder = os.path.realpath(path.parent)
        if folder == descriptors and path.name.isdecimal() and os.path.lexists(path):
            return int(path.name)
        if os.path.islink(path):
            path = Path(folder, os.readlink(path))
    return None


def is_stream(path: Path) -> bool:
    """Whether the path is a device, a pipe or an open descriptor, which replacing would destroy."""
    if path == STANDARD_STREAM or _descriptor(path) is not None:
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


@contextmanager
def open_stream(path: Path) -> Iterator[BinaryIO]:
    if path != STANDARD_STREAM:
        # Opening a descriptor again by its name would empty the file that a shell's >> has put behind it.
        descriptor = _descriptor(path)
        with path.open("wb") if descriptor is None else open(descriptor, "wb", closefd=False) as stream:
            yield stream
        return
    if sys.stdout is None:
        raise InputError("Cannot write to standard output: it is closed.")
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except OSError:
        # Python would otherwise try the rest again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def write_files(contents: Mapping[Path, str | bytes]) -> None:
    """Write every file beside its destination first, then move them all into place."""
    drafts: dict[Path, Path] = {}
    try:
        with ExitStack() as stack:
            for path, content in contents.items():
                encoded = content.encode() if isinstance(content, str) else content
                if is_stream(path):
                    with open_stream(path) as stream:
                        stream.write(encoded)
                    continue
                destination = Path(os.path.realpath(path))
                destination.parent.mkdir(parents=True, exist_ok=True)
                draft = stack.enter_context(scratch_path(destination.parent, ".id3gen-"))
                drafts[draft] = destination
                draft.touch(exist_ok=False)
                with suppress(FileNotFoundError):
                    shutil.copymode(destination, draft)
                draft.write_bytes(encoded)
            for draft, destination in drafts.items():
                draft.replace(destination)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
