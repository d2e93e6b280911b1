"""Generated C, built with the machine's compiler (CC, or cc) and fed through its own CSV reader."""

import csv
import io
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import replace

from id3gen import csv_text
from id3gen.model.columns import Kind
from id3gen.scratch import scratch_folder
from id3gen.targets import generate
from id3gen.verification.job import Broken, Job, NotRun, Outcome
from id3gen.verification.probes import Row, as_text

# A label may hold a line feed, so each one that is printed alone is followed by a NUL.
_MARK_ENDS = "#include <stdio.h>\n#define fputs(text, stream) (fputs(text, stream), putchar(0))\n"


def _compiler() -> list[str]:
    chosen = (
        [shlex.split(os.environ["CC"])] if os.environ.get("CC", "").strip() else [["cc"], ["gcc"], ["clang"]]
    )
    for command in chosen:
        if shutil.which(command[0]):
            return command
    raise NotRun("no C compiler was found; install one, or set CC")


def _accepted(job: Job, row: Row) -> bool:
    if job.options.numbers != "int":
        return True
    numbers = (column.read(row[column.name]) for column in job.tree.columns if column.kind is Kind.NUMBER)
    return all(
        not isinstance(number, float) or (abs(number) < 2**31 and number % 1 == 0) for number in numbers
    )


def _step(command: list[str], given: bytes = b"") -> str:
    try:
        result = subprocess.run(command, input=given, capture_output=True, check=False)
    except OSError as error:
        raise NotRun(f"{command[0]} does not start: {error.strerror}") from error
    if result.returncode:
        lines = result.stderr.decode(errors="replace").splitlines()
        raise Broken(next((line for line in lines if "error" in line), f"exit status {result.returncode}"))
    return result.stdout.decode(errors="replace")


def run(job: Job) -> Iterator[Outcome]:
    compiler, code = _compiler(), job.code("c")
    if "\nint main(void)\n" not in code:
        alone, whole = (
            generate(job.tree, "c", replace(job.options, main=main))[""] for main in (False, True)
        )
        code += whole.removeprefix(alone)
    rows = [
        {name: as_text(job.tree.column[name], value) for name, value in row.items()}
        for row in job.rows
        if _accepted(job, row)
    ]
    table = csv_text.line(job.tree.column) + "".join(csv_text.line(row.values()) for row in rows)
    with scratch_folder() as folder:
        source, program = folder / "model.c", folder / "model"
        source.write_bytes((_MARK_ENDS + code).encode())
        headers = ["-I", str(job.code_file.resolve().parent)] if job.code_file else []
        _step([*compiler, "-std=c99", "-O1", *headers, str(source), "-o", str(program)])
        printed = _step([str(program)], table.encode())
    outputs = job.options.outputs
    if len(outputs) == 1 and "probability" not in outputs:
        answers = [[text] for text in printed.split("\0\n")[:-1]]
    else:
        answers = [cells or [""] for cells in csv.reader(io.StringIO(printed, newline=""))]
    if len(answers) != len(rows):
        raise Broken(f"it printed {len(answers):,} answers for {len(rows):,} rows")
    for row, cells in zip(rows, answers, strict=True):
        yield row, tuple(cell or None for cell in cells)
