"""JSON Lines, and a JSON array of records."""

import json
import re

from id3gen.data.names import merged_order
from id3gen.data.raw import Origin
from id3gen.data.sources.decoding import TextFile
from id3gen.data.sources.expansion import check_expansion
from id3gen.data.sources.frames import Frame
from id3gen.data.sources.records import LINE, LineSet
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.model.file import FORMAT
from id3gen.options import FileOptions

SUFFIXES = (".json", ".jsonl", ".ndjson")
_START = re.compile(r'\s*(\[\s*)?\{\s*"(?:[^"\\]|\\.)*"\s*:')
_Record = dict[str, object]


def starts_as_json(text: str) -> bool:
    return bool(_START.match(text))


def _parsed(text: str, title: str, advice: str = "") -> list[object]:
    try:
        # The standard parser takes the NaN that Python and pandas write.
        items: list[object] = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"Line {error.lineno} of {title} is not valid JSON: {error.msg}.{advice}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{title} has a number that is too long, or nests too deeply.") from None
    return items


def _from_lines(file: TextFile, skipped: LineSet) -> list[object]:
    """They are parsed as one array, which is faster, and which keeps their numbers."""
    lines = (line for piece in file.pieces() for line in LINE.findall(piece))
    items = (
        "" if line.isspace() or number in skipped else f"{line.rstrip()},"
        for number, line in enumerate(lines, 1)
    )
    advice = f" Give one record a line, or an array of records. {option('skip_lines')} leaves lines out."
    return _parsed("[" + "\n".join(items) + "null]", file.title, advice)[:-1]


def _holds_a_table(record: _Record) -> bool:
    """As columns, or wrapped as in `{"count": 2, "data": [{...}, {...}]}`."""
    collections = [value for value in record.values() if isinstance(value, dict | list)]
    return 2 * len(collections) >= len(record)


def _records(file: TextFile, options: FileOptions) -> list[_Record]:
    start = file.start().lstrip()
    if f'"{FORMAT}"' in start[:200]:
        raise InputError(
            f"{file.title} holds a model, not a table. Give a model as a file, to a command that takes one."
        )
    if start.startswith("["):
        items = _parsed("".join(file.decoded()), file.title)
    else:
        items = _from_lines(file, LineSet.of(options, "skip_lines"))
    if not items:
        raise InputError(f"{file.title} is empty.")
    records = [item for item in items if isinstance(item, dict)]
    if len(records) < len(items):
        number = next(number for number, item in enumerate(items, 1) if not isinstance(item, dict))
        raise InputError(f'Item {number} of {file.title} is not a record, such as {{"age": 30}}.')
    if len(records) == 1 and _holds_a_table(records[0]):
        raise InputError(
            f"{file.title} is one JSON object. Give one record a line, or an array of records, as "
            "pandas writes with orient='records'."
        )
    return records


def read_json(file: TextFile, name: str, options: FileOptions) -> Frame:
    """A key that a record lacks is a missing value."""
    records = _records(file, options)
    keys = merged_order(map(tuple, records))
    check_expansion(
        file.title, len(keys) * len(records), sum(map(len, records)), "Give the records the same keys."
    )
    return Frame({key: [record.get(key) for record in records] for key in keys}, Origin(name))
