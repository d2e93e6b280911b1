"""JSON Lines, and a JSON array of records."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from id3gen.data.names import merged_order
from id3gen.data.raw import Origin
from id3gen.data.sources.decoding import TextFile
from id3gen.data.sources.expansion import check_density
from id3gen.data.sources.frames import Frame
from id3gen.data.sources.records import LINE, LineSet
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.model.file import starts_as_a_model
from id3gen.options import FileOptions

SUFFIXES = (".json", ".jsonl", ".ndjson")
_START = re.compile(r'\s*(\[\s*)?\{\s*"(?:[^"\\]|\\.)*"\s*:')
_Record = dict[str, object]


def starts_as_json(text: str) -> bool:
    return bool(_START.match(text))


def _parsed(text: str, title: str, first_line: int = 1, advice: str = "") -> Any:
    try:
        # The standard parser takes the NaN that Python and pandas write.
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"Line {line} of {title} is not valid JSON: {error.msg}.{advice}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{title} has a number that is too long, or nests too deeply.") from None


def _other_layout(title: str) -> InputError:
    return InputError(
        f"{title} is JSON in another layout. Give one record a line, or an array of records, as pandas "
        "writes with orient='records'."
    )


def _from_lines(file: TextFile, skipped: LineSet) -> list[object]:
    numbered = enumerate((line for piece in file.pieces() for line in LINE.findall(piece)), 1)
    lines = {
        number: line.strip() for number, line in numbered if not line.isspace() and number not in skipped
    }
    if next(iter(lines.values()), "") == "{":
        raise _other_layout(file.title)
    # As one array they are parsed twice as fast. Only each by itself shows which is at fault.
    with suppress(InputError):
        items: list[object] = _parsed(f"[{','.join(lines.values())}]", file.title)
        if len(items) == len(lines):
            return items
    advice = f" Mend that line, or leave it out with {option('skip_lines')}."
    return [_parsed(line, file.title, number, advice) for number, line in lines.items()]


def _holds_a_table(record: _Record) -> bool:
    """As columns, or wrapped as in `{"count": 2, "data": [{...}, {...}]}`."""
    lists = [value for value in record.values() if isinstance(value, list)]
    has_rows = any(len(each) > 1 and isinstance(each[0], dict | list) for each in lists)
    return has_rows or all(isinstance(value, dict | list) for value in record.values())


def _records(file: TextFile, options: FileOptions, expected: Sequence[str]) -> list[_Record]:
    start = file.start().lstrip()
    if starts_as_a_model(start.encode()):
        raise InputError(
            f"{file.title} holds a model, not a table. Give a model as a file, to a command that takes one."
        )
    if start.startswith("["):
        items = _parsed("".join(file.decoded()), file.title)
    else:
        items = _from_lines(file, LineSet.of(options, "skip_lines"))
    if not items:
        raise InputError(f"{file.title} is empty.")
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict):
            raise InputError(f'Item {number} of {file.title} is not a record, such as {{"age": 30}}.')
    if len(items) == 1 and items[0].keys().isdisjoint(expected) and _holds_a_table(items[0]):
        raise _other_layout(file.title)
    return list(items)


def read_json(file: TextFile, name: str, options: FileOptions, expected: Sequence[str]) -> Frame:
    """A key that a record lacks is a missing value."""
    records = _records(file, options, expected)
    key_lists = list(dict.fromkeys(map(tuple, records)))
    keys = merged_order(key_lists)
    check_density(
        file.title, len(records), len(keys), sum(map(len, records)), "Give the records the same keys."
    )
    origin = Origin(name, partial=frozenset(keys).difference(set(keys).intersection(*key_lists)))
    return Frame({key: [record.get(key) for record in records] for key in keys}, origin)
