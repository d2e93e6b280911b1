"""A user's template, whose language id3gen cannot know."""

from collections.abc import Iterator

from id3gen.interface import option
from id3gen.verification.job import Job, NotRun, Outcomes


def run(job: Job) -> Iterator[Outcomes]:
    raise NotRun(f"id3gen cannot run a template's code; run it on the rows that {option('probes')} writes")
