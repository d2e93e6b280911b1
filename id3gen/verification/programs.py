"""For runners whose code runs in another process, and prints its answers."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from id3gen.model.values import label_text
from id3gen.verification.job import Broken, Job, NotRun, Outcomes
from id3gen.verification.rows import Rows


def find_program(name: str, package: str) -> str:
    if path := shutil.which(name):
        return path
    raise NotRun(f"{name} was not found; install {package}")


def run_program(command: Sequence[str], given: str = "", folder: Path | None = None) -> str:
    """What the command prints for this standard input."""
    try:
        result = subprocess.run(command, input=given.encode(), capture_output=True, cwd=folder, check=False)
    except OSError as error:
        raise NotRun(f"{command[0]} does not start: {error.strerror}") from error
    if result.returncode:
        # A compiler gets no input, and tsc reports on standard output. A harness prints its answers there.
        is_building = not given
        report = (result.stderr or (result.stdout if is_building else b"")).decode(errors="replace")
        # Go heads its report with a line that starts with #.
        lines = [line for line in report.splitlines() if line.strip() and not line.startswith("#")]
        errors = [line for line in lines if "error" in line.lower()]
        raise Broken([*errors, *lines, f"exit status {result.returncode}"][0])
    return result.stdout.decode(errors="replace")


def outcomes_from_text(job: Job, rows: Rows, answers: Sequence[Sequence[str]]) -> Outcomes:
    """`answers` has a text for each row and output column: empty to abstain, and `true` or `false`
    for a boolean.
    """
    if len(answers) != len(rows):
        raise Broken(f"it printed {len(answers):,} answers for {len(rows):,} rows")
    label_of = {label_text(label): label for label in job.model.schema.labels}
    read = []
    for texts in answers:
        outputs: list[object] = [text or None for text in texts]
        if texts and job.options.outputs[0] == "label":
            outputs[0] = label_of.get(texts[0], outputs[0])
        read.append(outputs)
    return Outcomes(rows, read)
