"""Generated Rust, built by `rustc` as a module of the harness."""

from collections.abc import Iterator
from datetime import UTC
from pathlib import Path

from id3gen.targets.typed.rust import LANGUAGE
from id3gen.verification.job import Job, Outcomes
from id3gen.verification.programs import find_program, run_program
from id3gen.verification.runners.harness import Harness


def run(job: Job) -> Iterator[Outcomes]:
    compiler, harness = find_program("rustc", "Rust"), Harness(job, LANGUAGE)
    code = job.code("rust")

    def build(folder: Path) -> list[str]:
        source, program = folder / "main.rs", folder / "harness.exe"
        (folder / "model.rs").write_bytes(code.encode())
        source.write_bytes(harness.source("harness_rust.jinja").encode())
        run_program([compiler, "--edition", "2021", str(source), "-o", str(program)])
        return [str(program)]

    # Rust's own library has no time zones, so the code takes an instant in UTC.
    return harness.run(build, zone=UTC)
