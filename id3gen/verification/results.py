"""What `verify` found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from id3gen import csv_text
from id3gen.errors import InputError
from id3gen.model.columns import Column
from id3gen.model.names import distinct_names
from id3gen.model.outputs import answers_in_columns, output_names
from id3gen.review.blocks import Block, Findings, Grid
from id3gen.verification.contract import with_plain_texts, within_contract
from id3gen.verification.job import Job
from id3gen.verification.spellings import as_text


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
        if not self.ran:
            return "not run"
        return "FAILED" if self.differences or self.problem else "passed"

    def fields(self) -> dict[str, object]:
        return {"status": self.status.lower()} | {
            key: value for key, value in vars(self).items() if key != "ran"
        }

    def cells(self) -> list[str]:
        if not self.rows:
            return [self.target, self.status, "-", "-", "-"]
        reached = f"{self.leaves_reached:,} of {self.leaves:,}"
        return [self.target, self.status, f"{self.rows:,}", reached, f"{self.differences:,}"]


@dataclass(repr=False)
class Verification(Findings):
    results: list[Result]
    not_run: list[str]
    """The targets that were asked for, but could not run."""
    notes: Sequence[str]
    _job: Job
    _checked_sql: bool
    """A query takes fewer spellings than the model, and the probes for the user must suit it."""

    @property
    def failed(self) -> bool:
        return any(result.status == "FAILED" for result in self.results)

    @property
    def passed(self) -> bool:
        return not self.failed and not self.not_run

    def fields(self) -> list[dict[str, object]]:
        return [result.fields() for result in self.results]

    def blocks(self) -> list[Block]:
        headers = ("target", "result", "rows checked", "leaves reached", "differences")
        blocks: list[Block] = [Grid(headers, [result.cells() for result in self.results])]
        for result in self.results:
            blocks += [f"{result.target}: {line}" for line in (result.problem, *result.examples) if line]
        return blocks

    def probes_csv(self) -> str:
        """The rows as raw text, each with the outputs that are expected of it."""
        model, outputs = self._job.model, self._job.options.outputs
        expected = answers_in_columns(model, outputs)
        taken = model.schema.taken_names
        names = [f"expected_{name}" for name in output_names(model.schema, outputs, taken)]
        names = distinct_names(names, taken)
        lines = [csv_text.line([*map(csv_text.inert, model.schema.cells), *names])]
        probes = self._job.probes
        if self._checked_sql:
            probes = with_plain_texts(self._job, within_contract(self._job))
        for row in (*probes, *self._job.data):
            try:
                answer = expected[model.leaf(row)]
            except InputError:  # A row of the user's that the code should refuse.
                continue
            cells = [_probe_cell(column, row[name]) for name, column in model.schema.cells.items()]
            lines.append(csv_text.line([*cells, *csv_text.answer_cells(answer)]))
        return "".join(lines)


def _probe_cell(column: Column, cell: object) -> str:
    text = as_text(column, cell)
    # -inf is our own spelling of a number, and has to read back as one.
    return text if isinstance(cell, float | timedelta) else csv_text.inert(text)
