"""Writing results without ever leaving half a file."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from id3gen.errors import InputError


def write_files(texts: Mapping[Path, str]) -> None:
    """Write every file beside its destination first, then move them all into place."""
    drafts: dict[Path, Path] = {}
    try:
        for path, text in texts.items():
            if path.exists() and not path.is_file():
                # Replacing a device or a pipe would destroy it.
                path.write_bytes(text.encode())
                continue
            destination = path.resolve()
            draft = destination.with_name(f".id3gen-{os.urandom(6).hex()}.tmp")
            drafts[draft] = destination
            draft.touch(exist_ok=False)
            if destination.exists():
                shutil.copymode(destination, draft)
            draft.write_bytes(text.encode())
        for draft, destination in drafts.items():
            draft.replace(destination)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        for draft in drafts:
            if draft.exists():
                draft.unlink()
