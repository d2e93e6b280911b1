"""Running one target, and comparing what it gives with the model."""

import importlib
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import repeat
from typing import NamedTuple

from id3gen.engines.catalog import ENGINES
from id3gen.engines.connections import connect, local_spark
from id3gen.engines.databases import Database
from id3gen.engines.urls import dialect_for
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.model.outputs import Scalar, answers_in_columns
from id3gen.score.router import Router
from id3gen.targets import target_of
from id3gen.targets.sql.dialects import dialect_key
from id3gen.text import shortened
from id3gen.verification.expected import leaves_of
from id3gen.verification.job import Answer, Broken, Job, NotRun, Outcomes
from id3gen.verification.results import Result
from id3gen.verification.rows import Rows

_EXAMPLES_SHOWN = 3
_TOLERANCE = 1e-15
"""Some engines read a probability's literal one bit off."""
_NARROW_TOLERANCE = 1e-6
"""For a probability in 32 bits, or in millionths."""


class _Tolerance(NamedTuple):
    absolute: float
    relative: float


def _is_same(wanted: Scalar, got: object, tolerance: _Tolerance) -> bool:
    if not isinstance(wanted, float):
        return wanted == got
    try:
        return math.isclose(wanted, float(str(got)), rel_tol=tolerance.relative, abs_tol=tolerance.absolute)
    except ValueError:  # The code abstained, or gave some other output.
        return False


def _listed(outputs: Sequence[object] | str) -> str:
    return outputs if isinstance(outputs, str) else ", ".join(map(repr, outputs))


class _Difference(NamedTuple):
    given: Rows
    place: int
    got: Answer
    verdict: str

    def __str__(self) -> str:
        row = shortened(repr(self.given.row(self.place)), 2000)
        return f"for {row} the code gives {_listed(self.got)}, but {self.verdict}"


def _agrees(wanted: list[Scalar], got: Answer, tolerance: _Tolerance) -> bool:
    if isinstance(got, str) or len(got) != len(wanted):
        return False
    return all(map(_is_same, wanted, got, repeat(tolerance)))


def _differences(
    job: Job, batches: Iterable[Outcomes], tolerance: _Tolerance, result: Result
) -> Iterator[_Difference]:
    """Counts the rows and leaves in `result`."""
    expected, router = answers_in_columns(job.model, job.options.outputs), Router(job.model)
    reached: set[int] = set()
    for given, answers in batches:
        leaves = leaves_of(router, given)
        reached.update(leaf for leaf in leaves if isinstance(leaf, int))
        result.rows, result.leaves_reached = result.rows + len(given), len(reached)
        for place, (leaf, got) in enumerate(zip(leaves, answers, strict=True)):
            if isinstance(leaf, InputError):
                yield _Difference(given, place, got, f"the model refuses it: {leaf}")
            elif not _agrees(expected[leaf], got, tolerance):
                yield _Difference(given, place, got, f"the model gives {_listed(expected[leaf])}")


def _tolerance(job: Job, lang: str) -> _Tolerance:
    """A predicted number has none, if the language can hold it."""
    target = target_of(lang)
    relative = 10.0 ** (1 - target.digits) if target.digits else 0.0
    if job.model.schema.predicts_numbers:
        return _Tolerance(0.0, relative)
    is_narrow = "numbers" in target.options and job.options.numbers != "double"
    return _Tolerance(_NARROW_TOLERANCE if is_narrow else _TOLERANCE, relative)


def check(job: Job, lang: str, title: str) -> Result:
    result = Result(title, len(job.model.leaves))
    try:
        outcomes = importlib.import_module(target_of(lang).runner).run(job)
        for difference in _differences(job, outcomes, _tolerance(job, lang), result):
            result.differences += 1
            if len(result.examples) < _EXAMPLES_SHOWN and str(difference) not in result.examples:
                result.examples.append(str(difference))
    except Broken as error:
        result.problem = str(error)
    except (NotRun, InputError) as error:
        result.problem, result.ran = str(error), False
    if not result.rows and not result.problem:
        result.problem, result.ran = "there are no rows to check", False
    return result


def _scratch_database(name: str, stack: ExitStack) -> Database:
    if name not in ENGINES:
        raise NotRun("id3gen has no driver for it")
    if ENGINES[name].needs_server:
        raise NotRun(f"it needs a server: give its URL in {option('db')}")
    return local_spark() if name == "spark" else stack.enter_context(connect(f"{name}://"))


def check_sql(job: Job, url: str | None) -> Result:
    named = dialect_key(job.options.dialect) if job.options.dialect is not None else None
    engine = dialect_for(url, named) if url else named or "sqlite"
    with ExitStack() as stack:
        if url:
            database = stack.enter_context(connect(url, read_only=job.own_table))
        else:
            try:
                database = _scratch_database(engine, stack)
            except (NotRun, InputError) as error:
                return Result(f"sql ({engine})", len(job.model.leaves), problem=str(error), ran=False)
        job = replace(job, database=database)
        # With no dialect named, check the text that `compile` gives with none, where that fits the engine.
        if not named and database.engine.runs_portable_sql:
            return check(job, "sql", f"sql ({engine})" if job.code_file else f"sql (portable, on {engine})")
        return check(replace(job, options=replace(job.options, dialect=engine)), "sql", f"sql ({engine})")
