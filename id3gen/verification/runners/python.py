"""Generated Python, run on typed values and on text."""

from collections.abc import Iterator, Mapping
from typing import Any

from id3gen.errors import InputError
from id3gen.verification.job import Broken, Job, Outcome, Row


def run(job: Job) -> Iterator[Outcome]:
    module: dict[str, Any] = {"__name__": "generated"}
    code = job.code("python")
    try:
        exec(compile(code, "generated.py", "exec"), module)
        predict = module["predict"]
    except Exception as error:
        raise Broken(repr(error)) from error
    for row in job.rows:
        for given in _ways_to_give(job, row):
            try:
                answer = predict(given)
            except Exception as error:
                yield Outcome(given, repr(error))
            else:
                yield Outcome(given, _in_columns(job, answer))


def _ways_to_give(job: Job, row: Row) -> list[Mapping[str, object]]:
    if job.options.inputs != "typed":
        return [row, job.as_text(row)]
    try:
        return [job.as_typed(row)]
    except InputError:  # `verify` reports junk itself.
        return []


def _in_columns(job: Job, answer: object) -> list[object]:
    if answer is None:
        return [None] * job.output_width
    labels = job.model.schema.labels
    values: list[object] = []
    for output in answer if isinstance(answer, tuple) else [answer]:
        if isinstance(output, dict) and output.keys() == set(labels):
            values += [output[label] for label in labels]
        else:
            values.append(output)
    return values
