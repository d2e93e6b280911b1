"""Choosing the targets, and comparing what each gives with the model."""

import importlib
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any

from id3gen import csv_text
from id3gen.engines.connections import connect, local_spark
from id3gen.engines.databases import Database
from id3gen.engines.urls import engine_of
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.model.columns import Column
from id3gen.model.rules import answers
from id3gen.model.tree import output_names
from id3gen.review.blocks import Block, Grid, shortened
from id3gen.targets.sql.dialects import DIALECTS, PORTABLE, dialect_named
from id3gen.verification.job import Broken, Job, NotRun
from id3gen.verification.probes import as_text

_SHOWN = 3
_PORTABLE_ENGINES = ("sqlite", "duckdb", "postgres")


@dataclass
class Result:
    target: str
    leaves: int
    rows: int = 0
    leaves_reached: int = 0
    differences: int = 0
    examples: list[str] = field(default_factory=list)
    problem: str = ""
    ran: bool = True

    @property
    def status(self) -> str:
        return "not run" if not self.ran else "FAILED" if self.differences or self.problem else "passed"

    def fields(self) -> dict[str, Any]:
        return {"status": self.status.lower()} | {
            key: value for key, value in vars(self).items() if key != "ran"
        }


def _same(output: str, expected: Any, got: Any, tolerance: float) -> bool:
    if output != "probability":
        return bool(expected == got)
    return math.isclose(expected or 0, float(got or 0), rel_tol=0, abs_tol=tolerance)


def check(job: Job, lang: str, target: str) -> Result:
    tree, outputs = job.tree, job.options.outputs
    result, reached, expected = Result(target, len(tree.leaves)), set(), answers(tree, outputs)
    tolerance = 1e-15 if lang != "c" or job.options.numbers == "double" else 1e-6
    try:
        for row, got in importlib.import_module(f"id3gen.verification.runners.{lang}").run(job):
            result.rows += 1
            try:
                leaf = tree.leaf(tree.read(row))
            except InputError as error:
                verdict = f"the model refuses it: {error}"
            else:
                reached.add(leaf)
                wanted = expected[leaf]
                if (
                    not isinstance(got, str)
                    and len(got) == len(wanted)
                    and all(map(_same, outputs, wanted, got, [tolerance] * len(got)))
                ):
                    continue
                verdict = f"the model gives {', '.join(map(repr, wanted))}"
            result.differences += 1
            if len(result.examples) < _SHOWN:
                shown = got if isinstance(got, str) else ", ".join(map(repr, got))
                result.examples.append(
                    f"for {shortened(repr(row), 2000)} the code gives {shown}, but {verdict}"
                )
    except Broken as error:
        result.problem = str(error)
    except (NotRun, InputError) as error:
        result.problem, result.ran = str(error), False
    if not result.rows and not result.problem:
        result.problem, result.ran = "there are no rows to check", False
    result.leaves_reached = len(reached - {None})
    return result


def _check_sql(job: Job, url: str | None) -> Iterator[Result]:
    asked = job.options.dialect
    dialect = dialect_named(asked)
    named = next((name for name, each in DIALECTS.items() if each is dialect), None)
    engine = engine_of(url) if url else named or "sqlite"
    if named and named != engine:
        raise InputError(
            f"{option('dialect', named)} does not fit the {option('db')} URL, which is for {engine}."
        )
    with ExitStack() as stack:
        database: Database
        if url:
            database = stack.enter_context(connect(url, read_only=job.own_table))
        else:
            try:
                if engine not in ("sqlite", "duckdb", "spark"):
                    raise NotRun(
                        f"it needs a server: give its URL in {option('db')}"
                        if engine in ("postgres", "mysql")
                        else "id3gen has no driver for it"
                    )
                database = (
                    local_spark() if engine == "spark" else stack.enter_context(connect(f"{engine}://"))
                )
            except (NotRun, InputError) as error:
                yield Result(f"sql ({engine})", len(job.tree.leaves), problem=str(error), ran=False)
                return
        # With no dialect named, check the text that `compile` gives with none, where that fits the engine.
        chosen = None if dialect is PORTABLE and engine in _PORTABLE_ENGINES else engine
        title = f"sql ({engine})" if chosen else f"sql (portable, on {engine})"
        yield check(
            replace(job, options=replace(job.options, dialect=chosen), database=database), "sql", title
        )


def check_all(
    job: Job, languages: Sequence[str], url: str | None, progress: Callable[[str], None]
) -> list[Result]:
    results: list[Result] = []
    for lang in languages:
        progress(f"Checking {lang}")
        results += _check_sql(job, url) if lang == "sql" else [check(job, lang, lang)]
    return results


def blocks(results: Sequence[Result]) -> list[Block]:
    rows = [
        (
            each.target,
            each.status,
            *(
                (f"{each.rows:,}", f"{each.leaves_reached:,} of {each.leaves:,}", f"{each.differences:,}")
                if each.ran
                else ("-",) * 3
            ),
        )
        for each in results
    ]
    details = [
        f"{each.target}: {line}" for each in results for line in filter(None, [each.problem, *each.examples])
    ]
    return [Grid(("target", "result", "rows checked", "leaves reached", "differences"), rows), *details]


def probes_csv(job: Job) -> str:
    """The rows as raw text, each with the outputs that are expected of it."""
    tree, outputs = job.tree, job.options.outputs
    expected = answers(tree, outputs)
    names = output_names(outputs, [*tree.table_columns, *tree.column])
    headers = [*map(csv_text.inert, tree.column), *(f"expected_{name}" for name in names)]
    lines = [csv_text.line(headers)]
    for row in job.rows:
        cells = [_probe_cell(tree.column[name], value) for name, value in row.items()]
        wanted = csv_text.answer_cells(expected[tree.leaf(tree.read(row))])
        lines.append(csv_text.line([*cells, *wanted]))
    return "".join(lines)


def _probe_cell(column: Column, value: object) -> str:
    text = as_text(column, value)
    # -inf is our own spelling of a number, and has to read back as one.
    return text if isinstance(value, float) else csv_text.inert(text)
