"""What the runners of the typed languages share.

Each builds the code together with a harness, a small program that reads a line for each row and prints one
for each answer. Tabs part the cells, and `-` is a missing one. A text is the hexadecimal of its UTF-8, and
a time or a duration is microseconds. The answer's values are such texts too, and abstaining is an empty line.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone
from pathlib import Path

from id3gen.model.columns import Column
from id3gen.scratch import scratch_folder
from id3gen.targets.code import Code, render
from id3gen.targets.typed.cells import CellType
from id3gen.targets.typed.language import Language
from id3gen.targets.typed.row import Field, fields_for
from id3gen.targets.typed.source import program_for
from id3gen.verification.job import Broken, Job, Outcomes
from id3gen.verification.programs import outcomes_from_text, run_program
from id3gen.verification.typed_rows import typed_rows

FAR_FROM_UTC = timezone(timedelta(hours=13))
"""Code that converts instants gets them in this zone, so that a missing conversion shows."""
_MICROSECOND = timedelta(microseconds=1)


def _moment_text(field: Field, cell: date, zone: timezone) -> str:
    moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
    if field.cell is CellType.DATE:
        return moment.date().isoformat()
    if field.cell is CellType.INSTANT:
        return moment.replace(tzinfo=UTC).astimezone(zone).isoformat()
    return moment.isoformat()


def _cell_text(field: Field, cell: object, zone: timezone) -> str:
    if isinstance(cell, date):
        return _moment_text(field, cell, zone)
    if isinstance(cell, time):
        cell = datetime.combine(date.min, cell) - datetime.min
    if isinstance(cell, timedelta):
        return str(cell // _MICROSECOND)
    if isinstance(cell, float):
        return repr(cell).replace("inf", "Infinity") if not math.isnan(cell) else "NaN"
    if isinstance(cell, str):
        return cell.encode().hex()
    return "-" if cell is None else str(cell).lower()


def _answer_texts(line: str, width: int) -> list[str]:
    try:
        return [bytes.fromhex(cell).decode() for cell in line.split("\t")] if line else [""] * width
    except ValueError:
        raise Broken("it printed something besides its answers") from None


class Harness:
    def __init__(self, job: Job, language: Language) -> None:
        self._job, self._language = job, language
        self._program = program_for(job.model, job.options.outputs)
        self._fields = fields_for(job.model.schema, self._program.columns, language)

    def source(self, template: str, **values: object) -> str:
        labels = self._job.model.schema.labels
        return render(
            template,
            fields=[
                (Code(place), field, Code(self._language.field(field.name)))
                for place, field in enumerate(self._fields.values())
            ],
            outputs=list(map(Code, self._program.outputs)),
            can_abstain=self._program.can_abstain,
            has_text_labels=any(isinstance(label, str) for label in labels),
            **values,
        )

    def run(
        self, build: Callable[[Path], Sequence[str]], zone: timezone = FAR_FROM_UTC
    ) -> Iterator[Outcomes]:
        """`build` fills a scratch folder, and gives the command that starts the harness."""
        job = self._job
        rows, fields = typed_rows(job), self._fields

        def text(column: Column, cell: object) -> str:
            field = fields.get(column.name_in_table)
            return _cell_text(field, cell, zone) if field else ""

        lines = ("\t".join(str(row[name]) for name in fields) + "\n" for row in rows.converted(text))
        with scratch_folder() as folder:
            printed = run_program(build(folder), "".join(lines))
        answers = [_answer_texts(line, job.output_width) for line in printed.splitlines()]
        yield outcomes_from_text(job, rows, answers)
