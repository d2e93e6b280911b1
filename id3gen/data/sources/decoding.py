"""A file's bytes as text: UTF-8, unless a byte-order mark or the user says otherwise."""

import bz2
import codecs
import gzip
import io
import lzma
import signal
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, Any

import webencodings

from id3gen.data.sources.expansion import check_expansion
from id3gen.errors import InputError, quoted
from id3gen.files import STANDARD_STREAM
from id3gen.interface import option
from id3gen.limits import MAX_LINE_CHARACTERS

DECOMPRESSORS: dict[str, Callable[[IO[bytes]], AbstractContextManager[Any]]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_IF_BINARY = "If it is Parquet, a workbook or an archive, give it unpacked, as a file with its extension."
_PIECE_BYTES = 8_000_000
_START_BYTES = 65_536


class TextFile:
    """Can be read more than once, even if it is standard input or a pipe."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path, self.encoding = path, encoding or "UTF-8"
        self.title = "Standard input" if path == STANDARD_STREAM else str(path)
        self._held: bytes | None = None
        try:
            "".encode(self.encoding)
        except (LookupError, ValueError):
            raise InputError(f"Unknown encoding {quoted(encoding)}. Try gbk, cp1252 or shift_jis.") from None

    def _open(self) -> IO[bytes]:
        if self._held is None and (self.path == STANDARD_STREAM or not self.path.is_file()):
            if self.path == STANDARD_STREAM and sys.stdin is None:
                raise InputError("Cannot read standard input: it is closed.")
            if sys.platform != "win32":
                # Polars makes waiting reads resume after Ctrl-C, which would leave no way to stop this one.
                signal.siginterrupt(signal.SIGINT, True)
            self._held = sys.stdin.buffer.read() if self.path == STANDARD_STREAM else self.path.read_bytes()
        return self.path.open("rb") if self._held is None else io.BytesIO(self._held)

    def _chunks(self, size: int) -> Iterator[bytes]:
        decompressed = DECOMPRESSORS.get(self.path.suffix.lower(), nullcontext)
        with self._open() as packed, decompressed(packed) as file:
            while chunk := file.read(size) + file.readline(size):
                check_expansion(self.title, file.tell(), packed.tell())
                yield chunk

    def decoded(self, chunk_bytes: int | None = None) -> Iterator[str]:
        encoding = webencodings.Encoding(self.encoding, codecs.lookup(self.encoding))
        try:
            yield from webencodings.iter_decode(
                self._chunks(chunk_bytes or _PIECE_BYTES), encoding, "strict"
            )[0]
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise InputError(
                f"Cannot read {self.title}: {getattr(error, 'strerror', None) or error}."
            ) from error
        except UnicodeError:
            raise InputError(
                f"{self.title} is not {self.encoding} text. Name its encoding, for example "
                f"{option('encoding', 'gbk')} (Chinese Windows) or {option('encoding', 'cp1252')} (Western "
                f"Windows). {_IF_BINARY}"
            ) from None

    def start(self) -> str:
        """Enough of the text to tell its format."""
        return next(self.decoded(_START_BYTES), "")

    def pieces(self) -> Iterator[str]:
        """The text, a few megabytes of whole lines at a time."""
        waiting = ""
        for text in self.decoded():
            if "\0" in text:
                raise InputError(
                    f"{self.title} has a NUL character. If it is text, try {option('encoding', 'utf-16le')}. "
                    f"{_IF_BINARY}"
                )
            text = waiting + text
            # A final carriage return may be half of a line end.
            end = (
                (text.rfind("\n") + 1 or text.rfind("\r", 0, -1) + 1) if len(text) > _PIECE_BYTES // 4 else 0
            )
            waiting = text[end:]
            if len(waiting) > MAX_LINE_CHARACTERS:
                raise InputError(
                    f"{self.title} has a line over the limit of {MAX_LINE_CHARACTERS:,} characters."
                )
            if end:
                yield text[:end]
        if waiting:
            yield waiting
