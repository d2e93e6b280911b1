"""Running one target, and comparing what it gives with the model."""

import importlib
import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

from id3gen.engines.catalog import ENGINES
from id3gen.engines.connections import connect, local_spark
from id3gen.engines.databases import Database
from id3gen.engines.urls import dialect_for
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.model.outputs import Scalar, answers_in_columns
from id3gen.targets import target_of
from id3gen.targets.sql.dialects import dialect_key
from id3gen.text import shortened
from id3gen.verification.job import Broken, Job, NotRun, Outcome
from id3gen.verification.results import Result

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


def _differences(
    job: Job, outcomes: Iterator[Outcome], tolerance: _Tolerance, result: Result
) -> Iterator[tuple[Outcome, str]]:
    """Each wrong outcome, with what the model says. Counts the rows and leaves in `result`."""
    expected, reached = answers_in_columns(job.model, job.options.outputs), set()
    for outcome in outcomes:
        result.rows += 1
        try:
            leaf = job.model.leaf(outcome.given)
        except InputError as error:
            yield outcome, f"the model refuses it: {error}"
            continue
        if leaf is not None:
            reached.add(leaf)
            result.leaves_reached = len(reached)
        wanted, got = expected[leaf], outcome.outputs
        is_complete = not isinstance(got, str) and len(got) == len(wanted)
        if not (is_complete and all(_is_same(*pair, tolerance) for pair in zip(wanted, got, strict=True))):
            yield outcome, f"the model gives {_listed(wanted)}"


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
        for (given, got), verdict in _differences(job, outcomes, _tolerance(job, lang), result):
            result.differences += 1
            example = f"for {shortened(repr(given), 2000)} the code gives {_listed(got)}, but {verdict}"
            if len(result.examples) < _EXAMPLES_SHOWN and example not in result.examples:
                result.examples.append(example)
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
