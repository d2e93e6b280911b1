"""For runners whose code runs in another process, and prints its answers."""

import subprocess
from collections.abc import Iterator, Sequence

from id3gen.model.values import label_text
from id3gen.verification.job import Broken, Job, NotRun, Outcome, Row


def run_program(command: Sequence[str], given: str = "") -> str:
    """What the command prints for this standard input."""
    try:
        result = subprocess.run(command, input=given.encode(), capture_output=True, check=False)
    except OSError as error:
        raise NotRun(f"{command[0]} does not start: {error.strerror}") from error
    if result.returncode:
        lines = result.stderr.decode(errors="replace").splitlines()
        raise Broken(
            next((line for line in lines if "error" in line.lower()), f"exit status {result.returncode}")
        )
    return result.stdout.decode(errors="replace")


def outcomes_from_text(job: Job, rows: Sequence[Row], answers: Sequence[Sequence[str]]) -> Iterator[Outcome]:
    """`answers` has a text for each row and output, which is empty where the code abstains."""
    if len(answers) != len(rows):
        raise Broken(f"it printed {len(answers):,} answers for {len(rows):,} rows")
    label_of = {label_text(label): label for label in job.model.schema.labels}
    for row, texts in zip(rows, answers, strict=True):
        outputs: list[object] = [text or None for text in texts]
        if texts and job.options.outputs[0] == "label":
            outputs[0] = label_of.get(texts[0], outputs[0])
        yield Outcome(row, outputs)
