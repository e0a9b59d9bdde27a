"""Renders a prover's model from its templates."""

import operator
import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.ext import Extension

from mirrorball.support.paths import MODELS

from . import language_of


class _KeepBlankLines(Extension):
    """Jinja drops the blank line after a line statement, and so runs paragraphs together."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"^(%% .*\n)\n", r'\1{{ "" }}\n', source, flags=re.MULTILINE)


@cache
def _environment(templates: Path) -> Environment:
    # Nothing is escaped: the only text from users is a pattern's name, which the parser
    # has limited to letters, digits and '+'.
    environment = Environment(
        loader=FileSystemLoader([templates, MODELS]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        line_statement_prefix="%%",
        extensions=[_KeepBlankLines],
    )
    environment.filters |= {"suffixed": operator.add, "zip": zip}
    return environment


def render_model(prover: str, template: str, **values: object) -> str:
    return _environment(language_of(prover).templates).get_template(template).render(**values)
