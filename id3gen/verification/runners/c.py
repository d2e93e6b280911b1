"""Generated C, built with the machine's compiler (CC, or cc) and fed through its own CSV reader."""

import csv
import io
import os
import shlex
import shutil
from collections.abc import Iterator
from dataclasses import replace

from id3gen import csv_text
from id3gen.scratch import scratch_folder
from id3gen.targets import Request, generate
from id3gen.targets.c.fields import INTEGER_BITS, largest_integer
from id3gen.verification.job import Job, NotRun, Outcome, Row
from id3gen.verification.programs import outcomes_from_text, run_program

# A label may hold a line feed, so each one that is printed alone is followed by a NUL.
_MARK_ENDS = "#include <stdio.h>\n#define fputs(text, stream) (fputs(text, stream), putchar(0))\n"


def _compiler() -> list[str]:
    named = shlex.split(os.environ.get("CC", ""))
    for command in [named] if named else [["cc"], ["gcc"], ["clang"]]:
        if shutil.which(command[0]):
            return command
    raise NotRun("no C compiler was found; install one, or set CC")


def _fits_ints(job: Job, row: Row) -> bool:
    schema = job.model.schema
    values = [value for name, value in schema.read(row).items() if schema.column[name].kind.is_amount]
    largest = largest_integer(job.options.numbers)
    return all(abs(value) <= largest and value.is_integer() for value in values if isinstance(value, float))


def _with_main(job: Job) -> str:
    code = job.code("c")
    if "\nint main(void)\n" in code:
        return code
    alone = generate("c", Request(job.model, replace(job.options, main=False)))[""]
    whole = generate("c", Request(job.model, replace(job.options, main=True)))[""]
    return code + whole.removeprefix(alone)


def run(job: Job) -> Iterator[Outcome]:
    compiler, code = _compiler(), _with_main(job)
    probes = [row for row in job.probes if job.options.numbers not in INTEGER_BITS or _fits_ints(job, row)]
    rows = [job.as_text(row) for row in (*probes, *job.data)]
    table = csv_text.line(job.model.schema.cells) + "".join(
        csv_text.line(map(str, row.values())) for row in rows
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
    return outcomes_from_text(job, rows, answers)
