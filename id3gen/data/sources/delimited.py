"""CSV and its relatives: finding the separator, and reading the file whole or in parts."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from id3gen.data.names import check_width
from id3gen.data.raw import Origin, RawTable
from id3gen.data.sources.bulk import read_regular
from id3gen.data.sources.decoding import TextFile
from id3gen.data.sources.header import HEAD_ROWS, common_width, find_layout, has_names_over_figures, head_of
from id3gen.data.sources.records import LINE, LineSet, Record, RecordReader, declared_separator
from id3gen.data.sources.rows import table_from
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.options import FileOptions
from id3gen.text import tidy

BULK_CHARACTERS = 500_000
_TITLE_LINES = 10
_EVEN_SHARE = 0.9
_SEPARATOR_WORDS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "bar": "|"}


def _given_separator(given: str) -> str:
    separator = _SEPARATOR_WORDS.get(given, given)
    if len(separator) != 1 or separator in '"\r\n' or not separator.isascii():
        raise InputError(f"{option('separator')} takes one ASCII character, or `tab` or `space`.")
    return separator


def _as_one_name(line: str) -> str:
    return tidy(line).strip('"').casefold()


def _spaces_separate(lines: list[str], has_rival: bool) -> bool:
    """Otherwise the file has one column, whose cells hold spaces."""
    records = [Record(0, line.split()) for line in lines]
    width, share_as_wide = common_width(records)
    if width < 2 or share_as_wide < (1 if has_rival else 0.5):
        return False
    starts_with_several_words = len(records[0].cells) > 1
    return (starts_with_several_words and share_as_wide >= _EVEN_SHARE) or has_names_over_figures(
        records, width
    )


def _likely_separator(lines: list[str], expected: Sequence[str]) -> str:
    is_one_column = len(expected) == 1 and expected[0].casefold() in map(_as_one_name, lines[:_TITLE_LINES])
    if is_one_column:
        return ","
    unquoted = [line for line in re.sub('"[^"]*"', "x", "".join(lines)).splitlines() if line.strip()]
    scores = {}
    for separator in "\t;|,":
        width, share_as_wide = common_width([Record(0, line.split(separator)) for line in unquoted])
        share_holding_it = sum(separator in line for line in unquoted) / len(unquoted)
        if share_holding_it >= 0.5 or width > 1:
            scores[separator] = share_holding_it + share_as_wide
    # On a tie the comma loses: it is the one that also stands inside numbers.
    best = max(scores, key=scores.__getitem__, default=",")
    spaces_fit = best not in unquoted[0] and _spaces_separate(unquoted, has_rival=bool(scores))
    return " " if spaces_fit else best


class DelimitedFile:
    def __init__(self, file: TextFile, name: str, options: FileOptions, expected: Sequence[str] = ()) -> None:
        self._file, self._skipped = file, LineSet.of(options, "skip_lines")
        self._later_pieces = self._file.pieces()
        self._head = head = next(self._later_pieces, "")
        title = self._file.title
        if not head.strip():
            raise InputError(f"{title} is empty.")
        numbered = enumerate((found[0] for found in LINE.finditer(head)), 1)
        lines = list(
            islice((line for n, line in numbered if line.strip() and n not in self._skipped), HEAD_ROWS)
        )
        if not lines:
            raise InputError(f"{title} is empty.")
        # This spares a very wide table the work of finding its separator and header.
        check_width(max(re.sub('"[^"]*"', "", lines[0]).count(mark) for mark in "\t;|,"))
        if options.separator is not None:
            separator = _given_separator(options.separator)
        else:
            separator = declared_separator(head) or _likely_separator(lines, expected)
        self._reader = RecordReader(head, separator, self._skipped)
        self._may_be_regular = not self._reader.has_backslash_escapes
        records = head_of(self._reader.records([head]))
        if not records:
            raise InputError(f"{title} is empty.")
        is_in_the_style_of_r = separator in " \t" or head.startswith('"')
        self._layout = find_layout(records, options, expected, is_in_the_style_of_r)
        self._origin = Origin(name, separator, self._layout.has_header, self._layout.notes)

    def _rows_in_head(self) -> str:
        above = islice(LINE.finditer(self._head), self._layout.first_line - 1)
        return self._head[sum(len(found[0]) for found in above) :]

    def whole(self) -> RawTable:
        if len(self._head) > BULK_CHARACTERS and self._may_be_regular and not self._skipped.spans:
            pieces = chain([self._rows_in_head()], self._later_pieces)
            if table := read_regular(self._origin, self._layout.headers, pieces, self._layout.first_line):
                return table
        return table_from(self._origin, self._layout, self._reader.records(["".join(self._file.pieces())]))

    def parts(self) -> Iterator[RawTable]:
        """The same rows, a few megabytes at a time."""
        line = 1
        for piece in chain([self._head], self._later_pieces):
            rows, first_line = (self._rows_in_head(), self._layout.first_line) if line == 1 else (piece, line)
            line_ends, part = rows.count("\n"), None
            if rows and self._may_be_regular and not self._skipped.any_within(first_line, line_ends + 1):
                part = read_regular(self._origin, self._layout.headers, [rows], first_line)
            if part:
                line = first_line + line_ends
            else:
                records = self._reader.records(chain([piece], self._later_pieces), line)
                part = table_from(self._origin, self._layout, records)
                line = self._reader.next_line
            yield part
