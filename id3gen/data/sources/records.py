"""Splitting delimited text into records, carefully: every fault is reported with its line."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.limits import MAX_CELL_CHARACTERS
from id3gen.options import FileOptions

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_LINES_THAT_VOTE = 1000


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def last_line(self) -> int:
        return self.line + sum(cell.count("\n") for cell in self.cells)

    @property
    def filled(self) -> list[int]:
        return [index for index, cell in enumerate(self.cells) if cell.strip()]


@dataclass(frozen=True)
class LineSet:
    spans: Sequence[range]

    @classmethod
    def of(cls, options: FileOptions, name: str) -> "LineSet":
        """The lines that an option lists."""
        listing, spans = getattr(options, name), []
        for part in listing.split(",") if listing else ():
            found = re.fullmatch(r" *([0-9]{1,18})(?:-([0-9]{1,18}))? *", part)
            if not found:
                raise InputError(f"{option(name)} takes line numbers and ranges, such as 2,40-42.")
            spans.append(range(int(found[1]), int(found[2] or found[1]) + 1))
        return cls(spans)

    def __contains__(self, line: int) -> bool:
        return bool(self.spans) and any(line in span for span in self.spans)

    def any_within(self, first: int, count: int) -> bool:
        return any(span.start < first + count and span.stop > first for span in self.spans)


def declared_separator(text: str) -> str | None:
    """The separator in Excel's optional `sep=;` first line."""
    found = re.match(r'"?sep=([^"\r\n])"?[\r\n]', text)
    return found[1] if found else None


def _with_doubled_quotes(line: str) -> str:
    return re.sub(r'\\(["\\])', lambda found: '""' if found[1] == '"' else found[1], line)


class RecordReader:
    def __init__(self, head: str, separator: str, skipped: LineSet) -> None:
        """`head` is the start of the file."""
        self.separator, self.skipped = separator, skipped
        self._first_line = 2 if declared_separator(head) else 1
        mark = re.escape(separator)
        # Padding is kept, as the model must know it, unless it stands between a separator and a quote.
        self._skips_padding = separator == " " or bool(re.search(f'{mark} +"[^{mark}"]', head[:65536]))
        # Spaces after a closing quote are padding, unless they separate.
        padding = " *?" if separator == " " else " *+"
        cell = f'(?: *+"(?:[^"]++|"")*+"{padding}|[^"{mark}][^{mark}]*+|)'
        self._well_quoted = re.compile(f"{cell}(?:{mark}{cell})*")
        self.has_backslash_escapes = self._escapes_with_backslashes(head)
        self.next_line = 1
        """The number of the line after those that the last call of `records` has read."""

    def _escapes_with_backslashes(self, head: str) -> bool:
        """Whether a quote inside a cell is `\\"`, as MySQL, PHP and Spark write it, and not `""`."""
        if '\\"' not in head:
            return False
        lines = (found[0].rstrip("\r\n") for found in LINE.finditer(head) if '\\"' in found[0])
        votes = 0
        for line in islice(lines, _LINES_THAT_VOTE):
            fits_escaped = self._well_quoted.fullmatch(_with_doubled_quotes(line))
            votes += bool(fits_escaped) - bool(self._well_quoted.fullmatch(line))
        return votes > 0

    def _line(self, text: str) -> str:
        if self.has_backslash_escapes:
            text = _with_doubled_quotes(text)
        return text.strip() + "\n" if self.separator == " " else text

    def records(self, pieces: Iterable[str], first_line: int = 1) -> Iterator[Record]:
        """The records of the first piece of text. Further pieces are taken only to finish a record."""
        open_lines: list[tuple[int, str]] = []
        self.next_line = first_line

        def lines() -> Iterator[str]:
            for piece in pieces:
                for found in LINE.finditer(piece):
                    number = self.next_line
                    self.next_line += 1
                    if number >= self._first_line and number not in self.skipped:
                        line = self._line(found[0])
                        open_lines.append((number, line))
                        yield line
                if not open_lines:
                    return

        try:
            for cells in csv.reader(lines(), delimiter=self.separator, skipinitialspace=self._skips_padding):
                number, text = open_lines[0]
                if len(open_lines) > 1:
                    text = "".join(line for _, line in open_lines)
                if '"' in text and not self._well_quoted.fullmatch(text.rstrip("\r\n")):
                    raise InputError(
                        f"Line {number} has a quote that is never closed, or text after a closing quote. "
                        f"Mend that line, or leave it out with {option('skip_lines', str(number))}."
                    )
                yield Record(number, cells)
                open_lines.clear()
        except csv.Error as error:
            raise InputError(
                f"Line {open_lines[0][0]} has a cell over the limit of {MAX_CELL_CHARACTERS:,} characters, "
                "or a quote that is never closed."
            ) from error
