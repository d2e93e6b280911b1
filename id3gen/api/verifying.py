"""Checking generated code against its model."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from id3gen.api.compiling import compile
from id3gen.api.keywords import (
    Data,
    FilePath,
    Progress,
    Texts,
    VerifyKeywords,
    with_keywords,
)
from id3gen.api.model import AnyModel, as_model, open_for
from id3gen.errors import InputError
from id3gen.garbage import collecting_seldom
from id3gen.interface import option
from id3gen.options import CodeOptions, keywords_for, options_from
from id3gen.targets import TARGETS, USUAL_LANGUAGES, language_of, languages_with

if TYPE_CHECKING:
    from id3gen.verification.results import Verification


def languages_to_verify(
    lang: Texts, code: FilePath | None, db: str | None, options: Mapping[str, object]
) -> list[str]:
    """Those that were asked for: by name, by a file, or through an option that only one of them has."""
    lists = [lang] if isinstance(lang, str) else lang or ()
    names = [name.strip() for each in lists for name in each.split(",")]
    if template := options.get("template"):
        if code or db:
            raise InputError(f"id3gen cannot run a template's code. Use {option('probes')} to test it.")
        return [language_of(names[0] if names else None, template=template)]
    named = [lang for name in names for lang in (TARGETS if name == "all" else [language_of(name)])]
    if code:
        if not os.access(code, os.R_OK) or not os.path.isfile(code):
            raise InputError(f"Cannot read {code}.")
        if len(set(named)) > 1:
            raise InputError(f"The file in {option('code')} can be in only one language.")
        return [language_of(named[0] if named else None, Path(code).name)]
    implied = {
        lang for name, value in options.items() if value is not None for lang in languages_with(name, value)
    }
    if db:
        implied.add("sql")
    return list(dict.fromkeys([*named, *(lang for lang in TARGETS if lang in implied)]))


@with_keywords
@collecting_seldom()
def verify(
    model: AnyModel,
    lang: Texts = None,
    *,
    data: Data | None = None,
    db: str | None = None,
    code: FilePath | None = None,
    progress: Progress | None = None,
    **options: Unpack[VerifyKeywords],
) -> "Verification":
    """Run the generated code in real engines, and compare it with the model. Look at `result.passed`.

    With `code`, that file is run in place of fresh code, so it must be one that you trust.
    """
    from id3gen.verification.check import check, check_sql
    from id3gen.verification.job import Job
    from id3gen.verification.probes import probe_rows
    from id3gen.verification.results import Result, Verification
    from id3gen.verification.rows import Rows

    model = as_model(model)
    chosen = options_from(CodeOptions, options)
    tell = progress or (lambda message: None)
    asked = languages_to_verify(lang, code, db, options)
    if chosen.template is not None:
        # Its code cannot be run, but a template that does not even render must not seem to be fine.
        compile(model, **keywords_for(options, CodeOptions))
    tell("Deriving probe rows")
    schema = model.schema
    probes = Rows.of(schema, probe_rows(model, chosen.outputs))
    table = None if data is None else open_for([model], data, options)
    rows = Rows.from_table(schema, table) if table else Rows.of(schema, [])
    job = Job(model, chosen, probes, rows, Path(code) if code else None, own_table=bool(db and chosen.table))
    results, languages = [], asked or USUAL_LANGUAGES
    for name in languages:
        tell(f"Checking {name}")
        results.append(check_sql(job, db) if name == "sql" else check(job, name, name))
    # The code may take a cell just as the model does, and both for something that the file does not mean.
    if table and table.misreadings:
        results.append(Result("data", len(model.leaves), problem=" ".join(table.misreadings)))
    not_run = [result.target for result in results if asked and not result.ran]
    notes = [note for note in table.notes if note not in table.misreadings] if table else []
    return Verification(results, not_run, notes, job, languages)
