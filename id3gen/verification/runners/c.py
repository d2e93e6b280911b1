"""Generated C, built with the machine's compiler (CC, or cc) and fed through its own CSV reader."""

import csv
import io
import os
import shlex
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import cast

from id3gen import csv_text
from id3gen.model.columns import Column
from id3gen.scratch import scratch_folder
from id3gen.targets import Request, generate
from id3gen.targets.c.fields import INTEGER_BITS, largest_integer
from id3gen.verification.job import Job, NotRun, Outcomes
from id3gen.verification.programs import outcomes_from_text, run_program
from id3gen.verification.spellings import as_text

# A label may hold a line feed, so each one that is printed alone is followed by a NUL.
_MARK_ENDS = "#include <stdio.h>\n#define fputs(text, stream) (fputs(text, stream), putchar(0))\n"


def _compiler() -> list[str]:
    named = shlex.split(os.environ.get("CC", ""))
    for command in [named] if named else [["cc"], ["gcc"], ["clang"]]:
        if shutil.which(command[0]):
            return command
    raise NotRun("no C compiler was found; install one, or set CC")


def _is_beyond_ints(job: Job, column: Column, cell: object) -> bool:
    value = column.read(cell) if column.kind.is_amount else None
    if not isinstance(value, float):
        return False
    return not (abs(value) <= largest_integer(job.options.numbers) and value.is_integer())


def _with_main(job: Job) -> str:
    def generated(main: bool) -> str:
        return generate("c", Request(job.model, replace(job.options, main=main)))[""]

    if not job.code_file:
        return generated(main=True)
    code = job.code("c")
    if "\nint main(void)\n" in code:
        return code
    return code + generated(main=True).removeprefix(generated(main=False))


def run(job: Job) -> Iterator[Outcomes]:
    compiler, code = _compiler(), _with_main(job)
    probes = job.probes
    if job.options.numbers in INTEGER_BITS:
        probes = probes.without(partial(_is_beyond_ints, job))
    rows = (probes + job.data).converted(as_text)
    cells = rows.converted(lambda _, text: csv_text.cell(str(text)))
    table = csv_text.line(rows.columns) + "".join(
        csv_text.line_of_cells(cast(Iterable[str], row)) for row in cells.tuples()
    )
    with scratch_folder() as folder:
        source, program = folder / "model.c", folder / "model"
        source.write_bytes((_MARK_ENDS + code).encode())
        headers = ["-I", str(job.code_file.resolve().parent)] if job.code_file else []
        run_program([*compiler, "-std=c99", "-O1", *headers, str(source), "-o", str(program)])
        printed = run_program([str(program)], table)
    outputs = job.options.outputs
    if outputs in (("rule",), ("reason",)) or (
        outputs == ("label",) and not job.model.schema.predicts_numbers
    ):
        answers = [[text] for text in printed.split("\0\n")[:-1]]
    else:
        answers = [cells or [""] for cells in csv.reader(io.StringIO(printed, newline=""))]
    yield outcomes_from_text(job, rows, answers)
