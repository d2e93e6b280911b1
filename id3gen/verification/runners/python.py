"""Generated Python, run on typed values and on text."""

from collections.abc import Iterator
from typing import Any

from id3gen.verification.job import Broken, Job, Outcome
from id3gen.verification.probes import as_text


def run(job: Job) -> Iterator[Outcome]:
    module: dict[str, Any] = {"__name__": "generated"}
    code = job.code("python")
    try:
        exec(compile(code, "generated.py", "exec"), module)
        predict = module["predict"]
    except Exception as error:
        raise Broken(repr(error)) from error
    for row in job.rows:
        texts = {name: as_text(job.tree.column[name], value) for name, value in row.items()}
        for given in (row, texts):
            try:
                answer = predict(given)
            except Exception as error:
                yield given, repr(error)
            else:
                yield given, answer if isinstance(answer, tuple) else (answer,) * len(job.options.outputs)
