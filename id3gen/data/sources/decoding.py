"""A file's bytes as text: UTF-8, unless a byte-order mark or the user says otherwise."""

import codecs
import gzip
import io
import signal
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import webencodings

from id3gen.errors import InputError, quoted
from id3gen.files import STANDARD_STREAM
from id3gen.interface import option

_PIECE_BYTES = 8_000_000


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

    def _open(self) -> IO[bytes] | gzip.GzipFile:
        if self._held is None and (self.path == STANDARD_STREAM or not self.path.is_file()):
            if self.path == STANDARD_STREAM and sys.stdin is None:
                raise InputError("Cannot read standard input: it is closed.")
            if sys.platform != "win32":
                # Polars makes waiting reads resume after Ctrl-C, which would leave no way to stop this one.
                signal.siginterrupt(signal.SIGINT, True)
            self._held = sys.stdin.buffer.read() if self.path == STANDARD_STREAM else self.path.read_bytes()
        if self._held is not None:
            return io.BytesIO(self._held)
        return gzip.open(self.path) if self.path.suffix.lower() == ".gz" else self.path.open("rb")

    def _decoded(self) -> Iterator[str]:
        encoding = webencodings.Encoding(self.encoding, codecs.lookup(self.encoding))
        try:
            with self._open() as file:
                chunks = iter(lambda: file.read(_PIECE_BYTES) + file.readline(_PIECE_BYTES), b"")
                yield from webencodings.iter_decode(chunks, encoding, "strict")[0]
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(
                f"Cannot read {self.title}: {getattr(error, 'strerror', None) or error}."
            ) from error
        except UnicodeError:
            raise InputError(
                f"{self.title} is not {self.encoding} text. Name its encoding, for example "
                f"{option('encoding', 'gbk')} (Chinese Windows) or {option('encoding', 'cp1252')} (Western "
                "Windows)."
            ) from None

    def pieces(self) -> Iterator[str]:
        """The text, a few megabytes of whole lines at a time."""
        waiting = ""
        for text in self._decoded():
            if "\0" in text:
                raise InputError(
                    f"{self.title} has a NUL character. If it is text, try {option('encoding', 'utf-16le')}."
                )
            text = waiting + text
            end = text.rfind("\n") + 1 if len(text) > _PIECE_BYTES // 4 else 0
            waiting = text[end:]
            if end:
                yield text[:end]
        if waiting:
            yield waiting
