"""Renders the report's files. Every template escapes what it is given."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from mirrorball.model.steps import Attack
from mirrorball.render.summary import evidence_lines
from mirrorball.support.paths import DOCS, PROOFS
from mirrorball.support.wording import counted
from mirrorball.workflows.report.compose import Report
from mirrorball.workflows.report.vector_status import SIMULATED_PATTERN
from mirrorball_ref.dialects import DIALECTS

from .sequence_chart import marked_bytes, sequence_chart

FRONT_PAGE = "index.html"
_TEMPLATES = Path(__file__).parent / "templates"
_DEFINITIONS = ("Terms", "Patterns", "Semantics", "Claims", "Implication", "Theorems")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    helpers = (counted, marked_bytes, sequence_chart)
    environment.globals |= {helper.__name__: helper for helper in helpers}
    environment.globals["version"] = version("mirrorball")
    environment.filters["commas"] = "{:,}".format
    return environment


def _render(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.j2").render(**values)


def _files(whole: Report) -> Iterator[tuple[str, str]]:
    contents = whole.contents

    def page(template: str, root: str = "", **values: object) -> str:
        return _render(f"{template}.html", whole=whole, contents=contents, root=root, **values)

    counts = Counter(v for report in contents.reports for v in report.analysis.verdicts.values())
    yield FRONT_PAGE, page("index", counts=counts, evidence=evidence_lines(contents)[1:])
    for report in contents.reports:
        yield report.page, page("protocol", "../", report=report)
        yield report.attacks_page, page("attacks", "../", report=report)
        yield from ((report.model_file(model), model.text) for model in report.models)
    for name, study in whole.case_studies.items():
        yield name, page("case_study", study=study)
    dialects = DIALECTS.values()
    yield (
        "implementations.html",
        page("implementations", dialects=dialects, sample=SIMULATED_PATTERN),
    )
    yield "core.html", page("core")
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    soundness = Markup(markdown.render((DOCS / "soundness.md").read_text("utf-8")))
    definitions = {
        name: (PROOFS / "disco" / f"{name}.v").read_text("utf-8") for name in _DEFINITIONS
    }
    for name in ("Symmetric", "Theorems"):
        definitions[f"noise/{name}"] = (PROOFS / "noise" / f"{name}.v").read_text("utf-8")
    yield "soundness.html", page("soundness", text=soundness, definitions=definitions)
    yield from ((name, _render(name)) for name in ("report.css", "report.js"))


def site_files(report: Report) -> dict[str, bytes]:
    return {name: text.encode() for name, text in _files(report)}


def picture(attack: Attack) -> str:
    """The attack's chart, as an SVG file."""
    return _render("picture.svg", chart=sequence_chart(attack), label=attack.execution.violation)
