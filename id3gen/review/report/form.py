"""The form that scores a row, and the scripts behind it."""

import base64
import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from id3gen.errors import InputError
from id3gen.model.bare import BareModel
from id3gen.model.columns import Column
from id3gen.options import CodeOptions
from id3gen.review.markup import render_markup
from id3gen.targets import Request, generate
from id3gen.targets.header import as_typed
from id3gen.targets.typed.cells import CellType, cell_type

_INPUT_TYPES = {
    CellType.NUMBER: "number",
    CellType.DURATION: "number",
    CellType.DATE: "date",
    CellType.TIME: "time",
    CellType.TIMESTAMP: "datetime-local",
    CellType.INSTANT: "datetime-local",
}


class Field(NamedTuple):
    name: str
    cell: CellType
    input_type: str
    """HTML's. It is empty for a list to choose from."""
    choices: Sequence[str]
    hint: str


class Form(NamedTuple):
    fields: list[Field]
    script: Markup

    @property
    def script_hash(self) -> str:
        """For the page's content security policy, under which no other script runs."""
        return base64.b64encode(hashlib.sha256(self.script.encode()).digest()).decode()


def _field(name: str, column: Column, cell: CellType) -> Field:
    if cell in _INPUT_TYPES:
        takes = "seconds" if cell is CellType.DURATION else as_typed(column)
        return Field(name, cell, _INPUT_TYPES[cell], (), "" if takes in ("number", "date") else takes)
    return Field(name, cell, "text" if column.is_partial else "", column.categories, "")


def form_for(model: BareModel, rule_ids: Sequence[str]) -> Form | None:
    """None if the model cannot be written in JavaScript."""
    # A browser gives the form's values their types, so the code needs to clean nothing.
    options = CodeOptions(outputs=["rule"], inputs="typed")
    try:
        code = generate("javascript", Request(model, options))[""]
    except InputError:
        return None
    fields = [_field(name, column, cell_type(column)) for name, column in model.schema.cells.items()]
    # The page shows control characters by their escapes, so the script gets the true texts.
    texts = [[field.name, field.choices] for field in fields]
    script = code + str(render_markup("report_script.jinja", fields=texts, ids=rule_ids))
    # In a script's strings and comments, these marks would still end the element.
    return Form(fields, Markup(script.replace("</", "<\\/").replace("<!--", "<\\!--")))
