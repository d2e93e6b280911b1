"""Generated JavaScript, run by Node.js."""

from collections.abc import Callable, Iterator
from pathlib import Path

from id3gen.model.values import label_text
from id3gen.targets.typed.javascript import language_for, string
from id3gen.verification.job import Job, Outcomes
from id3gen.verification.programs import find_program
from id3gen.verification.runners.harness import Harness


def run_module(job: Job, write_module: Callable[[Path], object]) -> Iterator[Outcomes]:
    """`write_module` puts `model.js` into the folder."""
    node, harness = find_program("node", "Node.js"), Harness(job, language_for(job.options.inputs))
    labels = [string(label_text(label)) for label in job.model.schema.labels]

    def build(folder: Path) -> list[str]:
        (folder / "package.json").write_text('{"type": "module"}')
        write_module(folder)
        source = harness.source("harness_javascript.jinja", labels=labels, string=string)
        (folder / "harness.js").write_bytes(source.encode())
        return [node, str(folder / "harness.js")]

    return harness.run(build)


def run(job: Job) -> Iterator[Outcomes]:
    return run_module(job, lambda folder: (folder / "model.js").write_bytes(job.code("javascript").encode()))
