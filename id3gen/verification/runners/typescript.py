"""Generated TypeScript, built by `tsc` and then run as JavaScript is."""

import json
from collections.abc import Iterator
from pathlib import Path

from id3gen.verification.job import Job, Outcomes
from id3gen.verification.programs import find_program, run_program
from id3gen.verification.runners.javascript import run_module

_OPTIONS = {
    "strict": True,
    "target": "es2020",
    "module": "es2020",
    # Checking the browser's declarations, or any that lie nearby, would take most of the time.
    "lib": ["es2020"],
    "types": [],
    "skipLibCheck": True,
}


def run(job: Job) -> Iterator[Outcomes]:
    compiler = find_program("tsc", "TypeScript")

    def write_module(folder: Path) -> None:
        (folder / "model.ts").write_bytes(job.code("typescript").encode())
        (folder / "tsconfig.json").write_text(
            json.dumps({"compilerOptions": _OPTIONS, "files": ["model.ts"]})
        )
        run_program([compiler, "--project", str(folder)])

    return run_module(job, write_module)
