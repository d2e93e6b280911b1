"""A zip file that holds one table."""

import lzma
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from id3gen.data.sources.expansion import check_expansion
from id3gen.errors import InputError, listed
from id3gen.scratch import scratch_folder

ZIP_ERRORS = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
"""RuntimeError is for a password, or a method of compression that Python lacks."""
_ABOUT_THE_DATA = (".md", ".pdf", ".html", ".names", ".png", ".jpg")
_NOTES = re.compile(r"(readme|licen[cs]e|index)(\.txt)?", re.IGNORECASE)


def _is_about_the_data(name: PurePosixPath) -> bool:
    is_clutter = any(part.startswith((".", "__MACOSX")) for part in name.parts)
    return is_clutter or name.suffix.lower() in _ABOUT_THE_DATA or bool(_NOTES.fullmatch(name.name))


def _only_table(path: Path, archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    files = [each for each in archive.infolist() if not each.is_dir()]
    tables = [each for each in files if not _is_about_the_data(PurePosixPath(each.filename))] or files
    if len(tables) != 1:
        names = listed((each.filename for each in tables), 12) or "no file"
        raise InputError(f"{path} must hold one table, but has {names}. Unpack it, and name one.")
    if tables[0].filename.lower().endswith((".zip", ".gz", ".bz2", ".xz")):
        raise InputError(f"{path} holds a file that is compressed again. Unpack it first.")
    return tables[0]


def _unpack(path: Path, folder: Path) -> tuple[Path, str]:
    try:
        with zipfile.ZipFile(path) as archive:
            member = _only_table(path, archive)
            # Reading stops at the size that the archive declares.
            check_expansion(str(path), member.file_size, path.stat().st_size)
            copy = folder / f"table{PurePosixPath(member.filename).suffix}"
            with archive.open(member) as packed, copy.open("wb") as file:
                shutil.copyfileobj(packed, file)
            return copy, member.filename
    except InputError:
        raise
    except ZIP_ERRORS as error:
        raise InputError(f"Cannot read {path} as a zip file: {error}") from error


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """The path itself or, for a zip file, a scratch copy of its table."""
    if path.suffix.lower() != ".zip":
        yield path
        return
    with scratch_folder() as folder:
        copy, name = _unpack(path, folder)
        try:
            yield copy
        except InputError as error:
            raise InputError(str(error).replace(str(copy), f"{name} in {path}")) from None
