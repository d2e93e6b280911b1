"""Generated Python, run on typed values and on text."""

from collections.abc import Iterator
from typing import Any

from id3gen.verification.job import Broken, Job, Outcome


def run(job: Job) -> Iterator[Outcome]:
    module: dict[str, Any] = {"__name__": "generated"}
    code = job.code("python")
    try:
        exec(compile(code, "generated.py", "exec"), module)
        predict = module["predict"]
    except Exception as error:
        raise Broken(repr(error)) from error
    for row in job.rows:
        for given in (row, job.as_text(row)):
            try:
                answer = predict(given)
            except Exception as error:
                yield Outcome(given, repr(error))
            else:
                yield Outcome(given, _in_columns(job, answer))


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
