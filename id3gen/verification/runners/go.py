"""Generated Go, built as a package of a scratch module."""

import re
from collections.abc import Iterator
from pathlib import Path

from id3gen.model.values import label_text
from id3gen.targets.code import Code
from id3gen.targets.typed.go import LANGUAGE
from id3gen.verification.job import Job, Outcomes
from id3gen.verification.programs import find_program, run_program
from id3gen.verification.runners.harness import Harness


def run(job: Job) -> Iterator[Outcomes]:
    go, harness = find_program("go", "Go"), Harness(job, LANGUAGE)
    # A package called main could not be imported.
    code = re.sub(r"^package main\b", "package model", job.code("go"), count=1, flags=re.MULTILINE)
    labels = [
        Code(LANGUAGE.string(label) if isinstance(label, str) else label_text(label))
        for label in job.model.schema.labels
    ]

    def build(folder: Path) -> list[str]:
        (folder / "model").mkdir()
        (folder / "go.mod").write_text("module scratch\n\ngo 1.18\n")
        (folder / "model" / "model.go").write_bytes(code.encode())
        source = harness.source("harness_go.jinja", labels=labels, exported=lambda name: Code(name.title()))
        (folder / "main.go").write_bytes(source.encode())
        run_program([go, "build", "-buildvcs=false", "-o", "harness.exe"], folder=folder)
        return [str(folder / "harness.exe")]

    return harness.run(build)
