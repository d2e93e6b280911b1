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
                yield Outcome(
                    given, answer if isinstance(answer, tuple) else [answer for _ in job.options.outputs]
                )
