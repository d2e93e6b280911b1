"""Generated Java, built by `javac`."""

import re
from collections.abc import Iterator
from pathlib import Path

from id3gen.targets.code import Code
from id3gen.targets.typed.java import LANGUAGE, in_ascii
from id3gen.verification.job import Broken, Job, Outcomes
from id3gen.verification.programs import find_program, run_program
from id3gen.verification.runners.harness import Harness

_QUICK_START = "-XX:TieredStopAtLevel=1"


def run(job: Job) -> Iterator[Outcomes]:
    compiler, java = find_program("javac", "a JDK"), find_program("java", "a JDK")
    harness, code = Harness(job, LANGUAGE), job.code("java")
    declared = re.search(r"^public final class (\w+)", code, re.MULTILINE)
    if not declared:
        raise Broken("it declares no public final class")
    package = re.search(r"^package ([\w.]+);", code, re.MULTILINE)
    name, prefix = declared[1], f"{package[1]}." if package else ""

    def build(folder: Path) -> list[str]:
        sources = {
            folder / f"{name}.java": code,
            folder / "Harness$.java": in_ascii(
                harness.source("harness_java.jinja", name=Code(prefix + name))
            ),
        }
        for path, text in sources.items():
            path.write_bytes(text.encode())
        run_program(
            [compiler, f"-J{_QUICK_START}", "-encoding", "UTF-8", "-d", str(folder), *map(str, sources)]
        )
        return [java, _QUICK_START, "-cp", str(folder), "Harness$"]

    return harness.run(build)
