"""Rendering the templates of HTML and SVG, in which every value is escaped."""

from functools import cache

import jinja2
from markupsafe import Markup

from id3gen.text import visible


def _shown(value: object) -> object:
    return value if isinstance(value, Markup) else visible(str(value))


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("id3gen_templates", ""),
        undefined=jinja2.StrictUndefined,
        autoescape=True,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render_markup(template: str, **values: object) -> Markup:
    return Markup(_environment().get_template(template).render(values))
