"""Renders the model templates in models/<prover>/templates."""

import operator
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from mirrorball.support.paths import MODELS


@cache
def _environment() -> Environment:
    # Nothing is escaped: the only text from users is a pattern's name, which the parser
    # has limited to letters, digits and '+'.
    environment = Environment(
        loader=FileSystemLoader(MODELS),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        line_statement_prefix="%%",
    )
    environment.filters["suffixed"] = operator.add
    return environment


def render_model(prover: str, template: str, **values: object) -> str:
    return _environment().get_template(f"{prover}/templates/{template}").render(**values)
