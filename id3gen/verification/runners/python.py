"""Generated Python, run on typed values and on text."""

from collections.abc import Iterator
from typing import Any

from id3gen.verification.job import Answer, Broken, Job, Outcomes
from id3gen.verification.rows import Row, Rows
from id3gen.verification.spellings import as_text, typed_cell


def run(job: Job) -> Iterator[Outcomes]:
    module: dict[str, Any] = {"__name__": "generated"}
    code = job.code("python")
    try:
        exec(compile(code, "generated.py", "exec"), module)
        predict = module["predict"]
    except Exception as error:
        raise Broken(repr(error)) from error

    def answer(row: Row) -> Answer:
        try:
            returned = predict(row)
        except Exception as error:
            return repr(error)
        return _in_columns(job, returned)

    for rows in _ways_to_give(job):
        yield Outcomes(rows, list(map(answer, rows)))


def _ways_to_give(job: Job) -> list[Rows]:
    if job.options.inputs == "typed":
        return [job.rows.converted(typed_cell)]
    ways = [job.rows, job.probes.converted(as_text)]
    is_text_already = all(
        isinstance(cell, str) for cells in job.data.columns.values() for cell in cells.distinct
    )
    if not is_text_already:
        ways.append(job.data.converted(as_text))
    return ways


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
